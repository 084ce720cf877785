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
	scale     float64
}

type obstacle struct {
	entity ecs.Entity
	reach  float64 // no part of it is further than this from its position
	components.Placed
	// ignored is set for a moment, while a walker is moved as if the obstacle were not there.
	ignored bool
}

// scaleOf returns how many of a world's units make a metre.
func scaleOf(world geom.Collider) float64 {
	if s, ok := world.(*solids); ok {
		return s.scale
	}
	return 1
}

// Solids returns all that stops a body now: the world's collider, and each
// components.Obstacle that is not open. It is the same on a client that has the
// newest state as on the server, so a vehicle or a grenade can be predicted
// against it. Call it once in a system; the next call reuses the result.
func Solids(c *foretick.Context) geom.Collider { return gatherSolids(c) }

func gatherSolids(c *foretick.Context) *solids {
	w, scale := c.World(), c.Game().Scale()
	s := ecs.Scratch[solids](w)
	s.fixed, s.obstacles = components.Collider(w), s.obstacles[:0]
	s.revision = revision.Of(w)
	s.scale = scale
	for q := ecs.NewFilter2[foretick.Transform, components.Obstacle](w).WithUnpredicted().Read(); q.Next(); {
		if at, o := q.Get(); !o.Open {
			corner := geom.Vec2{X: max(-o.Box.Min.X, o.Box.Max.X), Y: max(-o.Box.Min.Y, o.Box.Max.Y)}
			s.obstacles = append(s.obstacles, obstacle{entity: q.Entity(), reach: corner.Len(), Placed: o.Place(&at, scale)})
		}
	}
	// Of two contacts at once the first listed wins, so the order must be fixed.
	slices.SortFunc(s.obstacles, func(a, b obstacle) int { return cmp.Compare(a.entity, b.entity) })
	return s
}

// find returns the obstacle that an entity is, or nil.
func (s *solids) find(e ecs.Entity) *obstacle {
	i, found := slices.BinarySearchFunc(s.obstacles, e, func(o obstacle, e ecs.Entity) int { return cmp.Compare(o.entity, e) })
	if !found {
		return nil
	}
	return &s.obstacles[i]
}

// near reports whether a move might touch the obstacle.
func (o *obstacle) near(from, delta geom.Vec3, radius float64) bool {
	reach := o.reach + radius
	return !o.ignored && math.Abs(from.X-o.Pos.X) <= reach+math.Abs(delta.X) && math.Abs(from.Y-o.Pos.Y) <= reach+math.Abs(delta.Y)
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

func top(p components.Placed) float64    { return p.Pos.Z + p.Box.Max.Z }
func bottom(p components.Placed) float64 { return p.Pos.Z + p.Box.Min.Z }

// outside returns how far a point is outside a box's footprint, which is negative within it, and
// the direction of the nearest way out.
func outside(p components.Placed, point geom.Vec2) (gap float64, out geom.Vec2) {
	local := point.Sub(p.Pos.XY()).Rotate(-p.Yaw)
	low, high := p.Box.Min.XY(), p.Box.Max.XY()
	beyond := local.Sub(geom.Vec2{X: geom.Clamp(local.X, low.X, high.X), Y: geom.Clamp(local.Y, low.Y, high.Y)})
	if beyond != (geom.Vec2{}) {
		return beyond.Len(), beyond.Normalize().Rotate(p.Yaw)
	}
	gaps := [...]float64{local.X - high.X, low.X - local.X, local.Y - high.Y, low.Y - local.Y}
	normals := [...]geom.Vec2{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}
	gap = slices.Max(gaps[:])
	side := max(slices.Index(gaps[:], gap), 0) // NaN is not found
	return gap, normals[side].Rotate(p.Yaw)
}
