package game

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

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
		lift.Shift = x - at.Pos.X
		at.Pos.X = x
	}
}
