package play

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/peer"
)

// A Successor is a machine in line to host.
type Successor struct {
	// Player is its first.
	Player foretick.PlayerID
	// Score is upload kbps × 0.7 − ping ms × 2.
	Score float64
	// Takeover estimates how long play would pause once it had the word.
	Takeover time.Duration
}

// Successors lists who would take over from the host, in order, as it last said.
func (s *Session) Successors() (order []Successor) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.front != nil && s.front.guest != nil {
		for _, next := range s.front.guest.Order.Successors {
			order = append(order, Successor{next.Player, next.Score, next.Takeover})
		}
	}
	return order
}

// HandOver is Close, except that a host's match goes on under its successor, if it has one.
func (s *Session) HandOver() error {
	b := &s.back
	b.Lock()
	if now := time.Now(); !s.closed && b.hosting() && b.door.HandOver(now) {
		b.node.State().Finish(match.HandedOver)
		b.silence()
		b.node.Close(now)
	}
	b.Unlock()
	return s.Close()
}

// standBy does the guest's part in migration, and moves to a new host if there is one.
func (v *visitor) standBy(now time.Time) {
	own, isPeer := v.node.(*peer.Peer)
	var log func() [][]byte
	if isPeer {
		log = own.Log
	}
	next, takeover := v.guest.Tend(now, log)
	if takeover != nil {
		var endpoint *link.Endpoint
		next, endpoint = v.guest.Crown(now)
		if err := v.back.takeOver(now, v, next, endpoint, takeover); err != nil {
			next.State.Fail(err)
		}
		if v.home = true; isPeer {
			v.options.Witness = v.back.outside
			own.Witness(v.back.outside)
		}
	}
	if next == nil {
		return
	}
	v.options.Log.Info("the match has a new host", "address", next.Host, "here", v.home)
	if isPeer && next.State.Stage != match.Ended && own.Follow(next) {
		v.guest = next
		next.Ready()
		return
	}
	if v.move(now, next); isPeer {
		next.State.Fail(&link.Error{Cause: link.Rejoin})
	} else if next.State.Stage != match.Ended {
		v.enter(now)
	}
}

// takeOver starts the server or hub of a guest that is to host from now on.
func (b *backstage) takeOver(now time.Time, v *visitor, g *match.Guest, endpoint *link.Endpoint, t *match.Takeover) error {
	b.Lock()
	defer b.Unlock()
	b.door = match.NewDoor(endpoint, b.guard(g.HomeSecret), b.options.Probe)
	b.door.Inherit(now, t)
	b.transport, b.conditioner, b.address = v.transport, v.conditioner, v.conditioner.LocalAddr()
	if err := b.stage(b.newGame(), g.Plan.With(t.Register.Secrets), g.Map); err != nil {
		return err
	}
	err := b.node.TakeOver(now, t)
	if err != nil {
		b.node.State().Fail(err)
		b.node.Close(now)
	}
	b.rouse()
	return err
}
