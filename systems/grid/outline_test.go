package grid_test

import (
	"testing"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/systems/grid"
)

func TestAnOutlineCoversEachSolidCellOnceAndNoOther(t *testing.T) {
	eachScale(t, func(g *grid.Grid, scale float64, spot func() geom.Vec2, _ *rng.Source) {
		for range 50 {
			middle, reach := spot(), geom.Vec2{X: 2 * scale, Y: 2 * scale}
			var pieces geom.Pieces
			g.Outline(geom.Box{Min: middle.Sub(reach).WithZ(0), Max: middle.Add(reach).WithZ(scale)}, &pieces)
			for i := range 25 {
				cell, covered := g.Locate(middle).Add(grid.Point{X: i%5 - 2, Y: i/5 - 2}), 0
				for _, piece := range pieces.All {
					if gap, _ := piece.Gap(g.Center(cell)); gap < 0 {
						covered++
					}
				}
				if covered > 1 || g.Solid(cell) != (covered == 1) {
					t.Fatalf("cell %v, which is solid: %v, is in %d pieces", cell, g.Solid(cell), covered)
				}
			}
		}
	})
}
