package peer

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

// serveLatecomers fetches a state for those who lack one, and seats those who have caught up.
func (h *Hub) serveLatecomers(now time.Time) {
	waiting, since := false, open
	for _, m := range h.members {
		waiting = waiting || m.needsState
		if m.needsState && m.since != 0 {
			since = min(since, m.since)
		}
		h.seatIfCaughtUp(m, now)
	}
	if !waiting || now.Before(h.askedAt.Add(donorPatience)) && slices.Contains(h.members, h.donor) {
		return
	}
	if donors := h.donors(); len(donors) > 0 {
		h.donor, h.askedAt = donors[(slices.Index(donors, h.donor)+1)%len(donors)], now
		h.donor.party.Tell(wire.JSON(wire.KindWantState, since))
	}
}

func (h *Hub) seatIfCaughtUp(m *member, now time.Time) {
	if len(m.party.Players) == 0 || m.stream != nil || m.needsState || m.packets < warmUp || h.crowded() {
		return
	}
	switch trip := h.plan.Ticks(m.conn.Stats().RTT); {
	case float64(m.confirmed)+trip+30 < float64(h.complete()):
	case m.party.Newcomer && h.acceptor.Draining != "":
		m.party.Drop(link.Refused, h.acceptor.Draining)
	default:
		h.schedule(m, h.sealed+1+engine.Tick(trip+h.plan.Ticks(joinNotice)), now)
		h.chooseDelay(now, true)
	}
}

// donors lists whom to ask for a state, the nearest first. If nobody in the match has the
// world, they are those who have come back with one from before.
func (h *Hub) donors() []*member {
	donors := slices.DeleteFunc(slices.Clone(h.members), func(m *member) bool { return m.needsState || m.stream == nil && h.peopled() })
	if len(donors) == 0 {
		donors = slices.DeleteFunc(slices.Clone(h.members), func(m *member) bool { return !h.couldDonate(m) })
	}
	slices.SortStableFunc(donors, func(a, b *member) int { return cmp.Compare(a.conn.Stats().RTT, b.conn.Stats().RTT) })
	return donors
}

// couldDonate reports whether the hub has all the records that follow the state that a member holds.
func (h *Hub) couldDonate(m *member) bool {
	return m.holds != 0 && m.holds >= m.from && m.holds <= h.sealed
}

// passState gives a world to the latecomers.
func (h *Hub) passState(now time.Time, s stateMessage) {
	if s.Final != nil {
		// While anyone is playing, it is for most of them to say so.
		if !h.peopled() {
			h.conclude(now, s.Tick, *s.Final)
		}
		return
	}
	h.donor = nil
	for _, late := range h.members {
		switch {
		case !late.needsState:
		case s.State == nil:
			late.party.Drop(link.Refused, "the world has grown too large to be sent to a latecomer")
		case s.Tick >= late.from && s.Tick <= h.sealed:
			late.needsState, late.from, s.Since = false, s.Tick, late.since
			late.party.Tell(wire.JSON(wire.KindState, s))
		}
	}
}
