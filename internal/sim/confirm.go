// Package sim holds the rules of a world's history, which are the same under every network
// model and in a replay: what confirming a tick does, what a rewind discards, what a
// checkpoint holds, and how a frame is written.
package sim

import (
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A Step is a tick that has been simulated.
type Step struct {
	Frame  *engine.Frame
	Output *engine.Output
	// After is the world after it, and Hash the hash of that. With a nil After, the loop is still there.
	After *store.Snapshot
	Hash  uint64
}

// A Recorder takes confirmed ticks, with their Hash set.
type Recorder interface{ Record(Step) }

// An Observer takes confirmed ticks too, but needs no Hash.
type Observer interface{ Confirmed(Step) }

// A Keeper takes what confirmed ticks ask of the account store.
type Keeper interface {
	// Keep is given a tick's output, and who is in the world after it.
	Keep(f *engine.Frame, out *engine.Output, present []engine.PlayerID)
	// End says that no tick follows.
	End()
}

// A Listener takes confirmed events out of the match. It hears nothing while Hear is nil.
type Listener struct {
	Hear func(engine.Event)
}

// Active reports whether anybody hears. A nil Listener is not active.
func (l *Listener) Active() bool { return l != nil && l.Hear != nil }

// HearAll passes on some events.
func (l *Listener) HearAll(events []engine.Event) {
	if !l.Active() {
		return
	}
	for _, ev := range events {
		l.Hear(ev)
	}
}

// A Sim is the confirmed history of a world that has authority.
type Sim struct {
	Loop      *engine.Loop
	Recorders []Recorder
	Observer  Observer
	Listener  *Listener
	// Keeper is nil in all but one world of a match that has a store.
	Keeper Keeper
	// Shown is set for a world that somebody watches. Conn is the connection whose results are theirs.
	Shown bool
	Conn  engine.ConnID
	// Present is who is in the world after the last confirmed tick.
	Present []engine.PlayerID
}

// Confirm gives a tick its lasting effects, and returns those that are for the host to carry out.
func (s *Sim) Confirm(t Step) Outcome {
	s.notePresent(t.Frame)
	if t.After == nil && len(s.Recorders) > 0 {
		t.Hash = s.Loop.World.Hash()
	}
	for _, r := range s.Recorders {
		r.Record(t)
	}
	if s.Observer != nil {
		s.Observer.Confirmed(t)
	}
	s.Listener.HearAll(t.Output.Events)
	if s.Keeper != nil {
		s.Keeper.Keep(t.Frame, t.Output, s.Present)
	}
	s.Loop.ReportProblems(t.Output.Problems...)
	if s.Shown {
		s.show(t)
	}
	return Settle(t.Output.Effects)
}

func (s *Sim) notePresent(f *engine.Frame) {
	for _, j := range f.Joins {
		s.Present = append(s.Present, j.Player)
	}
	if len(f.Leaves) > 0 {
		s.Present = slices.DeleteFunc(s.Present, func(p engine.PlayerID) bool { return slices.Contains(f.Leaves, p) })
	}
}

// show hands presentation the tick's events and results, and cancels the guesses that it has shown to be wrong.
func (s *Sim) show(t Step) {
	l := s.Loop
	l.ConfirmHeard(t.Output.Events)
	l.CancelThrough(t.Frame.Tick)
	for _, r := range t.Output.Results {
		if r.Conn == s.Conn {
			l.Answer(r)
		}
	}
	for _, cmd := range t.Frame.Commands {
		if cmd.Conn == s.Conn && cmd.Player != 0 && engine.Reliable(cmd.Seq) {
			l.Delivered(cmd.Seq)
		}
	}
}

// Farewell tells the listener and the keeper what the rules say when all who are still in the
// world leave it with its end. That tick follows the loop's present one, and is neither kept nor recorded.
func (s *Sim) Farewell() {
	leaving := s.Present
	s.Present = nil
	s.farewell(leaving, s.Listener)
}

// EndKeeping is for a world that this machine will confirm no more of. One that has been handed
// over goes on without the store, so its keeper alone is given a farewell.
func (s *Sim) EndKeeping(handedOver bool) {
	if s.Keeper == nil {
		return
	}
	if handedOver {
		s.farewell(s.Present, nil)
	}
	s.Keeper.End()
	s.Keeper = nil
}

func (s *Sim) farewell(leaving []engine.PlayerID, listener *Listener) {
	heard := listener.Active() || s.Keeper != nil
	if !heard || len(leaving) == 0 {
		return
	}
	l := s.Loop
	Visit(l, l.Tick, nil, func() {
		var out engine.Output
		f := &engine.Frame{Tick: l.Tick + 1, Leaves: slices.Sorted(slices.Values(leaving))}
		l.StepOnce(f, &out)
		listener.HearAll(out.Events)
		if s.Keeper != nil {
			s.Keeper.Keep(f, &out, nil)
		}
		l.ReportProblems(out.Problems...)
	})
}
