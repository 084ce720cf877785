package motion

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/clocks"
)

// WalkSystem (Simulate, before predicted commands) moves each walker by its Intent.
const WalkSystem = "motion"

// A Walker is the component of a character that WalkSystem moves. Rules may change
// its Params at any time.
type Walker struct {
	Params `net:"owner,snap"`
}

// Install adds walkers to a game. It may be called twice.
func Install(g *foretick.Game) {
	if g.HasSystem(WalkSystem) {
		return
	}
	foretick.Replicate[Walker](g)
	foretick.Replicate[footing](g)
	foretick.NeverSave[footing](g)
	foretick.Replicate[components.Body](g)
	foretick.Replicate[components.Intent](g)
	foretick.Replicate[components.Obstacle](g)
	clocks.Declare(g, clocks.Motion)
	g.AddSystem(foretick.Simulate, WalkSystem, walk, foretick.Before(foretick.PredictedCommandsSystem), foretick.If(clocks.Motion.Running))
}

// AddWalker makes e a character that stands at a place, and does as its
// components.Intent says.
func AddWalker(w *ecs.World, e ecs.Entity, p Params, at foretick.Transform) {
	ecs.Set(w, e, at)
	ecs.Set(w, e, Walker{p})
	ecs.Set(w, e, components.Body{Grounded: true})
	ecs.Set(w, e, components.Intent{Yaw: at.Yaw, Pitch: at.Pitch})
}

func walk(c *foretick.Context) {
	walkers := ecs.NewFilter1[components.Intent](c.World()).With(ecs.Type[Walker]())
	if walkers.Count() == 0 {
		return
	}
	stepper := NewStepper(c)
	for q := walkers.Read(); q.Next(); {
		stepper.Step(q.Entity(), q.Get())
	}
}

// Step is Move on a walker's components. A Stepper also has it carried and restrained.
func Step(p Params, at *foretick.Transform, body *components.Body, in *components.Intent, world geom.Collider, dt float64) {
	s := Move(p,
		State{Pos: at.Pos, Vel: body.Vel, Grounded: body.Grounded, Crouched: body.Crouched},
		Wish{Move: in.Move, Jump: in.Held.Has(components.Jump), Sprint: in.Held.Has(components.Sprint), Crouch: in.Held.Has(components.Crouch)},
		world, dt)
	at.Pos, at.Yaw, at.Pitch = s.Pos, in.Yaw, in.Pitch
	*body = components.Body{Vel: s.Vel, Grounded: s.Grounded, Crouched: s.Crouched}
}
