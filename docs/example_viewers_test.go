package docs_test

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

func Example_predictedByViewers() {
	type Car struct {
		Boost   uint8 `net:"owner"` // it changes how the car moves
		Rockets uint8 `net:"private"`
	}
	foretick.Replicate[Car](g)

	car, ball := c.Spawn(player), c.Spawn(0)
	ecs.Set(c.World(), car, foretick.PredictedByViewers{Radius: 30})
	ecs.Set(c.World(), ball, foretick.PredictedByViewers{}) // at any distance
}
