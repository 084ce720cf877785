package peer

import (
	"math"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	uploadQueue = 64 << 10
	// maxListed bounds what a hub can have a peer keep of each thing in a roster, and the
	// players whose inputs it logs. A sound hub stays far below it.
	maxListed = 4 * maxStreams
)

var errOverListed = &link.Error{Cause: link.Failed, Detail: "a breach of the protocol: the hub lists too many players or commands"}

// Receive takes a message of the hub's.
func (p *Peer) Receive(now time.Time, m *wire.Message) {
	switch {
	case p.late && m.Kind == wire.KindRecords:
		// It overtook the state, and will be sent again.
	case m.Kind == wire.KindRecords && p.takePacket(m.Body):
	case p.takeMessage(now, m.Kind, m.Body):
	default:
		stats.Add(&p.meter.Shared.DroppedPackets, "malformed", 1)
	}
}

func (p *Peer) takeMessage(now time.Time, kind wire.Kind, body []byte) (ok bool) {
	switch kind {
	case wire.KindWantState:
		var since engine.Tick
		since, ok = wire.Parse[engine.Tick](body)
		if give := p.Memory().State; ok && give != nil && !p.uploading() {
			p.uplink.Tell(give(since))
		}
	case wire.KindState:
		var s stateMessage
		if s, ok = wire.Parse[stateMessage](body); ok && p.late {
			p.load(s)
		}
	case wire.KindOutcome:
		p.outrun, ok = true, true
	case wire.KindDispute:
		var d dispute
		if d, ok = wire.Parse[dispute](body); ok {
			p.answer(d)
		}
	case wire.KindEvidence:
		var e evidence
		if e, ok = wire.Parse[evidence](body); ok {
			p.weigh(now, e)
		}
	}
	return ok
}

// uploading reports whether an earlier world is still on its way. Whoever asks for
// another then goes without, or the link's queue would overflow.
func (p *Peer) uploading() bool { return p.uplink.Conn.Queued() > uploadQueue }

func (p *Peer) takePacket(body []byte) bool {
	r, s := bitio.NewReader(body), &p.uplink.State
	if p.logged = false; !r.Bool() {
		if seated, quorum := r.Uint(2), r.Uint(2); !p.started && s.Stage != match.Ended {
			s.Stage, s.Progress = match.Waiting, min(1, float64(seated)/float64(max(quorum, 1)))
		}
		return r.Done()
	}
	sealed, delay, lead := wire.ReadTick(&r, p.sealed), engine.Tick(r.Count(2, match.MaxInputDelay)), float64(r.Int(4))/fractions
	var acked int64
	if r.Bool() {
		acked = int64(sealed) + r.Int(2)
	}
	version := uint32(r.Uint(2))
	if r.Bool() {
		if base, list := uint32(r.Uint(2)), readRoster(&r); r.OK() && base <= p.version && version > p.version {
			p.enrol(&list)
			p.version = version
		}
	}
	if r.Bool() {
		if c := (checksum{engine.ConnID(r.Uint(3)), wire.ReadTick(&r, sealed), r.Bits(64)}); r.OK() {
			p.check(c)
		}
	}
	if !r.OK() {
		return false
	}
	if version > p.version {
		return true // its list is on the way, and the rest makes no sense without it
	}
	if !p.started && p.own != nil && p.origin == 0 && p.own.first == 1 {
		p.clock = 1 - max(lead, 0)
	}
	if p.started = true; sealed >= p.sealed {
		p.sealed, p.delay = sealed, delay
		if p.own != nil && p.loop.Tick > 0 {
			p.lead += (lead + p.hurried - p.lead) / 8
		}
	}
	if p.own != nil {
		p.acked = max(p.acked, engine.Tick(max(0, min(acked, int64(p.own.have)))))
	}
	for r.Bool() {
		from := p.stream(engine.ConnID(r.Uint(3)))
		readRun(&r, sealed, &p.buffer, func(tick engine.Tick, record []byte) {
			if from != nil && from != p.own {
				p.take(from, tick, record)
			}
		})
	}
	if s.Stage != match.Ended && (len(p.loop.Seats) == 0 || p.own != nil && p.loop.Tick >= p.own.first) && p.loop.Tick > 0 {
		s.Stage, s.Progress = match.Playing, 1
	}
	return r.Done()
}

// enrol takes in a newer roster.
func (p *Peer) enrol(list *roster) {
	if max(len(p.streams), len(p.seats), len(p.absences), len(p.orders)) >= maxListed {
		p.uplink.State.Fail(errOverListed)
		return
	}
	for _, s := range list.streams {
		s.have = max(s.have, p.origin)
	}
	p.learn(list, true)
	if p.news = true; p.own == nil {
		if p.own = p.stream(p.id); p.own != nil {
			p.acked = p.own.have
		}
	}
}

// take adds a record to a stream if it is the next.
func (p *Peer) take(s *stream, tick engine.Tick, record []byte) {
	if tick != s.have+1 || tick > p.confirmed+maxAhead {
		return
	}
	if len(p.inputs) >= maxListed {
		p.uplink.State.Fail(errOverListed)
		return
	}
	input, slot := p.loop.Def.Input, &s.commands[tick%engine.LogTicks]
	commands, err := s.decode(p.loop.Def, tick, record, (*slot)[:0], func(player engine.PlayerID) {
		from := p.inputs[player]
		if from == nil {
			from = &source{log: engine.NewLog(p.loop.Def), stream: s}
			p.inputs[player] = from
		}
		if from.log.Put(tick, 0, input.Scratch); s.first > from.stream.first {
			from.stream = s
		}
	})
	if err != nil {
		p.uplink.State.Fail(&link.Error{Cause: link.Failed, Detail: "a breach of the protocol: " + err.Error()})
		return
	}
	*slot, p.news = commands, p.news || s != p.own
	s.add(record)
}

func (p *Peer) send(now time.Time) {
	p.sentAt = now
	p.writePacket(false)
	_ = p.uplink.Conn.Send(now, p.writer.Bytes()) // Poll reports a connection that has ended
	if p.own != nil && p.own.bulk(p.acked) && p.bulk <= p.acked {
		p.bulk = p.writePacket(true)
		p.uplink.Tell(p.writer.Bytes())
	}
}

// writePacket returns the last of its own ticks that the packet holds.
func (p *Peer) writePacket(reliable bool) (last engine.Tick) {
	w := &p.writer
	wire.Begin(w, wire.KindRecords)
	w.Uint(uint64(p.version), 2)
	wire.WriteTick(w, p.confirmed)
	w.Bits(p.at(p.confirmed).chain, 64)
	w.Bool(p.admitting)
	position := min(p.clock, float64(p.loop.Tick+1))
	if p.loop.Tick == 0 {
		position = 0
	}
	w.Int(int64(math.Round((position-float64(p.confirmed))*fractions)), 6)
	wanted := func(s *stream) bool { return s != p.own && s.last >= p.confirmed-min(p.confirmed, 30) }
	n := 0
	for _, s := range p.streams {
		if wanted(s) {
			n++
		}
	}
	w.Uint(uint64(n), 1)
	for _, s := range p.streams {
		if wanted(s) {
			w.Uint(uint64(s.id), 3)
			w.Int(int64(s.have)-int64(p.confirmed), 3)
		}
	}
	if w.Bool(p.own != nil) {
		last = p.own.writeRun(w, p.acked, link.MaxPayload*8-8, reliable)
	}
	return last
}
