package level

import "github.com/foretick/foretick/geom"

// The costs of a step are whole numbers, so every platform finds the same path.
const (
	straightCost = 70
	diagonalCost = 99
)

// A Search is the working memory of Nav.Path. Its zero value is ready, and what
// it was used for before never affects a result. One goroutine's bots can share
// one. It takes 8 bytes for each node of the Nav.
type Search struct {
	visits []visit
	round  uint16
	open   []uint64 // a heap of estimate<<32 | node
	nodes  []int
}

type visit struct {
	cost    uint32
	round   uint16 // the rest is stale unless this is Search.round
	heading uint8  // toward the goal
	closed  bool
}

// Path finds a short walk from from to to, and returns its corners in path[:0],
// each in a straight line from the one before and the first from from. It ends at
// to or, if the body does not fit there, close by. It fails at once if there is
// no way. With a used Search and room in path it does not allocate.
func (n *Nav) Path(s *Search, from, to geom.Vec2, path []geom.Vec2) ([]geom.Vec2, bool) {
	path = path[:0]
	start, okStart := n.nearest(from)
	goal, okGoal := n.nearest(to)
	if !okStart || !okGoal || n.regions[start] != n.regions[goal] {
		return path, false
	}
	n.search(s, start, goal)
	s.nodes = append(s.nodes[:0], start)
	for node := start; node != goal; {
		node = n.neighbour(node, int(s.visits[node].heading))
		s.nodes = append(s.nodes, node)
	}

	// Walk to the furthest node in sight, again and again. Looking ahead by
	// halving strides keeps a long straight run to a few sweeps.
	at, z := from, n.heights[start]
	for i := -1; i < len(s.nodes)-1; {
		i++
		for stride := 32; stride > 0; {
			if j := min(i+stride, len(s.nodes)-1); j > i && n.straight(at, n.position(s.nodes[j]), z) {
				i = j
			} else {
				stride /= 2
			}
		}
		if i == len(s.nodes)-1 && n.straight(at, to, z) {
			return append(path, to), true
		}
		at, z = n.position(s.nodes[i]), n.heights[s.nodes[i]]
		path = append(path, at)
	}
	if n.straight(at, to, z) {
		path = append(path, to)
	}
	return path, true
}

// search is A* from the goal back to the start, which share a region.
func (n *Nav) search(s *Search, start, goal int) {
	if s.round++; s.round == 0 || len(s.visits) < len(n.links) {
		s.visits, s.round = make([]visit, len(n.links)), 1
	}
	sx, sy := start%n.columns, start/n.columns
	s.visits[goal] = visit{round: s.round}
	s.open = append(s.open[:0], uint64(goal))
	for node := s.pop(); node != start; node = s.pop() {
		here := &s.visits[node]
		if here.closed {
			continue
		}
		here.closed = true
		x, y := node%n.columns, node/n.columns
		for h := range 8 {
			if n.links[node]>>h&1 == 0 {
				continue
			}
			next, cost := n.neighbour(node, h), here.cost+uint32(straightCost+h&1*(diagonalCost-straightCost))
			if v := s.visits[next]; v.round == s.round && (v.closed || v.cost <= cost) {
				continue
			}
			s.visits[next] = visit{cost: cost, round: s.round, heading: uint8(h+4) & 7}
			dx, dy := heading(h)
			dx, dy = max(x+dx-sx, sx-x-dx), max(y+dy-sy, sy-y-dy)
			left := uint32(straightCost*max(dx, dy) + (diagonalCost-straightCost)*min(dx, dy))
			// Overstating what is left by an eighth spares exploring every
			// equally good route, for a path at most that much longer.
			s.push(uint64(cost+left+left/8)<<32 | uint64(next))
		}
	}
}

// push and pop are by hand because container/heap allocates for each item.
func (s *Search) push(item uint64) {
	s.open = append(s.open, item)
	for i := len(s.open) - 1; i > 0 && s.open[(i-1)/2] > item; i = (i - 1) / 2 {
		s.open[i], s.open[(i-1)/2] = s.open[(i-1)/2], item
	}
}

func (s *Search) pop() (node int) {
	top, last := s.open[0], len(s.open)-1
	s.open[0], s.open = s.open[last], s.open[:last]
	for i, child := 0, 1; child < last; i, child = child, 2*child+1 {
		if child+1 < last && s.open[child+1] < s.open[child] {
			child++
		}
		if s.open[i] <= s.open[child] {
			break
		}
		s.open[i], s.open[child] = s.open[child], s.open[i]
	}
	return int(uint32(top))
}
