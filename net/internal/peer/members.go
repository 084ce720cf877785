package peer

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
)

func (h *Hub) member(p *match.Party) *member {
	if i := slices.IndexFunc(h.members, func(m *member) bool { return m.party == p }); i >= 0 {
		return h.members[i]
	}
	return nil
}

// peopled reports whether anyone is playing.
func (h *Hub) peopled() bool {
	return slices.ContainsFunc(h.members, func(m *member) bool { return m.stream != nil })
}

func (h *Hub) admit(now time.Time, p *match.Party) {
	if old := h.member(p); old != nil {
		if match.Standing(old.end) != nil {
			return // its dismissal closes the new connection
		}
		h.retire(old)
		h.members = slices.DeleteFunc(h.members, func(m *member) bool { return m == old })
	}
	var late engine.Tick
	if h.state.Stage == match.Playing {
		late = max(h.sealed, 1)
	}
	h.enter(now, p, late)
}

// enter welcomes a party, which needs a state unless tick is zero.
func (h *Hub) enter(now time.Time, p *match.Party, tick engine.Tick) *member {
	m := &member{
		party: p, conn: p.Conn, id: p.ID, speaksFor: p.IDs(), cursors: map[engine.ConnID]*cursor{},
		needsState: tick != 0, heardAt: now, from: h.oldestKept(),
	}
	for _, j := range p.Players {
		h.options.Log.Info("joined", "player", j.Player, "name", j.Name, "from", p.Conn.RemoteAddr(), "again", h.seat(j.Player) != nil)
	}
	h.members = append(h.members, m)
	h.tell(m, h.door.Welcome(p, tick))
	return m
}

// schedule starts a member's stream on a tick, on which any new players of its join.
func (h *Hub) schedule(m *member, tick engine.Tick, now time.Time) {
	if len(m.party.Players) > 0 {
		m.stream, m.advancedAt = &stream{listing: listing{m.id, tick, open}, have: tick - 1}, now
		h.streams = append(h.streams, m.stream)
		h.join(tick, m.party.Players...)
	}
}

func (h *Hub) join(tick engine.Tick, players ...engine.Join) {
	var news roster
	for _, j := range players {
		news.seats = append(news.seats, seat{j, tick, open})
	}
	h.learn(&news, false)
	h.version++
}

// leave has players leave after a tick.
func (h *Hub) leave(tick engine.Tick, players ...engine.PlayerID) {
	for _, p := range players {
		if s := h.seat(p); s != nil && s.last == open {
			s.last, h.version = tick, h.version+1
		}
	}
}

// add seats one more player of a member's. With no stream yet, they wait for it.
func (h *Hub) add(m *member, j engine.Join) {
	h.options.Log.Info("joined", "player", j.Player, "name", j.Name, "from", m.conn.RemoteAddr())
	if m.speaksFor = append(m.speaksFor, j.Player); m.stream != nil {
		h.joinSoon(m, j)
	}
}

// joinSoon has players of a member that has a stream join on the first tick that they can.
func (h *Hub) joinSoon(m *member, players ...engine.Join) {
	h.join(max(h.sealed+1, m.stream.first), players...)
}

// retire ends a member's stream at the last record that came, and returns the
// earliest tick after which its players can leave.
func (h *Hub) retire(m *member) engine.Tick {
	if m.stream == nil {
		return h.sealed
	}
	m.stream.last, h.version = m.stream.have, h.version+1
	if m.stream.have < m.stream.first {
		return min(h.sealed, m.stream.have)
	}
	return m.stream.have
}

// watch drops those whom the rest cannot wait for.
func (h *Hub) watch(now time.Time) {
	complete := h.complete()
	for _, m := range h.members {
		if s := m.stream; s != nil && (s.have > complete || s.have == h.sealed) {
			m.advancedAt = now
		}
		switch {
		case m.end != nil:
		case m.stream != nil && now.Sub(m.advancedAt) > silencePatience+time.Second:
			m.end = &link.Error{Cause: link.TimedOut, Detail: "its inputs stopped, and the others could not wait"}
		case float64(max(m.confirmed, m.from))+h.plan.Ticks(backlog) < float64(complete):
			m.end = &link.Error{Cause: link.Overloaded, Detail: "it fell a minute behind the match"}
		}
	}
}

// dismiss removes those who have gone, and ends a match that nobody can carry on.
func (h *Hub) dismiss(now time.Time) {
	h.members = slices.DeleteFunc(h.members, func(m *member) bool {
		if m.end == nil {
			return false
		}
		held := h.door.Depart(now, m.party, m.end)
		h.options.Log.Info("left", "players", m.party.IDs(), "reason", m.end, "held", held)
		if last := h.retire(m); !held {
			h.leave(last, m.party.IDs()...)
		}
		if m.stream != nil && m.end.Cause == link.Desync {
			h.desync = m.end
		}
		return true
	})
	for p := h.door.Expired(now); p != nil; p = h.door.Expired(now) {
		h.leave(h.sealed, p.IDs()...)
	}
	if h.state.Stage != match.Playing || h.peopled() {
		return
	}
	// Spectators are given the time to see the end, and keep the world for those who may return.
	if h.desync != nil {
		h.state.Fail(h.desync)
	} else if !slices.ContainsFunc(h.members, func(m *member) bool {
		return !m.needsState && (h.door.Seated() > 0 || m.confirmed < h.sealed && now.Sub(m.heardAt) < time.Second)
	}) {
		h.state.Finish("every player has left")
	}
}
