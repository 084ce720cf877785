package level

import (
	"strings"
	"testing"

	"github.com/foretick/foretick/geom"
)

func infinite(text string) string { return strings.Replace(text, "<map ", `<map infinite="1" `, 1) }

func TestAnInfiniteMapHoldsAllThatIsInIt(t *testing.T) {
	// The stated size is 20 x 20. Each want is left, top, right and bottom.
	for text, want := range map[string][4]float64{
		objects(`<object type="spawn" x="300" y="-50"><point/></object>`):               {0, -6, 31, 20},
		objects(`<object type="pickup" x="-15" y="255"><point/></object>`):              {-2, 0, 20, 26},
		objects(`<object type="wall" x="0.7" y="0.1" width="199.3" height="199.9"/>`):   {0, 0, 20, 20},
		objects(`<object x="10" y="190" width="50" height="30" rotation="90"/>`):        {-2, 0, 20, 24},
		objects(`<object visible="0"><polyline points="0,0 250,0"/></object>`):          {0, 0, 25, 20},
		tmx(sheet + `<objectgroup offsetx="-30"><object gid="1"/></objectgroup>`):       {-3, -1, 20, 20},
		tmx(sheet + `<layer offsety="-25" width="1" height="1"><data>1</data></layer>`): {0, -3, 20, 20},
	} {
		l := mustLoad(t, infinite(text))
		sent, err := Decode(l.Bytes())
		if err != nil {
			t.Fatal(err)
		}
		if b := l.Bounds(); [4]float64{b.Min.X, b.Min.Y, b.Max.X, b.Max.Y} != want || sent.Bounds() != b {
			t.Errorf("%s: bounds %v, and %v once sent; want %v", text, b, sent.Bounds(), want)
		}
		if got := mustLoad(t, text).Size(); got != xy(20, 20) {
			t.Errorf("%s: a finite map grew to %v", text, got)
		}
	}
	if _, err := loadText(infinite(objects(`<object x="2000000"/>`))); err == nil || !strings.Contains(err.Error(), "metres on a side") {
		t.Errorf("an object 200 km away: %v", err)
	}
}

func TestRepeatKeepsWhatLiesBeyondTheStatedSize(t *testing.T) {
	one := mustLoad(t, infinite(tmx(sheet+`<layer><data encoding="csv"><chunk x="-5" y="21" width="1" height="1">3</chunk></data></layer>
		<objectgroup><object type="door" x="290" width="10" height="10"/></objectgroup>`)))
	four, err := one.Repeat(2, 2)
	if err != nil {
		t.Fatal(err)
	}
	if want := (geom.Box{Min: geom.Vec3{X: -5}, Max: geom.Vec3{X: 65, Y: 44}}); four.Bounds() != want {
		t.Errorf("bounds %v; want %v", four.Bounds(), want)
	}
	if tiles := four.Layers()[0]; tiles.Count() != 4 || tiles.At(-5, 21) != 3 || tiles.At(30, 43) != 3 {
		t.Errorf("%d tiles in %v; want one in each copy", tiles.Count(), tiles.Area)
	}
	if last := four.Objects("door")[3]; last.Origin != xy(64, 22) {
		t.Errorf("the last door is at %v", last.Origin)
	}
}
