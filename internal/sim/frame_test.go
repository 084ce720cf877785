package sim

import (
	"math"
	"reflect"
	"testing"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/engine"
)

func fullFrame() (engine.Frame, []byte) {
	f := engine.Frame{
		Tick:     7,
		Joins:    []engine.Join{{Player: 1, Name: "Ann", Payload: "\x00\xff", Account: "ann"}, {Player: math.MaxUint16, Bot: true}},
		Leaves:   []engine.PlayerID{3},
		Away:     []engine.Absence{{Player: 4, Since: 5}},
		Inputs:   []engine.PlayerInput{{Player: 1, Lag: 300}},
		Commands: []engine.Command{{Player: 1, Conn: 2, Kind: 3, Seq: math.MaxUint32, Reply: true, Tick: 6, Lag: 9, Data: []byte("buy")}},
		Sights:   []engine.Sight{{Question: 1, Entity: 1 << 40, Pos: geom.Vec3{X: 0.1, Y: -2, Z: 3}}, {Question: 2, Entity: 7, Predicted: true}},
	}
	var w byteio.Writer
	WriteFrame(&w, &f, func(engine.PlayerInput) []byte { return []byte("input") })
	return f, w
}

func TestAFrameIsReadAsItWasWritten(t *testing.T) {
	want, data := fullFrame()
	var got RawFrame
	for range 2 {
		r := byteio.Reader{Rest: data}
		got.Read(&r, want.Tick)
		if !r.Done() || !reflect.DeepEqual(got.Frame, want) || len(got.Values) != 1 || string(got.Values[0]) != "input" {
			t.Errorf("got %+v; want %+v", got, want)
		}
	}
}

func TestAFrameThatIsGarbledLeavesTheReaderBad(t *testing.T) {
	garbled := [][]byte{
		{0xff, 0xff, 0xff, 0xff, 0x0f},       // more seats than bytes
		{1, 1, 0, seatFlags + 1, 0, 0, 0, 0}, // an unknown flag
		{0, 1, 0x80, 0x80, 0x04, 0, 0, 0},    // a player past the last
	}
	_, data := fullFrame()
	for n := range data {
		garbled = append(garbled, data[:n])
	}
	for _, data := range garbled {
		r := byteio.Reader{Rest: data}
		new(RawFrame).Read(&r, 1)
		if !r.Bad {
			t.Errorf("% x was read", data)
		}
	}
}
