package motion

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/placed"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/systems/internal/rigid"
	"github.com/foretick/foretick/systems/internal/spatial"
)

type solids struct {
	fixed     geom.Collider
	obstacles []obstacle
	index     spatial.Index
	revision  revision.Revision
	scale     float64
	// yields is set if the last sweep met a rigid body that a walker can push.
	yields bool
}

// scaleOf returns how many of a world's units make a metre.
func scaleOf(world geom.Collider) float64 {
	if s, ok := world.(*solids); ok {
		return s.scale
	}
	return 1
}

// Solids returns all that stops a body now: the world's collider, each rigid body that stops
// walkers, and each components.Obstacle that is not open. It is the same on a client that has the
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
			s.obstacles = append(s.obstacles, obstacle{entity: q.Entity(), reach: placed.Reach(o.Box), Placed: o.Place(&at, scale)})
		}
	}
	// Of two contacts at once the first listed wins, so the order must be fixed.
	slices.SortFunc(s.obstacles, byEntity)
	s.addRigidBodies(c)
	s.indexObstacles()
	return s
}

func byEntity(a, b obstacle) int { return cmp.Compare(a.entity, b.entity) }

// addRigidBodies has a rigid body that is an Obstacle too count as a body alone.
func (s *solids) addRigidBodies(c *foretick.Context) {
	source, _ := foretick.Attached[rigid.Source](c.Game())
	if source.List == nil {
		return
	}
	bodies, boxes := source.List(c), len(s.obstacles)
	for i := range bodies {
		body := rigidObstacle(&bodies[i])
		if at, isBox := slices.BinarySearchFunc(s.obstacles[:boxes], body, byEntity); isBox {
			s.obstacles[at] = body
		} else {
			s.obstacles = append(s.obstacles, body)
		}
	}
	slices.SortFunc(s.obstacles, byEntity)
}

// find returns the obstacle that an entity is, or nil.
func (s *solids) find(e ecs.Entity) *obstacle {
	i, found := slices.BinarySearchFunc(s.obstacles, e, func(o obstacle, e ecs.Entity) int { return cmp.Compare(o.entity, e) })
	if !found {
		return nil
	}
	return &s.obstacles[i]
}

func (s *solids) Ray(from, delta geom.Vec3) (geom.Hit, bool) {
	first, found := s.fixed.Ray(from, delta)
	for _, i := range s.around(from, delta, 0, &room{}) {
		if hit, ok := s.obstacles[i].Ray(from, delta); ok && (!found || hit.Fraction < first.Fraction) {
			first, found = hit, true
		}
	}
	return first, found
}

func (s *solids) Sweep(body geom.Cylinder, delta geom.Vec3) (geom.Hit, bool) {
	first, found := s.fixed.Sweep(body, delta)
	s.yields = false
	for _, i := range s.around(body.Base, delta, body.Radius, &room{}) {
		o := &s.obstacles[i]
		if hit, ok := o.Sweep(body, delta); ok && (!found || hit.Fraction < first.Fraction || s.lifts(hit, first)) {
			first, found = hit, true
			s.yields = o.rigid != nil && o.rigid.Yields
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
