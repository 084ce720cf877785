package replica

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick/internal/engine"
)

const (
	// starvedSeconds is the longest that the budget may hold an entity back.
	starvedSeconds = 4
	// leastFresh is how many new entities a send takes whatever else is in it.
	leastFresh = 4
)

// A queue sorts one client's entries for one send.
type queue struct {
	own, others                           []*entry // chosen
	fresh, starved, important, background []*entry // candidates
	unsent                                int
	outstanding                           bool
}

// Prepare decides what the client sees after the source's update.
func (f *Feed) Prepare() { f.look() }

// sift drops the entries that have nothing to send, and sorts the rest by class.
func (f *Feed) sift(q *queue) {
	*q = queue{own: q.own[:0], others: q.others[:0], fresh: q.fresh[:0], starved: q.starved[:0], important: q.important[:0], background: q.background[:0]}
	s, kept := f.source, f.active[:0]
	for _, e := range f.active {
		if e.want == nil && e.last == 0 || e.settled() {
			if e.active = false; e.want == nil {
				f.close(e)
			}
			continue
		}
		kept = append(kept, e)
		known := e.newer.tick != 0 && alike(e.want, e.newer.state)
		q.outstanding = q.outstanding || !known
		switch again := e.want == e.sent; {
		case e.want.private() || e.wasPrivate:
			q.own = append(q.own, e)
		case e.want == nil:
			q.others = append(q.others, e)
		case again && !e.lost && (!known || e.tier != engine.Critical):
			// Its ack is on the way.
			e.waiting = s.tick
		case !alike(e.want, e.sent) || !known && e.lost:
			q.fresh = append(q.fresh, e)
		case e.tier == engine.Critical:
			q.others = append(q.others, e)
		case !e.lost && s.tick < min(e.due, e.last+s.rates.intervals[e.tier]+s.rates.every):
		case s.tick >= e.waiting+starvedSeconds*s.rates.perSecond:
			q.starved = append(q.starved, e)
		case e.tier == engine.Important:
			q.important = append(q.important, e)
		default:
			q.background = append(q.background, e)
		}
	}
	clear(f.active[len(kept):])
	f.active = kept
}

// estimate is the bytes that the entry's next record should take.
func (f *Feed) estimate(e *entry) float64 {
	if e.want == nil {
		return 2
	}
	if e.newer.tick != 0 && alike(e.want, e.newer.state) {
		return float64(e.bits) / 8
	}
	bits := 16 + len(f.source.coder.components)
	for i, v := range e.want.lanes {
		if v != 0 {
			bits += 8 + max(int(e.want.shape.lanes[i].raw), lanesLen(v))
		}
	}
	return float64(bits) / 8
}

// choose fills the queue. overhead is the bytes that the send costs with no records.
func (f *Feed) choose(q *queue, overhead int) {
	f.sift(q)
	spent := float64(overhead)
	for _, list := range [][]*entry{q.own, q.others} {
		for _, e := range list {
			spent += f.estimate(e)
		}
	}
	f.Budget.critical += int(spent)
	take := func(list []*entry, limit float64, least int) (taken int) {
		all := 0.0
		for _, e := range list {
			all += f.estimate(e)
		}
		if spent+all > limit {
			slices.SortFunc(list, f.moreUrgent)
		}
		for _, e := range list {
			size := f.estimate(e)
			if spent+size > limit && taken >= least {
				break
			}
			spent, taken, q.others = spent+size, taken+1, append(q.others, e)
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

	byIndex := func(a, b *entry) int { return cmp.Compare(a.index, b.index) }
	slices.SortFunc(q.own, byIndex)
	slices.SortFunc(q.others, byIndex)
}

// moreUrgent puts first what has waited the most of its own intervals.
func (f *Feed) moreUrgent(a, b *entry) int {
	s := f.source
	waited := func(e, other *entry) uint64 {
		return uint64(s.tick+1-e.waiting) * uint64(s.rates.intervals[other.tier])
	}
	return cmp.Or(cmp.Compare(waited(b, a), waited(a, b)), cmp.Compare(a.index, b.index))
}
