package agents_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/agents"
)

// A minion walks round a tower.
func Example() {
	newGame := func() *foretick.Game {
		g := foretick.NewGame("lane")
		agents.Install(g, agents.Config{})
		g.AddSystem(foretick.Start, "spawn", func(c *foretick.Context) {
			w, tower, minion := c.World(), c.Spawn(0), c.Spawn(0)
			ecs.Set(w, tower, foretick.Transform{Pos: geom.Vec3{X: 5}})
			ecs.Set(w, tower, components.Obstacle{Box: geom.Box{Min: geom.Vec3{X: -1, Y: -1}, Max: geom.Vec3{X: 1, Y: 1, Z: 4}}})
			ecs.Set(w, minion, foretick.Transform{})
			ecs.Set(w, minion, agents.Agent{Speed: 4, Radius: 0.4})
		})
		g.AddSystem(foretick.Rules, "march", func(c *foretick.Context) {
			for q := ecs.NewFilter1[agents.Agent](c.World()).Query(); q.Next(); {
				if err := q.Get().GoTo(geom.Vec2{X: 10}); err != nil {
					c.Warn(err)
				}
			}
		})
		return g
	}
	s, err := play.Offline(newGame, play.Config{Manual: true})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = s.Close() }()
	start := time.Now()
	for frame := range 4 * 60 {
		s.Update(start.Add(time.Duration(frame) * time.Second / 60))
	}
	for q := ecs.NewFilter2[foretick.Transform, agents.Agent](s.Context().World()).Read(); q.Next(); {
		at, agent := q.Get()
		fmt.Printf("%v at X %.0f\n", agent.Status(), at.Pos.X)
	}
	// Output: arrived at X 10
}
