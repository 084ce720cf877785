// Package clearing finds room for a body that has been placed partly inside a solid.
package clearing

import (
	"math"

	"github.com/foretick/foretick/geom"
)

// A Reach is how far a search goes, in radii of the body.
type Reach float64

// The reaches.
const (
	Beside Reach = 2  // clears a corner from its very tip
	Around Reach = 32 // clears a crate, or a large lift
)

const (
	// The search goes outward in rings. They lie a sixteenth of the radius apart, or an
	// eighth of the way that they are beyond Beside if that is more.
	closest, spread = 1.0 / 16, 1.0 / 8
	directions      = 16

	// Give is how deep, in metres, a body may be in a solid and still only touch it.
	Give = 1.0 / 512
)

// Nearest returns the nearest place at the body's own height where it is in no wall, and
// which it need not pass through one to reach. It is false if there is none within reach.
// What lies no more than step above its feet is no wall, since it can stand on that.
// Lengths are in the world's units, of which scale make a metre.
func Nearest(world geom.Collider, scale float64, body geom.Cylinder, step float64, reach Reach) (geom.Vec3, bool) {
	give := float64(Give * scale)
	feet := body.Base
	step = min(step, body.Height/2) + give
	trunk := geom.Cylinder{Base: feet.Add(geom.Vec3{Z: step}), Radius: body.Radius, Height: body.Height - step - give}
	if !overlaps(world, trunk, give) {
		return feet, true
	}
	shins, waist := trunk.Base, feet.Add(geom.Vec3{Z: body.Height / 2})
	buried := blocked(world, waist, geom.Vec3{X: give}) && blocked(world, waist, geom.Vec3{X: -give})
	for ring := closest; ring <= float64(reach); ring += max(closest, float64((ring-float64(Beside))*spread)) {
		for i := range directions {
			move := geom.Direction(2*math.Pi*float64(i)/directions, 0).Scale(float64(body.Radius * ring))
			trunk.Base = shins.Add(move)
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
	nudge := math.Abs(depth) / 4
	body.Radius -= depth
	for _, delta := range [...]geom.Vec3{{X: nudge}, {X: -nudge}, {Y: nudge}, {Y: -nudge}, {Z: nudge}, {Z: -nudge}} {
		if hit, ok := world.Sweep(body, delta); ok && hit.Fraction == 0 {
			return true
		}
	}
	return false
}
