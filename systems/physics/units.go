package physics

import (
	"math"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/spatial"
)

// Limits, in metres, kilograms and seconds at any scale.
const (
	maxSpeed = 400
	maxSpin  = 200
	// leastThickness and mostReach bound a shape, and mostDistance where it is.
	leastThickness = 0.01
	mostReach      = 1e4
	mostDistance   = 1e6
	leastMass      = 1e-6
	mostMass       = 1e12
)

// The steps that the tags of this package's components and of a Transform give. A tick rounds to
// them itself, so that the systems after it read what will be kept.
const (
	positionStep = 1.0 / 65536
	angleStep    = 2 * math.Pi / (1 << 22)
	speedStep    = 1.0 / 4096
	impulseStep  = 1.0 / 1024
)

// lengths are tolerances, in the game's units.
type lengths struct {
	metre float64
	// slop is the gap within which two bodies touch, and margin the one within which they have a contact.
	slop, margin float64
}

func lengthsAt(scale float64) lengths {
	return lengths{metre: scale, slop: mul(0.005, scale), margin: mul(0.02, scale)}
}

// mul is a product that no processor fuses with a sum.
func mul(a, b float64) float64 { return float64(a * b) }

// within is false for a NaN.
func within(x, least, most float64) bool { return x >= least && x <= most }

func snap(x, step float64) float64 { return mul(math.Floor(float64(x/step)+0.5), step) }

func snapVec(v geom.Vec2, step float64) geom.Vec2 {
	return geom.Vec2{X: snap(v.X, step), Y: snap(v.Y, step)}
}

// roughLen is at least a vector's length, and quicker.
func roughLen(v geom.Vec2) float64 { return math.Abs(v.X) + math.Abs(v.Y) }

// A rotation is the cosine and sine of an angle.
type rotation geom.Vec2

func rotationBy(angle float64) rotation {
	sin, cos := geom.SinCos(angle)
	return rotation{X: cos, Y: sin}
}

func (r rotation) apply(v geom.Vec2) geom.Vec2 {
	return geom.Vec2{X: mul(v.X, r.X) - mul(v.Y, r.Y), Y: mul(v.X, r.Y) + mul(v.Y, r.X)}
}

// A digest stands for some numbers.
type digest uint64

func (d *digest) add(values ...float64) {
	for _, v := range values {
		*d = digest(spatial.MixFloat(uint64(*d), v))
	}
}

func (d *digest) addPoints(points []geom.Vec2) {
	for _, p := range points {
		d.add(p.X, p.Y)
	}
}

func bit(set bool) float64 {
	if set {
		return 1
	}
	return 0
}
