package play

import (
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/migrate"
	"github.com/foretick/foretick/net/internal/session"
)

// A Successor is a machine in line to host.
type Successor struct {
	// Player is its first.
	Player foretick.PlayerID
	// Score is upload kbps × 0.7 − ping ms × 2.
	Score float64
	// Takeover estimates how long play would pause once it had the word.
	Takeover time.Duration
	// Ready says that it has all that it needs to take over. Only the first two are sent that.
	Ready bool
}

// Successors lists who would take over from the host, in order, as it last said.
func (s *Session) Successors() (order []Successor) {
	s.board.Lock()
	defer s.board.Unlock()
	for _, next := range s.board.view.Successors {
		order = append(order, Successor{next.Player, next.Score, next.Takeover, next.Ready})
	}
	return order
}

// tendPlayer does what a step of the player core leaves to its driver.
func (s *Session) tendPlayer(now time.Time) {
	if won := s.player.TakeElection(); won != nil {
		s.takeOver(now, won)
	}
	if due, err := s.player.Crash(); err != nil && s.player.AtHome() {
		s.changeHost(func() {
			if s.host != nil { // its takeover may have failed
				s.host.Crashed(err, due)
			}
		})
	}
	s.trail.note(s, false)
	s.rousePump()
}

// takeOver starts the host of a guest that has been elected.
func (s *Session) takeOver(now time.Time, won *session.Election) {
	g := s.player.Guest()
	host, err := session.TakeOver(now, won.Endpoint, s.hostConfig(g.Hello.Home), won.Takeover, g.Identity.Public())
	if err != nil {
		for _, v := range won.Voters {
			v.Conn.Close(now, link.Left, "")
		}
		s.log.Error("this machine was elected to host, and cannot", "error", err)
		s.player.Fail(now, err)
		return
	}
	if venue := s.config.Venue; venue != nil {
		venue.Succeed(host.Acceptor().Deed, won.Term, PublicKey(won.Endpoint.PublicKey()))
	}
	s.player.Listen(s.courier.listener().Hear, won.Handled)
	s.back.run(func() {
		s.host = host
		s.startHost()
	})
}

// trailEvery is how often a session looks for a change in where its match could go on.
const trailEvery = 100 * time.Millisecond

// A trailKeeper keeps in an identity where a later session could find this one's match. A nil one does nothing.
type trailKeeper struct {
	identity *Identity
	joined   endpoint
	kept     []admit.Target
	lookedAt time.Time
	queue    *background.Queue
}

// newTrailKeeper also returns where an earlier session left off.
func (s *Session) newTrailKeeper(joined endpoint) (*trailKeeper, []admit.Target) {
	identity := s.config.Identity
	if identity == nil {
		return nil, nil
	}
	var earlier []admit.Target
	for _, host := range identity.hosts(joined) {
		earlier = append(earlier, admit.Target{Address: migrate.ParseAddr(host.Address), Key: link.PublicKey(host.Key)})
	}
	// One store may be under way, and one wait, which will take whatever is newest by then.
	return &trailKeeper{identity: identity, joined: joined, kept: earlier, queue: background.NewQueue(s.runner(), 2)}, earlier
}

// note is called with the front's turn.
func (k *trailKeeper) note(s *Session, last bool) {
	if k == nil || !last && s.now().Sub(k.lookedAt) < trailEvery {
		return
	}
	k.lookedAt = s.now()
	targets, known := s.player.Hosts()
	if !known || slices.Equal(targets, k.kept) {
		return
	}
	k.kept = targets
	var hosts []endpoint
	for _, t := range targets {
		hosts = append(hosts, endpoint{t.Address.String(), PublicKey(t.Key)})
	}
	k.identity.remember(k.joined, hosts)
	k.queue.Add(1, func() {
		if err := k.identity.store(); err != nil {
			s.log.Warn("the identity cannot be kept, so it may not find this match after a crash and a migration", "error", err)
		}
	})
}

func (k *trailKeeper) wait(patience time.Duration) error {
	if k != nil && !k.queue.Wait(patience) {
		return errors.New("the identity was still being stored")
	}
	return nil
}
