package replica

import (
	"slices"
	"testing"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/fixture"
)

func newLoop(tb testing.TB, predicting bool) *engine.Loop {
	g := fixture.New()
	g.AddSystem(foretick.Start, "crowd", func(c *foretick.Context) {
		for i := range 12 {
			fixture.Drift(c, geom.Vec3{X: float64(20 * i)}, geom.Vec2{Y: float64(i % 3)})
		}
	})
	settings, _ := (*engine.Game)(g).Def().EncodeSettings(engine.Boxed{})
	l, err := engine.NewLoop((*engine.Game)(g), engine.Setup{TickRate: 60, Settings: settings}, predicting)
	if err != nil {
		tb.Fatal(err)
	}
	return l
}

// FuzzSnapshot puts any part in the place of one of a sound run of them.
func FuzzSnapshot(f *testing.F) {
	profile, server := foretick.Profile{InterestRadius: 300, SendRate: 60}.Filled(), newLoop(f, false)
	source, acker := NewSource(server, profile, false), NewMirror(newLoop(f, true), profile, false)
	feed, input := source.NewFeed(true), &fixture.Input{X: 1, Fire: true}
	feed.Seat([]engine.PlayerID{1})
	var parts [][]byte
	for tick := engine.Tick(1); tick <= 12; tick++ {
		frame := engine.Frame{Tick: tick, Inputs: []engine.PlayerInput{{Player: 1, Value: unsafe.Pointer(input)}}}
		if tick == 1 {
			frame.Joins = []engine.Join{{Player: 1}}
		}
		server.Step(&frame, &engine.Output{})
		source.Update()
		feed.Prepare()
		feed.Choose(0)
		feed.Send(1000, 1000, func(part []byte) { parts = append(parts, slices.Clone(part)) })
		if err := acker.Read(tick, parts[tick-1]); err != nil {
			f.Fatal(err)
		}
		ack, _ := acker.Ack()
		feed.Ack(ack)
		f.Add(byte(tick-1), parts[tick-1])
	}
	f.Fuzz(func(t *testing.T, at byte, nonsense []byte) {
		l := newLoop(t, true)
		m := NewMirror(l, profile, false)
		predictions := NewPredictions(m)
		l.Remote = m
		for i, part := range parts {
			if i == int(at)%len(parts) {
				part = nonsense
			}
			if m.Read(engine.Tick(i+1), part) != nil && i < int(at)%len(parts) {
				t.Fatal("a sound part was refused")
			}
			if m.Apply(); m.OwnComplete == engine.Tick(i+1) {
				predictions.Check(m.OwnComplete, new([]foretick.Misprediction))
				predictions.Accept(m.OwnComplete)
				l.World.Rewind(nil, predictions.Restore)
			}
			l.Step(&engine.Frame{Tick: engine.Tick(i + 2)}, &engine.Output{})
			predictions.Note()
			m.View = float64(i)
			l.Present(0.5, 0.016)
		}
	})
}
