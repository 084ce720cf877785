package nettest

import (
	"fmt"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/match"
)

// A checker steps each tick more than once, and keeps the first difference.
type checker struct {
	order bool
	found *foretick.Desync
	done  bool

	loop   *engine.Loop
	before store.Snapshot
	runs   [2]run
}

// A run is the world after each system of one try at a tick.
type run struct {
	systems   []*engine.System
	snapshots []*store.Snapshot
	hashes    []uint64
	output    engine.Output
}

func (c *checker) watch(l *engine.Loop) {
	c.loop = l
	l.ReserveHistory(1)
	l.Stepper = func(f *engine.Frame, out *engine.Output) {
		if c.done {
			l.StepOnce(f, out)
			return
		}
		l.World.Save(&c.before)
		if c.order {
			c.tryBackwards(f, out)
		} else {
			c.tryAgain(f, out)
		}
		c.done = c.found != nil
	}
}

// step tries the tick from its start. Queries run backwards in the systems,
// counted as they run, for which reversed holds.
func (c *checker) step(f *engine.Frame, r *run, out *engine.Output, rewind bool, reversed func(int) bool) {
	l := c.loop
	r.systems, r.hashes = r.systems[:0], r.hashes[:0]
	l.World.SetReversed(reversed(0))
	l.AfterSystem = func(s *engine.System) {
		n := len(r.systems)
		if n == len(r.snapshots) {
			r.snapshots = append(r.snapshots, &store.Snapshot{})
		}
		l.World.Save(r.snapshots[n])
		r.systems, r.hashes = append(r.systems, s), append(r.hashes, l.World.Hash())
		l.World.SetReversed(reversed(n + 1))
	}
	if rewind {
		sim.Rewind(l, f.Tick-1, &c.before, func() { l.StepOnce(f, out) })
	} else {
		l.StepOnce(f, out)
	}
	l.AfterSystem = nil
	l.World.SetReversed(false)
}

func none(int) bool { return false }

func (c *checker) explain(f *engine.Frame, i int, other string) *foretick.Desync {
	d := match.Explain(f.Tick, state.Capture(c.runs[0].snapshots[i]), state.Capture(c.runs[1].snapshots[i]), other)
	d.System = c.runs[0].systems[i].Name
	return d
}

func (c *checker) tryAgain(f *engine.Frame, out *engine.Output) {
	const other = "the resimulation"
	a, b := &c.runs[0], &c.runs[1]
	c.step(f, a, &a.output, false, none)
	c.step(f, b, out, true, none)
	for i := range min(len(a.systems), len(b.systems)) {
		if a.systems[i] != b.systems[i] {
			c.found = &foretick.Desync{Tick: f.Tick, System: a.systems[i].Name, Cause: fmt.Sprintf("ran where %s ran %q, so a run condition keeps state outside the world", other, b.systems[i].Name)}
			return
		}
		if a.hashes[i] != b.hashes[i] {
			c.found = c.explain(f, i, other)
			c.found.Cause = "depends on something that a rollback does not restore, such as a closure's variable or the clock"
			break
		}
	}
	audit := foretick.Desync{Tick: f.Tick, Other: other}
	if match.Audit(&audit, a.output.Draws, out.Draws); audit.System == "" {
		return
	}
	position := func(name string) int {
		return slices.IndexFunc(a.systems, func(s *engine.System) bool { return s.Name == name })
	}
	if c.found == nil {
		c.found = &audit
	} else if position(audit.System) <= position(c.found.System) {
		c.found.System, c.found.Cause = audit.System, audit.Cause
	}
}

// differs is nil if the two runs leave the same values after system i. The order
// of rows and of free ids is no part of gameplay.
func (c *checker) differs(f *engine.Frame, i int) *foretick.Desync {
	a, b := &c.runs[0], &c.runs[1]
	if i < 0 || i >= min(len(a.systems), len(b.systems)) || a.hashes[i] == b.hashes[i] {
		return nil
	}
	if d := c.explain(f, i, "reverse order"); d.Entity != 0 && d.Component != "row order" {
		return d
	}
	return nil
}

func (c *checker) tryBackwards(f *engine.Frame, out *engine.Output) {
	a, b := &c.runs[0], &c.runs[1]
	c.step(f, b, &b.output, false, func(int) bool { return true })
	c.step(f, a, out, true, none)
	if len(a.systems) == len(b.systems) && c.differs(f, len(a.systems)-1) == nil {
		return
	}
	// One system's despawns may change the ids that a later one is given, so each
	// is tried alone.
	for i := 0; i < len(a.systems) && c.found == nil; i++ {
		c.step(f, b, &b.output, true, func(n int) bool { return n == i })
		if c.found = c.differs(f, i); c.found != nil {
			c.found.Cause = "depends on the order in which a query visits entities"
		}
	}
	c.step(f, a, out, true, none)
}
