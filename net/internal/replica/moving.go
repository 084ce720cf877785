package replica

// Moving lanes are most of the work. They go in two steps, each a loop with no call in it, so
// that its variables stay in registers: rows become residuals, and residuals become bits.

import (
	"math/bits"
	"unsafe"

	"github.com/foretick/foretick/internal/bitio"
)

// A basis is a record's baselines, in its shape, and the age of the newer over their span.
type basis struct {
	newer, older []int64
	ratio        int64
}

// A rowStart points at the first lane of a row, of a shape that goes with it.
type rowStart struct{ first unsafe.Pointer }

func startOf(lanes []int64) rowStart { return rowStart{unsafe.Pointer(unsafe.SliceData(lanes))} }

func (r rowStart) lane(i int) *int64 { return (*int64)(unsafe.Add(r.first, i*8)) }

// A residual is a moving lane's distance from where its trend leads.
type residual struct {
	tally
	trend int64
	// value is zigzagged when writing. When reading, into has the lane as far as its trend.
	value uint64
	into  *int64
}

// residuals are those that are yet to be written or read, in order.
type residuals struct {
	pending []residual
	count   int
}

// trend is how far a lane should have gone, that moved by step between its baselines.
func trend(step, ratio int64) int64 { return (step*ratio + 1<<15) >> 16 }

// moves reports whether a lane counts as moving, that differs by step between its baselines.
func (l *lane) moves(step int64) bool { return l.lively || step != 0 && l.smooth }

// tallyFor marks a lane that was still.
func (l *lane) tallyFor(step int64) tally {
	if step == 0 {
		return l.tally + newTally(0, useChanged-useMoving, 0) + wasStill
	}
	return l.tally
}

// room is where the next residuals go, of which there may be so many.
func (q *residuals) room(lanes int) *residual {
	if q.count+lanes >= len(q.pending) {
		q.pending = lengthened(q.pending, q.count+lanes+1)
	}
	return &q.pending[q.count]
}

func after(r *residual) *residual {
	return (*residual)(unsafe.Add(unsafe.Pointer(r), unsafe.Sizeof(*r)))
}

func (q *residuals) extendTo(end *residual) {
	q.count = int((uintptr(unsafe.Pointer(end)) - uintptr(unsafe.Pointer(unsafe.SliceData(q.pending)))) / unsafe.Sizeof(*end))
}

// measure puts the residuals of a row's moving lanes in the room at out, and returns their end.
// It reports whether any other lane has changed.
func measure(lanes []lane, now, newer, older rowStart, ratio int64, out *residual) (end *residual, changed bool) {
	var differences int64
	for i := range lanes {
		was := *newer.lane(i)
		moved, step := *now.lane(i)-was, was-*older.lane(i)
		l := &lanes[i]
		if !l.moves(step) {
			differences |= moved
			continue
		}
		expected := trend(step, ratio)
		miss := moved - expected
		if l.wrap() != 0 {
			expected = trend(l.fit(step), ratio)
			miss = l.fit(moved - expected)
		}
		out.tally, out.trend, out.value = l.tallyFor(step), expected, zigzag(miss)
		out = after(out)
	}
	return out, differences != 0
}

// strayed reports whether any residual is not zero.
func (q *residuals) strayed() bool {
	var all uint64
	for i := range q.count {
		all |= q.pending[i].value
	}
	return all != 0
}

// measureRow leaves one record's residuals pending, and reports whether any other lane has changed.
func (q *residuals) measureRow(now row, b *basis) bool {
	end, changed := measure(now.shape.lanes, startOf(now.lanes), startOf(b.newer), startOf(b.older), b.ratio, q.room(len(now.lanes)))
	q.extendTo(end)
	return changed
}

// writePending writes the residuals that have been measured.
func (k *coder) writePending(w *bitio.Writer) {
	for rest := k.pending[:k.count]; len(rest) > 0; {
		word, used := w.Lend()
		var done int
		word, used, done = k.fillWord(word, used, rest)
		w.Return(word, used)
		rest = rest[done:]
		if len(rest) > 0 {
			k.writeOne(w, &rest[0])
			rest = rest[1:]
		}
	}
	k.count = 0
}

// fillWord adds residuals to a word for as long as the tables have them and they fit.
func (k *coder) fillWord(word uint64, used uint, list []residual) (_ uint64, _ uint, done int) {
	scales, most := unsafe.Pointer(unsafe.SliceData(k.scales)), k.fromTables
	for i := range list {
		r := &list[i]
		s := scaleAt(scales, r.tally)
		if *s-1 >= most || r.value >= tableValues || r.tally&wasStill != 0 {
			return word, used, i
		}
		code := tables.codes[s.tableOrder()][r.value]
		if used+uint(uint8(code)) >= 64 {
			return word, used, i
		}
		word |= uint64(code>>8) << (used & 63)
		used += uint(uint8(code))
		s.learnSmall(scale(r.value))
	}
	return word, used, len(list)
}

func scaleAt(scales unsafe.Pointer, t tally) *scale {
	return (*scale)(unsafe.Add(scales, uintptr(t.scale()+useMoving)*unsafe.Sizeof(scale(0))))
}

// firstOrder guesses the order of a lane's first residual.
func firstOrder(trend int64) uint { return uint(min(max(bits.Len64(zigzag(trend))-3, 4), 20)) }

func (k *coder) writeOne(w *bitio.Writer, r *residual) {
	start := w.Len()
	switch s := &k.scales[r.scale()+useMoving]; {
	case r.tally&wasStill != 0:
		if w.Bool(r.value != 0) {
			put(w, k.scaleOf(r.scale()+useMoving), changedOrder, r.value-1)
		}
	case *s == 0:
		put(w, k.scaleOf(r.scale()+useMoving), firstOrder(r.trend), r.value)
	default:
		writeResidual(w, r.value, s.order())
		s.learn(r.value)
	}
	k.spent(r.tally, w.Len()-start)
}

// foretell fills a row with where its baselines lead, puts its moving lanes in the room at out,
// and returns their end.
func foretell(lanes []lane, into, newer, older rowStart, ratio int64, out *residual) (end *residual) {
	for i := range lanes {
		was := *newer.lane(i)
		l, step := &lanes[i], was-*older.lane(i)
		*into.lane(i) = was
		if !l.moves(step) {
			continue
		}
		expected := trend(step, ratio)
		v := was + expected
		if l.wrap() != 0 {
			expected = trend(l.fit(step), ratio)
			v = l.fit(was + expected)
		}
		*into.lane(i) = v
		out.tally, out.trend, out.into = l.tallyFor(step), expected, into.lane(i)
		out = after(out)
	}
	return out
}

// followTrend fills a row from its baselines. Unless exact, its moving lanes wait for readPending.
func (k *coder) followTrend(into row, b *basis, exact bool) {
	end := foretell(into.shape.lanes, startOf(into.lanes), startOf(b.newer), startOf(b.older), b.ratio, k.room(len(into.lanes)))
	if !exact {
		k.extendTo(end)
	}
}

// readPending reads the residuals of the lanes that wait for them.
func (k *coder) readPending(r *bitio.Reader) {
	for rest := k.pending[:k.count]; len(rest) > 0; {
		used, done := k.drainWord(r.Peek(), rest)
		r.Skip(used)
		if done == 0 {
			k.readOne(r, &rest[0])
			done = 1
		}
		rest = rest[done:]
	}
	k.count = 0
}

// drainWord takes residuals from peeked bits for as long as the tables have them and the bits last.
func (k *coder) drainWord(word uint64, list []residual) (used uint, done int) {
	scales, most := unsafe.Pointer(unsafe.SliceData(k.scales)), k.fromTables
	for i := range list {
		r := &list[i]
		s := scaleAt(scales, r.tally)
		code := tables.values[s.tableOrder()][word>>(used&63)%(1<<peekBits)]
		if *s-1 >= most || code == 0 || r.tally&wasStill != 0 || used > bitio.Peeked-peekBits {
			return used, i
		}
		used += uint(uint8(code))
		s.learnSmall(scale(code >> 8))
		*r.into += unzigzag(uint64(code >> 8))
		if r.wrap() != 0 {
			*r.into = r.fit(*r.into)
		}
	}
	return used, len(list)
}

func (k *coder) readOne(r *bitio.Reader, to *residual) {
	start := r.Left()
	var value uint64
	switch s := &k.scales[to.scale()+useMoving]; {
	case to.tally&wasStill != 0:
		if r.Bool() {
			value = get(r, k.scaleOf(to.scale()+useMoving), changedOrder) + 1
		}
	case *s == 0:
		value = get(r, k.scaleOf(to.scale()+useMoving), firstOrder(to.trend))
	default:
		value = readResidual(r, s.order())
		s.learn(value)
	}
	*to.into = to.fit(*to.into + unzigzag(value))
	k.spent(to.tally, start-r.Left())
}
