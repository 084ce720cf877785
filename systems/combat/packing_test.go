package combat

import (
	"bytes"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
)

func TestPackingLosesNothingOfFired(t *testing.T) {
	g := foretick.NewGame("packing")
	Install(g, Config{Weapons: []Weapon{{Interval: time.Second}}})
	(*engine.Game)(g).Def().Freeze()
	def := (*engine.Game)(g).Def().Event(reflect.TypeFor[Fired]())
	pack := func(f Fired) (bits int) {
		var w bitio.Writer
		data := def.Encode(unsafe.Pointer(&f))
		def.Packing.Pack(&w, data)
		bits = w.Len()
		r := bitio.NewReader(w.Bytes())
		if got := def.Packing.Unpack(&r); !r.Done() || !bytes.Equal(got, data) {
			t.Fatalf("%+v came back as %x; want %x", f, got, data)
		}
		return bits
	}
	if len(def.Fields) != 8 {
		t.Fatal("Fired has gained or lost a field; change its packing and this test")
	}
	random := rand.New(rand.NewPCG(1, 0))
	number := func() uint32 { return random.Uint32() >> random.IntN(33) }
	angle := func() float64 { return (random.Float64() - 0.5) * 4 * math.Pi }
	for i := range 20000 {
		f := Fired{Key{number(), number(), uint16(number())}, foretick.PlayerID(number()), WeaponID(number()), angle(), angle(), uint16(number())}
		if i%2 == 0 {
			f.Number = f.Key.Seq
		}
		if i%3 == 0 {
			f.Key.Source = ownSource(f.Player)
		}
		pack(f)
	}
	if bits := pack(Fired{Key{20, 70, 9}, 10, 1, 2.5, 0, 9}); bits > 40 {
		t.Errorf("an ordinary shot takes %d bits; want at most 40", bits)
	}
}
