package grid_test

import (
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/grid"
)

func Example() {
	const air, rock grid.Cell = 0, 1
	newGame := func() *foretick.Game {
		g := foretick.NewGame("mine")
		g.SetScale(32) // pixels
		grid.Install(g, grid.Config{Columns: 64, Rows: 64, Fill: func(*foretick.Context, grid.Point) grid.Cell { return rock }})
		g.AddSystem(foretick.Start, "tunnel", func(c *foretick.Context) {
			for x := range 5 {
				grid.Set(c, grid.Point{X: x}, air)
			}
		})
		return g
	}
	s, err := play.Offline(newGame, play.Config{})
	if err != nil {
		fmt.Println(err)
		return
	}
	for now := time.Unix(0, 0); s.World() == nil; now = now.Add(time.Second / 60) {
		s.Update(now)
	}
	hit, cell, _ := grid.Of(s.World()).Pick(geom.Vec3{X: 16, Y: 16}, geom.Vec3{X: 512})
	fmt.Println(cell, hit.Point.X, s.Close())
	// Output: {5 0} 160 <nil>
}
