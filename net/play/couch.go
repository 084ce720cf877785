package play

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/foretick/foretick"
)

// A Joining is a player whom AddPlayer is bringing in.
type Joining struct{ answer *answer }

type answer struct {
	mu     sync.Mutex
	player foretick.PlayerID
	err    error
}

func (a *answer) set(player foretick.PlayerID, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.player, a.err = player, err
}

// Player is their id, or zero until they have one.
func (j Joining) Player() foretick.PlayerID {
	j.answer.mu.Lock()
	defer j.answer.mu.Unlock()
	return j.answer.player
}

// Err is why they were refused, or nil.
func (j Joining) Err() error {
	j.answer.mu.Lock()
	defer j.answer.mu.Unlock()
	return j.answer.err
}

// AddPlayer brings one more player into the match on this machine. The host checks them as it
// does any newcomer, so the answer takes a round trip. After a crash they take the next of the
// seats that this machine's identity had, if one is still held.
func (s *Session) AddPlayer(p Player) Joining {
	j := Joining{&answer{}}
	if err := s.addPlayer(p, j.answer); err != nil {
		j.answer.set(0, err)
	}
	return j
}

func (s *Session) addPlayer(p Player, a *answer) error {
	if s.core == nil {
		return errors.New("only a session that is playing can add a player")
	}
	nth := len(s.config.Players) + s.config.Bots + int(s.added.Add(1))
	locals, err := s.config.locals(s.newGame(), []Player{p}, nth)
	if err != nil {
		return err
	}
	locals[0].Answered = a.set
	return s.change(func() { s.core.Add(locals[0]) })
}

// RemovePlayer has one of this machine's players leave. The session goes on, and with
// no player left it watches: on a server with an Admit, only from where its players were.
// Their commands that have no result yet get foretick.ErrNoReply.
func (s *Session) RemovePlayer(p foretick.PlayerID) error {
	removed := s.core != nil && slices.Contains(s.Players(), p)
	if removed {
		return s.change(func() { s.core.Remove(p) })
	}
	// A bot that shares an offline world is not among Players.
	if s.offline != nil && s.onFront(func() { removed = s.offline.Remove(p) }) && removed {
		return nil
	}
	return fmt.Errorf("player %d is not on this machine", p)
}
