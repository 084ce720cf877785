package game

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

const (
	runSpeed  = 7  // m/s
	jumpSpeed = 15 // m/s, which clears 3.6 m
	gravity   = 30 // m/s²
)

// A Runner is a player's pawn.
type Runner struct {
	Facing int8          `net:"snap,min=-1,max=1"`
	Loaded foretick.Tick `net:"owner,snap"` // when it can next fire
}

// A Body falls, and lands on ledges. Its Transform is at its feet.
type Body struct {
	Fall     float64 `net:"owner,step=1/256"` // m/s
	Grounded bool    `net:"owner"`
}

func installRunners(g *foretick.Game) {
	foretick.Replicate[Runner](g)
	foretick.Replicate[Body](g)
	g.AddSystem(foretick.Simulate, "run", run)
	g.AddSystem(foretick.Simulate, "fall", fall)
}

func run(c *foretick.Context) {
	for q := ecs.NewFilter3[Runner, Body, foretick.Transform](c.World()).Query(); q.Next(); {
		runner, body, at := q.Get()
		in := foretick.InputOf[Input](c, c.OwnerOf(q.Entity()))
		if in.Run != 0 {
			runner.Facing = in.Run
		}
		if in.Jump && body.Grounded {
			body.Fall = -jumpSpeed
		}
		step := float64(float64(in.Run) * runSpeed * c.Dt())
		at.Pos.X = geom.Clamp(at.Pos.X+step, -15.5, 15.5)
	}
}

func fall(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter2[Body, foretick.Transform](w).Query(); q.Next(); {
		body, at := q.Get()
		from := at.Pos.Y
		body.Fall, body.Grounded = body.Fall+float64(gravity*c.Dt()), false
		at.Pos.Y += float64(body.Fall * c.Dt())
		land := func(l Ledge, shift float64) {
			if from <= l.Y && l.Y <= at.Pos.Y && math.Abs(at.Pos.X-l.X) <= l.Width/2 {
				at.Pos.X, at.Pos.Y, *body = at.Pos.X+shift, l.Y, Body{Grounded: true}
			}
		}
		for _, l := range Ledges {
			land(l, 0)
		}
		for lifts := ecs.NewFilter2[Lift, foretick.Transform](w).Query(); lifts.Next(); {
			lift, top := lifts.Get()
			land(Ledge{top.Pos.X, top.Pos.Y, lift.Width}, lift.Shift)
		}
	}
}
