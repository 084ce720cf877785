// Package sequence keeps cutscenes in step on every machine.
//
// Rules direct a sequence through its [ID], and presentation reads the [Playhead]
// and draws that position: the package knows nothing of what a sequence shows.
// Its names call a position a Frame, as film does.
// [Evaluate], the decision behind the playhead, is pure and can be used alone.
package sequence

import (
	"cmp"
	"fmt"
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// The systems that Install adds.
const (
	// CompleteSystem (Rules) completes each sequence that has played to its end.
	CompleteSystem = "sequence-complete"
	// FollowSystem (Present) evaluates each state, and applies the action to its Playhead.
	FollowSystem = "sequence-follow"
)

// Install adds sequences. Any number may run at once.
func Install(g *foretick.Game, s Config) {
	s = s.filled()
	if err := s.check(); err != nil {
		panic("sequence: " + err.Error())
	}
	foretick.Replicate[State](g)
	// A match that starts from a save carries on from the frame that was reached.
	foretick.OnSave(g, func(c *foretick.Context, _ ecs.Entity, s *State) bool {
		*s = present(c, *s)
		s.ServerTime = 0
		return true
	})
	// The frame rate decides on which tick a sequence completes, so builds must agree on it.
	foretick.AddStatic(g, frameRate(s.FrameRate), fmt.Append(nil, s.FrameRate))
	g.AddSystem(foretick.Rules, CompleteSystem, complete)
	g.AddSystem(foretick.Present, FollowSystem, s.follow)
}

type frameRate float64

func frameRateOf(c *foretick.Context) float64 {
	rate, ok := ecs.Static[frameRate](c.World())
	if !ok {
		panic("sequence: the game has no sequences; call sequence.Install")
	}
	return float64(rate)
}

func duration(c *foretick.Context, ticks float64) time.Duration {
	return time.Duration(math.Round(float64(ticks*c.Dt()) * float64(time.Second)))
}

// present restates s for the context's tick.
func present(c *foretick.Context, s State) State {
	return s.after(max(duration(c, float64(c.Tick()))-s.ServerTime, 0), frameRateOf(c))
}

func complete(c *foretick.Context) {
	// Rounding a tick to nanoseconds must not put off the end by a whole tick.
	const slack = time.Microsecond
	for q := ecs.NewFilter1[State](c.World()).Read(); q.Next(); {
		now := present(c, q.Get())
		if end := now.after(slack, frameRateOf(c)); now.Status == Playing && end.atEnd() {
			now.Status, now.Frame, now.Revision = Completed, end.Frame, now.Revision+1
			*ecs.Get[State](c.World(), q.Entity()) = now
		}
	}
}

// find returns the sequence's state, which is on an entity of its own from its first Play.
func (id ID) find(w *ecs.World) *State {
	q := ecs.NewFilter1[State](w).WithUnpredicted().Query()
	defer q.Close()
	for q.Next() {
		if s := q.Get(); s.Sequence == id {
			return s
		}
	}
	return nil
}

// State returns the sequence as it stands on the context's tick, for the
// simulation. One that was never played is Stopped.
func (id ID) State(c *foretick.Context) State {
	if s := id.find(c.World()); s != nil {
		return present(c, *s)
	}
	return State{Sequence: id}
}

// Options say how a sequence plays. They are the fields of State.
type Options struct {
	Length float64
	// Rate defaults to 1.
	Rate      float64
	Direction Direction
	Loop      bool
}

// Play starts a new session from the first position, or in reverse from the last.
// Like the methods that change it, it belongs to Rules, and after an error nothing has changed.
func (id ID) Play(c *foretick.Context, o Options) error {
	c.RequirePhase("sequence.ID.Play", foretick.Rules)
	s := present(c, State{
		Session: id.State(c).Session + 1, Sequence: id, Revision: 1,
		Direction: o.Direction, Rate: cmp.Or(o.Rate, 1), Length: o.Length, Loop: o.Loop,
	})
	if s.Status = Playing; o.Direction == Reverse {
		s.Frame = o.Length
	}
	if err := s.check(); err != nil {
		return err
	}
	if known := id.find(c.World()); known != nil {
		*known = s
	} else {
		ecs.Set(c.World(), c.Spawn(0), s)
	}
	return nil
}

// revise changes the course of a running sequence, from this tick.
func (id ID) revise(c *foretick.Context, call string, change func(*State)) error {
	c.RequirePhase(call, foretick.Rules)
	was := id.State(c)
	if was.Status == Stopped || was.Status == Completed {
		return ErrNotRunning
	}
	s := was
	change(&s)
	if err := s.check(); err != nil || s == was {
		return err
	}
	s.Revision++
	*id.find(c.World()) = s
	return nil
}

// Pause holds the sequence where it is.
func (id ID) Pause(c *foretick.Context) error {
	return id.revise(c, "sequence.ID.Pause", func(s *State) { s.Status = Paused })
}

// Resume plays on from a pause or a scrub.
func (id ID) Resume(c *foretick.Context) error {
	return id.revise(c, "sequence.ID.Resume", func(s *State) { s.Status = Playing })
}

// Scrub moves the sequence to a position and holds it there. Clients ease towards a
// near one, so it may be called on every tick of a drag.
func (id ID) Scrub(c *foretick.Context, frame float64) error {
	return id.revise(c, "sequence.ID.Scrub", func(s *State) { s.Status, s.Frame = Scrubbing, frame })
}

// SetRate changes how fast and which way the sequence plays.
func (id ID) SetRate(c *foretick.Context, rate float64, d Direction) error {
	return id.revise(c, "sequence.ID.SetRate", func(s *State) { s.Rate, s.Direction = rate, d })
}

// SetLoop says whether the sequence goes round again at its end.
func (id ID) SetLoop(c *foretick.Context, loop bool) error {
	return id.revise(c, "sequence.ID.SetLoop", func(s *State) { s.Loop = loop })
}

// Stop ends the sequence where it is, if it is running.
func (id ID) Stop(c *foretick.Context) {
	_ = id.revise(c, "sequence.ID.Stop", func(s *State) { s.Status = Stopped }) // only ErrNotRunning
}
