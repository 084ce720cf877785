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
		h.retire(old, true)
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
		party: p, conn: p.Conn, id: p.ID, players: p.Players, cursors: map[engine.ConnID]*cursor{},
		needsState: tick != 0, heardAt: now, from: h.oldestKept(),
	}
	for _, j := range p.Players {
		h.options.Log.Info("joined", "player", j.Player, "name", j.Name, "from", p.Conn.RemoteAddr(), "again", p.Joined)
	}
	h.members = append(h.members, m)
	h.tell(m, h.door.Welcome(p, tick))
	return m
}

// schedule has a member's players join, or resume, on a tick.
func (h *Hub) schedule(m *member, tick engine.Tick, now time.Time) {
	if len(m.players) > 0 {
		m.stream, m.advancedAt = h.begin(m.id, m.party, tick), now
	}
}

func (h *Hub) begin(id engine.ConnID, p *match.Party, tick engine.Tick) *stream {
	s := &stream{listing: listing{id: id, players: p.Players, first: tick, last: open, resumes: p.Joined}, have: tick - 1}
	h.streams, h.roster, p.Joined = append(h.streams, s), h.roster+1, true
	h.door.Changed()
	return s
}

// retire ends a member's stream at the last record that came.
func (h *Hub) retire(m *member, held bool) {
	if s := m.stream; s != nil {
		s.last, s.held, h.roster = s.have, held, h.roster+1
		m.party.Joined = held && s.entered()
	}
}

// release has players whose seats were held leave, by a stream with no records.
func (h *Hub) release(p *match.Party) {
	if p.Joined {
		h.door.LastConn++
		h.begin(h.door.LastConn, p, h.sealed+1).last = h.sealed
	}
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
		if h.retire(m, held); !held {
			h.release(m.party)
		}
		if m.stream != nil && m.end.Cause == link.Desync {
			h.desync = m.end
		}
		return true
	})
	for p := h.door.Expired(now); p != nil; p = h.door.Expired(now) {
		h.release(p)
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
