package motion

import (
	"cmp"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/revision"
)

type solids struct {
	fixed     geom.Collider
	obstacles []obstacle
	revision  revision.Revision
}

type obstacle struct {
	entity ecs.Entity
	reach  float64 // no part of it is further than this from its position
	components.Placed
}

// Solids returns all that stops a body now: the world's collider, and each
// components.Obstacle that is not open. It is the same on a client that has the
// newest state as on the server, so a vehicle or a grenade can be predicted
// against it. Call it once in a system; the next call reuses the result.
func Solids(c *foretick.Context) geom.Collider {
	w, scale := c.World(), c.Game().Scale()
	s := ecs.Scratch[solids](w)
	s.fixed, s.obstacles = components.Collider(w), s.obstacles[:0]
	s.revision = revision.Of(w)
	for q := ecs.NewFilter2[foretick.Transform, components.Obstacle](w).WithUnpredicted().Read(); q.Next(); {
		if at, o := q.Get(); !o.Open {
			corner := geom.Vec2{X: max(-o.Box.Min.X, o.Box.Max.X), Y: max(-o.Box.Min.Y, o.Box.Max.Y)}
			s.obstacles = append(s.obstacles, obstacle{q.Entity(), corner.Len(), o.Place(&at, scale)})
		}
	}
	// Of two contacts at once the first listed wins, so the order must be fixed.
	slices.SortFunc(s.obstacles, func(a, b obstacle) int { return cmp.Compare(a.entity, b.entity) })
	return s
}

func (o *obstacle) near(from, delta geom.Vec3, radius float64) bool {
	reach := o.reach + radius
	return math.Abs(from.X-o.Pos.X) <= reach+math.Abs(delta.X) && math.Abs(from.Y-o.Pos.Y) <= reach+math.Abs(delta.Y)
}

func (s *solids) Ray(from, delta geom.Vec3) (geom.Hit, bool) {
	first, found := s.fixed.Ray(from, delta)
	for i := range s.obstacles {
		if o := &s.obstacles[i]; o.near(from, delta, 0) {
			if hit, ok := o.Ray(from, delta); ok && (!found || hit.Fraction < first.Fraction) {
				first, found = hit, true
			}
		}
	}
	return first, found
}

func (s *solids) Sweep(body geom.Cylinder, delta geom.Vec3) (geom.Hit, bool) {
	first, found := s.fixed.Sweep(body, delta)
	for i := range s.obstacles {
		if o := &s.obstacles[i]; o.near(body.Base, delta, body.Radius) {
			if hit, ok := o.Sweep(body, delta); ok && (!found || hit.Fraction < first.Fraction || s.lifts(hit, first)) {
				first, found = hit, true
			}
		}
	}
	return first, found
}

// lifts reports whether a hit is on a surface that has risen above another under the same
// feet, as a lift does when it leaves the floor.
func (s *solids) lifts(hit, other geom.Hit) bool {
	underfoot := hit.Fraction == other.Fraction && hit.Normal.Z == 1 && other.Normal.Z == 1
	return underfoot && hit.Point.Z > other.Point.Z && s.revision >= revision.ClearOfSolids
}
