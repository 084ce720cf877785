package spatial

import (
	"slices"
	"testing"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/rng"
)

func TestAQueryFindsEachOverlapOnce(t *testing.T) {
	r := rng.New(1)
	random := func() Rect {
		at := geom.Vec2{X: r.Range(-50, 50), Y: r.Range(-50, 50)}
		return Around(at, at, [...]float64{0, 1, 4, 30}[r.IntN(4)])
	}
	var x Index
	for range 300 {
		x.Add(random())
	}
	for _, side := range []float64{0.5, 4, 1000} {
		x.Build(side)
		for range 200 {
			query := random()
			var want []int32
			for i, rect := range x.rects {
				if rect.Overlaps(query) {
					want = append(want, int32(i))
				}
			}
			got := x.Query(query, nil)
			slices.Sort(got)
			if len(want) == 0 || !slices.Equal(got, want) {
				t.Fatalf("with cells of %v, %v found %v; want %v, and some", side, query, got, want)
			}
		}
	}
}
