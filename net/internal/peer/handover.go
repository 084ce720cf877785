package peer

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
)

// When the host dies, peers keep their worlds, and each sends its successor a log:
// first its confirmed and sealed ticks, input delay and roster, and then for each
// stream its id and recent records. The successor merges those, so a stream whose
// peer is gone ends on the last record that anyone has.
//
// loggedTicks is how far before its confirmed tick a peer's log begins. Nobody who
// keeps up is further behind than that.
const loggedTicks = 40

// Log is what the peer would have a successor know, in pieces that fit a vote.
func (p *Peer) Log() (pieces [][]byte) {
	var w bitio.Writer
	p.logged = true
	w.Bits(uint64(p.confirmed), 32)
	w.Bits(uint64(p.sealed), 32)
	w.Uint(uint64(p.delay), 2)
	w.Uint(uint64(p.roster), 2)
	from := p.confirmed - min(p.confirmed, loggedTicks)
	streams := slices.DeleteFunc(slices.Clone(p.streams), func(s *stream) bool { return s.last < from })
	writeRoster(&w, streams)
	pieces = append(pieces, slices.Clone(w.Bytes()))
	for _, s := range streams {
		// A long run takes several pieces.
		for at, more := max(from, s.have-engine.Tick(len(s.records))), true; more && len(pieces) < 255; {
			w.Reset()
			w.Uint(uint64(s.id), 3)
			next := s.writeRun(&w, at, match.VoteRoom*8-8, false)
			pieces, more, at = append(pieces, slices.Clone(w.Bytes())), next > at && next < s.have, next
		}
	}
	return pieces
}

// Follow goes on with the same world under a new host. It is false if the old one
// has said more since the peer's last log, which the new one then cannot know.
func (p *Peer) Follow(g *match.Guest) bool {
	if !p.logged || p.late {
		return false
	}
	if g.State.Stage = match.Waiting; p.started {
		g.State = match.State{Stage: match.Playing, Progress: 1}
	}
	p.guest, p.bulk, p.acked = g, 0, min(p.acked, p.confirmed)
	if p.own != nil {
		p.acked = max(p.acked, p.own.first-1)
	}
	return true
}

// A testimony is the head of one peer's log.
type testimony struct {
	match.Ballot
	confirmed, sealed, delay engine.Tick
	roster                   uint32
	list                     []listing
}

// TakeOver has a new hub go on from the logs of those who voted.
func (h *Hub) TakeOver(now time.Time, t *match.Takeover) error {
	var all []testimony
	for _, b := range t.Ballots {
		r := bitio.NewReader(b.Pieces[0])
		x := testimony{Ballot: b, confirmed: engine.Tick(r.Bits(32)), sealed: engine.Tick(r.Bits(32)), delay: engine.Tick(r.Count(2, match.MaxInputDelay)), roster: uint32(r.Uint(2))}
		if x.list = readRoster(&r); r.OK() {
			all = append(all, x)
		}
	}
	slices.SortStableFunc(all, func(a, b testimony) int { return cmp.Compare(b.roster, a.roster) })
	if len(all) == 0 {
		return errors.New("no peer's log can be read")
	}
	if h.roster = all[0].roster + 1<<10; len(all[0].list) > 0 {
		h.state.Stage, h.startAt = match.Playing, now
	}
	h.merge(all)
	for _, x := range all {
		own := h.stream(x.Party.ID)
		// One that the merged log cannot bring up to date must join afresh.
		if len(x.Party.Players) > 0 && len(h.streams) > 0 && (own == nil || own.last != open) || slices.ContainsFunc(h.streams, func(s *stream) bool {
			next := max(x.confirmed+1, s.first)
			return next <= s.have && s.record(next) == nil
		}) {
			x.Conn.Close(now, link.Migrated, "")
			continue
		}
		h.door.Attach(now, x.Party, x.Conn)
		m := h.enter(now, x.Party, 0)
		m.stream, m.confirmed, m.from, m.admitting, m.packets = own, x.confirmed, x.confirmed, true, warmUp
		m.welcome, m.advancedAt = h.door.Welcome(x.Party, 0), now
	}
	slices.SortStableFunc(h.streams, func(a, b *stream) int { return cmp.Compare(a.id, b.id) })
	for _, s := range h.streams {
		i := slices.IndexFunc(h.door.Parties, func(p *match.Party) bool { return p.Has(s.players[0].Player) })
		if s.last == open && !slices.ContainsFunc(h.members, func(m *member) bool { return m.stream == s }) {
			s.last, s.held = s.have, i >= 0
		}
		// The roster is newer than the register.
		if i >= 0 {
			h.door.Parties[i].Joined = s.last == open || s.held && s.entered()
		}
	}
	return nil
}

func (h *Hub) merge(all []testimony) {
	logged := map[engine.ConnID]map[engine.Tick][]byte{}
	for _, x := range all {
		h.sealed, h.delay = max(h.sealed, x.sealed), max(h.delay, int(x.delay))
		// One that is behind may know a stream that the others are done with.
		for _, entry := range x.list {
			if h.stream(entry.id) == nil && len(entry.players) > 0 {
				h.streams, logged[entry.id] = append(h.streams, &stream{listing: entry}), map[engine.Tick][]byte{}
			}
		}
		for _, piece := range x.Pieces[1:] {
			r := bitio.NewReader(piece)
			if records := logged[engine.ConnID(r.Uint(3))]; records != nil {
				readRun(&r, x.confirmed, &h.buffer, func(tick engine.Tick, record []byte) { records[tick] = slices.Clone(record) })
			}
		}
	}
	newest := slices.MaxFunc(all, func(a, b testimony) int { return cmp.Compare(a.confirmed, b.confirmed) }).confirmed
	for _, s := range h.streams {
		// What any peer has confirmed is certain. The stream goes on from there for as
		// long as someone has the next record, and is kept back as far as it is whole.
		records, end := logged[s.id], max(min(newest, s.last), s.first-1)
		for end < s.last && records[end+1] != nil {
			end++
		}
		for s.have = end; s.have >= s.first && records[s.have] != nil; {
			s.have--
		}
		for s.have < end {
			s.add(records[s.have+1])
		}
		if s.have >= s.first {
			h.sealed = max(h.sealed, s.have)
		}
	}
}

func (h *Hub) stream(id engine.ConnID) *stream { return find(h.streams, id) }
