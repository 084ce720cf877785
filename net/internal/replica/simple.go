package replica

// Most records are simple: Critical, with both baselines in the history and nothing to amend.
// They need no plan, and a run of them needs little more than its lanes.

import (
	"math/bits"

	"github.com/foretick/foretick/internal/engine"
)

const (
	// laneBits is the most that one lane takes, and more than the control of a record does.
	laneBits = 128
	// One send in probeSends counts how many usual records are on trend, to tell whether runs
	// should be exact. While they are, every send does.
	probeSends = 16
)

// simpleSlots are those of a word that codeSimple may try.
func (w *Worker) simpleSlots(i int) uint64 {
	f := w.feed
	if f.distant() || f.classes[classCritical].delay > 0 || w.fieldBits != nil {
		return 0
	}
	word := &f.words[i]
	return w.want[i] &^ (word.slow | word.slower | word.paced | word.dying)
}

// A pattern is what the records of a run have in common.
type pattern struct {
	shape        *shape
	newer, older send
	ratio        int64
}

// codeSimple codes a word's slots for as long as they are simple and sure to fit, and returns
// those that are left.
func (w *Worker) codeSimple(i int, set, simple, roll uint64) (left uint64) {
	f := w.feed
	now, slots := f.source.now, f.slots[i*64:]
	start, all := w.size(), set
	for set&-set&simple != 0 {
		at := bits.TrailingZeros64(set)
		sl := &slots[at]
		h := sl.history
		if sl.newer >= h.last || sl.older < max(h.floor, h.shaped) || f.rested(h, sl.newer, engine.Critical) {
			break
		}
		fit := (w.limit - w.size()) / ((len(h.shape.lanes) + 1) * laneBits)
		if fit <= 0 {
			break
		}
		p := pattern{h.shape, sl.newer, sl.older, w.ratioOf(now, sl.newer, sl.older)}
		if run := w.codeRun(i, set, simple&roll, &p, fit); run != 0 {
			set &^= run
			continue
		}
		w.codeTrend(uint32(i*64+at), h.newest(), &basis{h.lanesAt(p.newer), h.lanesAt(p.older), p.ratio}, set&-set&roll != 0)
		set &= set - 1
	}
	if coded := all &^ set; coded != 0 {
		w.noteSimple(i, coded, w.size()-start)
	}
	return set
}

// codeRun codes up to most of a set's first slots, for as long as they are rolling, fit the pattern
// and are usual. It returns them.
func (w *Worker) codeRun(i int, set, rolling uint64, p *pattern, most int) (run uint64) {
	f := w.feed
	now := f.source.now
	if w.probing || now-p.older >= 64 {
		return 0
	}
	// These come before the first that is not rolling.
	others := set &^ rolling
	candidates := set & (others&-others - 1)
	// Of what has changed on every send since its older baseline, the sends count the versions.
	newer, older, steady := int(now-p.newer), int(now-p.older), uint64(1)<<(now-p.older)-1
	slots, out := f.slots[i*64:], w.coder.room(len(p.shape.lanes)*min(most, 64))
	for ; candidates != 0 && most > 0; candidates, most = candidates&(candidates-1), most-1 {
		sl := &slots[bits.TrailingZeros64(candidates)]
		h := sl.history
		if sl.newer != p.newer || sl.older != p.older || h.shape != p.shape || h.last != now || h.changed&steady != steady || max(h.floor, h.shaped) > p.older {
			break
		}
		end, changed := measure(p.shape.lanes, h.start(0), h.start(newer), h.start(older), p.ratio, out)
		if changed {
			break
		}
		out = end
		run |= candidates & -candidates
	}
	if run == 0 {
		return 0
	}
	w.extendTo(out)
	w.writePending(&w.data)
	w.length += uint64(bits.OnesCount64(run))
	w.rollLeft -= bits.OnesCount64(run)
	w.next = uint32(i*64 + bits.Len64(run))
	return run
}

func (w *Worker) noteSimple(i int, coded uint64, size int) {
	f := w.feed
	w.mark(i, coded, coded)
	f.words[i].owed &^= coded
	w.tierBits[engine.Critical] += size
	if !w.rationed {
		return
	}
	each := uint32(size/bits.OnesCount64(coded) + 1)
	for n := range slotsIn(i, coded) {
		f.slots[n].bits = each
	}
}

// codeTrend codes a record that has the mode trend and is not amended.
func (w *Worker) codeTrend(n uint32, now row, b *basis, onRoll bool) {
	changed := w.measureRow(now, b)
	usual := onRoll && !changed
	strayed := usual && w.strayed()
	switch {
	case strayed:
		w.offTrend++
	case usual:
		w.onTrend++
	}
	if usual && w.head.exact && !strayed {
		w.count = 0
	}
	w.writePending(&w.data)
	if usual && (!w.head.exact || !strayed) {
		w.extend(n)
		return
	}
	if changed {
		w.writeList(&w.data, now, b, useChanged, onRoll && !w.head.exact)
	} else {
		w.data.Bool(false)
	}
	w.announce(n, modeTrend, onRoll)
}
