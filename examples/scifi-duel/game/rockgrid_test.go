package game

import (
	"cmp"
	"slices"
	"testing"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/rng"
)

func TestTheGridListsFewRocksAndAlwaysTheNearest(t *testing.T) {
	const points = 5000
	random := rng.New(1)
	within := func(reach float64) geom.Vec2 {
		return geom.Vec2{X: random.Range(-reach, reach), Y: random.Range(-reach, reach)}
	}
	rocks := make([]Rock, 56)
	for i := range rocks {
		rocks[i] = Rock{within(200), random.Range(3, 9)}
	}
	grid, listed := newRockGrid(rocks, 200), 0
	for range points {
		pos := within(240)
		nearest := slices.MinFunc(rocks, func(a, b Rock) int { return cmp.Compare(a.gap(pos), b.gap(pos)) })
		if !slices.Contains(grid.near(pos), nearest) {
			t.Fatalf("at %v the grid leaves out %v", pos, nearest)
		}
		listed += len(grid.near(within(200)))
	}
	if listed > 4*points {
		t.Errorf("it lists %d rocks for %d points; want 4 each at most", listed, points)
	}
}
