package vision_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/vision"
)

// An ambusher in brush sees a scout, and is not seen.
func Example() {
	newGame := func() *foretick.Game {
		g := foretick.NewGame("ambush")
		vision.Install(g, vision.Config{Brush: [][]geom.Vec2{{{X: 4, Y: -2}, {X: 8, Y: -2}, {X: 8, Y: 2}, {X: 4, Y: 2}}}})
		g.AddSystem(foretick.Start, "spawn", func(c *foretick.Context) {
			for i, x := range []float64{0, 6} {
				w, e := c.World(), c.Spawn(0)
				ecs.Set(w, e, foretick.Transform{Pos: geom.Vec3{X: x}})
				ecs.Set(w, e, foretick.OnTeam{Team: foretick.Team(1 + i)})
				ecs.Set(w, e, foretick.Vision{Radius: 10, Shared: true})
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
	for frame := range 5 {
		s.Update(start.Add(time.Duration(frame) * time.Second / 60))
	}
	c := s.Context()
	for q := ecs.NewFilter1[foretick.OnTeam](c.World()).Read(); q.Next(); {
		own := q.Get().Team
		fmt.Printf("team %d is seen by the other: %v\n", own, vision.Sees(c, 3-own, q.Entity()))
	}
	// Output:
	// team 1 is seen by the other: true
	// team 2 is seen by the other: false
}
