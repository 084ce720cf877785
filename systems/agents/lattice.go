package agents

import (
	"math"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/spatial"
)

const (
	// tileSide is how many nodes lie along the edge of a tile of the link cache.
	tileSide = 32
	// maxTiles bounds the cache at 16 MB. It starts again when it is full.
	maxTiles = 1 << 13
	// sizesPerSpacing is how finely bodies are sorted by radius. Those of one size share their links.
	sizesPerSpacing = 16
)

// A node is a point of the endless lattice on which paths are searched, counted in Config.Spacing from the origin.
type node struct{ x, y int32 }

// step returns one of eight neighbours. The odd headings are diagonal.
func (n node) step(heading int) node {
	return node{n.x + [8]int32{1, 1, 0, -1, -1, -1, 0, 1}[heading&7], n.y + [8]int32{0, 1, 1, 1, 0, -1, -1, -1}[heading&7]}
}

// An area is the nodes from min up to, but without, end. The zero value is empty.
type area struct{ min, end node }

func (a area) empty() bool { return a.min.x >= a.end.x }

func (a *area) add(o area) {
	switch {
	case o.empty():
	case a.empty():
		*a = o
	default:
		a.min = node{min(a.min.x, o.min.x), min(a.min.y, o.min.y)}
		a.end = node{max(a.end.x, o.end.x), max(a.end.y, o.end.y)}
	}
}

// square returns the nodes within reach of n along each axis.
func square(n node, reach int32) area {
	return area{node{n.x - reach, n.y - reach}, node{n.x + reach + 1, n.y + reach + 1}}
}

func (g *ground) place(n node) geom.Vec2 {
	return geom.Vec2{X: float64(n.x), Y: float64(n.y)}.Scale(g.Spacing)
}

func (g *ground) nearestNode(p geom.Vec2) node {
	return node{spatial.Floor(p.X/g.Spacing + 0.5), spatial.Floor(p.Y/g.Spacing + 0.5)}
}

func (g *ground) areaOf(r spatial.Rect) area {
	return area{
		node{spatial.Floor(r.Min.X / g.Spacing), spatial.Floor(r.Min.Y / g.Spacing)},
		node{spatial.Floor(r.Max.X/g.Spacing) + 1, spatial.Floor(r.Max.Y/g.Spacing) + 1},
	}
}

// clearance is the radius that paths are planned with for a body: a little more than its own.
func (g *ground) clearance(radius float64) float64 {
	size := float64(g.Spacing / sizesPerSpacing)
	return float64(math.Ceil((radius+float64(2*skin*g.scale))/size) * size)
}

// links has a bit for each heading that can be walked from a node, and these.
type links uint16

const (
	standable links = 1 << (8 + iota)
	known
)

// A linkCache remembers what the fixed walls allow, as far as searches have asked.
type linkCache struct {
	tiles   map[tileKey]*tile
	lastKey tileKey
	last    *tile
}

type tileKey struct {
	corner node
	radius float64
}

type tile [tileSide * tileSide]links

func (c *linkCache) at(n node, radius float64) *links {
	key := tileKey{node{n.x &^ (tileSide - 1), n.y &^ (tileSide - 1)}, radius}
	if c.last == nil || key != c.lastKey {
		c.lastKey = key
		c.last = c.tile(key)
	}
	return &c.last[(n.y-key.corner.y)*tileSide+n.x-key.corner.x]
}

func (c *linkCache) tile(key tileKey) *tile {
	if t := c.tiles[key]; t != nil {
		return t
	}
	if c.tiles == nil || len(c.tiles) == maxTiles {
		c.tiles = map[tileKey]*tile{}
	}
	c.tiles[key] = new(tile)
	return c.tiles[key]
}

// wallLinks are those that the walls allow.
func (g *ground) wallLinks(n node, radius float64) links {
	if g.cells != nil {
		return g.probe(n, radius)
	}
	l := g.links.at(n, radius)
	if *l == 0 {
		*l = g.probe(n, radius)
	}
	return *l
}

func (g *ground) probe(n node, radius float64) links {
	const everyHeading = 1<<8 - 1
	from := g.place(n)
	if g.fitsWalls(from, radius+float64(1.5*g.Spacing)) {
		return known | standable | everyHeading
	}
	if !g.fitsWalls(from, radius) {
		return known
	}
	l := known | standable
	for heading := range 8 {
		if _, hit := g.sweepWalls(from, g.place(n.step(heading)).Sub(from).WithZ(0), radius); !hit {
			l |= 1 << heading
		}
	}
	return l
}

// linksAt are those that both the walls and the obstacles allow.
func (g *ground) linksAt(n node, radius float64) links {
	l, from := g.wallLinks(n, radius), g.place(n)
	near := g.obstacles.Near(spatial.Around(from, from, radius+g.Spacing))
	if len(near) == 0 {
		return l
	}
	for heading := range 8 {
		if _, hit := g.sweepObstacles(near, from, g.place(n.step(heading)).Sub(from), radius); hit {
			l &^= 1 << heading
		}
	}
	return l
}

func (g *ground) standable(n node, radius float64) bool {
	return g.wallLinks(n, radius)&standable != 0 && g.fitsObstacles(g.place(n), radius)
}
