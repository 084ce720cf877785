package play

import (
	"errors"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/solo"
)

// A Joining is a player whom AddPlayer is bringing in. Read it between updates.
type Joining struct{ who *match.Local }

// Player is their id, or zero until they have one.
func (j Joining) Player() foretick.PlayerID { return j.who.Player }

// Err is why they were refused, or nil.
func (j Joining) Err() error { return j.who.Err }

// AddPlayer brings one more player into the match on this machine. The host checks
// them as it does any newcomer, so the answer takes a round trip.
func (s *Session) AddPlayer(p Player) Joining {
	s.added++
	locals, err := s.config.locals(s.back.newGame(), []Player{p}, len(s.config.Players)+s.config.Bots+s.added)
	if err != nil {
		return Joining{&match.Local{Err: err}}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch v := s.front; {
	case v == nil || s.playback != nil || v.closed:
		locals[0].Err = errors.New("only a session that is playing can add a player")
	case v.guest != nil:
		v.guest.Add(locals[0])
	default:
		v.node.(*solo.Offline).Add(locals[0])
	}
	return Joining{locals[0]}
}

// RemovePlayer has one of this machine's players leave. The session goes on, and with
// no player left it watches: on a server with an Admit, only from where its players were.
// Their commands that have no result yet get foretick.ErrNoReply.
func (s *Session) RemovePlayer(p foretick.PlayerID) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if v := s.front; v != nil {
		if alone, ok := v.node.(*solo.Offline); ok && alone.Remove(p) || v.guest != nil && v.guest.Remove(p) {
			return nil
		}
	}
	return fmt.Errorf("player %d is not on this machine", p)
}
