package peer

import (
	"fmt"
	"slices"
	"time"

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
	case wire.KindOutcome:
		var o outcome
		if o, ok = wire.Parse[outcome](body); ok && m.stream != nil {
			h.second(m, o)
		}
	}
	return ok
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
			other.party.Tell(wire.JSON(wire.KindDispute, dispute{from.id, d.First, d.Hashes}))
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
			m.party.Tell(wire.JSON(wire.KindEvidence, e))
		}
	}
}
