package peer

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/migrate"
)

// When the host dies, peers keep their worlds, and each sends its successor a log: the id of its
// stream, its confirmed and sealed ticks, input delay and roster, and then each stream's recent
// records. The successor merges those, so a stream whose peer is gone ends on the last record
// that anyone has.
//
// loggedTicks is how far before its confirmed tick a peer's log begins. Nobody who
// keeps up is further behind than that.
const loggedTicks = 40

// Log is what the peer would have a successor know. It is nil for one that has no state.
func (p *Peer) Log() []byte {
	if p.late || p.id == 0 {
		return nil
	}
	var w bitio.Writer
	p.logged = true
	w.Uint(uint64(p.id), 3)
	w.Bits(uint64(p.confirmed), 32)
	w.Bits(uint64(p.sealed), 32)
	w.Uint(uint64(p.delay), 2)
	w.Uint(uint64(p.version), 2)
	p.write(&w)
	from := p.confirmed - min(p.confirmed, loggedTicks)
	for _, s := range p.streams {
		for at := max(from, s.have-engine.Tick(len(s.records))); at < s.have && w.Len() < migrate.MaxLog*8/2; {
			w.Bool(true)
			w.Uint(uint64(s.id), 3)
			at = s.writeRun(&w, at, 0, true)
		}
	}
	w.Bool(false)
	if log := w.Bytes(); len(log) <= migrate.MaxLog {
		return log
	}
	return nil
}

// Follow goes on with the same world under a new host. It is false if the old one
// has said more since the peer's last log, which the new one then cannot know.
func (p *Peer) Follow() bool {
	if !p.logged {
		return false
	}
	p.logged, p.bulk, p.acked = false, 0, min(p.acked, p.confirmed)
	if p.own != nil {
		p.acked = max(p.acked, p.own.first-1)
	}
	return true
}

// Listen has the handlers of a machine that has taken over hear what follows a tick, whose
// events the old host's had heard. With zero they hear what is confirmed from now on.
func (p *Peer) Listen(handled engine.Tick) {
	p.handled = handled
	for tick := max(handled, p.oldest()) + 1; handled != 0 && tick <= p.confirmed; tick++ {
		p.options.Listener.HearAll(p.at(tick).output.Events)
	}
}

// A voterLog is one peer's log, as read.
type voterLog struct {
	party                    *admit.Party
	confirmed, sealed, delay engine.Tick
	version                  uint32
	list                     roster
	runs                     bitio.Reader
}

func readLog(v admit.Voter) (x voterLog, ok bool) {
	r := bitio.NewReader(v.Log)
	id := engine.ConnID(r.Uint(3))
	x = voterLog{party: v.Party, confirmed: engine.Tick(r.Bits(32)), sealed: engine.Tick(r.Bits(32)), delay: engine.Tick(r.Count(2, match.MaxInputDelay)), version: uint32(r.Uint(2))}
	x.list = readRoster(&r)
	x.runs = r
	return x, r.OK() && id == v.Party.ID
}

// outdates reports whether another log takes for open what this newer one has seen end, and has forgotten.
func (x voterLog) outdates(old voterLog) bool {
	forgottenStream := func(s *stream) bool { return s.last == open && x.list.stream(s.id) == nil }
	forgottenSeat := func(s seat) bool { return s.last == open && x.list.seat(s.Player) == nil }
	return old.confirmed < x.confirmed && (slices.ContainsFunc(old.list.streams, forgottenStream) || slices.ContainsFunc(old.list.seats, forgottenSeat))
}

// Checkpoint implements migrate.Checkpointer. The peers have the world, so it only says whether that has begun.
func (h *Hub) Checkpoint() func() []byte {
	stage := h.state.Stage
	return func() []byte { return []byte{byte(stage)} }
}

// Restore takes what Checkpoint gave.
func (h *Hub) Restore(now time.Time, checkpoint []byte, _ [][]byte) (sim.Outcome, error) {
	if slices.Equal(checkpoint, []byte{byte(match.Playing)}) {
		h.state.Stage, h.startAt = match.Playing, now
	}
	return nil, nil
}

// Resume has a new hub go on from the logs of those who elected it. Whoever votes later, or
// cannot be brought up to date from the merged log, builds the world afresh.
func (h *Hub) Resume(now time.Time, voters []admit.Voter) {
	first := !h.tookOver && len(h.members) == 0
	var logs []voterLog
	for _, v := range voters {
		if x, ok := readLog(v); ok && first {
			logs = append(logs, x)
		}
	}
	h.tookOver = true
	if len(logs) > 0 {
		h.takeOver(now, logs)
	}
	for _, v := range voters {
		if !v.Party.InWorld {
			h.acceptor.Reoffer(now, v.Party)
		}
	}
}

func (h *Hub) takeOver(now time.Time, logs []voterLog) {
	slices.SortStableFunc(logs, func(a, b voterLog) int { return cmp.Compare(b.version, a.version) })
	h.version = logs[0].version + 1<<10
	if len(logs[0].list.streams) > 0 {
		h.state.Stage, h.startAt = match.Playing, now
	}
	logs = slices.DeleteFunc(slices.Clone(logs), logs[0].outdates)
	h.merge(logs)
	for _, x := range logs {
		h.carryOn(now, x)
	}
	for _, s := range h.streams {
		if s.last == open && !slices.ContainsFunc(h.members, func(m *member) bool { return m.stream == s }) {
			s.last = s.have
		}
	}
	h.reconcileSeats()
}

// carryOn takes a voter in with the world that it has, if it can go on from there.
func (h *Hub) carryOn(now time.Time, x voterLog) {
	lacksRecords := slices.ContainsFunc(h.streams, func(s *stream) bool {
		next := max(x.confirmed+1, s.first)
		return next <= s.have && s.record(next) == nil
	})
	p, own := x.party, h.stream(x.party.ID)
	switch {
	case lacksRecords || h.state.Stage == match.Playing && len(x.list.streams) == 0:
	case h.state.Stage == match.Playing && (own == nil || own.last != open):
		h.left[p] = x.confirmed
	default:
		p.InWorld = true
		m := h.enter(now, p, 0)
		m.stream, m.confirmed, m.from = own, x.confirmed, x.confirmed
		m.admitting, m.packets = true, warmUp
		m.welcome, m.advancedAt = h.acceptor.Welcome(p, 0), h.uptime.At(now)
	}
}

// reconcileSeats brings the roster in line with the register, which may be newer or older.
func (h *Hub) reconcileSeats() {
	for _, s := range h.seats {
		switch p := h.acceptor.Holder(s.Player); {
		case p == nil:
			h.leave(h.sealed, s.Player)
			for _, m := range h.members {
				m.speaksFor = append(m.speaksFor, s.Player)
			}
		case !p.InWorld:
			h.hold(h.sealed+1, s.Player)
		}
	}
	for _, m := range h.members {
		if m.stream != nil {
			h.join(max(h.sealed+1, m.stream.first), false, m.party.Players...)
		}
	}
}

func (h *Hub) merge(all []voterLog) {
	logged := map[engine.ConnID]map[engine.Tick][]byte{}
	for _, x := range all {
		h.sealed, h.delay = max(h.sealed, x.sealed), max(h.delay, int(x.delay))
		// One that is behind may know what the others are done with.
		h.learn(&x.list, false)
		for r := &x.runs; r.Bool(); {
			id := engine.ConnID(r.Uint(3))
			if logged[id] == nil {
				logged[id] = map[engine.Tick][]byte{}
			}
			readRun(r, x.confirmed, &h.buffer, func(tick engine.Tick, record []byte) { logged[id][tick] = slices.Clone(record) })
		}
	}
	newest := slices.MaxFunc(all, func(a, b voterLog) int { return cmp.Compare(a.confirmed, b.confirmed) }).confirmed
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
