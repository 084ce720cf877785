package sim_test

import (
	"testing"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
)

func TestARewindDiscardsScratchAndKeepsWhatIsLocal(t *testing.T) {
	type note struct{ set bool }
	for _, c := range []struct {
		name       string
		rewind     func(l *engine.Loop, to sim.Checkpoint, look func())
		saw, after int32
	}{
		{"rewind", func(l *engine.Loop, to sim.Checkpoint, look func()) { sim.Rewind(l, to.Tick, to.World, look) }, 1, 1},
		{"correct", func(l *engine.Loop, to sim.Checkpoint, look func()) {
			sim.Correct(l, to.Tick, to.World, look, func(engine.Tick) { step(l, engine.Frame{}) })
		}, 1, 3},
		{"visit", func(l *engine.Loop, to sim.Checkpoint, look func()) { sim.Visit(l, to.Tick, to.World, look) }, 1, 3},
		{"visit the present, and step", func(l *engine.Loop, _ sim.Checkpoint, look func()) {
			sim.Visit(l, l.Tick, nil, func() {
				step(l, engine.Frame{})
				look()
			})
		}, 4, 3},
	} {
		l := newLoop(t)
		w := (*ecs.World)(l.World)
		step(l, engine.Frame{})
		first := sim.Take(l)
		step(l, engine.Frame{})
		step(l, engine.Frame{})
		local := w.SpawnLocal()
		ecs.Scratch[note](w).set, ecs.Local[note](w).set = true, true
		var saw int32
		c.rewind(l, first, func() { saw = count(l) })
		if saw != c.saw || count(l) != c.after || l.Tick != engine.Tick(c.after) {
			t.Errorf("%s: saw %d, and ended with %d on tick %d", c.name, saw, count(l), l.Tick)
		}
		if ecs.Scratch[note](w).set || !ecs.Local[note](w).set || !w.Alive(local) {
			t.Errorf("%s: want scratch discarded, and what is local kept", c.name)
		}
	}
}
