package peer

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// joinNotice is the time that a latecomer is given to take the lead's place.
	joinNotice = 500 * time.Millisecond
	// nearlyLevel is how many ticks, besides a round trip, a latecomer may be behind when it is given its tick.
	nearlyLevel = 30
	// leastUpload is the bytes a second below which a donor gives way to another, if there is one.
	leastUpload = 16 << 10
)

// A latecomer is a member that has come to a running match. It is sent the log at once, while
// its state is still coming from another member, the donor.
type latecomer struct {
	needsState bool
	// supplied is the state that it is being sent, which is of stateTick.
	supplied  *parcel
	stateTick engine.Tick
	// badStates counts those that it could not use, and tooLarge the donors that had none to fit a parcel.
	badStates, tooLarge int
	// holds is the tick of a state that it has from an earlier connection, and since the first
	// tick whose events it has missed. Either may be zero.
	holds, since engine.Tick
	// headStart is how many ticks the match went on for while its state came, less those that it has made up.
	headStart float64
}

// A supply is the hub's latest request for a state.
type supply struct {
	donor *member
	// asked is set until the donor has answered.
	asked   bool
	askedAt time.Time
	wanted  wantState
	agreed  digest // of that tick
	state   *parcel
	choices int // how many could have been asked
	// refused is a tick that a donor no longer had.
	refused engine.Tick
}

func (m *member) awaitsState() bool {
	return m.needsState && (m.supplied == nil || m.supplied.abandoned)
}

// serveLatecomers fetches a state for those who lack one, and seats those who have caught up.
func (h *Hub) serveLatecomers(now time.Time) {
	want, least := wantState{Since: open}, open
	for _, m := range h.members {
		if m.awaitsState() {
			least = min(least, m.from)
			want.Since = min(want.Since, cmp.Or(m.since, open))
		}
		h.seatIfCaughtUp(m, now)
	}
	if h.supplying(now) || least == open {
		return
	}
	if h.peopled() {
		want.Tick = h.verdict.tick
		if want.Tick < least || want.Tick <= h.refused {
			return
		}
	}
	donors := h.donors(want.Tick)
	if len(donors) == 0 {
		return
	}
	h.donor = donors[(slices.Index(donors, h.donor)+1)%len(donors)]
	h.choices = len(donors)
	h.asked, h.askedAt = true, now
	h.wanted, h.agreed = want, h.verdict.digest
	h.donor.party.Tell(wire.JSON(wire.KindWantState, want))
}

// supplying reports whether a state is on its way to the hub, and gives up on one that has stopped coming.
func (h *Hub) supplying(now time.Time) bool {
	switch state := h.supply.state; {
	case h.asked:
		return now.Sub(h.askedAt) < parcelPatience && slices.Contains(h.members, h.donor)
	case state == nil:
		return false
	case state.whole() || state.abandoned:
	case now.Sub(state.heardAt) < parcelPatience && (h.choices == 1 || h.keepsPace(now)):
		return true
	default:
		h.donor.abandon()
	}
	h.supply.state = nil
	return false
}

func (h *Hub) keepsPace(now time.Time) bool {
	return float64(len(h.supply.state.data)) >= (now.Sub(h.askedAt)-parcelPatience).Seconds()*leastUpload
}

// donors lists whom to ask for the state of a tick that has been agreed on, the nearest first. With
// zero, nobody is playing. They are then any who have the world, or else have come back with one from before.
func (h *Hub) donors(tick engine.Tick) []*member {
	donors := h.nearest(func(m *member) bool {
		return m.sound() && (tick == 0 || m.stream != nil && m.right >= tick)
	})
	if len(donors) == 0 && tick == 0 {
		return h.nearest(h.couldDonate)
	}
	return donors
}

// couldDonate reports whether the hub has all the log that follows the state that a member holds.
func (h *Hub) couldDonate(m *member) bool {
	return m.needsState && m.holds != 0 && m.holds >= m.from && m.holds <= h.sealed
}

// passState gives a world to the latecomers that it will do for.
func (h *Hub) passState(now time.Time, from *member, s stateHead) bool {
	from.abandon()
	if !validSize(s.Size) {
		return false
	}
	if from != h.donor || !h.asked {
		return true
	}
	switch {
	case s.Final != nil:
		// While anyone is playing, it is for most of them to say so.
		if !h.peopled() {
			h.conclude(now, s.Tick, *s.Final)
		}
		return true
	case h.wanted.Tick == 0:
	case s.Tick == h.wanted.Tick:
		s.Digest = h.agreed
	default:
		h.refused, h.asked = h.wanted.Tick, false
		return true
	}
	h.supply.state = from.expect(now, s.Size)
	for _, late := range h.members {
		if late.awaitsState() && s.Tick >= late.from && s.Tick <= h.sealed && cmp.Or(late.since, open) >= h.wanted.Since {
			h.offerState(late, s)
			h.asked = false
		}
	}
	return true
}

func (h *Hub) offerState(late *member, s stateHead) {
	if s.Size == 0 {
		late.tooLarge++
		if late.tooLarge >= h.choices {
			late.party.Drop(link.Refused, "the world has grown too large to be sent to a latecomer")
		}
		return
	}
	s.Since = late.since
	late.supplied, late.stateTick = h.supply.state, s.Tick
	late.deliveries = append(late.deliveries, delivery{parcel: late.supplied, head: wire.JSON(wire.KindState, s)})
}

// wantsState hears from a member that is outvoted and has made its report, or that could not use the state it was sent.
func (h *Hub) wantsState(now time.Time, m *member) {
	switch {
	case m.outvoted && !m.last:
		h.acceptor.Rebuild(now, m.party)
	case m.needsState && m.badStates == maxBadStates:
		m.party.Drop(link.Failed, "it could use none of the states that it was sent")
	case m.needsState:
		m.badStates++
		m.supplied, m.deliveries = nil, nil
	}
}

func (h *Hub) noteLoaded(m *member) {
	m.from, m.headStart = m.stateTick, float64(h.sealed-m.stateTick)
	m.needsState, m.supplied = false, nil
	if !h.asked && h.supply.state == nil {
		h.donor = nil // so that the nearest is asked next
	}
}

// startOf is the tick after which a newcomer is sent the log. That covers the next state to be asked for, and any that it holds.
func (h *Hub) startOf(holds engine.Tick) engine.Tick {
	oldest := h.oldestKept()
	if !h.peopled() {
		return oldest
	}
	start := max(oldest, min(h.verdict.tick, h.pagedClosed))
	if holds >= oldest && holds != 0 {
		return min(start, holds)
	}
	return start
}

func (h *Hub) seatIfCaughtUp(m *member, now time.Time) {
	if len(m.party.Players) == 0 || m.stream != nil || !m.sound() || m.packets < warmUp || h.crowded() || len(h.departing) > 0 {
		return
	}
	switch trip := 2 * h.way(m); {
	case float64(m.confirmed)+trip+nearlyLevel < float64(h.closed()):
	case m.party.Newcomer && h.acceptor.Draining != "":
		m.party.Drop(link.Refused, h.acceptor.Draining)
	default:
		h.schedule(m, h.sealed+1+engine.Tick(trip+h.plan.Ticks(joinNotice)), now)
		h.setTerms(now, true)
	}
}
