package agents

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/systems/grid"
	"github.com/foretick/foretick/systems/internal/spatial"
)

// Lengths in metres.
const (
	// positionStep is the step of a Transform.
	positionStep = 1.0 / 65536
	// skin is how far from a wall an agent aims. It exceeds the rounding of a corner.
	skin = 1.0 / 512
)

// ground is all that stops an agent on this tick, seen from above.
type ground struct {
	Config
	scale     float64
	walls     geom.Collider
	obstacles spatial.Obstacles
	// level is nil in a game with none.
	level *level.Level
	// cells is nil in a game with no grid. With one, the walls can change.
	cells *grid.Grid
	links linkCache
	// met grows to hold each thing that a sweep meets, and that might later move or go.
	met area
}

type contact struct {
	fraction float64
	normal   geom.Vec2
}

// before orders contacts, so that of two at once the same wins whatever the order of entities.
func (c contact) before(o contact) bool {
	switch {
	case c.fraction != o.fraction:
		return c.fraction < o.fraction
	case c.normal.X != o.normal.X:
		return c.normal.X < o.normal.X
	}
	return c.normal.Y < o.normal.Y
}

func (g *ground) observe(c *foretick.Context) {
	w := c.World()
	g.Config, _ = ecs.Static[Config](w)
	g.scale = c.Game().Scale()
	g.walls = components.Collider(w)
	g.level = level.Of(w)
	g.obstacles.Gather(c, g.Ground+g.StepHeight, g.Ground+g.Height, ecs.Type[Agent]())
	if c.Game().HasSystem(grid.FillSystem) {
		g.cells = grid.Of(w)
	}
}

func (g *ground) sweepWalls(from geom.Vec2, delta geom.Vec3, radius float64) (geom.Hit, bool) {
	lift := g.StepHeight + float64(skin*g.scale)
	hit, ok := g.walls.Sweep(geom.Cylinder{Base: from.WithZ(g.Ground + lift), Radius: radius, Height: g.Height - lift}, delta)
	if ok && g.cells != nil {
		g.met.add(g.areaOf(spatial.Around(hit.Point.XY(), hit.Point.XY(), g.Spacing)))
	}
	return hit, ok
}

// sweep returns the first contact of a body that moves by delta.
func (g *ground) sweep(from, delta geom.Vec2, radius float64) (contact, bool) {
	hit, found := g.sweepWalls(from, delta.WithZ(0), radius)
	first := contact{hit.Fraction, hit.Normal.XY()}
	other, ok := g.sweepObstacles(g.obstacles.Near(spatial.Around(from, from.Add(delta), radius)), from, delta, radius)
	if ok && (!found || other.before(first)) {
		return other, true
	}
	return first, found
}

func (g *ground) sweepObstacles(near []int32, from, delta geom.Vec2, radius float64) (first contact, found bool) {
	for _, i := range near {
		o := &g.obstacles.All[i]
		fraction, normal, ok := o.Sweep(from, delta, radius)
		if !ok {
			continue
		}
		g.met.add(g.areaOf(o.Bounds))
		if c := (contact{fraction, normal}); !found || c.before(first) {
			first, found = c, true
		}
	}
	return first, found
}

// clear reports whether a body can walk straight from a to b.
func (g *ground) clear(a, b geom.Vec2, radius float64) bool {
	_, blocked := g.sweep(a, b.Sub(a), radius)
	return !blocked
}

// fitsWalls reports whether a body at p overlaps no wall. A body that overlaps may not move
// further in, and whichever way that is, one of a tetrahedron's four directions leads there.
func (g *ground) fitsWalls(p geom.Vec2, radius float64) bool {
	for _, way := range [...]geom.Vec3{{X: 1, Y: 1, Z: 1}, {X: 1, Y: -1, Z: -1}, {X: -1, Y: 1, Z: -1}, {X: -1, Y: -1, Z: 1}} {
		if _, hit := g.sweepWalls(p, way.Scale(positionStep*g.scale), radius); hit {
			return false
		}
	}
	return true
}

func (g *ground) fitsObstacles(p geom.Vec2, radius float64) bool {
	fits := true
	for _, i := range g.obstacles.Near(spatial.Around(p, p, radius)) {
		o := &g.obstacles.All[i]
		if gap, _ := o.Gap(p); gap < radius {
			g.met.add(g.areaOf(o.Bounds))
			fits = false
		}
	}
	return fits
}

// inBounds returns the place nearest to p that is within the level's edges.
func (g *ground) inBounds(p geom.Vec2) geom.Vec2 {
	if g.level == nil {
		return p
	}
	metres := g.level.Bounds()
	lo, hi := metres.Min.Scale(g.scale), metres.Max.Scale(g.scale)
	return geom.Vec2{X: geom.Clamp(p.X, lo.X, hi.X), Y: geom.Clamp(p.Y, lo.Y, hi.Y)}
}

func (g *ground) landmarksIn(a area) landmarks { return landmarks{a, uint32(g.digest(a))} }

func (g *ground) changed(l landmarks) bool { return g.landmarksIn(l.area) != l }

// digest stands for all in an area that might move or go.
func (g *ground) digest(a area) (sum uint64) {
	if a.empty() {
		return 0
	}
	r := spatial.Rect{Min: g.place(a.min), Max: g.place(a.end)}
	for _, i := range g.obstacles.Near(r) {
		sum += g.obstacles.All[i].Digest()
	}
	if g.cells == nil {
		return sum
	}
	lo, hi := g.cells.Locate(r.Min), g.cells.Locate(r.Max)
	for y := max(lo.Y, 0); y <= min(hi.Y, maxGridSide); y++ {
		for at := (grid.Point{X: max(lo.X, 0), Y: y}); at.X <= hi.X && g.cells.Contains(at); at.X++ {
			if g.cells.Solid(at) {
				sum = spatial.Mix(sum, uint64(at.Y*maxGridSide+at.X))
			}
		}
	}
	return sum
}

// maxGridSide is the most cells along a grid's edge.
const maxGridSide = 4096

// round returns p on a step that is given in metres.
func (g *ground) round(p geom.Vec2, step float64) geom.Vec2 {
	step *= g.scale
	return geom.Vec2{X: math.Round(p.X / step), Y: math.Round(p.Y / step)}.Scale(step)
}
