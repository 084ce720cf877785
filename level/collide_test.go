package level

import (
	"encoding/binary"
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/foretick/foretick/geom"
)

// scatter is a square map with count solids of every shape.
func scatter(metres, count int) string {
	r := rand.New(rand.NewPCG(1, 1))
	var b strings.Builder
	fmt.Fprintf(&b, `<map orientation="orthogonal" width="%d" height="%[1]d" tilewidth="10" tileheight="10"><objectgroup>`, metres)
	for i := range count {
		fmt.Fprintf(&b, `<object type="%s" x="%d" y="%d" width="%d" height="20" rotation="%d">%s</object>`,
			[]string{"wall", "cover", "step"}[i%3], r.IntN(metres*10), r.IntN(metres*10), 10+10*r.IntN(5), r.IntN(360),
			[]string{"", "<ellipse/>", `<polygon points="0,0 30,0 10,10 0,30"/>`, `<polyline points="0,0 40,9"/>`}[i%4])
	}
	return b.String() + `</objectgroup></map>`
}

func randomPlace(r *rand.Rand, metres int) geom.Vec3 {
	return geom.Vec3{X: float64(r.IntN(metres * 100)), Y: float64(r.IntN(metres * 100)), Z: float64(r.IntN(300))}.Scale(0.01)
}

func TestBroadphaseMissesNothing(t *testing.T) {
	l, r := mustLoad(t, scatter(60, 100)), rand.New(rand.NewPCG(2, 2))
	hits := 0
	for i := range 3000 {
		ray, body := i%2 == 0, geom.Cylinder{Base: randomPlace(r, 60)}
		if !ray {
			body.Radius, body.Height = 1.5*r.Float64(), 1.8
		}
		delta := randomPlace(r, 60).Sub(body.Base).Scale(2 * r.Float64())
		want, found := l.sweepBounds(body, delta)
		for _, s := range l.solids {
			if hit, ok := s.trace(body, delta, ray); ok && (!found || hit.Fraction < want.Fraction) {
				want, found = hit, true
				hits++
			}
		}
		if got, ok := l.trace(body, delta, ray); ok != found || got.Fraction != want.Fraction {
			t.Fatalf("%+v by %v: got %+v; want %+v", body, delta, got, want)
		}
	}
	if hits < 1000 {
		t.Errorf("only %d hits", hits)
	}
}

func TestEdgesHaveNoTop(t *testing.T) {
	l, body := mustLoad(t, tmx("")), geom.Cylinder{Base: xy(10, 10).WithZ(500), Radius: 2, Height: 1}
	for _, d := range []geom.Vec3{{X: 16}, {X: -16}, {Y: 16}, {Y: -16}} {
		if hit, ok := l.Sweep(body, d); !ok || hit.Fraction != 0.5 || hit.Normal.Dot(d) != -16 || hit.Point.Dist(body.Base) != 10 {
			t.Errorf("toward %v: %+v", d, hit)
		}
	}
	if hit, ok := l.Ray(geom.Vec3{X: -1}, geom.Vec3{X: 5}); !ok || hit.Fraction != 0 {
		t.Errorf("from outside: %+v", hit)
	}
}

// exercise asks a level everything, for fuzzers to see that nothing panics.
func exercise(l *Level) {
	for _, d := range []geom.Vec3{l.Size().WithZ(0), {X: math.NaN()}, {Y: math.Inf(1)}} {
		l.Ray(l.Bounds().Min, d)
		l.Sweep(geom.Cylinder{Base: d, Radius: 0.4, Height: 2}, d.Scale(-1))
	}
	for _, layer := range l.Layers() {
		l.Tile(layer.At(layer.Area.Max.X-1, layer.Area.Max.Y-1))
	}
	if size := l.Size(); max(size.X, size.Y) < 25 {
		NewNav(l, NavConfig{}).Path(new(Search), xy(1, 1), size, nil)
	}
}

func TestHashAcrossPlatforms(t *testing.T) {
	l, r := mustLoad(t, scatter(40, 60)), rand.New(rand.NewPCG(3, 3))
	nav, h := NewNav(l, NavConfig{}), fnv.New64a()
	var search Search
	for range 100 {
		a, b := randomPlace(r, 40), randomPlace(r, 40)
		ray, _ := l.Ray(a, b.Sub(a))
		sweep, _ := l.Sweep(geom.Cylinder{Base: a, Radius: 0.4, Height: 1.8}, b.Sub(a))
		path, _ := nav.Path(&search, a.XY(), b.XY(), nil)
		for _, v := range []any{ray, sweep, path} {
			if err := binary.Write(h, binary.LittleEndian, v); err != nil {
				t.Fatal(err)
			}
		}
	}
	if got, want := h.Sum64()^l.hash(), uint64(0xdf76edfa450ccbf9); got != want {
		t.Errorf("hash %#x; want %#x", got, want)
	}
}

func BenchmarkKilometreMap(b *testing.B) {
	l, r := mustLoad(b, scatter(1000, 10000)), rand.New(rand.NewPCG(4, 4))
	b.Run("Sweep", func(b *testing.B) {
		for b.Loop() {
			l.Sweep(geom.Cylinder{Base: randomPlace(r, 1000), Radius: 0.4, Height: 1.8}, geom.Vec3{X: 0.1})
		}
	})
	b.Run("Ray100m", func(b *testing.B) {
		for b.Loop() {
			l.Ray(randomPlace(r, 1000), geom.Vec3{X: 80, Y: 60})
		}
	})
	var nav *Nav
	b.Run("NewNav", func(b *testing.B) {
		for b.Loop() {
			nav = NewNav(l, NavConfig{})
		}
	})
	b.Run("Path", func(b *testing.B) {
		if nav == nil {
			nav = NewNav(l, NavConfig{})
		}
		var search Search
		var path []geom.Vec2
		for b.Loop() {
			path, _ = nav.Path(&search, randomPlace(r, 1000).XY(), randomPlace(r, 1000).XY(), path)
		}
	})
}
