package server

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
)

func (s *Server) seat(p engine.PlayerID) *seat {
	if i, ok := slices.BinarySearchFunc(s.seats, p, func(st *seat, p engine.PlayerID) int { return cmp.Compare(st.player, p) }); ok {
		return s.seats[i]
	}
	return nil
}

func (s *Server) admit(a match.Arrival) {
	p := a.Party
	c := &client{party: p, conn: p.Conn, id: p.ID, feed: s.source.NewFeed(s.door.MaySpectate(p)), nextReliable: 2}
	if old := s.byParty[p]; old != nil {
		c.end = match.Standing(old.end)
		s.forget(old)
		s.clients = slices.DeleteFunc(s.clients, func(c *client) bool { return c == old })
	}
	for _, j := range p.Players {
		s.add(c, j)
	}
	s.clients, s.byParty[p] = append(s.clients, c), c
	welcome := s.door.Welcome(p, s.loop.Tick)
	if s.tell(c, welcome); a.Voted {
		c.welcome = welcome
	}
}

// add seats one of a client's players, who joins unless they are in the world.
func (s *Server) add(c *client, j engine.Join) {
	st := &seat{player: j.Player, client: c, log: engine.NewLog(s.loop.Def)}
	c.players, c.seats, s.seats = append(c.players, j.Player), append(c.seats, st), append(s.seats, st)
	slices.SortFunc(s.seats, func(a, b *seat) int { return cmp.Compare(a.player, b.player) })
	c.former = slices.DeleteFunc(c.former, func(p engine.PlayerID) bool { return p == j.Player }) // ids wrap
	c.feed.Seat(c.players)
	again := slices.Contains(s.present, j.Player) || slices.Contains(s.joins, j)
	if s.options.Log.Info("joined", "player", j.Player, "name", j.Name, "from", c.conn.RemoteAddr(), "again", again); !again {
		s.joins = append(s.joins, j)
	}
}

// subtract has one of a client's players leave.
func (s *Server) subtract(c *client, p engine.PlayerID) {
	theirs := func(st *seat) bool { return st.player == p }
	c.seats, s.seats = slices.DeleteFunc(c.seats, theirs), slices.DeleteFunc(s.seats, theirs)
	c.players, c.former = slices.DeleteFunc(c.players, func(o engine.PlayerID) bool { return o == p }), append(c.former, p)
	c.commands = slices.DeleteFunc(c.commands, func(cmd engine.Command) bool { return cmd.Player == p })
	c.feed.Seat(c.players)
	s.options.Log.Info("left", "player", p)
	s.remove(p)
}

func (s *Server) tell(c *client, msg []byte) {
	if err := c.conn.SendReliable(msg); err != nil && c.end == nil {
		c.end = &link.Error{Cause: link.Overloaded, Detail: "the client fell too far behind on reliable messages"}
	}
}

func (s *Server) strike(c *client, reason string) {
	s.report.Strikes++
	s.options.Log.Warn("strike", "players", c.players, "reason", reason)
	if c.party.Strikes++; c.party.Strikes >= match.MaxStrikes {
		s.kick(c, fmt.Sprintf("%d breaches of the protocol, the last: %s", c.party.Strikes, reason))
	}
}

func (s *Server) kick(c *client, reason string) {
	if c.end == nil {
		c.end = &link.Error{Cause: link.Kicked, Detail: reason}
		s.report.Kicks++
	}
}

// dismiss removes the clients whose connections have ended, or are to, and the
// players whose seats are held no longer.
func (s *Server) dismiss(now time.Time) {
	s.clients = slices.DeleteFunc(s.clients, func(c *client) bool {
		if c.end == nil {
			return false
		}
		s.forget(c)
		held := s.door.Depart(now, c.party, c.end)
		if s.options.Log.Info("left", "players", c.players, "reason", c.end, "held", held); !held {
			s.remove(c.party.IDs()...)
		}
		return true
	})
	for p := s.door.Expired(now); p != nil; p = s.door.Expired(now) {
		s.remove(p.IDs()...)
	}
}

func (s *Server) forget(c *client) {
	s.count(&s.report, c)
	c.feed.Close()
	c.end = cmp.Or(c.end, &link.Error{Cause: link.Left})
	delete(s.byParty, c.party)
	s.seats = slices.DeleteFunc(s.seats, func(st *seat) bool { return st.client == c })
}

func (s *Server) remove(players ...engine.PlayerID) {
	for _, player := range players {
		if i := slices.IndexFunc(s.joins, func(j engine.Join) bool { return j.Player == player }); i >= 0 {
			s.joins = slices.Delete(s.joins, i, i+1)
		} else if slices.Contains(s.present, player) {
			s.leaves = append(s.leaves, player)
		}
	}
}
