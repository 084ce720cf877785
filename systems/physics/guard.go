package physics

import (
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/physics/internal/collide"
)

// A guard keeps the middle of each body out of walls, whatever the contacts did. They can miss a wall
// that a body is knocked toward in mid-tick, and can give way to a much heavier body.
type guard struct {
	pieces geom.Pieces
	point  [1]geom.Vec2
	// core is a circle in the middle of the body, half as wide as the body is at its narrowest.
	core, piece collide.Hull
}

// keepOutOfWalls checks each body that has moved by its core's radius since it was last checked.
// A body that has moved less cannot have crossed a wall, unless it was deep in one already.
func (s *step) keepOutOfWalls(last bool) {
	for _, m := range s.solver.Movers {
		a, b := &s.actors[m.Body], &s.solver.Bodies[m.Body]
		far := roughLen(b.Moved.Sub(a.guarded)) > a.inner/2
		if (far || last && s.sunk(a)) && a.role == dynamic && !a.def.Sensor {
			b.Moved = s.slide(a, a.guarded, b.Moved.Sub(a.guarded))
			a.guarded = b.Moved
		}
	}
}

func (s *step) sunk(a *actor) bool {
	pairs := s.pairsOf(a)
	for i := range pairs {
		p := &pairs[i]
		if s.againstWall(p) && p.needsContact() && s.solver.Gap(&s.solver.Contacts[p.contact]) < -a.inner/4 {
			return true
		}
	}
	return false
}

// slide moves a body's core from an offset, along any wall in the way, and returns its new offset.
func (s *step) slide(a *actor, from, move geom.Vec2) geom.Vec2 {
	const mostWalls = 3
	for range mostWalls {
		share, normal := s.sweepCore(a, a.centre.Add(from), move)
		from = from.Add(move.Scale(share))
		if share == 1 {
			break
		}
		move = move.Scale(1 - share)
		move = move.Sub(normal.Scale(move.Dot(normal)))
	}
	return from
}

// sweepCore returns the share of a move that is free, and the normal of the wall that ends it.
func (s *step) sweepCore(a *actor, from, move geom.Vec2) (free float64, normal geom.Vec2) {
	const along = 1e-9 // the sine of the angle within which a move is along a wall
	g := &s.guard
	g.point[0] = from
	g.core = collide.Hull{Points: g.point[:], Radius: a.inner / 2}
	free = 1
	try := func(wall *collide.Hull) {
		share, at, hit := s.caster.Cast(wall, &g.core, move, 0)
		// A body that was put inside a wall is left for its contacts to push out.
		inside := at.Gap <= -g.core.Radius
		if hit && !inside && share < free && at.Normal.Dot(move) < -mul(along, roughLen(move)) {
			free, normal = share, at.Normal
		}
	}
	path := g.core.Bounds().Sweep(move)
	for _, k := range s.near(path) {
		if other := &s.actors[k]; other.isWall() && s.interact(other, a) {
			try(&other.hull)
		}
	}
	g.pieces.Reset()
	used := len(s.points)
	for _, piece := range s.outline(&a.presence, path, &g.pieces) {
		g.piece = s.hullAround(piece.Points, piece.Radius)
		try(&g.piece)
		s.points = s.points[:used]
	}
	return free, normal
}
