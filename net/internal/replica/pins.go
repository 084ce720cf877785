package replica

import (
	"math"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// pins are one client's own copies of what it was sent of an entity. They serve where the shared
// history is too short: as baselines for a slow tier or a distant client, and to say where the
// client drew it.
type pins struct {
	track
	entity store.Entity
	// final says that the newest is the last state of what has gone, and has not been sent.
	final bool
}

// unknownTier is that of a sample which was pinned after it was sent.
const unknownTier = engine.TierCount

// pin keeps a copy of a sample that is about to be sent. It counts as having arrived once its send
// is acked, since one that is lost is forgotten.
func (f *Feed) pin(n uint32, s sample) {
	w, bit := f.word(n)
	if w.pinned&bit == 0 {
		f.startPins(n, w.paced&bit != 0)
		w.pinned |= bit
	}
	src, p := f.source, f.annexes[n].pins
	now := src.rates.tickOf(src.now)
	p.prune(f.acked, now-min(now, src.loop.Depth()+1), src.rates)
	s.arrived = s.send
	if w.parcel&bit != 0 {
		s.arrived = inFlight
	}
	p.add(s)
}

// startPins copies the baselines, and what is in flight, while the history still has them.
func (f *Feed) startPins(n uint32, paced bool) {
	sl, a := &f.slots[n], &f.annexes[n]
	a.pins = take(&f.freePins)
	a.pins.entity = sl.history.entity
	f.pinLate(n, sl.older)
	f.pinLate(n, sl.newer)
	// A Critical one was sent on each send on which it was not as it was acked.
	from, to := max(f.acked+1, sl.since, sl.history.floor), f.source.now-1
	if paced {
		from, to = max(from, a.last), min(to, a.last)
	}
	for at := max(from, to-min(to, f.source.depth)); at <= to; at++ {
		f.pinLate(n, at)
	}
}

func (f *Feed) pinLate(n uint32, at send) {
	a := &f.annexes[n]
	if r := f.slots[n].history.rowAt(at); r.shape != nil {
		a.pins.add(sample{row: r, send: at, arrived: at, pace: pace{a.pace.extra, unknownTier}})
	}
}

func (p *pins) add(s sample) {
	next, _ := p.spare(s.shape)
	lanes := next.lanes
	copy(lanes, s.lanes)
	*next = s
	next.lanes = lanes
	p.keep()
}

// forget drops the sample of a send that was lost.
func (p *pins) forget(at send) {
	if i := p.upTo(at); i >= 0 && p.at(i).send == at && (!p.final || i < p.len()-1) {
		p.remove(i)
	}
}

// keptPins is the largest ring that is kept for another slot.
const keptPins = 16

func (f *Feed) unpin(n uint32) {
	w, bit := f.word(n)
	if w.pinned&bit == 0 {
		return
	}
	w.pinned &^= bit
	p := f.annexes[n].pins
	f.annexes[n].pins = nil
	if len(p.ring) <= keptPins && (p.len() == 0 || len(p.newest().lanes) <= slabLanes) {
		*p = pins{track: track{ring: p.ring}}
		f.freePins = append(f.freePins, p)
	}
}

// releasePins unpins what has come to rest, and what is Critical again.
func (f *Feed) releasePins() {
	s := f.source
	now := s.rates.tickOf(s.now)
	for i := range f.words {
		w := &f.words[i]
		for n := range slotsIn(i, w.pinned&^(w.dying|w.parcel)) {
			bit, p := uint64(1)<<(n&63), f.annexes[n].pins
			switch {
			case p.len() == 0:
			case !f.distant() && p.allCritical() && p.at(0).send <= f.slots[n].older:
				f.unpin(n)
				w.paced &^= bit
				f.annexes[n].pace = pace{}
			case w.dirty&bit == 0 && p.newest().arrived <= f.acked && s.rates.shown(p.newest())+s.loop.Depth() < now:
				f.unpin(n)
			}
		}
	}
}

func (p *pins) allCritical() bool {
	for i := range p.len() {
		if p.at(i).pace != (pace{}) {
			return false
		}
	}
	return true
}

// reach is how many sends back the client's baselines may soon lie.
func (f *Feed) reach() send {
	const margin = 3 // for the older baseline, a loss, and the next send
	return f.source.now - f.acked + margin
}

// distant reports whether acks take so long that the shared history may not reach their sends.
func (f *Feed) distant() bool { return f.reach() > f.source.depth }

// paceOf moves a slot's extra delay towards that of its tier, slowly enough for the entity to
// be drawn at between two thirds and twice its speed. rested is how many sends it has been still.
func (f *Feed) paceOf(n uint32, rested send) pace {
	s := f.source
	w, bit := f.word(n)
	a, tier := &f.annexes[n], w.tier(bit)
	target := engine.Tick(s.rates.extras[tier])
	switch {
	case w.predicted&bit != 0:
		return pace{}
	case w.sent&bit == 0:
		return pace{uint16(target), tier}
	case w.urgent&bit == 0 || f.Budget.limited():
		// The budget may be holding it back, and will again.
		target = max(target, f.classes[classOf(tier)].delay)
	}
	since := s.now - a.last
	if w.paced&bit == 0 {
		since = max(1, rested, send(f.classes[classOf(tier)].round()))
	}
	elapsed, extra := s.rates.tickOf(min(since, math.MaxUint16)), engine.Tick(a.pace.extra)
	step := (elapsed + 1) / 2
	if elapsed == 1 {
		step = engine.Tick(s.now & 1)
	}
	if target > extra {
		return pace{uint16(min(target, extra+step)), tier}
	}
	return pace{uint16(max(target, extra-min(extra, step))), tier}
}
