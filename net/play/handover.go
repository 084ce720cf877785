package play

import (
	"errors"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/migrate"
)

// ErrNoSuccessor is the error of a HandOver that has left the session open.
var ErrNoSuccessor = errors.New("cannot hand over yet: no successor has the whole world; try again, or Close to end the match")

// HandOver is Close, except that a host's match goes on under its successor, if it has one. It waits
// up to 30 s for a successor to get the world, or not at all if the session is Manual. If none has
// it by then, HandOver returns ErrNoSuccessor and the match goes on here. From the game's own code
// it returns at once, and is tried after each update for that long; a Close that follows it comes after that.
func (s *Session) HandOver() error { return s.end(byHandingOver) }

// successorSettled reports whether a successor is ready, or there will be none.
func (s *Session) successorSettled() (settled bool) {
	s.back.run(func() { settled = s.host == nil || s.host.Readiness(s.now()) != migrate.NotReady })
	return settled
}

// outvoted reports whether a host's own world has been dropped for a desync, in a match that can go on without it.
func (s *Session) outvoted() (is bool) {
	if s.Status().Cause == Desynced {
		s.back.run(func() { is = s.host != nil && s.host.Hosting() && !s.host.Divided() })
	}
	return is
}

// handOver reports whether the match is now a successor's.
func (s *Session) handOver() (handed bool, err error) {
	readiness := migrate.NoSuccessor
	try := func() bool {
		handled := s.confirmed()
		s.back.run(func() {
			if s.host == nil {
				return
			}
			readiness = s.host.Readiness(s.now())
			if readiness == migrate.Ready {
				s.host.HandOver(s.now(), handled)
			}
		})
		return readiness != migrate.NotReady
	}
	if !s.stepUntil(windDownPatience, try) {
		return false, ErrNoSuccessor
	}
	return readiness == migrate.Ready, nil
}

// confirmed is the last tick that a host's handlers have heard, or zero if its own world cannot say.
func (s *Session) confirmed() (tick foretick.Tick) {
	if s.player != nil {
		s.front.run(func() { tick = s.player.Confirmed() })
	}
	return tick
}
