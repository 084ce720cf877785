package projectiles_test

import (
	"fmt"
	"log"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/projectiles"
)

func Example() {
	const stone = projectiles.ID(1)
	type barrel struct {
		foretick.Transform
		components.CircleHitbox
	}

	newGame := func() *foretick.Game {
		g := foretick.NewGame("sling")
		projectiles.Install(g, projectiles.Config{Kinds: map[projectiles.ID]projectiles.Kind{
			stone: {Speed: 20, Range: 30, Radius: 0.1, Rewind: true, Fade: 0.25},
		}})
		g.AddSystem(foretick.Start, "throw", func(c *foretick.Context) {
			foretick.SpawnWith(c, 0, barrel{foretick.Transform{Pos: geom.Vec3{X: 10}}, components.CircleHitbox{Radius: 0.5}})
			projectiles.Launch(c, projectiles.Shot{Kind: stone, From: geom.Vec3{Z: 1}})
		})
		foretick.OnEvent(g, func(_ *foretick.Context, e foretick.Event[projectiles.Impact]) {
			fmt.Printf("struck at %v m on tick %d\n", e.Value.Pos.X, e.Tick)
		})
		return g
	}

	s, err := play.Offline(newGame, play.Config{})
	if err != nil {
		log.Fatal(err)
	}
	for range 60 {
		s.Time().Step()
	}
	if err := s.Close(); err != nil {
		log.Fatal(err)
	}
	// Output: struck at 9.5 m on tick 29
}
