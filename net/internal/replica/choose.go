package replica

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/foretick/foretick/internal/engine"
)

const (
	// starvedSeconds is the longest that the budget may hold an entity back.
	starvedSeconds = 4
	// leastFresh is how many new entities a send takes whatever else is in it.
	leastFresh = 4
)

// A pick is an entry's entity index above its slot, so that picks sort by index.
type pick uint64

func (p pick) slot() int32 { return int32(p) }

// A queue sorts one client's entries for one send.
type queue struct {
	own, others                           []pick // chosen
	fresh, starved, important, background []pick // candidates
	unsent                                int
	outstanding                           bool
}

// Choose picks the records of this send, whose datagram costs overhead bytes
// without them. It returns how many entities the client has yet to be sent.
func (f *Feed) Choose(overhead int) (unsent int) {
	q := &f.source.queue
	spent := float64(overhead+headerBytes) + f.sift(q)
	f.Budget.critical += int(spent)
	take := func(list []pick, limit float64, least int) (taken int) {
		all := 0.0
		for _, p := range list {
			all += f.estimate(&f.all[p.slot()])
		}
		if spent+all > limit {
			slices.SortFunc(list, f.moreUrgent)
		}
		for _, p := range list {
			size := f.estimate(&f.all[p.slot()])
			if spent+size > limit && taken >= least {
				break
			}
			spent, taken, q.others = spent+size, taken+1, append(q.others, p)
		}
		return taken
	}
	a := f.Budget.allowance()
	// What has starved goes at a pace that clears it within the second.
	take(q.starved, a.important, len(q.starved)/4+1)
	take(q.important, a.important, 0)
	before := spent
	q.unsent = len(q.fresh) - take(q.fresh, a.fresh, leastFresh)
	f.Budget.borrow(spent - before)
	take(q.background, min(a.burst, a.background+spent-before), 0)

	slices.Sort(q.own)
	slices.Sort(q.others)
	return q.unsent
}

// ChooseAll picks all that the client is not known to have, whatever its tier and the budget.
func (f *Feed) ChooseAll() {
	q := &f.source.queue
	f.sift(q)
	q.others = q.others[:0]
	for _, p := range f.active {
		if e := &f.all[p.slot()]; !e.private && !e.wasPrivate {
			q.others = append(q.others, p)
		}
	}
}

// sift drops the entries that have nothing to send, and sorts the rest by class.
// It returns the bytes of those that must go.
func (f *Feed) sift(q *queue) (bytes float64) {
	*q = queue{own: q.own[:0], others: q.others[:0], fresh: q.fresh[:0], starved: q.starved[:0], important: q.important[:0], background: q.background[:0]}
	s, kept := f.source, f.active[:0]
	// Keeping this list in order leaves little for the later sorts to do.
	for i := f.sorted; i < len(f.active) && len(f.active)-f.sorted < 32; i++ {
		for k := i; k > 0 && f.active[k] < f.active[k-1]; k-- {
			f.active[k], f.active[k-1] = f.active[k-1], f.active[k]
		}
	}
	if len(f.active)-f.sorted >= 32 {
		slices.Sort(f.active)
	}
	for _, p := range f.active {
		e := &f.all[p.slot()]
		if e.want == nil && e.last == 0 || e.settled() {
			if e.active = false; e.want == nil {
				f.remove(p.slot())
			}
			continue
		}
		kept = append(kept, p)
		known := e.known()
		q.outstanding = q.outstanding || !known
		switch {
		case e.private || e.wasPrivate:
			q.own, bytes = append(q.own, p), bytes+f.estimate(e)
		case known && e.tier == engine.Critical || e.want == nil:
			q.others, bytes = append(q.others, p), bytes+float64(e.bits)/8
		case e.want == e.sent && !e.lost:
			// Its ack is on the way.
			e.waiting = s.tick
		case e.reshaped || !known && e.lost:
			q.fresh = append(q.fresh, p)
		case e.tier == engine.Critical:
			q.others, bytes = append(q.others, p), bytes+f.estimate(e)
		case !e.lost && s.tick < min(e.due, e.last+s.rates.intervals[e.tier]+s.rates.every):
		case s.tick >= e.waiting+starvedSeconds*s.rates.perSecond:
			q.starved = append(q.starved, p)
		case e.tier == engine.Important:
			q.important = append(q.important, p)
		default:
			q.background = append(q.background, p)
		}
	}
	f.active, f.sorted = kept, len(kept)
	return bytes
}

// estimate is the bytes that the entry's next record should take.
func (f *Feed) estimate(e *entry) float64 {
	if e.want == nil || e.known() {
		return float64(e.bits) / 8
	}
	n := 16 + len(f.source.coder.components)
	for i, v := range e.want.lanes {
		if v != 0 {
			n += 8 + max(int(e.want.shape.lanes[i].raw), bits.Len64(zigzag(v)))
		}
	}
	return math.Ceil(float64(n) / 8)
}

// moreUrgent puts first what has waited the most of its own intervals.
func (f *Feed) moreUrgent(p, q pick) int {
	s, a, b := f.source, &f.all[p.slot()], &f.all[q.slot()]
	waited := func(e, other *entry) uint64 {
		return uint64(s.tick+1-e.waiting) * uint64(s.rates.intervals[other.tier])
	}
	return cmp.Or(cmp.Compare(waited(b, a), waited(a, b)), cmp.Compare(p, q))
}
