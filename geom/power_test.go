package geom

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestPowersMatchMath(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	for range 20000 {
		x, y := between(r, 0, 100), between(r, -8, 8)
		near(t, "Exp", Exp(y*80)/math.Exp(y*80), 1, 1e-15)
		near(t, "Log", Log(x), math.Log(x), 1e-15)
		near(t, "Pow", Pow(x, y)/math.Pow(x, y), 1, 1e-13)
		near(t, "Hypot", Hypot(x, y), math.Hypot(x, y), 1e-15)
	}
}

func TestPowersAtTheEdges(t *testing.T) {
	edges := []float64{0, 1, -1, 2, -2, 0.25, 65, -65, 1e200, math.Inf(1), math.NaN()}
	for _, x := range edges {
		near(t, "Exp", Exp(x), math.Exp(x), 1e-15)
		near(t, "Log", Log(x), math.Log(x), 1e-15)
		near(t, "Hypot", Hypot(x, x), math.Hypot(x, x), 1e-15)
		for _, y := range edges {
			near(t, "Pow", Pow(x, y), math.Pow(x, y), 1e-12)
		}
	}
	near(t, "Pow(2, 10)", Pow(2, 10), 1024, 0)
}
