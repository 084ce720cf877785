package agents

// Which searches go on in a tick, and how far. An agent's query holds only how much work its search
// has been allowed. What that work found is kept here to save doing it again, and a world that lacks
// it, as a late joiner's does, repeats the work and reaches the same result on the same tick.

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick"
)

const (
	// agentsPerShare is how many agents of a group share one Config.WorkPerTick.
	agentsPerShare = 100
	// firstTryShare is the part of Config.WorkPerTick that a new search gets ahead of the queue.
	// Most need no more, and so do not wait behind one that floods the map.
	firstTryShare = 4
	// maxKept bounds the searches that are kept, and keepTicks is for how long: more than most rewinds.
	maxKept   = 64
	keepTicks = 32
)

// search gives each group of units a budget of its own. A group is those that the same clients
// predict, since a client knows of no other searches and so cannot share with them.
func (w *workspace) search() {
	if w.groups == nil {
		w.groups = map[predictor]int{}
	}
	clear(w.groups)
	w.queue = w.queue[:0]
	for i := range w.units {
		u := &w.units[i]
		w.groups[u.predictor]++
		if u.agent.query.pending {
			w.queue = append(w.queue, u)
		}
	}
	slices.SortFunc(w.queue, func(a, b *unit) int {
		return cmp.Or(cmp.Compare(a.predictor, b.predictor), cmp.Compare(w.now-b.agent.route.since, w.now-a.agent.route.since), cmp.Compare(a.entity, b.entity))
	})
	for rest := w.queue; len(rest) > 0; {
		group, n := rest[0].predictor, 1
		for n < len(rest) && rest[n].predictor == group {
			n++
		}
		w.share(rest[:n], w.groups[group])
		rest = rest[n:]
	}
}

// share spends the budget of a group of so many units on those of them that wait, oldest first.
func (w *workspace) share(queue []*unit, sharers int) {
	perTick := w.ground.WorkPerTick
	budget := perTick * ((sharers + agentsPerShare - 1) / agentsPerShare)
	reserve := budget / 4 // so that new searches cannot starve long ones
	for _, u := range queue {
		if u.agent.query.work == 0 && budget > reserve {
			budget -= w.advance(u, perTick/firstTryShare)
		}
	}
	for _, u := range queue {
		if u.agent.query.pending && budget > 0 {
			budget -= w.advance(u, min(budget, maxWork))
		}
	}
}

// advance allows a unit's search more work, and returns how much of it was used.
func (w *workspace) advance(u *unit, allowance int) (used int) {
	g, q := &w.ground, &u.agent.query
	if q.work == 0 {
		q.from = g.round(u.pos, pathStep)
	}
	before := int(q.work)
	if g.changed(q.met) {
		// The work so far must be done again. To allow as much more keeps a search among moving
		// obstacles to twice its cost in all, where starting over would never finish.
		allowance += 2 * before
		before = 0
	}
	s := w.searches.resume(g, request{q.from, u.agent.route.goal, u.radius}, w.now)
	// Finding the ends of a search is not divided, so it may finish a little over its allowance.
	limit := max(before+allowance, s.setUp+1)
	s.run(g, limit)
	s.keep = s.work > s.setUp+g.WorkPerTick/firstTryShare
	if s.keep {
		s.digest = g.digest(s.covered)
	}
	if !s.done || s.work > limit {
		q.work = int32(limit)
		q.met = g.landmarksIn(s.metBy(limit))
		return limit - before
	}
	w.adopt(u, &s.search)
	return max(s.work-before, 1)
}

// searches are the long ones of the last few ticks, and room for others.
type searches struct {
	all []*keptSearch
	// trail is room for the nodes of a path.
	trail []node
}

type keptSearch struct {
	search
	// setUp is the work that it took to begin.
	setUp int
	keep  bool
	used  foretick.Tick
	// digest is that of the ground that it has covered, as it was then.
	digest uint64
}

// resume returns the search for a request: one that has begun, if its ground is as it was, or else a new one.
func (all *searches) resume(g *ground, r request, now foretick.Tick) *keptSearch {
	i := slices.IndexFunc(all.all, func(s *keptSearch) bool { return s.keep && s.request == r })
	if i >= 0 && all.all[i].digest == g.digest(all.all[i].covered) {
		all.all[i].used = now
		return all.all[i]
	}
	if i < 0 {
		i = all.vacancy(now)
	}
	s := all.all[i]
	s.begin(g, r)
	s.setUp = s.work
	s.used = now
	return s
}

func (all *searches) vacancy(now foretick.Tick) int {
	oldest := 0
	for i, s := range all.all {
		if !s.keep || max(now, s.used)-min(now, s.used) > keepTicks {
			return i
		}
		if s.used < all.all[oldest].used {
			oldest = i
		}
	}
	if len(all.all) == maxKept {
		return oldest
	}
	all.all = append(all.all, new(keptSearch))
	return len(all.all) - 1
}
