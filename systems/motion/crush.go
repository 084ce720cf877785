package motion

import (
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/clearing"
)

// escape squeezes the body out sideways if an obstacle is crushing it, and there is a way out.
func (b body) escape(at geom.Vec3) geom.Vec3 {
	if b.moving == nil || !b.crushed(at) {
		return at
	}
	to, _ := clearing.Nearest(b.world, geom.Cylinder{Base: at, Radius: b.radius, Height: b.height}, 0, clearing.Around)
	return geom.Vec3{X: b.snap(to.X), Y: b.snap(to.Y), Z: at.Z}
}

// crushed reports whether an obstacle has come into the body from above, or from below
// while it has no room to rise.
func (b body) crushed(at geom.Vec3) bool {
	const give = 2 * clearing.Give
	inner := geom.Cylinder{Base: at.Add(geom.Vec3{Z: give}), Radius: b.radius, Height: b.height - 2*give}
	for i := range b.moving.obstacles {
		o := &b.moving.obstacles[i]
		if !o.near(at, geom.Vec3{}, b.radius) {
			continue
		}
		if hit, ok := o.Sweep(inner, geom.Vec3{Z: give / 2}); ok && hit.Fraction == 0 {
			return true
		}
		if hit, ok := o.Sweep(inner, geom.Vec3{Z: -give / 2}); ok && hit.Fraction == 0 && !b.hasHeadroom(at, hit.Point.Z-at.Z) {
			return true
		}
	}
	return false
}
