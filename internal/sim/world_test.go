package sim_test

import (
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
)

// In this game Rules count the ticks, announce who leaves, and end the match when anyone does.
type (
	Count   struct{ Ticks int32 }
	Goodbye struct{ Player foretick.PlayerID }
	Input   struct{ Fire bool }
)

func newLoop(t *testing.T) *engine.Loop {
	g := foretick.NewGame("count")
	foretick.UseInput[Input](g)
	foretick.ReplicateResource[Count](g)
	foretick.DeclareEvent[Goodbye](g, foretick.EventOptions{})
	g.AddSystem(foretick.Rules, "count", func(c *foretick.Context) {
		ecs.Resource[Count](c.World()).Ticks++
		for _, p := range c.Leaves() {
			foretick.Emit(c, 0, foretick.ToAll(), Goodbye{p})
			c.EndMatch("someone left")
		}
	})
	l, err := engine.NewLoop((*engine.Game)(g), engine.Setup{TickRate: 60}, false)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func step(l *engine.Loop, f engine.Frame) sim.Step {
	f.Tick = l.Tick + 1
	var out engine.Output
	l.Step(&f, &out)
	return sim.Step{Frame: &f, Output: &out}
}

func count(l *engine.Loop) int32 { return ecs.Resource[Count]((*ecs.World)(l.World)).Ticks }
