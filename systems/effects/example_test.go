package effects_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/effects"
)

func Example() {
	const burning = effects.ID(1)
	health := attributes.Of(func(h *components.Health) *float64 { return &h.Current })

	newGame := func() *foretick.Game {
		g := foretick.NewGame("torch")
		effects.Install(g, effects.Config{Effects: map[effects.ID]effects.Effect{
			burning: {
				Duration: 3 * time.Second, Period: time.Second, Is: effects.Harmful,
				Changes: []effects.Modifier{{Attribute: health, Op: effects.Add, Value: -10}},
			},
		}})
		g.AddSystem(foretick.Start, "light", func(c *foretick.Context) {
			crate := c.Spawn(0)
			ecs.Set(c.World(), crate, components.Health{Current: 100, Max: 100})
			effects.Apply(c, effects.Application{Effect: burning, Target: crate})
		})
		return g
	}

	s, err := play.Offline(newGame, play.Config{})
	if err != nil {
		log.Fatal(err)
	}
	for range 4 {
		for range 60 {
			s.Time().Step()
		}
		for q := ecs.NewFilter1[components.Health](s.World()).Read(); q.Next(); {
			fmt.Println(q.Get().Current)
		}
	}
	if err := s.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// 90
	// 80
	// 70
	// 70
}
