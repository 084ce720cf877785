package replica

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/foretick/foretick/internal/bitio"
)

// extend adds the next on the roll to the run.
func (w *Worker) extend(n uint32) {
	w.length++
	w.rollLeft--
	w.next = n + 1
}

// endRun writes the run's length, if the roll had any left when it began. It reports whether
// any are left now.
func (w *Worker) endRun() (rolling bool) {
	if w.rollLeft > 0 || w.length > 0 {
		put(&w.control, &w.run, runOrder, w.length)
	}
	w.length = 0
	return w.rollLeft > 0
}

// announce writes the control of a record that is not usual.
func (w *Worker) announce(n uint32, m mode, onRoll bool) {
	rolling := w.others && w.endRun()
	if rolling && !onRoll {
		w.control.Bool(false)
	}
	w.control.Bool(true)
	if onRoll {
		w.rollLeft--
	} else {
		put(&w.control, &w.gap, gapOrder, uint64(n-w.next))
	}
	writeMode(&w.control, m)
	w.next = n + 1
}

// skip passes over the next on the roll.
func (w *Worker) skip(n uint32) {
	if w.full || w.size() > w.limit && !w.turn(n) {
		return
	}
	w.endRun()
	w.control.Bits(0b100, 3)
	w.rollLeft--
	w.next = n + 1
}

func (w *Worker) endControl() {
	if w.endRun() {
		w.control.Bits(0, 2)
	}
	w.control.Bool(false)
}

// chooseRoll picks the acked send whose roll is most like this one's slots, if that is worth it.
func (w *Worker) chooseRoll() {
	f := w.feed
	wanted := 0
	for i, set := range w.want {
		wanted += bits.OnesCount64(set &^ (f.words[i].own | f.words[i].slower))
	}
	// A slot on the roll saves about twice what one that must be passed over costs.
	best, from, to := 1, 0, 0
	for end := f.settled; end > 0 && f.marks[end-1].send+rollReach > f.acked && 2*best < 3*wanted; {
		start, score := end, 0
		for ; start > 0 && f.marks[start-1].send == f.marks[end-1].send; start-- {
			m := &f.marks[start-1]
			score += 3*bits.OnesCount64(m.rolled&w.want[m.word]) - bits.OnesCount64(m.rolled)
		}
		if score > best {
			best, from, to = score, start, end
		}
		end = start
	}
	w.roll, w.rollLeft = sized(w.roll, len(f.words)), 0
	clear(w.roll)
	for _, m := range f.marks[from:to] {
		w.head.roll = m.send
		w.roll[m.word] |= m.rolled
		w.rollLeft += bits.OnesCount64(m.rolled)
	}
}

// readControl fills m.steps, and returns how many are of the own section.
func (m *Mirror) readControl(r *bitio.Reader, h *head) (own int) {
	m.steps = m.steps[:0]
	next := uint32(0)
	gapped := func() {
		next += uint32(min(get(r, &m.gap, gapOrder), maxSlots))
		if next >= maxSlots {
			r.Fail()
		}
		m.steps = append(m.steps, step{next, readMode(r)})
		next++
	}
	for r.Bool() {
		gapped()
	}
	own, next = len(m.steps), h.first
	roll := m.rollOf(h.roll, h.first)
	for len(roll) > 0 && r.OK() {
		run := get(r, &m.run, runOrder)
		if run > uint64(len(roll)) {
			r.Fail()
			return own
		}
		m.steps = slices.Grow(m.steps, int(run))
		for _, slot := range roll[:run] {
			m.steps, next = append(m.steps, step{slot, modeUsual}), slot+1
		}
		roll = roll[run:]
		switch {
		case len(roll) == 0:
		case r.Bool():
			mode := readMode(r)
			if mode == modeTrend && !h.exact {
				mode = modeListed
			}
			m.steps = append(m.steps, step{roll[0], mode})
			next, roll = roll[0]+1, roll[1:]
		case r.Bool():
			gapped()
			if next > roll[0] {
				r.Fail()
			}
		case r.Bool():
			next, roll = roll[0]+1, roll[1:]
		default:
			return own
		}
	}
	for r.Bool() {
		gapped()
	}
	return own
}

// repeats reports whether two lists, each in order of slot, have one in common.
func repeats(a, b []step) bool {
	for _, s := range a {
		if _, found := slices.BinarySearchFunc(b, s.slot, func(o step, slot uint32) int { return cmp.Compare(o.slot, slot) }); found {
			return true
		}
	}
	return false
}
