package peer

import (
	"fmt"
	"slices"
	"time"

	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

// takeMessage hears what a member sends besides records, and is false for nonsense.
func (h *Hub) takeMessage(now time.Time, m *member, kind wire.Kind, body []byte) (ok bool) {
	switch kind {
	case wire.KindState:
		var s stateMessage
		if s, ok = wire.Parse[stateMessage](body); ok && (m.stream != nil || m == h.donor) {
			h.passState(now, s)
		}
	case wire.KindDispute:
		var d dispute
		if d, ok = wire.Parse[dispute](body); ok && len(d.Hashes) <= keptTicks {
			h.passDispute(now, m, d)
		}
	case wire.KindEvidence:
		var e evidence
		if e, ok = wire.Parse[evidence](body); ok && m.stream != nil {
			h.passEvidence(m, e)
		}
	case wire.KindTravel:
		if _, ok = wire.Parse[journey](body); ok {
			m.journey = string(body)
		}
	case wire.KindKick:
		var v verdict
		if v, ok = wire.Parse[verdict](body); ok && m.stream != nil && len(m.verdicts) < maxStreams {
			m.verdicts = append(m.verdicts, v.Player)
			h.judge(v)
		}
	}
	return ok
}

// passState gives a world to the latecomers.
func (h *Hub) passState(now time.Time, s stateMessage) {
	if s.Journey != nil {
		// While anyone is playing, it is for most of them to ask.
		if !h.peopled() {
			h.journey, h.leaveAt = s.Journey, now
		}
		return
	}
	h.donor = nil
	var msg []byte
	for _, late := range h.members {
		switch {
		case !late.needsState || late.end != nil:
		case s.State == nil:
			late.end = &link.Error{Cause: link.Refused, Detail: "the world has grown too large to be sent to a latecomer"}
		case s.Tick >= late.from && s.Tick <= h.sealed:
			if late.needsState, late.from = false, s.Tick; msg == nil {
				msg = wire.JSON(wire.KindState, s)
			}
			h.tell(late, msg)
		}
	}
}

// passDispute forwards a member's first dispute, since a peer stops once it has one.
func (h *Hub) passDispute(now time.Time, from *member, d dispute) {
	if from.disputed || from.stream == nil && now.Before(h.quietTo) {
		return
	}
	if from.disputed = true; from.stream == nil {
		h.quietTo = now.Add(disputeSpacing)
	}
	for _, other := range h.members {
		if other.id == d.Peer {
			h.tell(other, wire.JSON(wire.KindDispute, dispute{from.id, d.First, d.Hashes}))
		}
	}
}

// passEvidence shows it to everyone, unless it answers a spectator, whose
// trouble is no reason to stop the match.
func (h *Hub) passEvidence(from *member, e evidence) {
	asker := e.Peer
	private := asker != 0 && !slices.ContainsFunc(h.members, func(m *member) bool { return m.id == asker && m.stream != nil })
	if e.Peer, e.Who = from.id, "the world of a peer with no players"; len(from.party.Players) > 0 {
		e.Who = fmt.Sprintf("the world of player %d", from.party.Players[0].Player)
	}
	for _, m := range h.members {
		if m != from && !m.needsState && (!private || m.id == asker) {
			h.tell(m, wire.JSON(wire.KindEvidence, e))
		}
	}
}

// judge removes a kicked player who has not gone, once most of the others say so.
func (h *Hub) judge(v verdict) {
	var accused *member
	votes, voters := 0, 0
	for _, m := range h.members {
		if m.stream != nil && m.party.Has(v.Player) {
			accused = m
		} else if m.stream != nil {
			if voters++; slices.Contains(m.verdicts, v.Player) {
				votes++
			}
		}
	}
	if accused != nil && 2*votes > voters {
		h.expel(accused, &link.Error{Cause: link.Kicked, Detail: v.Reason})
	}
}

// embark decides to travel once most of the players ask for the same.
func (h *Hub) embark(now time.Time) {
	for _, asker := range h.members {
		if asker.journey == "" || h.journey != nil {
			continue
		}
		margin := 0
		for _, m := range h.members {
			if m.stream != nil && m.journey == asker.journey {
				margin++
			} else if m.stream != nil {
				margin--
			}
		}
		if margin > 0 {
			j, _ := wire.Parse[journey]([]byte(asker.journey))
			h.journey, h.leaveAt = &j, now.Add(travelPatience)
		}
	}
}
