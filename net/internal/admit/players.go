package admit

import (
	"errors"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

// A Couch is a guest's players.
type Couch struct {
	// Players have their seats, once the guest has been admitted.
	Players []*match.Local
	// Changes counts the times that it has gained or lost one.
	Changes int

	guest  *Guest
	asking []*match.Local // for a seat, in order
	// removed has the latest players to have left, of which the host may not have heard.
	removed []engine.PlayerID
}

// Add asks the host to seat one more player, as soon as the guest is in a world.
func (c *Couch) Add(who *match.Local) {
	switch g := c.guest; {
	case g.State.Stage == match.Ended:
		who.Answer(errors.New("the session has ended"))
	case len(c.asking) >= maxRequests:
		who.Answer(errors.New("too many players are waiting to be seated"))
	default:
		c.asking = append(c.asking, who)
		c.ask(who)
	}
}

func (c *Couch) ask(who *match.Local) {
	if g := c.guest; g.inWorld {
		g.tell(wire.JSON(wire.KindAdd, g.hello([]*match.Local{who})))
	}
}

// Remove has a player leave, and returns them if they were this machine's.
func (c *Couch) Remove(p engine.PlayerID) *match.Local {
	i := slices.IndexFunc(c.Players, func(who *match.Local) bool { return who.Player == p })
	if i < 0 || p == 0 {
		return nil
	}
	who := c.Players[i]
	c.Players = slices.Delete(c.Players, i, i+1)
	c.removed = append(c.removed[max(0, len(c.removed)+1-maxRequests):], p)
	c.Changes++
	if c.guest.inWorld {
		c.guest.tell(wire.JSON(wire.KindRemove, p))
	}
	return who
}

func (c *Couch) refuseAll(why error) {
	for _, who := range c.asking {
		who.Answer(why)
	}
	c.asking = nil
}

func (c *Couch) hearSeating(body []byte) {
	s, ok := wire.Parse[wire.Seating](body)
	if !ok || len(c.asking) == 0 {
		return
	}
	who := c.asking[0]
	c.asking = c.asking[1:]
	if s.Refusal == nil {
		c.give(who, s.Player)
		return
	}
	why := &link.Error{Cause: s.Refusal.Cause, Detail: wire.CleanLine(s.Refusal.Detail)}
	if who.Answered == nil {
		c.guest.Log.Warn("a player of this machine has no seat", "name", who.Name, "reason", why)
	}
	who.Answer(why)
}

func (c *Couch) give(who *match.Local, seat engine.Join) {
	who.Player, who.Name = seat.Player, wire.CleanName(seat.Name)
	c.Players = append(c.Players, who)
	c.Changes++
	who.Answer(nil)
}

// seat brings this machine's players and the host's list of them in line. On a return, either
// may have missed a change. Whoever is not listed asks for a seat.
func (c *Couch) seat(listed []engine.Join) {
	g, unseated := c.guest, c.Players
	c.Players = nil
	c.Changes++
	for _, j := range listed {
		i := slices.IndexFunc(unseated, func(who *match.Local) bool { return who.Player == j.Player || !g.Admitted() })
		switch {
		case i >= 0:
			c.give(unseated[i], j)
			unseated = slices.Delete(unseated, i, i+1)
		case len(c.asking) > 0 && !slices.Contains(c.removed, j.Player):
			c.give(c.asking[0], j) // the answer was lost
			c.asking = c.asking[1:]
		default:
			g.tell(wire.JSON(wire.KindRemove, j.Player))
		}
	}
	for _, who := range unseated {
		who.Player = 0
	}
	c.asking = slices.Concat(unseated, c.asking)
	for len(c.asking) > maxRequests {
		c.asking[len(c.asking)-1].Answer(errors.New("too many players are waiting to be seated"))
		c.asking = c.asking[:len(c.asking)-1]
	}
	for _, who := range c.asking {
		c.ask(who)
	}
}
