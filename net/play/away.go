package play

import (
	"github.com/foretick/foretick/net/internal/migrate"
	"github.com/foretick/foretick/net/internal/session"
)

// StepAway tells the others that this machine is about to stop without closing, as a page does that is
// reloaded or put to sleep. It waits for nothing, and what it sends may be lost, which leaves them to find out by the silence.
//
// A guest's players are away at once, with their seats held. If the session is updated again, it reconnects.
//
// A host whose successor is ready hands the match over, which StepAway reports. The session then ends
// as Replaced. With a Config.Identity its players' seats are held, for a session that joins at
// the host's old address. Any other host stays as it is. From the game's own code StepAway does nothing.
func (s *Session) StepAway() (handedOver bool) {
	if s.calledByOwnCode() || s.closed.Load() || s.player == nil {
		return false
	}
	now := s.now()
	handled := s.confirmed()
	s.back.run(func() {
		handedOver = s.host != nil && s.host.Readiness(now) == migrate.Ready
		if handedOver {
			s.host.StepAway(now, handled)
		}
	})
	s.front.run(func() {
		s.trail.note(s, true)
		if handedOver {
			s.player.Fail(now, session.HostSteppedAway())
		} else {
			s.player.StepAway(now)
		}
	})
	return handedOver
}
