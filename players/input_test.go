package players

import (
	"math"
	"reflect"
	"testing"
	"unsafe"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/rng"
)

func TestAMoveInputTakesSevenBytesAndRoundsAsTheWireDoes(t *testing.T) {
	table, err := schema.Compile(reflect.TypeFor[MoveInput](), schema.Plain, schema.Options{Scale: 1, Revision: revision.Newest})
	if err != nil {
		t.Fatal(err)
	}
	inputs := []MoveInput{{}, {Yaw: math.Pi, Pitch: -math.Pi, Buttons: 0xffff}, {Move: geom.Vec2{X: math.NaN(), Y: math.Inf(-1)}, Yaw: math.Inf(1)}}
	random := rng.New(1)
	for range 10000 {
		inputs = append(inputs, MoveInput{Move: geom.Vec2{X: random.Range(-1.2, 1.2), Y: random.Range(-1, 1)}, Yaw: random.Range(-20, 20), Pitch: random.Range(-2, 2)})
	}
	for _, in := range inputs {
		var got MoveInput
		data := table.Encode(unsafe.Pointer(&in))
		if err := table.Decode(data, unsafe.Pointer(&got)); err != nil || len(data) != 7 || got != in.Round() || got != got.Round() {
			t.Fatalf("%+v took %d bytes and arrived as %+v, %v; Round gives %+v", in, len(data), got, err, in.Round())
		}
	}
}

func TestZeroAndFullStickSurviveExactly(t *testing.T) {
	for _, move := range []geom.Vec2{{}, {X: 1}, {X: -1, Y: 1}, {Y: -1}} {
		if got := (MoveIntent{Move: move}).Input().Round(); got != (MoveInput{Move: move}) {
			t.Errorf("%v became %+v", move, got)
		}
	}
}
