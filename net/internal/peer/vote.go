package peer

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// pollTicks is the time between two ticks whose digests are voted on.
	pollTicks = 8
	// A party that is outvoted maxDesyncs times within desyncMemory is dropped.
	maxDesyncs   = 3
	desyncMemory = time.Minute
	// reportPatience is how long peers have to find and save what differs, which may take the upload of two worlds.
	reportPatience = time.Minute
	// disputeSpacing is the least time between two disputes of spectators, each of which
	// costs a player the upload of a world.
	disputeSpacing = time.Second
)

// polls are the votes on the peers' digests.
type polls struct {
	all     []*poll // in order of tick
	verdict poll    // the newest that has been carried
	// polledFrom is the last tick that may have been voted on under an earlier host.
	polledFrom engine.Tick
	// desyncs has when each party was last outvoted.
	desyncs map[*admit.Party][]time.Time
	quietTo time.Time // until when no spectator's dispute is passed on
	// split is set once a vote has had no majority. The match then ends, by splitEnds at the latest.
	split     *link.Error
	splitEnds time.Time
}

// A poll is the vote on one tick.
type poll struct {
	tick engine.Tick
	// votes is nil once digest has been carried.
	votes  map[*member]digest
	digest digest
}

// A voter is a member's part in the polls.
type voter struct {
	// voted is the last tick that it has voted on, and right the last on which it agreed with the majority.
	voted, right engine.Tick
	// outvoted is set once its world is known to be wrong, and last if it is to have no other.
	outvoted, last bool
	reportBy       time.Time
	// witness is the member that its dispute is to be passed to, and is nil once it has been.
	witness *member
	// shows lists whom it owes evidence, as a witness. Zero stands for everyone.
	shows []engine.ConnID
}

// pollOf is the tick of the poll that covers one. A world that ends between two polls votes in the next.
func pollOf(tick engine.Tick) engine.Tick { return (tick + pollTicks - 1) / pollTicks * pollTicks }

func (h *Hub) takeVote(now time.Time, m *member, tick engine.Tick, d digest) error {
	if tick%pollTicks != 0 || tick <= m.voted || tick > pollOf(h.sealed) {
		return errOutside
	}
	m.voted = tick
	if !m.sound() || h.split != nil || tick < h.origin || tick <= h.polledFrom {
		return nil
	}
	i, found := slices.BinarySearchFunc(h.polls.all, tick, func(p *poll, t engine.Tick) int { return cmp.Compare(p.tick, t) })
	if !found {
		h.polls.all = slices.Insert(h.polls.all, i, &poll{tick: tick, votes: map[*member]digest{}})
	}
	if p := h.polls.all[i]; p.votes != nil {
		p.votes[m] = d
	} else {
		h.weigh(now, p, m, d)
	}
	return nil
}

func (h *Hub) forgetPolls(before engine.Tick) {
	h.polls.all = slices.DeleteFunc(h.polls.all, func(p *poll) bool { return p.tick < before })
	maps.DeleteFunc(h.desyncs, func(p *admit.Party, _ []time.Time) bool { return p.Gone })
}

// count decides the polls that can be, and drops whoever was outvoted and has not gone.
func (h *Hub) count(now time.Time) {
	for _, p := range h.polls.all {
		if p.votes == nil || h.split != nil {
			continue
		}
		switch b := h.tally(p); b.result {
		case carried:
			h.carry(now, p, b.value)
		case divided:
			h.divide(now, p)
		case undecided:
		}
	}
	for _, m := range h.members {
		if m.outvoted && now.After(m.reportBy) {
			m.party.Drop(link.Desync, "its world differs from that of most machines")
		}
	}
}

// tally counts the seated machines whose worlds have been through a poll's tick, or will be.
func (h *Hub) tally(p *poll) ballot[digest] {
	var e electorate[digest]
	for _, m := range h.members {
		switch d, voted := p.votes[m]; {
		case m.stream == nil:
		case voted:
			e.add(m.party.Home, ballot[digest]{carried, d})
		case max(m.from, m.voted) < p.tick:
			e.add(m.party.Home, ballot[digest]{})
		}
	}
	return e.majority()
}

func (h *Hub) carry(now time.Time, p *poll, d digest) {
	votes := p.votes
	p.votes, p.digest = nil, d
	if p.tick > h.verdict.tick {
		h.verdict = *p
	}
	for _, m := range h.members {
		if vote, voted := votes[m]; voted && vote == d {
			h.weigh(now, p, m, vote)
		}
	}
	// The others come second, so that each has a witness who is known to be right.
	for _, m := range h.members {
		if vote, voted := votes[m]; voted && vote != d {
			h.weigh(now, p, m, vote)
		}
	}
}

// weigh holds a member's vote against one that has been carried.
func (h *Hub) weigh(now time.Time, p *poll, m *member, d digest) {
	switch {
	case m.outvoted:
	case d != p.digest:
		h.outvote(now, m, p.tick)
	default:
		m.right = max(m.right, p.tick)
		if m.stream == nil || h.streaming() > 1 {
			m.agreed++
		}
	}
}

// outvote takes a member out of play, so that nobody waits while it finds what differs.
func (h *Hub) outvote(now time.Time, m *member, tick engine.Tick) {
	recent := slices.DeleteFunc(h.desyncs[m.party], func(at time.Time) bool { return now.Sub(at) > desyncMemory })
	if h.desyncs == nil {
		h.desyncs = map[*admit.Party][]time.Time{}
	}
	h.desyncs[m.party] = append(recent, now)
	m.outvoted, m.last = true, len(recent)+1 >= maxDesyncs
	m.reportBy = now.Add(reportPatience)
	h.options.Log.Warn("a machine's world differs from that of most", "players", m.party.IDs(), "tick", tick, "dropped", m.last)

	spectator := len(m.party.Players) == 0
	h.endStream(m, true)
	if witnesses := h.donors(tick); len(witnesses) > 0 && (!spectator || now.After(h.quietTo)) {
		m.witness = witnesses[0]
	}
	if spectator && m.witness != nil {
		h.quietTo = now.Add(disputeSpacing)
	}
	m.party.Tell(wire.JSON(wire.KindFinding, finding{Tick: tick, Last: m.last, Asks: m.witness != nil}))
}

// divide stops everyone, and has two machines that disagree show the others their worlds.
func (h *Hub) divide(now time.Time, p *poll) {
	h.split = &link.Error{Cause: link.Desync, Detail: fmt.Sprintf("the peers' hashes differ by tick %d, and none has a majority", p.tick)}
	h.splitEnds = now.Add(reportPatience)
	voters := h.nearest(func(m *member) bool {
		_, voted := p.votes[m]
		return voted && m.stream != nil
	})
	asker := voters[0]
	asker.witness = voters[slices.IndexFunc(voters, func(m *member) bool { return p.votes[m] != p.votes[asker] })]
	asker.shows = append(asker.shows, 0)
	for _, m := range h.members {
		if m.sound() {
			m.party.Tell(wire.JSON(wire.KindFinding, finding{Tick: p.tick, Split: true, Asks: m == asker}))
		}
	}
}

// Divided reports whether the match is ending in a desync that has no majority.
func (h *Hub) Divided() bool { return h.split != nil }

// passDispute forwards the one dispute that a member has been asked for.
func (h *Hub) passDispute(from *member, d dispute) bool {
	if len(d.Hashes) > keptTicks {
		return false
	}
	if to := from.witness; to != nil && slices.Contains(h.members, to) {
		to.shows = append(to.shows, from.id)
		d.Peer = from.id
		to.party.Tell(wire.JSON(wire.KindDispute, d))
	}
	from.witness = nil
	return true
}

// passEvidence gives it to the member that it answers, or to everyone if there is no majority.
func (h *Hub) passEvidence(now time.Time, from *member, e evidenceHead) bool {
	from.abandon()
	if !validSize(e.Size) {
		return false
	}
	asked := slices.Index(from.shows, e.Peer)
	if asked < 0 {
		return true
	}
	from.shows = slices.Delete(from.shows, asked, asked+1)
	e.Who = "the world of a peer with no players"
	if players := from.party.Players; len(players) > 0 {
		e.Who = fmt.Sprintf("the world of player %d", players[0].Player)
	}
	evidence, head := from.expect(now, e.Size), wire.JSON(wire.KindEvidence, e)
	for _, m := range h.members {
		if m.id == e.Peer || h.split != nil && m != from && !m.needsState {
			m.deliveries = append(m.deliveries, delivery{parcel: evidence, head: head})
		}
	}
	return true
}
