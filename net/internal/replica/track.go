package replica

import (
	"math"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
)

// A sample is one entity on one send.
type sample struct {
	row
	send send
	// rest, unless zero, is the send until which the sample before it held.
	rest send
	// arrived is the send whose ack makes it a baseline: its own, or for a parcel the last that
	// brought a piece.
	arrived send
	pace    pace
}

// inFlight is the arrived of a parcel that the server is still sending.
const inFlight = send(math.MaxUint32)

// sampleBytes is the memory of a sample, without its lanes.
const sampleBytes = int(unsafe.Sizeof(sample{}))

// A track is an entity's samples in order of send. It is a ring, whose spare samples keep their lanes.
type track struct {
	ring    []sample
	head, n int32
}

func (t *track) len() int { return int(t.n) }

// at may be given len, for the spare sample that follows them, if there is room.
func (t *track) at(i int) *sample { return &t.ring[(int(t.head)+i)&(len(t.ring)-1)] }

func (t *track) newest() *sample { return t.at(t.len() - 1) }

// upTo is the position of the newest sample no later than a send, or -1.
func (t *track) upTo(s send) int {
	i := t.len() - 1
	for i >= 0 && t.at(i).send > s {
		i--
	}
	return i
}

// exactly is the sample of that very send, or nil.
func (t *track) exactly(s send) *sample {
	if i := t.upTo(s); i >= 0 && t.at(i).send == s {
		return t.at(i)
	}
	return nil
}

// spare readies the sample that keep will add, and returns how many bytes the track has grown by.
// Pointers to its samples do not outlast it, though their lanes do.
func (t *track) spare(s *shape) (next *sample, grown int) {
	width := len(s.lanes)
	if t.len() == len(t.ring) {
		grown = t.grow(width)
	}
	next = t.at(t.len())
	if cap(next.lanes) < width {
		grown += 8 * (width - cap(next.lanes))
		next.lanes = make([]int64, width)
	}
	next.shape, next.lanes = s, next.lanes[:width]
	return next, grown
}

// slabLanes is the widest row for which spare samples get their lanes ahead of need, side by side.
const slabLanes = 64

func (t *track) grow(width int) (grown int) {
	ring := make([]sample, max(1, 2*len(t.ring)))
	for i := range t.len() {
		ring[i] = *t.at(i)
	}
	added := ring[t.len():]
	t.ring, t.head = ring, 0
	if width > slabLanes {
		return len(added) * sampleBytes
	}
	slab := make([]int64, len(added)*width)
	for i := range added {
		added[i].lanes = slab[i*width : (i+1)*width : (i+1)*width]
	}
	return len(added)*sampleBytes + 8*len(slab)
}

// keep adds the spare sample, in its place.
func (t *track) keep() {
	t.n++
	for i := t.len() - 1; i > 0 && t.at(i).send < t.at(i-1).send; i-- {
		*t.at(i), *t.at(i - 1) = *t.at(i - 1), *t.at(i)
	}
}

func (t *track) remove(i int) {
	for ; i+1 < t.len(); i++ {
		*t.at(i), *t.at(i + 1) = *t.at(i + 1), *t.at(i)
	}
	t.n--
}

// prune drops the samples that are no baseline once a send is acked, and that no view time
// from view on needs.
func (t *track) prune(acked send, view engine.Tick, r *rates) {
	for t.n > 2 && max(t.at(1).arrived, t.at(2).arrived) <= acked && r.shown(t.at(1)) <= view {
		t.head++
		t.n--
	}
	t.head &= int32(len(t.ring) - 1)
}

// shown is the view time at which a sample is drawn.
func (r *rates) shown(s *sample) engine.Tick { return r.tickOf(s.send) + engine.Tick(s.pace.extra) }

// draw writes the interpolated fields of a component as they were at the view time, by the first
// n samples. It is false unless the last of those has the component. It does not set out from a sample
// before the view time resumed. spare is another value of its type.
func (t *track) draw(n int, view, resumed float64, r *rates, def *engine.ComponentDef, dst, spare unsafe.Pointer) bool {
	if n == 0 || t.at(n-1).shape.segment(def) == nil {
		return false
	}
	i := n - 1
	for i > 0 && float64(r.shown(t.at(i))) > view && t.at(i-1).shape.segment(def) != nil {
		i--
	}
	from := t.at(i)
	from.write(from.shape.segment(def), dst)
	if i+1 == n {
		return true
	}
	to, start := t.at(i+1), max(float64(r.shown(from)), resumed)
	if to.rest > from.send {
		start = max(start, float64(r.tickOf(to.rest)+engine.Tick(to.pace.extra)))
	}
	if view > start {
		copy(def.Bytes(spare), def.Bytes(dst))
		to.write(to.shape.segment(def), spare)
		def.Blend(dst, dst, spare, (view-start)/(float64(r.shown(to))-start))
	}
	return true
}
