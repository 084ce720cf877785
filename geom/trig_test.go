package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

// between draws from [lo, hi), with the same bits on every platform.
func between(r *rand.Rand, lo, hi float64) float64 {
	return Lerp(lo, hi, float64(r.Uint64()>>11)/(1<<53))
}

// near fails unless got is within tolerance of want, relatively so above 1.
func near(t *testing.T, name string, got, want, tolerance float64) {
	t.Helper()
	if got == want || math.IsNaN(got) && math.IsNaN(want) {
		return
	}
	if math.IsInf(want, 0) || !(math.Abs(got-want) <= tolerance*max(1, math.Abs(want))) {
		t.Fatalf("%s = %v; want %v", name, got, want)
	}
}

func TestTrigonometryMatchesMath(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for i := range 20000 {
		a, x, y := between(r, -10, 10), between(r, -0.99, 0.99), between(r, -1, 1)
		if i%2 == 0 {
			a *= 1e5
		}
		near(t, "Sin", Sin(a), math.Sin(a), 1e-15)
		near(t, "Cos", Cos(a), math.Cos(a), 1e-15)
		near(t, "Atan2", Atan2(y, x), math.Atan2(y, x), 1e-15)
		near(t, "Asin", Asin(x), math.Asin(x), 2e-15)
		near(t, "Acos", Acos(x), math.Acos(x), 2e-15)
	}
}

func TestTrigonometryAtTheEdges(t *testing.T) {
	negativeZero := math.Copysign(0, -1)
	near(t, "Atan2(0, -0)", Atan2(0, negativeZero), 0, 0)
	near(t, "Atan2(-0, -1)", Atan2(negativeZero, -1), math.Pi, 0)
	near(t, "Atan2(Inf, Inf)", Atan2(math.Inf(1), math.Inf(1)), math.Pi/4, 0)
	near(t, "Atan2(NaN, 1)", Atan2(math.NaN(), 1), math.NaN(), 0)
	near(t, "Acos past 1", Acos(1.0000001), 0, 0)
	near(t, "Asin(-1)", Asin(-1), -math.Pi/2, 0)
	near(t, "Sin(Inf)", Sin(math.Inf(1)), math.NaN(), 0)
	near(t, "length far out", Hypot(SinCos(1e300)), 1, 1e-15)
}
