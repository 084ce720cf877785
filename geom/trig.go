package geom

import "math"

// Pi/2 in three parts. The first two have so few bits that their products with
// a quadrant count below 2^22 are exact.
const (
	halfPiHi  = 0x1.921fb544p0
	halfPiMid = 0x1.0b4611a6p-34
	halfPiLo  = math.Pi/2 - halfPiHi - halfPiMid
)

// horner evaluates a polynomial at x, highest coefficient first.
func horner(x float64, coefficients ...float64) float64 {
	sum := 0.0
	for _, c := range coefficients {
		sum = float64(sum*x) + c
	}
	return sum
}

// SinCos returns the sine and cosine of a, to within 1e-15 for |a| up to a
// million. Beyond that the error grows as the spacing of floats does.
func SinCos(a float64) (sin, cos float64) {
	if !(math.Abs(a) < 1<<22) {
		if a = math.Mod(a, turn); math.IsNaN(a) {
			return a, a
		}
	}
	k := math.Floor(float64(a*(2/math.Pi)) + 0.5)
	r := a - float64(k*halfPiHi) - float64(k*halfPiMid) - float64(k*halfPiLo)
	z := float64(r * r)
	// Taylor series, cut where the next term is below rounding for |r| <= pi/4.
	s := r + float64(r*z*horner(z, -1.0/1307674368000, 1.0/6227020800, -1.0/39916800,
		1.0/362880, -1.0/5040, 1.0/120, -1.0/6))
	c := 1 + float64(z*horner(z, 1.0/20922789888000, -1.0/87178291200, 1.0/479001600,
		-1.0/3628800, 1.0/40320, -1.0/720, 1.0/24, -1.0/2))
	switch int(k) & 3 {
	case 0:
		return s, c
	case 1:
		return c, -s
	case 2:
		return -s, -c
	default:
		return -c, s
	}
}

// Sin returns the sine of a.
func Sin(a float64) float64 {
	s, _ := SinCos(a)
	return s
}

// Cos returns the cosine of a.
func Cos(a float64) float64 {
	_, c := SinCos(a)
	return c
}

// atanUnit returns the arctangent of t in [0, 1].
func atanUnit(t float64) float64 {
	// atan t = atan c + atan((t-c)/(1+tc)), for the nearest quarter c, leaves
	// the series an argument of at most 1/8.
	quarter := int(float64(t*4) + 0.5)
	base := [...]float64{0, 0.24497866312686414, 0.4636476090008061, 0.6435011087932844, math.Pi / 4}[quarter]
	c := float64(float64(quarter) / 4)
	r := (t - c) / (1 + float64(t*c))
	z := float64(r * r)
	tail := horner(z, 1.0/17, -1.0/15, 1.0/13, -1.0/11, 1.0/9, -1.0/7, 1.0/5, -1.0/3)
	return base + (r + float64(r*z*tail))
}

// Atan2 returns the yaw of (x, y), in [-pi, pi]. Unlike math.Atan2 it ignores
// the sign of a zero, which the wire does not keep: Atan2(0, 0) is always 0.
func Atan2(y, x float64) float64 {
	ax, ay := math.Abs(x), math.Abs(y)
	var a float64
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case ay == 0:
	case ay == ax:
		a = math.Pi / 4
	case ay < ax:
		a = atanUnit(ay / ax)
	default:
		a = math.Pi/2 - atanUnit(ax/ay)
	}
	if x < 0 {
		a = math.Pi - a
	}
	if y < 0 {
		return -a
	}
	return a
}

// Asin returns the arcsine of x. It clamps x to [-1, 1], since a dot product of
// unit vectors may stray just outside.
func Asin(x float64) float64 {
	x = Clamp(x, -1, 1)
	return Atan2(x, math.Sqrt((1-x)*(1+x)))
}

// Acos returns the arccosine of x, which it clamps to [-1, 1].
func Acos(x float64) float64 {
	x = Clamp(x, -1, 1)
	return Atan2(math.Sqrt((1-x)*(1+x)), x)
}
