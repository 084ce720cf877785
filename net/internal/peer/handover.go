package peer

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

// When the host dies, peers keep their worlds, and each sends its successor a log:
// first its confirmed and sealed ticks, input delay and roster, and then pieces that
// are either one bulky item of that roster, or a stream's id and recent records.
// The successor merges those, so a stream whose peer is gone ends on the last record
// that anyone has.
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
	w.Uint(uint64(p.version), 2)
	var bulky []roster
	head := roster{streams: p.streams}
	for i, s := range p.seats {
		if s.Payload == "" {
			head.seats = append(head.seats, s)
		} else {
			bulky = append(bulky, roster{seats: p.seats[i : i+1]})
		}
	}
	for i := range p.orders {
		bulky = append(bulky, roster{orders: p.orders[i : i+1]})
	}
	head.write(&w)
	pieces = append(pieces, slices.Clone(w.Bytes()))
	for _, item := range bulky {
		w.Reset()
		w.Bool(true)
		item.write(&w)
		pieces = append(pieces, slices.Clone(w.Bytes()))
	}
	from := p.confirmed - min(p.confirmed, loggedTicks)
	for _, s := range p.streams {
		// A long run takes several pieces.
		for at, more := max(from, s.have-engine.Tick(len(s.records))), true; more && len(pieces) < 255; {
			w.Reset()
			w.Bool(false)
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
	if p.journey != nil {
		g.Tell(wire.JSON(wire.KindTravel, p.journey))
	}
	if p.own != nil {
		p.acked = max(p.acked, p.own.first-1)
	}
	return true
}

// A testimony is the head of one peer's log.
type testimony struct {
	match.Ballot
	confirmed, sealed, delay engine.Tick
	version                  uint32
	list                     roster
}

// TakeOver has a new hub go on from the logs of those who voted.
func (h *Hub) TakeOver(now time.Time, t *match.Takeover) error {
	var all []testimony
	for _, b := range t.Ballots {
		r := bitio.NewReader(b.Pieces[0])
		x := testimony{Ballot: b, confirmed: engine.Tick(r.Bits(32)), sealed: engine.Tick(r.Bits(32)), delay: engine.Tick(r.Count(2, match.MaxInputDelay)), version: uint32(r.Uint(2))}
		if x.list = readRoster(&r); r.OK() {
			all = append(all, x)
		}
	}
	slices.SortStableFunc(all, func(a, b testimony) int { return cmp.Compare(b.version, a.version) })
	if len(all) == 0 {
		return match.PublicError{Text: "no peer's log can be read"}
	}
	if h.version = all[0].version + 1<<10; len(all[0].list.streams) > 0 {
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
			x.Conn.Close(now, link.Rejoin, "")
			continue
		}
		h.door.Attach(now, x.Party, x.Conn)
		m := h.enter(now, x.Party, 0)
		m.stream, m.confirmed, m.from, m.admitting, m.packets = own, x.confirmed, x.confirmed, true, warmUp
		m.welcome, m.advancedAt = h.door.Welcome(x.Party, 0), now
	}
	for _, s := range h.streams {
		if s.last == open && !slices.ContainsFunc(h.members, func(m *member) bool { return m.stream == s }) {
			s.last = s.have
		}
	}
	// The roster may be newer than the register, or older.
	for _, s := range h.seats {
		if !slices.ContainsFunc(h.door.Parties, func(p *match.Party) bool { return p.Has(s.Player) }) {
			h.leave(h.sealed, s.Player)
			for _, m := range h.members {
				m.speaksFor = append(m.speaksFor, s.Player)
			}
		}
	}
	for _, m := range h.members {
		if m.stream != nil {
			h.joinSoon(m, m.party.Players...)
		}
	}
	return nil
}

func (h *Hub) merge(all []testimony) {
	logged := map[engine.ConnID]map[engine.Tick][]byte{}
	for _, x := range all {
		h.sealed, h.delay = max(h.sealed, x.sealed), max(h.delay, int(x.delay))
		// One that is behind may know what the others are done with.
		h.learn(&x.list, false)
		for _, piece := range x.Pieces[1:] {
			r := bitio.NewReader(piece)
			if r.Bool() {
				if item := readRoster(&r); r.OK() {
					h.learn(&item, false)
				}
				continue
			}
			id := engine.ConnID(r.Uint(3))
			if logged[id] == nil {
				logged[id] = map[engine.Tick][]byte{}
			}
			readRun(&r, x.confirmed, &h.buffer, func(tick engine.Tick, record []byte) { logged[id][tick] = slices.Clone(record) })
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
