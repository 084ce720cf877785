package replica

import (
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
)

// A plan is all that one record says.
type plan struct {
	// sample has no shape if the record says only that the entity is gone.
	sample
	mode mode // trend, plain, full or raw
	basis
	identity identity
	// repaced is set if the pace is not the newer baseline's, and from is that one's shape.
	repaced bool
	from    *shape

	gone   bool
	linger uint16
	left   send // how many sends ago
}

// plan works out the record of a slot. It is false if the client has all that there is to say.
func (f *Feed) plan(n uint32, k *coder, p *plan) bool {
	s := f.source
	w, bit := f.word(n)
	sl, a := &f.slots[n], &f.annexes[n]
	*p = plan{}
	if w.dying&bit != 0 {
		p.gone, p.linger, p.left = true, a.linger, s.now-a.left
		if w.pinned&bit != 0 && a.pins.final {
			p.sample = *a.pins.newest()
			p.identity.entity, p.identity.late = a.pins.entity, true
			f.planBasis(n, k, p)
		}
		return true
	}
	h := sl.history
	if sl.newer >= h.last {
		return false
	}
	p.row, p.send, p.identity.entity = h.newest(), s.now, h.entity
	var rested send
	if sl.newer >= h.floor && f.rested(h, sl.newer, w.tier(bit)) {
		p.rest = h.until(sl.newer)
		rested = p.rest - sl.newer
	}
	p.pace = f.paceOf(n, rested)
	// What is moving when it first comes would otherwise stand still for the length of its delay.
	p.identity.late = p.shape.placed && h.last+1 >= s.now && w.unloaded&bit == 0
	f.planBasis(n, k, p)
	return true
}

// rested reports whether an entity stood still after a baseline for so long that the client had
// no record of it meanwhile.
func (f *Feed) rested(h *history, baseline send, tier engine.Tier) bool {
	s := f.source
	still := h.until(baseline) - baseline
	return still >= s.now-f.acked && s.rates.tickOf(still) >= s.rates.intervals[tier]
}

func (f *Feed) planBasis(n uint32, k *coder, p *plan) {
	sl := &f.slots[n]
	newer, pace := f.baseline(n, sl.newer)
	if newer.shape == nil {
		p.mode, p.rest = modeFull, 0
		p.identity.shapeKey, p.identity.pace = p.shape.shapeKey, p.pace
		return
	}
	var older row
	if p.rest == 0 {
		older, _ = f.baseline(n, sl.older)
	}
	p.mode, p.repaced, p.from = modePlain, p.pace != pace, newer.shape
	p.newer, p.older = k.conform(p.shape, newer, older)
	if older.shape != nil {
		p.mode, p.ratio = modeTrend, k.ratioOf(p.send, sl.newer, sl.older)
	}
}

// baseline is none if it is no longer kept.
func (f *Feed) baseline(n uint32, at send) (row, pace) {
	w, bit := f.word(n)
	if w.pinned&bit != 0 {
		if s := f.annexes[n].pins.exactly(at); s != nil {
			return s.row, s.pace
		}
	}
	h := f.slots[n].history
	switch {
	case h == nil:
		return row{}, pace{}
	case w.paced&bit != 0:
		return h.rowAt(at), pace{tier: unknownTier}
	}
	return h.rowAt(at), pace{}
}

// mostBytes bounds the size of the record.
func (p *plan) mostBytes() int {
	const headBytes = 160
	lanes := len(p.lanes)
	if p.mode == modeTrend || p.mode == modePlain {
		lanes = 0
		for i, v := range p.lanes {
			if v != p.newer[i] || p.shape.lanes[i].moves(v-p.older[i]) {
				lanes++
			}
		}
	}
	return headBytes + lanes*laneBits/8
}

// writeRecord writes a record's data, and returns its mode.
func (k *coder) writeRecord(w *bitio.Writer, p *plan) mode {
	if !p.gone {
		return k.writeSample(w, p)
	}
	w.Uint(uint64(p.linger), 0)
	if p.linger == 0 {
		return modeGone
	}
	w.Uint(uint64(p.left), 0)
	if w.Bool(p.shape != nil) {
		writeMode(w, p.outerMode())
		k.writeSample(w, p)
	}
	return modeGone
}

func (p *plan) outerMode() mode {
	if p.mode <= modePlain && (p.repaced || !p.from.alike(p.shape)) {
		return modeAmended
	}
	return p.mode
}

func (k *coder) writeSample(w *bitio.Writer, p *plan) mode {
	outer := p.outerMode()
	if outer == modeAmended {
		if w.Bool(p.repaced) {
			k.writePace(w, p.pace)
		}
		writeToggles(w, &p.from.componentSet, &p.shape.componentSet)
		w.Bool(p.mode == modePlain)
	}
	switch p.mode {
	case modeRaw:
		k.writeIdentity(w, &p.identity)
		writeRaw(w, p.row)
	case modeFull:
		k.writeIdentity(w, &p.identity)
		k.writeList(w, p.row, k.nothing(p.shape), useFirst, false)
	case modePlain:
		if w.Bool(p.rest != 0) {
			w.Uint(uint64(p.send-p.rest-1), 1)
		}
		fallthrough
	default:
		k.measureRow(p.row, &p.basis)
		k.writePending(w)
		k.writeList(w, p.row, &p.basis, useChanged, false)
	}
	return outer
}

// commit notes that a slot's record has gone into a part, or into a parcel.
func (f *Feed) commit(n uint32, p *plan) {
	s := f.source
	w, bit := f.word(n)
	sl, a := &f.slots[n], &f.annexes[n]
	w.sent |= bit
	w.owed &^= bit
	w.fresh &^= bit
	if p.gone {
		a.last = s.now
		if a.goneAt == 0 {
			a.goneAt = s.now
		}
		// One that is drawn for a while yet has time for a resend.
		if p.linger > 0 {
			w.dirty &^= bit
		}
		return
	}
	// What is Critical is repeated until it is acked, since a resend would be late.
	if w.own&bit == 0 && (p.pace != pace{} || sl.newer == 0) || w.parcel&bit != 0 {
		w.dirty &^= bit
	}
	if p.pace == (pace{}) && (w.paced|w.parcel)&bit == 0 && !f.distant() {
		return
	}
	// The history keeps what is at rest for as long as it is.
	if p.mode != modeFull || sl.history.last+1 >= s.now || (w.pinned|w.parcel)&bit != 0 {
		f.pin(n, p.sample)
	}
	w.paced |= bit
	w.ramping &^= bit
	if p.pace.extra < s.rates.extras[p.pace.tier] {
		w.ramping |= bit
	}
	a.last, a.pace = s.now, p.pace
}
