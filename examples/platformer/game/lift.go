package game

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// A Ledge can be stood on, and jumped through from below. X is its middle.
type Ledge struct{ X, Y, Width float64 }

// Ledges are the level. The first is the floor.
var Ledges = [...]Ledge{{0, 7, 32}, {-11, 4, 6}, {11, 4, 6}, {-12, 1, 4}, {12, 1, 4}, {0, -2, 6}}

// A Lift is a ledge that moves. Shift is how far it went on this tick.
type Lift struct {
	Width float64
	Shift float64 `net:"-"`
}

func installLift(g *foretick.Game) {
	foretick.Replicate[Lift](g)
	g.AddSystem(foretick.Start, "place-lift", func(c *foretick.Context) {
		lift := c.Spawn(0)
		ecs.Set(c.World(), lift, Lift{Width: 4})
		ecs.Set(c.World(), lift, foretick.Transform{Pos: geom.Vec3{Y: 1}})
		ecs.Set(c.World(), lift, foretick.AlwaysPredicted{})
	})
	g.AddSystem(foretick.Simulate, "slide", slide)
}

func slide(c *foretick.Context) {
	for q := ecs.NewFilter2[Lift, foretick.Transform](c.World()).Query(); q.Next(); {
		lift, at := q.Get()
		x := float64(7 * geom.Sin(float64(c.Tick())*c.Dt()/2))
		lift.Shift, at.Pos.X = x-at.Pos.X, x
	}
}
