package replica

import (
	"encoding/binary"
	"math"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
)

const (
	// typicalBits stands in for the size of an entry's first delta.
	typicalBits = 32
	// tailBits is room for what ends a section or a run.
	tailBits = 48
)

// A draft is the part being written.
type draft struct {
	body bitio.Writer
	run  bitio.Writer // the lanes of the run, whose length goes before them
	one  bitio.Writer // the latest record, until it is known to fit

	flight  *flight
	others  bool // the own section has ended
	counted bool // a run's length is due
	length  int
	packet  []byte

	onTrend, offTrend int // among the records that could be in a run
}

// Send codes what was chosen, in parts of firstRoom and then room bytes. A part
// is larger only if one record, or the last part that there can be, is.
func (f *Feed) Send(firstRoom, room int, emit func(part []byte)) {
	q, d, k := &f.source.queue, &f.source.draft, f.source.coder
	number, limit := 0, (firstRoom-headerBytes)*8-tailBits
	d.onTrend, d.offTrend = 0, 0
	f.begin(d, 0)
	for section, list := range [][]pick{q.own, q.others} {
		for at, p := range list {
			e := &f.all[p.slot()]
			r := record{state: e.want.hold(), index: e.index, slot: p.slot(), pace: f.pace(e)}
			var size int
			for fits := false; !fits; {
				if section == 1 && !d.others {
					f.endOwn(d, list[at:])
				}
				if len(d.flight.records) == 0 || number == maxParts-1 {
					size, fits = f.write(d, e, &r, math.MaxInt)
				} else if size, fits = f.write(d, e, &r, limit); !fits {
					emit(f.finish(d, byte(section)*flagOwnDone))
					number, limit = number+1, (room-headerBytes)*8-tailBits
					f.begin(d, number)
				}
			}
			d.flight.records = append(d.flight.records, r)
			k.spentOn(r.state, r.tier, size)
			f.sent(e, r.extra, size)
		}
	}
	if q.outstanding {
		emit(f.finish(d, flagOwnDone))
	} else {
		emit(f.finish(d, flagOwnDone|flagCaughtUp))
	}
	f.exact = d.onTrend > 2*d.offTrend
}

func (f *Feed) begin(d *draft, number int) {
	d.body.Reset()
	d.run.Reset()
	d.flight, d.others, d.counted, d.length = f.launch(number), false, false, 0
	f.source.coder.reset()
}

// worthCalling reports whether most of the picks that the roll spans are on it.
func worthCalling(roll []uint32, picks []pick) bool {
	on, off := 0, 0
	for _, p := range picks {
		for len(roll) > 0 && roll[0] < uint32(p>>32) {
			roll = roll[1:]
		}
		if len(roll) == 0 || on > 32+2*off {
			break
		} else if roll[0] == uint32(p>>32) {
			on++
		} else {
			off++
		}
	}
	return on > 2+2*off
}

// likeliestRoll is the newest acked part of the same number that is about as long as
// this one, or else the newest. Sends with and without the Important tier alternate.
func (f *Feed) likeliestRoll(number uint8, picks int) (newest *roll) {
	for back := uint32(1); back <= maxRollBack && back < f.next-1; back++ {
		seq := f.next - 1 - back
		r := &f.rolls[int(seq)%len(f.rolls)]
		if r.seq != seq || r.number != number {
			continue
		}
		if n := len(r.indexes); 2*n > picks && n < 2*picks {
			return r
		} else if newest == nil {
			newest = r
		}
	}
	return newest
}

// endOwn starts the section that the picks are for.
func (f *Feed) endOwn(d *draft, picks []pick) {
	back := uint32(0)
	if r := f.likeliestRoll(d.flight.number, len(picks)); r != nil && worthCalling(r.indexes, picks) {
		back, f.source.coder.roll = f.next-1-r.seq, r.indexes
	}
	d.body.Bool(false)
	d.body.Uint(uint64(back), 1)
	d.others, d.flight.own, f.source.coder.next = true, int32(len(d.flight.records)), 0
}

func (f *Feed) endRun(d *draft) {
	if d.counted {
		put(&d.body, &f.source.coder.run, runOrder, uint64(d.length))
		d.body.Append(&d.run)
		d.run.Reset()
	}
	d.counted, d.length = false, 0
}

func (f *Feed) finish(d *draft, flags byte) []byte {
	if !d.others {
		f.endOwn(d, nil)
	}
	if d.length > 0 {
		f.endRun(d)
	}
	if f.exact {
		flags |= flagExact
	}
	d.packet = binary.LittleEndian.AppendUint16(d.packet[:0], uint16(f.next-1))
	d.packet = append(append(d.packet, d.flight.number|flags), d.body.Bytes()...)
	return d.packet
}

// write adds a record and returns its bits, unless the part would pass limit.
// After that the part must end, since the coder has learnt from the record.
func (f *Feed) write(d *draft, e *entry, r *record, limit int) (size int, fits bool) {
	s, k, w := f.source, f.source.coder, &d.one
	switch w.Reset(); {
	case e.want == nil:
		k.writeIndex(w, codeGone, e.index)
	case !e.known():
		k.writeFull(w, e.want, r.pace)
	default:
		b, older := basis{age: s.tick - e.newerTick, pace: r.pace}, e.newer.lanes
		if until := e.newer.until; until > e.newerTick {
			r.rest, b.age, b.rested = until, s.tick-until, true
		} else if e.olderTick != 0 && e.want != e.newer {
			b.span, older = e.newerTick-e.olderTick, e.older.lanes
		}
		ratio, usual := k.ratios[0], b == k.recent[0]
		if !usual {
			ratio = b.ratio()
		}
		changed, strayed := k.measure(e.want, e.newer.lanes, older, ratio)
		if usual && !changed && d.counted && len(k.roll) > 0 && k.roll[0] == e.index {
			if strayed {
				d.offTrend++
			} else {
				d.onTrend++
			}
			if !strayed || !f.exact {
				return f.extend(d, limit)
			}
		}
		k.writeBasis(w, e.index, b)
		if k.writeMoving(w); changed {
			k.writeChanged(w, e.want, e.newer.lanes, older, useChanged)
		} else {
			w.Bool(false)
		}
	}
	if d.body.Len()+d.run.Len()+w.Len() > limit {
		return 0, false
	}
	if f.endRun(d); !d.others {
		d.body.Bool(true)
	}
	d.body.Append(w)
	d.counted = len(k.roll) > 0
	return w.Len() + 1, true
}

// extend adds the record just measured to the run.
func (f *Feed) extend(d *draft, limit int) (size int, fits bool) {
	k, mark, start := f.source.coder, d.run.Mark(), d.run.Len()
	if !f.exact {
		k.writeMoving(&d.run)
	}
	if d.body.Len()+d.run.Len() > limit {
		d.run.Truncate(mark)
		return 0, false
	}
	k.next, k.roll, d.length = k.roll[0]+1, k.roll[1:], d.length+1
	return d.run.Len() - start, true
}

// pace moves an entry's extra delay towards that of its tier, slowly enough for
// the entity to be drawn at between two thirds and twice its speed.
func (f *Feed) pace(e *entry) pace {
	s := f.source
	target, extra := engine.Tick(s.rates.extras[e.tier]), engine.Tick(e.extra)
	if target|extra == 0 || e.private || e.reshaped && (e.want == nil || e.sent == nil || e.want.entity != e.sent.entity) {
		return pace{uint16(target), e.tier}
	}
	if waited := s.tick - e.waiting; e.tier != engine.Critical && waited > target {
		// The budget is holding it back, and will again.
		target = min(waited+s.rates.intervals[e.tier], maxExtra)
	}
	step := (s.tick - e.last + 1) / 2
	if s.tick-e.last == 1 {
		step = s.tick & 1
	}
	if target > extra {
		return pace{uint16(min(target, extra+step)), e.tier}
	}
	return pace{uint16(max(target, extra-min(extra, step))), e.tier}
}

func (f *Feed) sent(e *entry, extra uint16, size int) {
	s := f.source
	interval := s.rates.intervals[e.tier]
	if extra < s.rates.extras[e.tier] {
		// Until its delay has grown, the client would run out of samples.
		interval = engine.Tick(max(extra/2, 1))
	}
	if e.reshaped {
		e.forget()
		// Entities that appear together are not all due together ever after.
		e.floor, e.due, e.bits = s.tick, s.tick+interval-engine.Tick(e.index)%interval, typicalBits
	} else {
		if e.newerTick != 0 {
			e.bits = uint16(min(size, math.MaxUint16))
		}
		if s.tick >= e.due {
			e.due = max(e.due, s.tick-s.rates.every+1) + interval
		}
		e.due = min(e.due, s.tick+interval)
	}
	if e.tier == engine.Important && interval == s.rates.intervals[e.tier] {
		// Falling due together, they share their baselines and so can form runs.
		e.due = s.tick - s.tick%interval + interval
	}
	if e.want != e.sent {
		e.sent.release()
		e.sent, e.since = e.want.hold(), s.tick
	}
	e.last, e.waiting, e.extra = s.tick, s.tick, extra
	e.wasPrivate, e.reshaped, e.lost = e.wasPrivate || e.private, false, false
}
