package play

import (
	"cmp"
	"errors"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/transport"
)

// A State is how far a session has come.
type State uint8

// The states, in the order in which a session meets them.
const (
	Connecting State = iota
	Loading          // fetching the map or the first state
	Waiting          // peers wait for the seats to fill
	Playing
	Ended
)

// String gives the state in a word.
func (s State) String() string {
	return [...]string{"connecting", "loading", "waiting", "playing", "ended"}[min(s, Ended)]
}

// A Cause is the name of a way in which a session ends.
type Cause string

// The causes.
const (
	Finished   Cause = "finished"    // a clean end
	TimedOut   Cause = "timed_out"   // the other side fell silent
	NoAnswer   Cause = "no_answer"   // nobody answered at that address
	Full       Cause = "full"        // no seat is free
	WrongBuild Cause = "wrong_build" // the two sides differ in protocol or in schema
	Refused    Cause = "refused"     // admission said no
	Kicked     Cause = "kicked"      // the host removed the player
	Overloaded Cause = "overloaded"  // one side could not keep up with the other
	Desynced   Cause = "desync"      // two simulations disagree
	Replaced   Cause = "replaced"    // the match went on under another host
	Failed     Cause = "failed"      // anything else; see Reason
)

// Status is what to tell the player.
type Status struct {
	State State
	// Progress runs from 0 to 1 while loading, and through a replay.
	Progress float64
	// Stalled is set while a peer waits for inputs.
	Stalled bool
	// Reconnecting is set while a guest that lost its link tries to get its seats back.
	Reconnecting bool
	// Model and Mode are empty until a guest has been told them.
	Model foretick.Model
	Mode  string
	// Address is where a host listens, or where a guest's host does.
	Address string
	// TookOver is set once a guest has become the host.
	TookOver bool
	// Warning is trouble that the match goes on in spite of, in words for the player: a
	// recording that has failed, or predictions that are steadily wrong. It is usually empty.
	Warning string

	// Once the session has ended, Cause names why and Reason says it in words.
	// Err is nil for a clean end, and is a *foretick.Desync for one that was found here.
	Cause  Cause
	Reason string
	Err    error
}

// A glance is the front's part of a Status.
type glance struct {
	state        match.State
	plan         *match.Plan
	reconnecting bool
	host         transport.Addr // if that is another machine
}

// look notes how the front stands. The caller holds s.mu.
func (s *Session) look() {
	v := s.front
	if v == nil {
		return
	}
	g := glance{state: v.state()}
	if v.guest != nil {
		g.plan, g.reconnecting = cmp.Or(v.guest.Plan, v.plan), v.searching() && !v.lost.Is(link.Travelled)
		if !v.home && v.guest.Seated() {
			g.host = v.guest.Host
		}
	}
	s.seenMu.Lock()
	defer s.seenMu.Unlock()
	s.seen = g
}

// glance never waits for the front, whose own systems may be the ones asking.
func (s *Session) glance() glance {
	if s.mu.TryLock() {
		s.look()
		s.mu.Unlock()
	}
	s.seenMu.Lock()
	defer s.seenMu.Unlock()
	return s.seen
}

// Status may be called at any time, from any goroutine. During an Update, as from a
// Present system, it tells how the one before left things.
func (s *Session) Status() Status {
	front := s.glance()
	state, plan := front.state, front.plan
	out := Status{Address: cmp.Or(front.host.String(), s.address), Reconnecting: front.reconnecting}
	if plan == nil || state.Stage == match.Ended {
		s.back.Lock()
		// A host's own world hears of its server's end like any other.
		if plan = cmp.Or(plan, s.back.plan); s.back.node != nil {
			if back := *s.back.node.State(); s.front == nil || state.Stage == match.Ended && back.Err != nil && !foundHere(&state) {
				state = back
			}
		}
		s.back.Unlock()
	}
	out.State, out.Progress, out.Stalled, out.Reason, out.Err = State(state.Stage), state.Progress, state.Stalled, state.Reason, state.Err
	if plan != nil {
		out.Model, out.Mode = plan.Model, plan.Mode
	}
	if out.State == Ended {
		if out.Cause = causeOf(&state); out.Reason == "" {
			out.Reason = string(Finished)
		}
	}
	return out
}

// foundHere reports whether a node ended for a reason of its own.
func foundHere(s *match.State) bool {
	_, told := errors.AsType[*link.Error](s.Err)
	return s.Err != nil && !told
}

func causeOf(s *match.State) Cause {
	switch cause, _ := s.Cause(link.Finished); cause {
	case link.Finished, link.Left:
		return Finished
	case link.TimedOut:
		return TimedOut
	case link.NoAnswer:
		return NoAnswer
	case link.Full:
		return Full
	case link.WrongProtocol, link.WrongSchema:
		return WrongBuild
	case link.Refused, link.WrongKey:
		return Refused
	case link.Kicked:
		return Kicked
	case link.Overloaded:
		return Overloaded
	case link.Migrated, link.Rejoin:
		return Replaced
	case link.Desync:
		return Desynced
	}
	return Failed
}
