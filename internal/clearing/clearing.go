// Package clearing finds room for a body that has been placed partly inside a solid.
package clearing

import (
	"math"

	"github.com/foretick/foretick/geom"
)

const (
	// The search goes outward in rings, which are so many to the body's radius, as far as
	// so many radii. That clears a corner from its very tip.
	ringsPerRadius = 16
	farthest       = 2
	directions     = 16

	// give is how deep, in metres, a body may be in a solid and still only touch it.
	give = 1.0 / 512
)

// Nearest returns the nearest place at the body's own height where it is in no wall, and
// which it need not pass through one to reach. It is false if there is none close by. What
// lies no more than step above its feet is no wall, since it can stand on that.
func Nearest(world geom.Collider, body geom.Cylinder, step float64) (geom.Vec3, bool) {
	feet := body.Base
	step = min(step, body.Height/2) + give
	trunk := geom.Cylinder{Base: feet.Add(geom.Vec3{Z: step}), Radius: body.Radius, Height: body.Height - step - give}
	if !overlaps(world, trunk, give) {
		return feet, true
	}
	waist := trunk.Base
	buried := blocked(world, waist, geom.Vec3{X: give}) && blocked(world, waist, geom.Vec3{X: -give})
	for ring := 1; ring <= ringsPerRadius*farthest; ring++ {
		for i := range directions {
			angle := 2 * math.Pi * float64(i) / directions
			move := geom.Direction(angle, 0).Scale(float64(body.Radius*float64(ring)) / ringsPerRadius)
			trunk.Base = waist.Add(move)
			if !overlaps(world, trunk, -give) && (buried || !blocked(world, waist, move)) {
				return feet.Add(move), true
			}
		}
	}
	return feet, false
}

func blocked(world geom.Collider, from, delta geom.Vec3) bool {
	_, hit := world.Ray(from, delta)
	return hit
}

// overlaps reports whether the body is over depth into a solid. One that is cannot go further in
// at all, and some axis leads further in.
func overlaps(world geom.Collider, body geom.Cylinder, depth float64) bool {
	const nudge = give / 4
	body.Radius -= depth
	for _, delta := range [...]geom.Vec3{{X: nudge}, {X: -nudge}, {Y: nudge}, {Y: -nudge}, {Z: nudge}, {Z: -nudge}} {
		if hit, ok := world.Sweep(body, delta); ok && hit.Fraction == 0 {
			return true
		}
	}
	return false
}
