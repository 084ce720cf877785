package motion

import (
	"math"
	"slices"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/placed"
	"github.com/foretick/foretick/systems/internal/rigid"
)

// An obstacle is a components.Obstacle, or a rigid body.
type obstacle struct {
	entity ecs.Entity
	reach  float64 // no part of it is further than this from its position
	// Of a rigid body's Box, only the top and the bottom count.
	components.Placed
	rigid *rigid.Solid
	// ignored is set for a moment, while a walker is moved as if the obstacle were not there.
	ignored bool
}

func rigidObstacle(s *rigid.Solid) obstacle {
	heights := geom.Box{Min: geom.Vec3{Z: s.Shape.Bottom}, Max: geom.Vec3{Z: s.Shape.Top}}
	return obstacle{entity: s.Entity, reach: s.Reach, Placed: components.Placed{Box: heights, Pos: s.Pos, Yaw: s.Yaw}, rigid: s}
}

// near reports whether a move might touch the obstacle.
func (o *obstacle) near(from, delta geom.Vec3, radius float64) bool {
	reach := o.reach + radius
	return !o.ignored && math.Abs(from.X-o.Pos.X) <= reach+math.Abs(delta.X) && math.Abs(from.Y-o.Pos.Y) <= reach+math.Abs(delta.Y)
}

func (o *obstacle) Ray(from, delta geom.Vec3) (geom.Hit, bool) {
	if o.rigid == nil {
		return o.Placed.Ray(from, delta)
	}
	f := placed.Frame{Pos: o.Pos, Yaw: o.Yaw}
	return f.Outward(o.rigid.Shape.Ray(f.Point(from), f.Vector(delta)))
}

func (o *obstacle) Sweep(body geom.Cylinder, delta geom.Vec3) (geom.Hit, bool) {
	if o.rigid == nil {
		return o.Placed.Sweep(body, delta)
	}
	f := placed.Frame{Pos: o.Pos, Yaw: o.Yaw}
	body.Base = f.Point(body.Base)
	return f.Outward(o.rigid.Shape.Sweep(body, f.Vector(delta)))
}

// light is true of a rigid body that gets out of a walker, and does not push it out.
func (o *obstacle) light() bool { return o.rigid != nil && o.rigid.Light }

func (o *obstacle) top() float64    { return o.Pos.Z + o.Box.Max.Z }
func (o *obstacle) bottom() float64 { return o.Pos.Z + o.Box.Min.Z }

// outside returns how far a point is outside the obstacle's footprint, which is negative within it,
// and the direction of the nearest way out.
func (o *obstacle) outside(point geom.Vec2) (gap float64, out geom.Vec2) {
	local := point.Sub(o.Pos.XY()).Rotate(-o.Yaw)
	if o.rigid != nil {
		gap, out = o.rigid.Shape.Gap(local)
		return gap, out.Rotate(o.Yaw)
	}
	low, high := o.Box.Min.XY(), o.Box.Max.XY()
	beyond := local.Sub(geom.Vec2{X: geom.Clamp(local.X, low.X, high.X), Y: geom.Clamp(local.Y, low.Y, high.Y)})
	if beyond != (geom.Vec2{}) {
		return beyond.Len(), beyond.Normalize().Rotate(o.Yaw)
	}
	gaps := [...]float64{local.X - high.X, low.X - local.X, local.Y - high.Y, low.Y - local.Y}
	normals := [...]geom.Vec2{{X: 1}, {X: -1}, {Y: 1}, {Y: -1}}
	gap = slices.Max(gaps[:])
	side := max(slices.Index(gaps[:], gap), 0) // NaN is not found
	return gap, normals[side].Rotate(o.Yaw)
}
