package replica

import (
	"encoding/binary"
	"math/bits"

	"github.com/foretick/foretick/internal/engine"
)

func lanesLen(v int64) int { return bits.Len64(zigzag(v)) }

// Choose picks the records of this send, whose datagram costs overhead bytes
// without them. It returns how many entities the client has yet to be sent.
func (f *Feed) Choose(overhead int) (unsent int) {
	f.choose(&f.source.queue, overhead+headerBytes)
	return f.source.queue.unsent
}

// Send codes what was chosen, in parts of firstRoom and then room bytes. A part
// is larger only if one record, or the last part that there can be, is.
func (f *Feed) Send(firstRoom, room int, emit func(part []byte)) {
	s := f.source
	q, w, k := &s.queue, &s.writer, s.coder
	number, limit := 0, firstRoom
	p := f.launch(true)
	finish := func(flags byte) {
		s.packet = binary.LittleEndian.AppendUint16(s.packet[:0], uint16(f.next-1))
		s.packet = append(append(s.packet, byte(number)|flags), w.Bytes()...)
		emit(s.packet)
	}
	w.Reset()
	k.reset()
	for section, list := range [][]*entry{q.own, q.others} {
		for _, e := range list {
			r := record{index: e.index, pace: f.pace(e), state: e.want.hold()}
			mark, start := w.Mark(), w.Len()
			f.write(e, &r)
			if w.Len() > (limit-headerBytes)*8 && len(p.records) > 0 && number < maxParts-1 {
				w.Truncate(mark)
				finish(byte(section) * flagOwnDone)
				p, number, limit, start = f.launch(false), number+1, room, 0
				w.Reset()
				k.reset()
				f.write(e, &r)
			}
			p.records = append(p.records, r)
			k.spentOn(r.state, r.tier, w.Len()-start)
			f.sent(e, r, w.Len()-start)
		}
	}
	if q.outstanding {
		finish(flagOwnDone)
	} else {
		finish(flagOwnDone | flagCaughtUp)
	}
}

// pace moves an entry's extra delay towards that of its tier, slowly enough for
// the entity to be drawn at between two thirds and twice its speed.
func (f *Feed) pace(e *entry) pace {
	s := f.source
	target := s.rates.extra(e.tier)
	if !alike(e.want, e.sent) && (e.want == nil || e.sent == nil || e.want.entity != e.sent.entity) || e.want.private() {
		return pace{e.tier, target}
	}
	if waited := s.tick - e.waiting; e.tier != engine.Critical && waited > target {
		// The budget is holding it back, and will again.
		target = min(waited+s.rates.intervals[e.tier], maxExtra)
	}
	step := (s.tick - e.last + 1) / 2
	if s.tick-e.last == 1 {
		step = s.tick & 1
	}
	if target > e.extra {
		return pace{e.tier, min(target, e.extra+step)}
	}
	return pace{e.tier, max(target, e.extra-min(e.extra, step))}
}

func (f *Feed) write(e *entry, r *record) {
	s := f.source
	w, k, every := &s.writer, s.coder, s.rates.every
	if e.index < k.next {
		w.Uint(codeRestart, 0)
		k.next = 0
	}
	switch {
	case e.want == nil:
		k.writeIndex(w, codeGone, e.index)
	case !alike(e.want, e.sent) || e.newer.tick == 0:
		k.writeFull(w, e.want, r.pace)
	default:
		b := basis{age: uint32((s.tick - e.newer.tick) / every), pace: r.pace}
		if until := e.newer.state.until; until > e.newer.tick {
			r.rest, b.rest = until, uint32((s.tick-until)/every)
		} else if e.older.tick != 0 && e.want != e.newer.state {
			b.span = uint32((e.newer.tick - e.older.tick) / every)
		}
		k.writeDelta(w, e.want, e.newer.state, e.older.state, b)
	}
}

func (f *Feed) sent(e *entry, r record, size int) {
	s := f.source
	interval := s.rates.intervals[e.tier]
	if r.extra < s.rates.extra(e.tier) {
		// Until its delay has grown, the client would run out of samples.
		interval = max(r.extra/2, 1)
	}
	switch {
	case e.last == 0 || !alike(e.want, e.sent):
		e.forget()
		// Entities that appear together are not all due together ever after.
		e.floor, e.due, e.bits = s.tick, s.tick+interval-engine.Tick(e.index)%interval, typicalBits
	case e.newer.tick != 0:
		e.bits = int32(size)
		fallthrough
	default:
		if s.tick >= e.due {
			e.due = max(e.due, s.tick-s.rates.every+1) + interval
		}
		e.due = min(e.due, s.tick+interval)
	}
	if e.want != e.sent || e.last == 0 {
		e.sent.release()
		e.sent, e.since = e.want.hold(), s.tick
	}
	e.wasPrivate = e.wasPrivate || e.want.private()
	e.last, e.waiting, e.extra, e.lost = s.tick, s.tick, r.extra, false
}

// typicalBits stands in for the size of an entry's first delta.
const typicalBits = 32
