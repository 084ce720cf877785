package geom

import "math"

// Ln 2 in two parts, the first short enough to multiply any exponent exactly.
const (
	ln2Hi = 0x1.62e42feep-1
	ln2Lo = math.Ln2 - ln2Hi
)

// Exp returns e to the power x.
func Exp(x float64) float64 {
	switch {
	case math.IsNaN(x):
		return math.NaN()
	case x > 710:
		return math.Inf(1)
	case x < -746:
		return 0
	}
	k := math.Floor(float64(x*math.Log2E) + 0.5)
	r := x - float64(k*ln2Hi) - float64(k*ln2Lo)
	series := horner(r, 1.0/6227020800, 1.0/479001600, 1.0/39916800, 1.0/3628800, 1.0/362880,
		1.0/40320, 1.0/5040, 1.0/720, 1.0/120, 1.0/24, 1.0/6, 1.0/2, 1, 1)
	return math.Ldexp(series, int(k))
}

// Log returns the natural logarithm of x: -Inf at zero and NaN below it.
func Log(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case !(x > 0):
		return math.NaN()
	case math.IsInf(x, 1):
		return x
	}
	m, e := math.Frexp(x)
	if m < math.Sqrt2/2 {
		m, e = m+m, e-1
	}
	// ln m = 2 atanh s, and |s| < 0.172.
	s := (m - 1) / (m + 1)
	z := float64(s * s)
	half := s + float64(s*z*horner(z, 1.0/21, 1.0/19, 1.0/17, 1.0/15, 1.0/13, 1.0/11, 1.0/9, 1.0/7, 1.0/5, 1.0/3))
	k := float64(e)
	return float64(k*ln2Hi) + (half + half + float64(k*ln2Lo))
}

// Pow returns x to the power y, or NaN for a negative x and a fractional y.
// Small whole powers are found by multiplying, so Pow(2, 10) is exactly 1024.
func Pow(x, y float64) float64 {
	whole := y == math.Floor(y)
	switch {
	case x == 1:
		return 1
	case whole && math.Abs(y) <= 64:
		product := 1.0
		for n := int(math.Abs(y)); n > 0; n >>= 1 {
			if n&1 == 1 {
				product = float64(product * x)
			}
			x = float64(x * x)
		}
		if y < 0 {
			return 1 / product
		}
		return product
	case x < 0 && whole:
		if math.Abs(math.Mod(y, 2)) == 1 {
			return -Pow(-x, y)
		}
		return Pow(-x, y)
	}
	return Exp(float64(y * Log(x)))
}

// Hypot returns the length of (x, y) without overflow or underflow on the way.
func Hypot(x, y float64) float64 {
	x, y = math.Abs(x), math.Abs(y)
	if x < y {
		x, y = y, x
	}
	if x < 1e150 && x > 1e-150 {
		return math.Sqrt(float64(x*x) + float64(y*y))
	}
	if y == 0 || math.IsInf(x, 1) {
		return x
	}
	r := y / x
	return float64(x * math.Sqrt(1+float64(r*r)))
}
