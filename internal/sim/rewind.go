package sim

import (
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// Rewind puts the loop back at a tick, and calls resimulate to bring it on again. With a nil
// snapshot, resimulate restores the world itself. Scratch resources are discarded either way.
// Local entities, and what has played, are kept, but for the children of what is gone in the end.
func Rewind(l *engine.Loop, tick engine.Tick, s *store.Snapshot, resimulate func()) {
	l.World.Rewind(s, func() {
		l.Seek(tick)
		resimulate()
	})
}

// Correct rewinds to a tick, calls restore, and then step for each tick up to the present.
// It returns how far that moved each entity.
func Correct(l *engine.Loop, tick engine.Tick, s *store.Snapshot, restore func(), step func(engine.Tick)) []engine.Correction {
	present := l.Tick
	return l.Correct(func() {
		Rewind(l, tick, s, func() {
			if restore != nil {
				restore()
			}
			for l.Tick < present {
				step(l.Tick + 1)
			}
		})
	})
}

// Visit calls f on the world as it was after a tick, in s or at present if that is nil, and
// then undoes whatever f did.
func Visit(l *engine.Loop, tick engine.Tick, s *store.Snapshot, f func()) {
	present, stepped := Take(l), l.Stepped
	// A tick that f steps is no part of the timeline, so it names nothing and drops no name.
	defer func(ticks engine.Tick) { l.MaxRollback = ticks }(l.MaxRollback)
	l.MaxRollback = 0
	Rewind(l, tick, s, func() {
		f()
		present.Restore(l)
	})
	l.Stepped = stepped
}
