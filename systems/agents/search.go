package agents

import (
	"math"

	"github.com/foretick/foretick/geom"
)

const (
	// The costs of a step are whole numbers, so every platform finds the same path.
	straightCost = 70
	diagonalCost = 99
	// entryReach is how many nodes away an agent may join the lattice.
	entryReach = 2
	// landingReach is how many nodes from a goal inside a wall a place to stand is looked for.
	landingReach = 24
)

// A request is all that a search depends on, apart from the ground.
type request struct {
	from, goal geom.Vec2
	radius     float64
}

// A search is A* from a place towards a goal, which can be left and taken up again.
type search struct {
	request
	clearance float64
	target    node
	// enough is the squared distance from the goal at which a node ends the search, if the goal
	// itself has no room to stand.
	enough float64

	visits visits
	open   heap
	// best is the visit nearest to the goal so far, at the squared distance bestSq, or none.
	best   int32
	bestSq float64

	// work counts the nodes that it has tried.
	work          int
	done, reached bool
	// covered holds all the ground that it has looked at.
	covered area
	// meetings has an entry for each time that ground.met has grown.
	meetings []meeting
}

// A meeting bounds what a search had met, of all that might change, once it had done so much work.
type meeting struct {
	work int
	met  area
}

// metBy is what the search had met by then, even if it has since gone further.
func (s *search) metBy(work int) (met area) {
	for _, m := range s.meetings {
		if m.work <= work {
			met = m.met
		}
	}
	return met
}

func (s *search) noteMeeting(g *ground) {
	if last := len(s.meetings) - 1; last < 0 || s.meetings[last].met != g.met {
		s.meetings = append(s.meetings, meeting{s.work, g.met})
	}
}

func (s *search) begin(g *ground, r request) {
	*s = search{request: r, clearance: g.clearance(r.radius), visits: s.visits, open: s.open[:0], meetings: s.meetings[:0], best: none, bestSq: math.Inf(1)}
	s.visits.reset()
	g.met = area{}
	s.findLanding(g)
	start := g.nearestNode(s.from)
	s.cover(g, start, entryReach)
	for y := start.y - entryReach; y <= start.y+entryReach; y++ {
		for x := start.x - entryReach; x <= start.x+entryReach; x++ {
			s.enter(g, node{x, y})
		}
	}
	s.noteMeeting(g)
}

// cover notes that the search has looked at the nodes within reach of n, and at what a body there touches.
func (s *search) cover(g *ground, n node, reach int32) {
	s.covered.add(square(n, reach+int32(s.clearance/g.Spacing)+3))
}

func (s *search) enter(g *ground, n node) {
	s.work++
	if g.standable(n, s.clearance) && g.clear(s.from, g.place(n), s.radius) {
		s.reach(n, uint32(s.from.Dist(g.place(n))/g.Spacing*straightCost), none)
	}
}

// findLanding sets how near is near enough to a goal that is in a wall or an obstacle. Without
// that, a click on a tower would search the whole map for a way into it.
func (s *search) findLanding(g *ground) {
	goal := g.inBounds(s.goal)
	s.target = g.nearestNode(goal)
	s.cover(g, s.target, 0)
	if g.fitsWalls(s.goal, s.radius) && g.fitsObstacles(s.goal, s.radius) {
		return
	}
	nearest := math.Inf(1)
	for ring := int32(0); ring <= landingReach && float64(ring-1)*g.Spacing < nearest; ring++ {
		s.cover(g, s.target, ring)
		for i := range max(8*ring, 1) {
			n := onRing(s.target, ring, i)
			s.work++
			if g.standable(n, s.clearance) {
				nearest = min(nearest, g.place(n).Dist(goal))
			}
		}
	}
	if !math.IsInf(nearest, 0) {
		// The slack lets an agent stop on its own side of a tower, and not go round to a node that is barely nearer.
		nearest += g.Spacing
		s.enough = nearest * nearest
	}
}

// onRing returns one of the 8*ring nodes on the edge of a square about centre.
func onRing(centre node, ring, i int32) node {
	along := i/4 - ring
	offset := [4]node{{along, -ring}, {ring, along}, {-along, ring}, {-ring, -along}}[i%4]
	return node{centre.x + offset.x, centre.y + offset.y}
}

// reach records a way to a node, unless there is a better one.
func (s *search) reach(n node, cost uint32, parent int32) {
	i, fresh := s.visits.find(n)
	v := &s.visits.all[i]
	if !fresh && (v.closed || v.cost <= cost) {
		return
	}
	v.cost, v.parent = cost, parent
	dx, dy := uint64(max(n.x-s.target.x, s.target.x-n.x)), uint64(max(n.y-s.target.y, s.target.y-n.y))
	left := straightCost*max(dx, dy) + (diagonalCost-straightCost)*min(dx, dy)
	// Overstating what is left by an eighth spares exploring every equally good route, for a
	// path at most that much longer.
	s.open.push(uint64(cost)+left+left/8, i)
}

// run goes on until the search is done, or has tried limit nodes in all.
func (s *search) run(g *ground, limit int) {
	g.met = s.metBy(s.work)
	goal := g.inBounds(s.goal)
	for !s.done && s.work < limit {
		s.expand(g, goal)
		s.done = s.reached || len(s.open) == 0 || s.work >= g.WorkPerSearch
		s.noteMeeting(g)
	}
}

func (s *search) expand(g *ground, goal geom.Vec2) {
	s.work++
	if len(s.open) == 0 {
		return
	}
	i := s.open.pop()
	if s.visits.all[i].closed {
		return
	}
	s.visits.all[i].closed = true
	here := s.visits.all[i]
	s.cover(g, here.node, 0)
	distanceSq := g.place(here.node).Sub(goal).LenSq()
	s.reached = distanceSq <= s.enough || s.seesGoal(g, here.node, distanceSq)
	if distanceSq < s.bestSq || s.reached {
		s.best, s.bestSq = i, distanceSq
	}
	l := g.linksAt(here.node, s.clearance)
	for heading := range 8 {
		if l>>heading&1 != 0 {
			s.reach(here.node.step(heading), here.cost+uint32(straightCost+heading&1*(diagonalCost-straightCost)), i)
		}
	}
}

func (s *search) seesGoal(g *ground, n node, distanceSq float64) bool {
	reach := entryReach * g.Spacing
	return s.enough == 0 && distanceSq <= reach*reach && g.clear(g.place(n), s.goal, s.radius)
}
