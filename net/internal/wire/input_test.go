package wire

import (
	"math"
	"reflect"
	"testing"
	"unsafe"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/rng"
)

type controls struct {
	Axis    float64 `net:"min=-1,max=1,step=1/127"`
	Yaw     float64 `net:"angle=10"`
	Fire    bool
	Slot    uint8 `net:"min=3,max=4"`
	Buttons uint16
	Wide    uint64
	Exact   float32
}

func controlsType(t *testing.T) *schema.Type {
	typ, err := schema.Compile(reflect.TypeFor[controls](), schema.Plain, schema.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return typ
}

func TestOlderInputsComeBackExactly(t *testing.T) {
	typ, random := controlsType(t), rng.New(1)
	newer, total := controls{Slot: 3}, 0
	changes := []func(*controls){
		func(*controls) {},
		func(c *controls) { c.Axis = random.Range(-1, 1) },
		func(c *controls) { c.Yaw += random.Range(-0.5, 0.5) },
		func(c *controls) { c.Fire = !c.Fire },
		func(c *controls) { c.Slot = 7 - c.Slot },
		func(c *controls) { c.Buttons ^= 1 << random.IntN(16) },
		func(c *controls) { c.Wide = random.Uint64() },
		func(c *controls) { c.Exact = float32(random.Range(-1e9, 1e9)) },
	}
	const rounds = 5000
	for range rounds {
		older := newer
		for range random.IntN(3) {
			changes[random.IntN(len(changes))](&older)
		}
		typ.Round(unsafe.Pointer(&older))
		var w bitio.Writer
		WriteOlderInput(&w, typ, unsafe.Pointer(&older), unsafe.Pointer(&newer), 70)
		total += w.Len()
		for _, wanted := range []bool{false, true} {
			r, got := bitio.NewReader(w.Bytes()), newer
			err := ReadOlderInput(&r, typ, unsafe.Pointer(&got), wanted)
			if err != nil || r.Left() != len(w.Bytes())*8-w.Len() || wanted && got != older {
				t.Fatalf("%+v before %+v came back as %+v, with error %v", older, newer, got, err)
			}
		}
		newer = older
	}
	if mean := total / rounds; mean > 45 {
		t.Errorf("they took %d bits each, where a whole one takes 150", mean)
	}
}

func TestAnOlderInputOutOfRangeIsRefused(t *testing.T) {
	typ := controlsType(t)
	for field, change := range map[int]int64{0: 200, 6: int64(math.Float32bits(float32(math.Inf(1))))} {
		var w bitio.Writer
		w.Bool(true)
		w.Bool(false)
		for i := range typ.Fields {
			if w.Bool(i == field) {
				w.Int(change, changeOrder)
			}
		}
		r, value := bitio.NewReader(w.Bytes()), controls{Slot: 3}
		if ReadOlderInput(&r, typ, unsafe.Pointer(&value), true) == nil {
			t.Errorf("%s was taken as %+v", typ.Fields[field].Name, value)
		}
	}
}

func TestAnInputHeadFindsItsTickAcrossTheWrap(t *testing.T) {
	const wrapsAt = 5 << inputTickBits
	for _, near := range []engine.Tick{wrapsAt - 300, wrapsAt + 300} {
		want := InputHead{Count: 3, Newest: wrapsAt + 1, Steady: true, Lags: [MaxInputs]engine.Lag{200, 203, engine.NoLag}}
		var w bitio.Writer
		want.Write(&w)
		r := bitio.NewReader(w.Bytes())
		if got := ReadInputHead(&r, near); got != want || !r.Done() {
			t.Errorf("near %d, got %+v; want %+v", near, got, want)
		}
	}
}
