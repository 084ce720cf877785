package combat

import (
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// anyHeight is how far above and below its place a flat hitbox reaches, in the game's units.
const anyHeight = 1 << 24

// A target is a hitbox of any shape, at the place where a view has it.
type target struct {
	entity ecs.Entity
	// Cylinder is the hitbox itself, or else the least that holds it.
	geom.Cylinder
	head float64
	// moved is how far it goes in a tick.
	moved geom.Vec3

	flat, boxed bool
	box         components.Placed
}

func (p *proxy) at(pos geom.Vec3) target {
	return target{entity: p.Entity, Cylinder: geom.Cylinder{Base: pos, Radius: float64(p.Radius), Height: float64(p.Height)}, head: float64(p.Head)}
}

func (o *outline) at(pos geom.Vec3, yaw float64) target {
	t := target{entity: o.Entity, Cylinder: geom.Cylinder{Base: pos, Radius: o.Radius, Height: o.Box.Max.Z - o.Box.Min.Z}, boxed: o.Boxed}
	t.Base.Z += o.Box.Min.Z
	t.flat = t.Height <= 0
	t.box = components.Placed{Box: o.Box, Pos: pos, Yaw: yaw}
	if t.flat {
		t.box.Box.Min.Z, t.box.Box.Max.Z = -anyHeight, anyHeight
	}
	return t
}

// round is the solid of a hitbox that is no box, grown by a margin on every side.
func (t *target) round(margin float64) geom.Cylinder {
	c, above := t.Cylinder, margin
	if t.flat {
		above = anyHeight
	}
	c.Base.Z -= above
	c.Height += above + above
	c.Radius += margin
	return c
}

func (t *target) ray(from, delta geom.Vec3) (geom.Hit, bool) {
	if t.boxed {
		return t.box.Ray(from, delta)
	}
	return t.round(0).Ray(from, delta)
}

// sweep returns the share of delta after which a ball first touches the hitbox.
func (t *target) sweep(from, delta geom.Vec3, radius float64) (fraction float64, touches bool) {
	if t.nearest(from).Sub(from).LenSq() <= float64(radius*radius) {
		return 0, true
	}
	var hit geom.Hit
	switch {
	case !t.boxed:
		hit, touches = t.round(radius).Ray(from, delta)
	case radius == 0:
		hit, touches = t.box.Ray(from, delta)
	default:
		hit, touches = t.box.Sweep(geom.Cylinder{Base: from.Sub(geom.Vec3{Z: radius}), Radius: radius, Height: radius + radius}, delta)
	}
	return hit.Fraction, touches
}

// nearest returns the point of the hitbox that is closest to p, which is p if that is inside.
func (t *target) nearest(p geom.Vec3) geom.Vec3 {
	if !t.boxed {
		c := t.round(0)
		return c.Base.XY().Add(p.Sub(c.Base).XY().ClampLen(c.Radius)).WithZ(geom.Clamp(p.Z, c.Base.Z, c.Base.Z+c.Height))
	}
	b, offset := t.box.Box, p.Sub(t.box.Pos)
	local := offset.XY().Rotate(-t.box.Yaw)
	inside := geom.Vec2{X: geom.Clamp(local.X, b.Min.X, b.Max.X), Y: geom.Clamp(local.Y, b.Min.Y, b.Max.Y)}
	// Adding the difference to p leaves a point inside exactly where it is.
	return p.Add(inside.Sub(local).Rotate(t.box.Yaw).WithZ(geom.Clamp(offset.Z, b.Min.Z, b.Max.Z) - offset.Z))
}

// part is the point of its axis at a share of its height. A flat one has it level with from.
func (t *target) part(share float64, from geom.Vec3) geom.Vec3 {
	if t.flat {
		return t.Base.XY().WithZ(from.Z)
	}
	return t.Base.XY().WithZ(t.Base.Z + float64(t.Height*share))
}
