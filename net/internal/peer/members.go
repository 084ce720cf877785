package peer

import (
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

const deserted = "every player has left"

func (h *Hub) member(p *admit.Party) *member {
	if i := slices.IndexFunc(h.members, func(m *member) bool { return m.party == p }); i >= 0 {
		return h.members[i]
	}
	return nil
}

// peopled reports whether anyone is playing.
func (h *Hub) peopled() bool {
	return slices.ContainsFunc(h.members, func(m *member) bool { return m.stream != nil })
}

// Enter implements admit.World.
func (h *Hub) Enter(now time.Time, p *admit.Party, ready wire.Ready) {
	var late engine.Tick
	if h.state.Stage == match.Playing {
		late = max(h.sealed, 1)
	}
	m := h.enter(now, p, late)
	m.holds, m.since = ready.Holds, ready.Heard.Tick
	for _, j := range p.Players {
		if a := h.absence(j.Player, open); a != nil && m.since == 0 {
			m.since = a.first
		}
	}
}

// enter welcomes a party, which needs a state unless tick is zero.
func (h *Hub) enter(now time.Time, p *admit.Party, tick engine.Tick) *member {
	m := &member{
		party: p, conn: p.Conn, id: p.ID, speaksFor: p.IDs(), cursors: map[engine.ConnID]*cursor{},
		needsState: tick != 0, heardAt: now, from: h.oldestKept(),
	}
	for _, j := range p.Players {
		h.options.Log.Info("joined", "player", j.Player, "name", j.Name, "from", p.Conn.RemoteAddr(), "again", h.seat(j.Player) != nil)
	}
	delete(h.left, p)
	h.members = append(h.members, m)
	p.Tell(h.acceptor.Welcome(p, tick))
	return m
}

// schedule starts a member's stream on a tick, on which any new players of its join.
func (h *Hub) schedule(m *member, tick engine.Tick, now time.Time) {
	if p := m.party; len(p.Players) > 0 {
		m.stream, m.advancedAt = &stream{listing: listing{m.id, tick, open}, have: tick - 1}, h.uptime.At(now)
		h.streams = append(h.streams, m.stream)
		h.join(tick, p.Newcomer && tick > 1, p.Players...)
		p.Newcomer = false
	}
}

// join has players join on a tick, or be back from then if they are in the world.
func (h *Hub) join(tick engine.Tick, newcomers bool, players ...engine.Join) {
	var news roster
	for _, j := range players {
		news.seats = append(news.seats, seat{j, tick, open, newcomers})
		h.endAbsence(j.Player, tick-1)
	}
	h.learn(&news, false)
	h.version++
}

func (h *Hub) endAbsence(p engine.PlayerID, last engine.Tick) {
	if a := h.absence(p, open); a != nil {
		a.last = last
	}
}

// hold has players be away from a tick on, if they have seats.
func (h *Hub) hold(first engine.Tick, players ...engine.PlayerID) {
	var news roster
	for _, p := range players {
		if s := h.seat(p); s != nil && s.last == open && h.absence(p, open) == nil {
			news.absences = append(news.absences, absence{p, first, open})
		}
	}
	h.learn(&news, true)
	h.version++
}

// leave has players leave after a tick.
func (h *Hub) leave(tick engine.Tick, players ...engine.PlayerID) {
	for _, p := range players {
		if s := h.seat(p); s != nil && s.last == open {
			s.last, h.version = tick, h.version+1
			h.endAbsence(p, tick)
		}
	}
}

// Remove implements admit.World.
func (h *Hub) Remove(players ...engine.PlayerID) { h.leave(h.sealed, players...) }

// Add implements admit.World. With no stream yet, the player waits for it.
func (h *Hub) Add(p *admit.Party, j engine.Join) {
	m := h.member(p)
	h.options.Log.Info("joined", "player", j.Player, "name", j.Name, "from", m.conn.RemoteAddr())
	m.speaksFor = append(m.speaksFor, j.Player)
	if m.stream == nil {
		p.Newcomer = true
		return
	}
	h.join(max(h.sealed+1, m.stream.first), true, j)
}

// Exit implements admit.World. The member's stream ends at the last record that came.
func (h *Hub) Exit(p *admit.Party, held bool) {
	m := h.member(p)
	h.members = slices.DeleteFunc(h.members, func(o *member) bool { return o == m })
	if held && !m.needsState {
		h.left[p] = max(m.confirmed, m.from)
	} else if held && m.holds >= m.from {
		h.left[p] = m.from
	}
	s := m.stream
	if s == nil {
		return
	}
	s.last, h.version = s.have, h.version+1
	if why := p.Ending(); why != nil && why.Cause == link.Desync {
		h.desync = why
	}
	if held {
		h.hold(s.have+1, p.IDs()...)
	} else {
		h.leave(min(h.sealed, s.have), p.IDs()...)
	}
}

// watch drops those whom the rest cannot wait for.
func (h *Hub) watch(now time.Time) {
	complete, uptime := h.complete(), h.uptime.At(now)
	for _, m := range h.members {
		if s := m.stream; s != nil && (s.have > complete || s.have == h.sealed) {
			m.advancedAt = uptime
		}
		switch {
		case m.stream != nil && uptime.Sub(m.advancedAt) > silencePatience+time.Second:
			m.party.Drop(link.TimedOut, "its inputs stopped, and the others could not wait")
		case float64(max(m.confirmed, m.from))+h.plan.Ticks(backlog) < float64(complete):
			m.party.Drop(link.Overloaded, "it fell a minute behind the match")
		}
	}
}

// endIfDeserted ends a match that nobody plays, and that nobody could come back to.
func (h *Hub) endIfDeserted(now time.Time) {
	if h.state.Stage == match.Waiting && h.plan.World > 0 && h.acceptor.Seated() == 0 {
		h.state.Finish(deserted)
	}
	if h.state.Stage != match.Playing || h.peopled() {
		return
	}
	hasWorld := func(m *member) bool { return !m.needsState || h.couldDonate(m) }
	mayBringIt := func(p *admit.Party) bool { _, ok := h.left[p]; return ok || p.Awaited() }
	// Spectators are given the time to see the end.
	catchingUp := func(m *member) bool {
		return !m.needsState && m.confirmed < h.sealed && now.Sub(m.heardAt) < time.Second
	}
	switch {
	case h.desync != nil:
		h.state.Fail(h.desync)
	case h.acceptor.Seated() == 0:
		if !slices.ContainsFunc(h.members, catchingUp) {
			h.state.Finish(deserted)
		}
	case !slices.ContainsFunc(h.members, hasWorld) && !slices.ContainsFunc(h.acceptor.Parties, mayBringIt):
		h.state.Fail(match.PublicError{Text: "no machine has the world any longer"})
	}
}
