package grid

import (
	"math"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// layered is the world's collider: what it was before, and the grid.
type layered struct {
	under geom.Collider
	world *ecs.World
}

func (l layered) Ray(from, delta geom.Vec3) (geom.Hit, bool) {
	var first contact
	first.take(l.under.Ray(from, delta))
	first.take(Of(l.world).Ray(from, delta))
	return first.Hit, first.found
}

func (l layered) Sweep(body geom.Cylinder, delta geom.Vec3) (geom.Hit, bool) {
	var first contact
	first.take(l.under.Sweep(body, delta))
	first.take(Of(l.world).Sweep(body, delta))
	return first.Hit, first.found
}

type contact struct {
	geom.Hit
	cell  Point
	found bool
}

func (c *contact) take(hit geom.Hit, ok bool) bool {
	if ok = ok && (!c.found || hit.Fraction < c.Fraction); ok {
		c.Hit, c.found = hit, true
	}
	return ok
}

// Ray implements geom.Collider.
func (g *Grid) Ray(from, delta geom.Vec3) (geom.Hit, bool) {
	hit, _, ok := g.Pick(from, delta)
	return hit, ok
}

// Pick is Ray, and also says which cell was hit.
func (g *Grid) Pick(from, delta geom.Vec3) (geom.Hit, Point, bool) {
	first := g.trace(from, delta, 0, func(b geom.Box) (geom.Hit, bool) { return b.Ray(from, delta) })
	return first.Hit, first.cell, first.found
}

// Sweep implements geom.Collider.
func (g *Grid) Sweep(body geom.Cylinder, delta geom.Vec3) (geom.Hit, bool) {
	first := g.trace(body.Base, delta, body.Radius, func(b geom.Box) (geom.Hit, bool) { return b.Sweep(body, delta) })
	return first.Hit, first.found
}

// axes lets code that is written along X run along Y.
type axes bool

func (swapped axes) vec(v geom.Vec2) geom.Vec2 {
	if swapped {
		return geom.Vec2{X: v.Y, Y: v.X}
	}
	return v
}

func (swapped axes) point(x, y int) Point {
	if swapped {
		return Point{y, x}
	}
	return Point{x, y}
}

// span returns the cells from lo to hi of a line of n, with one more at each end
// for the wall around the grid.
func (g *Grid) span(lo, hi float64, n int) (first, last int) {
	return max(g.index(lo), -1), min(g.index(hi), n)
}

// trace tests the solid cells within radius of a segment, a slice at a time along
// its longer axis, until no later slice could hold an earlier contact.
func (g *Grid) trace(from, delta geom.Vec3, radius float64, test func(geom.Box) (geom.Hit, bool)) (first contact) {
	s := g.shape
	turn := axes(math.Abs(delta.Y) > math.Abs(delta.X))
	p, d, size := turn.vec(from.Sub(s.Origin).XY()), turn.vec(delta.XY()), turn.point(s.Columns, s.Rows)
	radius += s.skin // a cell that is only touched counts
	lo, hi := g.span(p.X+min(d.X, 0)-radius, p.X+max(d.X, 0)+radius, size.X)
	for i := lo; i <= hi; i++ {
		x, enter, leave := i, 0.0, 1.0
		if d.X < 0 {
			x = lo + hi - i
		}
		if d.X != 0 {
			a, b := (float64(float64(x)*s.Side)-radius-p.X)/d.X, (float64(float64(x+1)*s.Side)+radius-p.X)/d.X
			enter, leave = max(min(a, b), 0), min(max(a, b), 1)
		}
		if first.found && first.Fraction < enter {
			break
		}
		a, b := p.Y+float64(d.Y*enter), p.Y+float64(d.Y*leave)
		for y, last := g.span(min(a, b)-radius, max(a, b)+radius, size.Y); y <= last; y++ {
			if at := turn.point(x, y); g.Solid(at) && first.take(test(g.Box(at))) {
				first.cell = at
			}
		}
	}
	return first
}

// Slide moves a square, given by its centre and half its side, and returns where
// it ends: along X and then along Y, each as far as solid cells allow. It is for
// flat games and for crowds, in any unit, and ignores height. It stops 1/256 m
// short of a wall, so that a Transform's rounding cannot push it in. A square
// that starts inside a wall can leave it.
func (g *Grid) Slide(pos geom.Vec2, half float64, delta geom.Vec2) geom.Vec2 {
	pos.X += g.reach(false, pos, half, delta.X)
	pos.Y += g.reach(true, pos, half, delta.Y)
	return pos
}

// reach is how much of a move along one axis is free.
func (g *Grid) reach(turn axes, pos geom.Vec2, half, move float64) float64 {
	if !(math.Abs(move) > 0) {
		return 0
	}
	s := g.shape
	p, size, sign := turn.vec(pos.Sub(s.Origin.XY())), turn.point(s.Columns, s.Rows), math.Copysign(1, move)
	front := p.X + math.Copysign(half, move)
	// The front may lie on a cell's very edge, and is then not yet in that cell.
	from := min(max(g.index(front-math.Copysign(s.skin, move)), -2), size.X+1)
	to := min(max(g.index(front+move+math.Copysign(s.skin, move)), -2), size.X+1)
	if from == to {
		return move
	}
	top, bottom := g.span(p.Y-half-s.skin/2, p.Y+half+s.skin/2, size.Y)
	for x := from; x != to; {
		x += int(sign)
		for y := top; y <= bottom; y++ {
			if g.Solid(turn.point(x, y)) {
				face := float64((float64(x) + (1-sign)/2) * s.Side)
				return math.Copysign(max(float64((face-front)*sign)-s.skin, 0), move)
			}
		}
	}
	return move
}
