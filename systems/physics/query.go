package physics

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/number"
	"github.com/foretick/foretick/systems/internal/spatial"
	"github.com/foretick/foretick/systems/physics/internal/collide"
)

// A Space answers questions about where things were when it was gathered: bodies, walkers, closed
// obstacles and the world's collider.
type Space struct {
	scene  scene
	pieces geom.Pieces
	piece  collide.Hull
	rests  []collide.Nearest
	caster collide.Caster
}

// Gather indexes the world as it is now. That takes time for each body, so call it once in a system
// and ask it many questions. The next call reuses the result.
//
// A server's client has the bodies that it does not predict where the server last had them, and has
// no walker that it does not predict.
func Gather(c *foretick.Context) *Space {
	work, w := workspaceOf(c), c.World()
	s := &work.space.scene
	s.reset(c)
	s.copyBodies(w)
	s.copyObstacles(w)
	s.copyWalkers(w, work.config.WalkerMass)
	s.arrange(c)
	s.tree.Fit(s.bounds)
	return &work.space
}

// A Filter says what a query finds. The zero value finds all but sensors, from the ground up to 2 m.
type Filter struct {
	// Ignore is the mask of the layers that it leaves out.
	Ignore Layers
	// Except is left out too, such as whoever asks.
	Except ecs.Entity
	// Sensors has it find those as well.
	Sensors bool
	// It finds what reaches into the heights from Z up by Height, which is 2 m by default.
	Z, Height float64
}

func (f *Filter) presence(metre float64) presence {
	return presence{bottom: f.Z, top: f.Z + cmp.Or(f.Height, metre+metre), ignore: f.Ignore}
}

// A Hit is the first thing that a ray or a cast meets.
type Hit struct {
	// Entity is zero for the world's collider.
	Entity ecs.Entity
	// Fraction is the share of the way that was free. It is zero if the query started inside.
	Fraction float64
	// Point is on the surface of what was hit, and Normal is the unit vector out of it.
	Point, Normal geom.Vec2
}

// Ray returns the first thing on the line from from to from+delta.
func (s *Space) Ray(from, delta geom.Vec2, f Filter) (Hit, bool) {
	point := Circle(0)
	return s.cast(&point, from, 0, delta, f)
}

// Cast returns the first thing that a shape meets as it moves by delta, without turning. What it only
// touches at the start, and is not moving into, does not count. It panics on a shape that is empty or too large,
// and on a polygon that is concave or too thin. A point or a line needs no radius.
func (s *Space) Cast(shape Shape, from geom.Vec2, yaw float64, delta geom.Vec2, f Filter) (Hit, bool) {
	s.require("Cast", &shape)
	return s.cast(&shape, from, yaw, delta, f)
}

// Overlap appends to list, in order of id, each entity that overlaps a shape at a place. The world's
// collider is entity zero. To ask about a point, give it Circle(0).
func (s *Space) Overlap(shape Shape, at geom.Vec2, yaw float64, f Filter, list []ecs.Entity) []ecs.Entity {
	s.require("Overlap", &shape)
	if !number.Finite(at.LenSq() + yaw) {
		return list
	}
	defer s.release(len(s.scene.points))
	hull := s.scene.hullOf(&shape, at, rotationBy(yaw))
	first := len(list)
	s.visit(hull.Bounds(), &f, func(e ecs.Entity, other *collide.Hull) {
		// A point on the seam between two pieces is in neither, so for a point the surface counts.
		if gap := collide.Distance(other, &hull).Gap; gap < 0 || gap == 0 && isPoint(&hull) {
			list = append(list, e)
		}
	})
	slices.Sort(list[first:])
	return list[:first+len(slices.Compact(list[first:]))]
}

func (s *Space) require(call string, shape *Shape) {
	metre := s.scene.metre
	err := shape.checkNumbers(metre)
	if err == nil && shape.Count > 2 {
		_, err = shape.measure(metre)
	}
	if err != nil {
		panic(fmt.Sprintf("physics: %s cannot use its shape: %v", call, err))
	}
}

// release gives back the memory of the hulls that were made since the scene had n points.
func (s *Space) release(n int) { s.scene.points = s.scene.points[:n] }

// cast goes a stretch at a time, so that a long one looks only at what lies along it.
func (s *Space) cast(shape *Shape, from geom.Vec2, yaw float64, delta geom.Vec2, f Filter) (first Hit, found bool) {
	const stretch, mostStretches = 4, 1024 // metres, and a count
	if !number.Finite(from.LenSq() + delta.LenSq() + yaw) {
		return Hit{}, false
	}
	defer s.release(len(s.scene.points))
	hull := s.scene.hullOf(shape, from, rotationBy(yaw))
	bounds := hull.Bounds().Grow(s.scene.slop)
	stretches := geom.Clamp(math.Ceil(delta.Len()/mul(stretch, s.scene.metre)), 1, mostStretches)
	part := delta.Scale(1 / stretches)
	s.findRests(&hull, bounds, delta, &f)
	for i := 0.0; i < stretches && (!found || first.Fraction > i/stretches); i++ {
		s.visit(bounds.Shift(part.Scale(i)).Sweep(part), &f, func(e ecs.Entity, other *collide.Hull) {
			share, at, hit := s.caster.Cast(other, &hull, delta, 0)
			if hit && (!found || share < first.Fraction) && !s.behindRest(other) {
				first, found = Hit{e, share, at.OnA, at.Normal}, true
			}
		})
	}
	return first, found
}

func isPoint(h *collide.Hull) bool { return len(h.Points) == 1 && h.Radius == 0 }

// findRests lists where a hull starts by touching a surface that it does not move into. It cannot
// meet what lies behind such a plane, as the next piece of a wall that it slides down does.
func (s *Space) findRests(hull *collide.Hull, bounds spatial.Rect, delta geom.Vec2, f *Filter) {
	slop := s.scene.slop
	s.rests = s.rests[:0]
	s.visit(bounds, f, func(_ ecs.Entity, other *collide.Hull) {
		m := collide.Collide(other, hull, slop/10, slop)
		at, away := m.Deepest(), m.Normal.Dot(delta)
		rests := math.Abs(at.Gap) < slop && away > -mul(slop, 1e-3)
		if isPoint(hull) {
			// A ray that runs along a surface may be in a seam.
			rests = math.Abs(at.Gap) < mul(slop, 1e-3) && away > 0
		}
		if rests {
			s.rests = append(s.rests, collide.Nearest{Normal: m.Normal, Point: at})
		}
	})
}

func (s *Space) behindRest(other *collide.Hull) bool {
	return slices.ContainsFunc(s.rests, func(rest collide.Nearest) bool {
		return other.Reach(rest.Normal) <= rest.OnA.Dot(rest.Normal)+s.scene.slop/10
	})
}

// visit calls f with all that the filter finds, and that may be within r.
func (s *Space) visit(r spatial.Rect, filter *Filter, f func(ecs.Entity, *collide.Hull)) {
	asker := filter.presence(s.scene.metre)
	for _, i := range s.scene.near(r) {
		p := &s.scene.shapes[i]
		if asker.meets(&p.presence) && p.entity != filter.Except && (filter.Sensors || !p.def.Sensor) {
			f(p.entity, &p.hull)
		}
	}
	defer s.release(len(s.scene.points))
	s.pieces.Reset()
	for _, piece := range s.scene.outline(&asker, r, &s.pieces) {
		s.piece = s.scene.hullAround(piece.Points, piece.Radius)
		f(0, &s.piece)
	}
}
