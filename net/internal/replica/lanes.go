package replica

import (
	"math/bits"
	"reflect"

	"github.com/foretick/foretick/internal/bitio"
)

// writeList lists the lanes that were not moving and now differ. Each is how many such lanes it
// is past the last, and its change. A one goes between two, and a zero after the last.
// Unless the list is known to have some, a bit says first whether it has.
func (k *coder) writeList(w *bitio.Writer, now row, b *basis, use uint32, known bool) {
	gap := uint64(0)
	for i, v := range now.lanes {
		was := b.newer[i]
		if use != useFirst && now.shape.lanes[i].moves(was-b.older[i]) {
			continue
		}
		if v == was {
			gap++
			continue
		}
		l, start := &now.shape.lanes[i], w.Len()
		if !known {
			w.Bool(true)
		}
		w.Uint(gap, 0)
		gap, known = 0, false
		k.writeChange(w, l, use, was, v)
		k.spent(l.tally, w.Len()-start)
	}
	w.Bool(false)
}

// readList applies that list to a row, which holds the newer baseline's values there.
func (k *coder) readList(r *bitio.Reader, into row, b *basis, use uint32, known bool) {
	i := -1
	for start := r.Left(); known || r.Bool(); start, known = r.Left(), false {
		for gap := r.Count(0, len(into.lanes)); gap >= 0 && i < len(into.lanes); {
			i++
			if i < len(into.lanes) && (use == useFirst || !into.shape.lanes[i].moves(b.newer[i]-b.older[i])) {
				gap--
			}
		}
		if i >= len(into.lanes) || !r.OK() {
			r.Fail()
			return
		}
		l := &into.shape.lanes[i]
		into.lanes[i] = k.readChange(r, l, use, into.lanes[i])
		k.spent(l.tally, start-r.Left())
	}
}

// instantOrder suits a moment within a second or so of now.
const instantOrder = 4

// writeChange writes a lane that is not as it was. A moment in the match is most often near
// now, or zero, and not near what it was. A gameplay clock may have fallen far behind, so there
// that goes only for a first value.
func (k *coder) writeChange(w *bitio.Writer, l *lane, use uint32, was, v int64) {
	switch {
	case l.raw != 0:
		writeExact(w, uint64(v), uint(l.raw))
	case l.Kind == reflect.Bool:
	case l.Instant && (l.Clock == "" || was == 0):
		if w.Bool(v != 0) {
			w.Int(v-k.tick, instantOrder)
		}
	default:
		put(w, k.scaleOf(l.scale()+use), uint(l.guess), zigzag(l.fit(v-was))-1)
	}
}

func (k *coder) readChange(r *bitio.Reader, l *lane, use uint32, was int64) int64 {
	switch {
	case l.raw != 0:
		return int64(readExact(r, uint(l.raw)))
	case l.Kind == reflect.Bool:
		return was ^ 1
	case l.Instant && (l.Clock == "" || was == 0):
		if r.Bool() {
			return k.tick + r.Int(instantOrder)
		}
		return 0
	}
	return l.fit(was + unzigzag(get(r, k.scaleOf(l.scale()+use), uint(l.guess))+1))
}

// roundBits is the part of an exact float that a round number such as 7.25 takes. It has the sign, the
// exponent and at least eight bits more.
const roundBits = 20

// writeExact writes a bit for whether a float is round, and then as much of it as it needs.
func writeExact(w *bitio.Writer, v uint64, width uint) {
	if rest := width - roundBits; w.Bool(v&(1<<rest-1) == 0) {
		w.Bits(v>>rest, roundBits)
	} else {
		w.Bits(v, width)
	}
}

func readExact(r *bitio.Reader, width uint) uint64 {
	if r.Bool() {
		return r.Bits(roundBits) << (width - roundBits)
	}
	return r.Bits(width)
}

// span is the least value of a lane, and how many bits tell any from it.
func (l *lane) span() (least int64, width uint) {
	switch {
	case l.raw != 0:
		return 0, uint(l.raw)
	case l.wrap() != 0:
		return 0, uint(64 - l.wrap())
	case l.coarse:
		return l.Coarsen(l.Min), uint(bits.Len64(uint64(l.Coarsen(l.Max) - l.Coarsen(l.Min))))
	}
	return l.Min, uint(bits.Len64(uint64(l.Max - l.Min)))
}

// rawBits is the size of a row with every lane at its whole width.
func (s *shape) rawBits() (n int) {
	for i := range s.lanes {
		_, width := s.lanes[i].span()
		n += int(width)
	}
	return n
}

func writeRaw(w *bitio.Writer, now row) {
	for i, v := range now.lanes {
		least, width := now.shape.lanes[i].span()
		w.Bits(uint64(v-least), width)
	}
}

func readRaw(r *bitio.Reader, into row) {
	for i := range into.lanes {
		l := &into.shape.lanes[i]
		least, width := l.span()
		into.lanes[i] = l.fit(least + int64(r.Bits(width)))
	}
}

// fullBits is about the size of a row's full record.
func (r row) fullBits() int {
	const identityBits, laneBits = 40, 6
	n := identityBits
	for i, v := range r.lanes {
		if v != 0 {
			n += laneBits + max(int(r.shape.lanes[i].raw), bits.Len64(zigzag(v)))
		}
	}
	return n
}
