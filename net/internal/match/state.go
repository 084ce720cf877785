package match

import (
	"cmp"
	"errors"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/link"
)

// A Stage is how far a part of a match has come.
type Stage uint8

// The stages.
const (
	Connecting Stage = iota
	Loading
	Waiting
	Playing
	Ended
)

// State is what a part of a match says of itself.
type State struct {
	Stage    Stage
	Progress float64
	// These are as in play.Status.
	Stalled, CatchingUp bool
	// Once it has ended, Err is nil for a clean end, and Reason is for the player.
	Reason string
	Err    error
}

// Finish ends it cleanly, unless it has ended.
func (s *State) Finish(reason string) {
	if s.Stage != Ended {
		*s = Finished(reason)
	}
}

// Fail ends it with an error, unless it has ended.
func (s *State) Fail(err error) {
	if s.Stage != Ended {
		*s = Failed(err)
	}
}

// Closed ends it as its connection did.
func (s *State) Closed(err *link.Error) {
	if err.Cause == link.Finished {
		s.Finish(cmp.Or(err.Detail, err.Cause.String()))
	} else {
		s.Fail(err)
	}
}

// The reasons for which a world ends cleanly while its match goes on.
const (
	HandedOver = "the host has handed over"
	Travelled  = "the match has moved on"
	Rebuilt    = "this machine has built the world again"
)

// Finished is the state after a clean end.
func Finished(reason string) State { return State{Stage: Ended, Reason: reason} }

// Failed is the state after an error.
func Failed(err error) State { return State{Stage: Ended, Reason: err.Error(), Err: err} }

// Over reports whether the world has come to an orderly end for everyone in it.
func (s *State) Over() bool {
	return s.Stage == Ended && s.Err == nil && s.Reason != HandedOver && s.Reason != Rebuilt
}

// Is reports whether it ended with a link's error of one of these causes.
func (s *State) Is(causes ...link.Cause) bool {
	e, ok := errors.AsType[*link.Error](s.Err)
	return ok && slices.Contains(causes, e.Cause)
}

// Cause is what to tell the other side of a part of a match that has ended.
func (s *State) Cause(clean link.Cause) (link.Cause, string) {
	if s.Err == nil {
		return clean, s.Reason
	}
	if _, ok := errors.AsType[*foretick.Desync](s.Err); ok {
		return link.Desync, s.Reason
	}
	if e, ok := errors.AsType[*link.Error](s.Err); ok {
		return e.Cause, e.Detail
	}
	// Any other error may hold a path, an address or what a panic printed.
	if told, ok := errors.AsType[PublicError](s.Err); ok {
		return link.Failed, told.Text
	}
	return link.Failed, "the other machine met an error, and has the cause"
}

// A PublicError is an error of which other machines may read the Text.
type PublicError struct {
	Text string
	// Cause, if there is one, is for this machine alone.
	Cause error
}

// Error gives both.
func (t PublicError) Error() string {
	if t.Cause == nil {
		return t.Text
	}
	return t.Text + ": " + t.Cause.Error()
}

// Unwrap returns the cause.
func (t PublicError) Unwrap() error { return t.Cause }
