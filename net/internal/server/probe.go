package server

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/probe"
)

// lossSends is how many sends pass between two counts of lost packets. Each takes the link's lock.
const lossSends = 8

func (s *Server) tellLosses() {
	if s.probe == nil || s.sending/s.every%lossSends != 0 {
		return
	}
	for _, c := range s.clients {
		c.losses.Tell(s.probe, c.conn.Lost())
	}
}

// Clients implements probe.Clients.
func (s *Server) Clients() (list []probe.Client) {
	for _, c := range s.clients {
		list = append(list, probe.Client{Conn: c.id, Players: slices.Clone(c.party.Players), Link: c.conn.Stats()})
	}
	slices.SortFunc(list, func(a, b probe.Client) int { return cmp.Compare(a.Conn, b.Conn) })
	return list
}

// View implements probe.Clients.
func (s *Server) View(id engine.ConnID) (probe.View, bool) {
	i := slices.IndexFunc(s.clients, func(c *client) bool { return c.id == id })
	if i < 0 {
		return probe.View{}, false
	}
	return s.clients[i].feed.View(), true
}

// StopCounting implements probe.Clients.
func (s *Server) StopCounting() {
	for _, c := range s.clients {
		c.feed.StopCounting()
	}
}
