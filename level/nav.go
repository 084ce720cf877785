package level

import (
	"cmp"
	"fmt"
	"math"

	"github.com/foretick/foretick/geom"
)

const (
	// finestNode is the spacing of a Nav's nodes in metres, which doubles on maps
	// over a kilometre square. A gap is found if it is this much wider than the body.
	finestNode = 0.5
	maxNodes   = 1 << 22
	// snapNodes is how many nodes away a place may be from walkable ground.
	snapNodes = 6
)

// A Nav is where a body can walk in a level: up and down steps, never over
// cover, and through doors as if they were open. It never changes.
type Nav struct {
	lattice
	level   *Level
	body    NavConfig
	heights []float32
	links   []uint8 // a bit for each heading that can be walked
	regions []int32 // nodes that can reach each other share one; 0 is not walkable
	extents []block // of each region
}

// heading returns one of eight steps. Heading h+4 is the reverse of h, and odd ones are diagonal.
func heading(h int) (dx, dy int) {
	return [8]int{1, 1, 0, -1, -1, -1, 0, 1}[h&7], [8]int{0, 1, 1, 1, 0, -1, -1, -1}[h&7]
}

// A NavConfig is the body that a Nav is for, in metres. A field left zero is as
// in motion.DefaultParams.
type NavConfig struct {
	Radius     float64 // 0.4 by default
	Height     float64 // 1.8 by default
	StepHeight float64 // the most that it walks up or down; 0.375 by default
}

// NewNav maps where a body can walk in l. It is slow, so keep the result. It
// panics if a size is negative, or StepHeight is not less than Height.
func NewNav(l *Level, c NavConfig) *Nav {
	c = NavConfig{cmp.Or(c.Radius, personRadius), cmp.Or(c.Height, personHeight), cmp.Or(c.StepHeight, personStep)}
	if !(c.Radius > 0 && c.StepHeight > 0 && c.Height > c.StepHeight) {
		panic(fmt.Sprintf("level: NewNav with %+v; each size must be positive, and StepHeight less than Height", c))
	}
	n := &Nav{lattice: newLattice(l.bounds, finestNode), level: l, body: c, extents: make([]block, 1)}
	for n.count() > maxNodes {
		n.lattice = newLattice(l.bounds, n.side+n.side)
	}
	n.heights, n.links, n.regions = make([]float32, n.count()), make([]uint8, n.count()), make([]int32, n.count())

	// Most of a large map is open, and needs no sweeps.
	cluttered := make([]bool, n.count())
	for _, s := range l.solids {
		b := n.cover(s.bounds.Min.XY(), s.bounds.Max.XY(), c.Radius+n.side)
		for y := b.y0; y <= b.y1; y++ {
			for x := b.x0; x <= b.x1; x++ {
				cluttered[y*n.columns+x] = true
			}
		}
	}
	lo, hi := l.bounds.Min, l.bounds.Max
	for i := range n.heights {
		if p := n.position(i); min(p.X-lo.X, p.Y-lo.Y, hi.X-p.X, hi.Y-p.Y) < c.Radius {
			n.heights[i] = float32(math.NaN()) // links to nothing
		} else if cluttered[i] {
			n.heights[i] = float32(l.standingHeight(p, c.Radius, c.Height))
		}
	}
	for i := range n.links {
		n.link(i, cluttered[i])
	}
	var stack []int32
	for i, z := range n.heights {
		if n.regions[i] == 0 && float64(z) <= c.StepHeight && n.links[i] != 0 {
			stack = n.flood(i, stack)
		}
	}
	return n
}

func (n *Nav) position(node int) geom.Vec2 {
	return n.origin.Add(geom.Vec2{X: float64(node%n.columns) + 0.5, Y: float64(node/n.columns) + 0.5}.Scale(n.side))
}

func (n *Nav) neighbour(node, h int) int {
	dx, dy := heading(h)
	return node + dy*n.columns + dx
}

// link joins a node to the four neighbours that come after it.
func (n *Nav) link(node int, cluttered bool) {
	x, y, z := node%n.columns, node/n.columns, n.heights[node]
	for h := range 4 {
		if dx, dy := heading(h); x+dx < 0 || x+dx >= n.columns || y+dy >= n.rows {
			continue
		}
		next := n.neighbour(node, h)
		if !(math.Abs(float64(n.heights[next]-z)) <= n.body.StepHeight) {
			continue
		}
		if !cluttered || n.fits(n.position(node), n.position(next), min(z, n.heights[next]), n.body.Radius) {
			n.links[node] |= 1 << h
			n.links[next] |= 1 << (h + 4)
		}
	}
}

// fits reports whether nothing taller than a step stands between a and b, on ground at height z.
func (n *Nav) fits(a, b geom.Vec2, z float32, radius float64) bool {
	body := geom.Cylinder{Base: a.WithZ(float64(z) + n.body.StepHeight + 1e-4), Radius: radius, Height: n.body.Height - n.body.StepHeight - 2e-4}
	_, hit := n.level.Sweep(body, b.Sub(a).WithZ(0))
	return !hit
}

// flood makes a region of all that start can reach, and returns the stack for reuse.
func (n *Nav) flood(start int, stack []int32) []int32 {
	region, b := int32(len(n.extents)), block{n.columns, n.rows, 0, 0}
	n.regions[start] = region
	for stack = append(stack, int32(start)); len(stack) > 0; {
		node := int(stack[len(stack)-1])
		stack = stack[:len(stack)-1]
		x, y := node%n.columns, node/n.columns
		b = block{min(b.x0, x), min(b.y0, y), max(b.x1, x), max(b.y1, y)}
		for h := range 8 {
			if next := n.neighbour(node, h); n.links[node]>>h&1 == 1 && n.regions[next] == 0 {
				n.regions[next] = region
				stack = append(stack, int32(next))
			}
		}
	}
	n.extents = append(n.extents, b)
	return stack
}

// nearest returns the walkable node closest to p, and one on p's side of a wall if it can.
func (n *Nav) nearest(p geom.Vec2) (node int, ok bool) {
	const behindWall = 1e6 // added to a squared distance
	best := math.Inf(1)
	for _, reach := range [...]float64{1, snapNodes} {
		b := n.cover(p, p, float64(reach*n.side))
		for y := b.y0; y <= b.y1; y++ {
			for x := b.x0; x <= b.x1; x++ {
				i := y*n.columns + x
				cost := n.position(i).Sub(p).LenSq()
				if n.regions[i] == 0 || !(cost < best) {
					continue
				}
				if !n.fits(n.position(i), p, n.heights[i], n.body.Radius/8) {
					cost += behindWall
				}
				if cost < best {
					node, best, ok = i, cost, true
				}
			}
		}
		if best < behindWall {
			break
		}
	}
	return node, ok
}

// Walkable reports whether the body can walk in a straight line from a to b.
func (n *Nav) Walkable(a, b geom.Vec2) bool {
	start, ok := n.nearest(a)
	return ok && n.straight(a, b, n.heights[start])
}

// straight is Walkable from ground at height z.
func (n *Nav) straight(a, b geom.Vec2, z float32) bool {
	if !n.fits(a, b, z, n.body.Radius) {
		return false
	}
	if z == 0 {
		return true
	}
	// From higher ground the line may be clear, and yet cross a drop, or step
	// down in front of something that is then too tall to step onto.
	samples, before := 1+int(min(2*a.Dist(b)/n.side, maxNodes)), float64(z)
	for i := 1; i <= samples; i++ {
		here := n.level.standingHeight(a.Lerp(b, float64(i)/float64(samples)), n.body.Radius, n.body.Height)
		if math.Abs(here-before) > n.body.StepHeight || math.Abs(here-float64(z)) > n.body.StepHeight {
			return false
		}
		before = here
	}
	return true
}

// RandomPoint returns a place that can be reached from from. The same random
// number gives the same place. It fails if there is no walkable ground near from.
func (n *Nav) RandomPoint(from geom.Vec2, random uint64) (geom.Vec2, bool) {
	const tries = 256
	start, ok := n.nearest(from)
	if !ok {
		return from, false
	}
	b := n.extents[n.regions[start]]
	pick := func(lo, hi int) int {
		random = (random^random>>29)*0xd1342543de82ef95 + 0x9e3779b97f4a7c15
		return lo + int(random>>32*uint64(hi-lo+1)>>32)
	}
	for range tries {
		if node := pick(b.y0, b.y1)*n.columns + pick(b.x0, b.x1); n.regions[node] == n.regions[start] {
			return n.position(node), true
		}
	}
	return n.position(start), true
}
