package replica

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/store"
)

// A history is the recent versions of one entity in one form, which all feeds read. Something
// still has one row. The ring grows while it keeps changing, and shrinks once it has stopped.
type history struct {
	rows  []int64
	shape *shape
	// changed has bit i set if a version began on send last-i.
	changed uint64
	// last is the send of the newest version, shaped that of the first with this shape, and floor
	// the oldest whose row is still here.
	last, shaped, floor send
	stride              int32
	head, mask          uint8

	entity  store.Entity
	earlier []pastShape // oldest first
	awake   int32       // its position among those with a ring, plus one
	_       [28]byte    // to two whole cache lines, of which coding reads the first
}

type pastShape struct {
	shape *shape
	until send
}

// after has a bit for each version that began after a send.
func (h *history) after(at send) uint64 { return h.changed & (1<<(h.last-min(at, h.last)) - 1) }

// lanesAt needs a send from both floor and shaped on.
func (h *history) lanesAt(at send) []int64 { return h.version(bits.OnesCount64(h.after(at)), h.shape) }

func (h *history) version(back int, s *shape) []int64 {
	start := int((h.head-uint8(back))&h.mask) * int(h.stride)
	return h.rows[start : start+len(s.lanes)]
}

// start is version without the slice.
func (h *history) start(back int) rowStart {
	return rowStart{unsafe.Pointer(startOf(h.rows).lane(int((h.head-uint8(back))&h.mask) * int(h.stride)))}
}

func (h *history) newest() row { return row{h.shape, h.version(0, h.shape)} }

// rowAt is none if the ring no longer reaches that send.
func (h *history) rowAt(at send) row {
	if at < h.floor {
		return row{}
	}
	s := h.shape
	for i := len(h.earlier) - 1; i >= 0 && h.earlier[i].until >= at; i-- {
		s = h.earlier[i].shape
	}
	return row{s, h.version(bits.OnesCount64(h.after(at)), s)}
}

// until is the last send that had the same version as a send from floor to before last.
func (h *history) until(at send) send { return h.last - send(bits.Len64(h.after(at))) }

// An archive owns the histories of one source, and the memory of those that have ended.
type archive struct {
	// depth is the most versions in a ring. size is how many a ring grows to, and for how many
	// sends one is kept: enough for every client that is not distant.
	depth, size send
	awake       []*history
	ended       []*history // which feeds may read until the next send
	free        []*history
	spare       map[int][][]int64 // rows, by length
}

// firstRing is the size of a ring for something that changes now and then.
const firstRing = 4

// leastSize serves a round trip of about five sends.
const leastSize = 8

// reach has rings grow, if they must and can, to span so many sends.
func (a *archive) reach(sends send) {
	for a.size < min(sends, a.depth) {
		a.size *= 2
	}
}

func newArchive(r *rates) archive {
	a := archive{depth: 16, size: leastSize, spare: map[int][][]int64{}}
	if r.perSecond > 30 {
		a.depth = 32
	}
	return a
}

func (a *archive) start(e store.Entity, now send, first row) *history {
	h := take(&a.free)
	*h = history{entity: e, shape: first.shape, changed: 1, last: now, shaped: now, floor: now, earlier: h.earlier}
	h.stride, h.rows = int32(len(first.lanes)), a.takeRows(len(first.lanes))
	copy(h.rows, first.lanes)
	return h
}

// update begins a version, unless the row is the newest one. It reports whether it did.
func (a *archive) update(h *history, now send, next row) bool {
	if h.last == now || h.shape.alike(next.shape) && slices.Equal(h.newest().lanes, next.lanes) {
		return false
	}
	a.add(h, now, next)
	return true
}

// steady reports whether a history has a full ring, with a version for every send up to the last.
func (a *archive) steady(h *history, now send, s *shape) bool {
	return h.shape == s && h.last+1 == now && send(h.mask)+1 >= a.size && ^h.changed<<((63-h.mask)&63) == 0
}

// turn is update for a steady history. The row takes
// the place of the oldest while it is compared, so that is lost even if nothing has changed.
func (h *history) turn(next []int64) bool {
	from, to := h.start(0), h.start(-1)
	var differences int64
	for i, v := range next {
		differences |= v ^ *from.lane(i)
		*to.lane(i) = v
	}
	h.floor = max(h.floor, h.last+1-send(h.mask))
	if differences == 0 {
		return false
	}
	h.changed = h.changed<<1 | 1
	h.last++
	h.head++
	return true
}

// add begins a version.
func (a *archive) add(h *history, now send, next row) {
	size, stride := int(h.mask)+1, max(int(h.stride), len(next.lanes))
	// A version that falls off the end of changed takes those before it along.
	gap := uint(now - h.last)
	kept := 64 - min(gap, 64)
	if fallen := h.changed >> kept; fallen != 0 {
		h.floor = max(h.floor, h.last-send(kept)-send(bits.TrailingZeros64(fallen)))
	}
	h.changed, h.last = h.changed<<gap|1, now
	if bits.OnesCount64(h.after(h.floor)) >= size {
		oldest := h.until(h.floor)
		if size < int(a.size) && oldest+a.size >= now {
			size = min(size*firstRing, int(a.size))
		} else {
			h.floor = oldest + 1
		}
	}
	if size*stride != len(h.rows) || size != int(h.mask)+1 {
		a.resize(h, size, stride)
	}
	if !h.shape.alike(next.shape) {
		h.reshape(now, next.shape)
	}
	h.head++
	copy(h.version(0, next.shape), next.lanes)
}

func (h *history) reshape(now send, s *shape) {
	stale := 0
	for stale < len(h.earlier) && h.earlier[stale].until < h.floor {
		stale++
	}
	h.earlier = append(h.earlier[:copy(h.earlier, h.earlier[stale:])], pastShape{h.shape, now - 1})
	h.shape, h.shaped = s, now
}

// resize keeps the newest rows.
func (a *archive) resize(h *history, size, stride int) {
	rows := a.takeRows(size * stride)
	count := min(size, int(h.mask)+1)
	for back := range count {
		from := int((h.head-uint8(back))&h.mask) * int(h.stride)
		copy(rows[(count-1-back)*stride:][:stride], h.rows[from:from+int(h.stride)])
	}
	a.giveRows(h.rows)
	h.rows, h.stride = rows, int32(stride)
	h.head, h.mask = uint8(count-1), uint8(size-1)
	if size > 1 && h.awake == 0 {
		a.awake = append(a.awake, h)
		h.awake = int32(len(a.awake))
	}
}

func (a *archive) end(h *history) { a.ended = append(a.ended, h) }

// tidy starts a send. It takes back what ended in the last one, and now and then the rings of
// what has been still for long.
func (a *archive) tidy(now send) {
	for _, h := range a.ended {
		a.putToSleep(h)
		a.giveRows(h.rows)
		*h = history{earlier: h.earlier}
		a.free = append(a.free, h)
	}
	a.ended = a.ended[:0]
	const rests = 4 // depths
	for i := len(a.awake) - 1; i >= 0 && now%a.depth == 0; i-- {
		if h := a.awake[i]; h.last+rests*a.depth < now {
			a.putToSleep(h)
			a.resize(h, 1, len(h.shape.lanes))
			h.changed, h.floor = 1, h.last
		}
	}
}

func (a *archive) putToSleep(h *history) {
	clear(h.earlier)
	h.earlier = h.earlier[:0]
	if h.awake == 0 {
		return
	}
	last := a.awake[len(a.awake)-1]
	a.awake[h.awake-1], last.awake = last, h.awake
	a.awake, h.awake = a.awake[:len(a.awake)-1], 0
}

func (a *archive) takeRows(n int) []int64 {
	free := a.spare[n]
	if len(free) == 0 {
		return make([]int64, n)
	}
	a.spare[n] = free[:len(free)-1]
	return free[len(free)-1]
}

// pooledLanes is the longest memory that is kept for another history.
const pooledLanes = 4096

func (a *archive) giveRows(rows []int64) {
	if len(rows) > 0 && len(rows) <= pooledLanes {
		a.spare[len(rows)] = append(a.spare[len(rows)], rows)
	}
}
