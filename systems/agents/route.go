package agents

// Turning a finished search into a route.

import (
	"slices"

	"github.com/foretick/foretick/geom"
)

const (
	// patiencePerTick is how many ticks a route is kept for each tick's worth of work that it took.
	patiencePerTick = 4
	// mostPatience is in reviews: 2 s.
	mostPatience = 16
)

// adopt gives a unit the route that its search found.
func (w *workspace) adopt(u *unit, s *search) {
	g, r := &w.ground, &u.agent.route
	u.agent.query = query{}
	r.left = 0
	r.mark = 0
	r.ending = shortOf
	g.met = s.metBy(s.work)
	if s.best != none {
		w.straighten(r, s)
	}
	if r.left == 0 {
		r.mark = u.pos.Dist(r.goal)
	}
	r.since = w.now
	r.shapedBy = g.landmarksIn(g.met)
	r.patience = uint16(min(patiencePerTick*s.work/g.WorkPerTick, mostPatience*int(w.reviewTicks)))
}

// straighten walks to the furthest node in sight, again and again, and keeps those as the corners.
func (w *workspace) straighten(r *route, s *search) {
	g := &w.ground
	trail := w.searches.trail[:0]
	for i := s.best; i != none; i = s.visits.all[i].parent {
		trail = append(trail, s.visits.all[i].node)
	}
	slices.Reverse(trail)
	w.searches.trail = trail

	last := g.place(trail[len(trail)-1])
	end := g.closeIn(last, s.goal, s.radius)
	at, next := s.from, 0
	for at != end && r.left < maxCorners {
		if next == len(trail) || g.clear(at, end, s.radius) {
			at = end
		} else {
			next = g.furthestInSight(at, trail, next, s.clearance) + 1
			at = g.place(trail[next-1])
		}
		r.corners[r.left] = g.round(at, pathStep)
		r.left++
	}
	slices.Reverse(r.corners[:r.left])

	gaveUp := !s.reached && len(s.open) > 0
	gained := s.from.Dist(s.goal) - end.Dist(s.goal)
	switch {
	case at != end:
		r.ending = onTheWay
	case end.Dist(s.goal) <= s.clearance:
		r.ending = atGoal
	case gaveUp && gained > entryReach*g.Spacing:
		r.ending = onTheWay
	}
}

// furthestInSight looks along a trail from its node first, which is known to be in sight. Halving
// the stride keeps a long straight run to a few sweeps.
func (g *ground) furthestInSight(from geom.Vec2, trail []node, first int, radius float64) int {
	for stride := 32; stride > 0; {
		ahead := min(first+stride, len(trail)-1)
		if ahead > first && g.clear(from, g.place(trail[ahead]), radius) {
			first = ahead
		} else {
			stride /= 2
		}
	}
	return first
}

// closeIn returns how far a body gets on the straight way from the last node to the goal.
func (g *ground) closeIn(from, goal geom.Vec2, radius float64) geom.Vec2 {
	if g.clear(from, goal, radius) {
		return goal
	}
	way := goal.Sub(from)
	hit, _ := g.sweep(from, way, radius+float64(2*skin*g.scale))
	return from.Add(way.Scale(hit.fraction))
}
