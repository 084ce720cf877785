package motion

import (
	"math"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/revision"
)

const (
	// fineGrid is the step, in metres, to which a Transform is rounded, and grid the one
	// that Move keeps to unless it knows that its world has that.
	fineGrid = 1.0 / 65536
	grid     = 1.0 / 1024
	// skin is how far from a wall a slide aims, in metres. It exceeds the worst
	// rounding to either grid, so the rounded aim is still clear of the wall.
	skin = 2 * grid
	// slack, in grid steps, keeps a height that is on the grid but for
	// floating-point error from being rounded a whole step away.
	slack = 1e-6
)

// A body is a character's cylinder in its world.
type body struct {
	world          geom.Collider
	radius, height float64
	// scale is how many of the world's units make a metre. All lengths here are in those units.
	scale float64
	// step is that of the grid that it moves on.
	step float64
	// moving has the obstacles that may push or crush it. It is nil in a world that has none, and in
	// stored replays, where a lift takes it into whatever is above.
	moving *solids
}

func newBody(world geom.Collider, radius, height float64) body {
	b := body{world: world, radius: radius, height: height, scale: scaleOf(world)}
	b.step = b.metres(grid)
	s, ok := world.(*solids)
	if ok && s.revision >= revision.FineSteps {
		b.step = b.metres(fineGrid)
	}
	if ok && s.revision >= revision.ClearOfSolids {
		b.moving = s
	}
	return b
}

// metres returns a length in the world's units.
func (b body) metres(length float64) float64 { return float64(length * b.scale) }

func (b body) sweep(from, delta geom.Vec3) (geom.Hit, bool) {
	return b.world.Sweep(geom.Cylinder{Base: from, Radius: b.radius, Height: b.height}, delta)
}

func (b body) hasHeadroom(at geom.Vec3, extra float64) bool {
	hit, ok := b.sweep(at, geom.Vec3{Z: extra})
	return !ok || hit.Fraction >= 1
}

// drop lowers the body by up to depth, and returns its height and whether it landed.
func (b body) drop(from geom.Vec3, depth float64) (z float64, landed bool) {
	to := b.snap(from.Z - depth)
	hit, ok := b.sweep(from, geom.Vec3{Z: to - from.Z})
	if !ok {
		return to, false
	}
	z = geom.Lerp(from.Z, to, hit.Fraction)
	if hit.Normal.Z == 1 {
		z = hit.Point.Z // lifts feet that were placed under the surface
	}
	z = b.round(z, 1-slack)
	if z > from.Z && b.moving != nil && !b.hasHeadroom(from, z-from.Z) {
		return from.Z, true // it is crushed
	}
	return z, true
}

// rise lifts the body by up to height, and returns its height and whether its head struck.
func (b body) rise(from geom.Vec3, height float64) (z float64, struck bool) {
	to := b.snap(from.Z + height)
	hit, ok := b.sweep(from, geom.Vec3{Z: to - from.Z})
	if !ok {
		return to, false
	}
	return b.round(geom.Lerp(from.Z, to, hit.Fraction), slack), true
}

// fly applies one tick of gravity. Moving by the mean of the old and the new
// velocity makes a jump as high at any tick rate.
func (b body) fly(s State, gravity, dt float64) State {
	next := max(s.Vel.Z-float64(gravity*dt), -b.metres(terminalSpeed))
	climb := float64((s.Vel.Z + next) / 2 * dt)
	var stopped bool
	if climb > 0 {
		s.Pos.Z, stopped = b.rise(s.Pos, climb)
	} else {
		s.Pos.Z, stopped = b.drop(s.Pos, max(-climb, b.metres(grid)))
	}
	s.Grounded = stopped && climb <= 0
	if s.Vel.Z = next; stopped {
		s.Vel.Z = 0
	}
	return s
}

// travel moves the body horizontally, onto a step of up to reach if that gets it further.
func (b body) travel(from geom.Vec3, vel geom.Vec2, dt, reach float64) (geom.Vec3, geom.Vec2) {
	if vel == (geom.Vec2{}) {
		return from, vel
	}
	low, lowVel, blocked := b.slide(from, vel, dt)
	if !blocked || reach <= 0 {
		return low, lowVel
	}
	raised := from
	raised.Z, _ = b.rise(from, reach)
	high, highVel, _ := b.slide(raised, vel, dt)
	if high.Sub(low).XY().Dot(vel) <= 0 {
		return low, lowVel
	}
	z, landed := b.drop(high, raised.Z-from.Z)
	if !landed || z <= from.Z {
		return low, lowVel
	}
	return high.XY().WithZ(z), highVel
}

// round rounds x down to the grid after adding bias steps. It never returns -0.
func (b body) round(x, bias float64) float64 {
	return float64(math.Floor(float64(x/b.step)+bias) * b.step)
}

func (b body) snap(x float64) float64 { return b.round(x, 0.5) }
