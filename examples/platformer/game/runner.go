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

// A Ledge can be stood on, and jumped through from below. X is its middle,
// and Shift is how far it moved on this tick.
type Ledge struct{ X, Y, Width, Shift float64 }

// Level is the ledges that stand still. The first is the floor.
var Level = [...]Ledge{{0, 7, 32, 0}, {-11, 4, 6, 0}, {11, 4, 6, 0}, {-12, 1, 4, 0}, {12, 1, 4, 0}, {0, -2, 6, 0}}

func installRunners(g *foretick.Game) {
	foretick.Replicate[Runner](g)
	foretick.Replicate[Body](g)
	g.AddSystem(foretick.Simulate, "run", run)
	g.AddSystem(foretick.Simulate, "fall", fall)
}

// place says where a player's pawn starts.
func place(c *foretick.Context, p foretick.PlayerID) foretick.Transform {
	return foretick.Transform{Pos: geom.Vec3{X: c.Random("place", p).Range(-13, -7), Y: Level[0].Y}}
}

// equip gives a new pawn its components.
func equip(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
	ecs.Set(c.World(), pawn, Runner{Facing: 1})
	ecs.Set(c.World(), pawn, Body{})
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
	footholds := ledges(c.World())
	for q := ecs.NewFilter2[Body, foretick.Transform](c.World()).Query(); q.Next(); {
		body, at := q.Get()
		from := at.Pos.Y
		body.Grounded = false
		body.Fall += float64(gravity * c.Dt())
		at.Pos.Y += float64(body.Fall * c.Dt())
		for _, l := range footholds {
			if from <= l.Y && l.Y <= at.Pos.Y && math.Abs(at.Pos.X-l.X) <= l.Width/2 {
				at.Pos.X += l.Shift
				at.Pos.Y = l.Y
				*body = Body{Grounded: true}
			}
		}
	}
}

// ledges lists all that a body can stand on.
func ledges(w *ecs.World) []Ledge {
	list := append([]Ledge(nil), Level[:]...)
	for q := ecs.NewFilter2[Lift, foretick.Transform](w).Read(); q.Next(); {
		lift, top := q.Get()
		list = append(list, Ledge{X: top.Pos.X, Y: top.Pos.Y, Width: lift.Width, Shift: lift.Shift})
	}
	return list
}
