package play

import (
	"cmp"
	"errors"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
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
	WrongBuild Cause = "wrong_build" // the two sides differ in protocol, schema or version
	Refused    Cause = "refused"     // admission said no
	Kicked     Cause = "kicked"      // the host removed the player
	Overloaded Cause = "overloaded"  // one side could not keep up with the other
	Desynced   Cause = "desync"      // two simulations disagree
	Replaced   Cause = "replaced"    // the match went on under another host
	Superseded Cause = "superseded"  // another machine with the same identity or account took the seats
	Failed     Cause = "failed"      // anything else; see Reason
)

// Status is what to tell the player.
type Status struct {
	State State
	// Progress runs from 0 to 1 while loading, and through a replay.
	Progress float64
	// Stalled is set while a peer waits for inputs.
	Stalled bool
	// CatchingUp is set while a rollback peer that was cut off runs the ticks that the others played without it.
	CatchingUp bool
	// Reconnecting is set while a guest that lost its link tries to get its seats back.
	Reconnecting bool
	// Model and Mode are empty until a guest has been told them.
	Model foretick.Model
	Mode  string
	// Match is its name, if it is one of a server's many. Others join it by Config.Match.
	Match string
	// Address is where a host listens, or where a guest's host does.
	Address string
	// TookOver is set once a guest has become the host.
	TookOver bool
	// Warning is trouble that the match goes on in spite of, in words for the player: a
	// recording that has failed, a host that drains, or predictions that are steadily wrong. It is usually empty.
	Warning string

	// Once the session has ended, Cause names why and Reason says it in words.
	// Err is nil for a clean end, and is a *foretick.Desync for one that was found here.
	Cause  Cause
	Reason string
	Err    error
	// WantsPassword is set if the session was refused for a missing or wrong password.
	WantsPassword bool
}

func (s *Session) hostView() hostView {
	s.board.Lock()
	defer s.board.Unlock()
	return s.board.host
}

// plan is nil until a guest has been told it.
func (s *Session) plan() *match.Plan {
	s.board.Lock()
	defer s.board.Unlock()
	return cmp.Or(s.board.view.Plan, s.board.host.plan)
}

// Status never waits. From a system or a control, it tells how things stood before the ticks of this update.
func (s *Session) Status() Status {
	s.board.Lock()
	front, host := s.board.view, s.board.host
	s.board.Unlock()
	state := front.State
	// A host's own world hears of its server's end like any other, and so not the whole of an error.
	if s.core == nil || state.Stage == match.Ended && host.state.Err != nil && !foundHere(&state) {
		state = host.state
	}
	out := Status{
		State: State(state.Stage), Progress: state.Progress, Stalled: state.Stalled, CatchingUp: state.CatchingUp, Reconnecting: front.Reconnecting,
		Address: cmp.Or(front.Host.String(), s.address), TookOver: host.tookOver, Warning: front.Warning, Reason: state.Reason, Err: state.Err,
	}
	if plan := cmp.Or(front.Plan, host.plan); plan != nil {
		out.Model, out.Mode, out.Match = plan.Model, plan.Mode, plan.Name
	}
	if err := s.archive.Err(); err != nil {
		out.Warning = "The recording has stopped: " + err.Error()
	}
	if out.State == Ended {
		out.Cause, out.Reason = causeOf(&state), cmp.Or(out.Reason, string(Finished))
		out.WantsPassword = admit.WantsPassword(state.Err)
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
	case link.Migrated:
		return Replaced
	case link.Superseded:
		return Superseded
	case link.Desync:
		return Desynced
	}
	return Failed
}
