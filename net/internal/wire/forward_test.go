package wire

import (
	"reflect"
	"testing"
	"unsafe"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
)

type gearbox struct {
	Gear   uint8   `net:"min=1,max=2"`
	Yaw    float64 `net:"angle=8"`
	Target uint16  `net:"private"`
}

func gearboxGame() *engine.Definition {
	d := engine.NewGame("gears").Def()
	d.UseInput(reflect.TypeFor[gearbox]())
	return d
}

func TestARunHasTheInputsInForceUpToTheLastChange(t *testing.T) {
	const from = 10
	low, high := gearbox{Gear: 1}, gearbox{Gear: 2}
	for name, c := range map[string]struct {
		log  map[engine.Tick]gearbox
		want []gearbox
	}{
		"none yet":           {nil, []gearbox{low}},
		"late, and held":     {map[engine.Tick]gearbox{7: high}, []gearbox{high}},
		"steady":             {map[engine.Tick]gearbox{10: high, 11: high, 12: high}, []gearbox{high}},
		"a gap":              {map[engine.Tick]gearbox{9: high, 12: low, 13: low}, []gearbox{high, high, low}},
		"a private change":   {map[engine.Tick]gearbox{10: {Gear: 2, Target: 5}, 11: {Gear: 2, Target: 6}}, []gearbox{high}},
		"a change far ahead": {map[engine.Tick]gearbox{10: high, from + MaxForwardedTicks: low}, []gearbox{high}},
	} {
		d := gearboxGame()
		log := engine.NewLog(d)
		for tick, in := range c.log {
			log.Put(tick, 0, unsafe.Pointer(&in))
		}
		sent, read := NewInputRun(d.Input.Type), NewInputRun(d.Input.Type)
		sent.Fill(log, from)
		var w bitio.Writer
		sent.Write(&w)
		r := bitio.NewReader(w.Bytes())
		read.Read(&r)
		var got []gearbox
		for i := range read.Len() {
			got = append(got, *(*gearbox)(read.At(i)))
		}
		if !r.Done() || !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %v; want %v", name, got, c.want)
		}
	}
}

func FuzzInputRun(f *testing.F) {
	f.Add([]byte{0b1011})
	input := gearboxGame().Input.Type
	f.Fuzz(func(t *testing.T, data []byte) {
		run, r := NewInputRun(input), bitio.NewReader(data)
		run.Read(&r)
		for i := 0; r.OK() && i < run.Len(); i++ {
			if err := input.CheckValues(run.At(i)); err != nil {
				t.Error(err)
			}
		}
	})
}
