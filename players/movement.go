package players

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/motion"
	"github.com/foretick/foretick/systems/smoothing"
)

// Movement is the two halves of moving a pawn with no wait for the server. To change one,
// embed PredictedMovement in a type of your own, and give that to Config.Movement.
type Movement interface {
	// Step moves one walking pawn by one tick. It is called in motion.WalkSystem, inside a query:
	// offline, on the server, on every peer, in prediction and in resimulation. So it must keep its
	// state in components. The input is what the pawn's Intent holds by then, which for a dead or
	// frozen pawn is no move and no button.
	Step(c *foretick.Context, pawn ecs.Entity, in MoveInput)
	// Reconcile is foretick.ReconcileSystem. It must call Context.Reconcile, or
	// PredictedMovement.Reconcile, and returns what that moved.
	Reconcile(c *foretick.Context) []foretick.Correction
}

// PredictedMovement is the Movement that Install runs unless it is given another.
type PredictedMovement struct{}

// Step moves one walker by one tick of an input. It is all that offline play, the server,
// prediction and resimulation do to it. It belongs to Simulate. Called from a system of the
// game's own, it first writes the input to the pawn's Intent, as IntentSystem would.
func (PredictedMovement) Step(c *foretick.Context, pawn ecs.Entity, in MoveInput) {
	w := c.World()
	if pass := ecs.Scratch[walkPass](w); pass.open {
		pass.stepper.Step(pawn, components.Intent{Move: in.Move, Yaw: in.Yaw, Pitch: in.Pitch, Held: in.Buttons})
		return
	}
	intent := ecs.Get[components.Intent](w, pawn)
	if intent == nil || !ecs.Has[motion.Walker](w, pawn) {
		return
	}
	intend(c, pawn, intent, in)
	motion.NewStepper(c).Step(pawn, *intent)
}

// Reconcile rolls back all that was predicted if the authority disagreed, replays
// the logged inputs, and leaves the error on the visual children. It returns
// what moved, and belongs to Receive.
func (PredictedMovement) Reconcile(c *foretick.Context) []foretick.Correction {
	moved := c.Reconcile()
	smoothing.Absorb(c, moved)
	return moved
}

// A walkPass is open while walk runs. The intents are written by then, and all share one stepper.
type walkPass struct {
	open    bool
	stepper motion.Stepper
}

// walk is motion.WalkSystem in a game with players: pawns move by m, and other walkers as ever.
func walk(c *foretick.Context, m Movement) {
	w := c.World()
	pass := ecs.Scratch[walkPass](w)
	*pass = walkPass{open: true, stepper: motion.NewStepper(c)}
	defer func() { pass.open = false }()
	for q := ecs.NewFilter1[components.Intent](w).With(ecs.Type[motion.Walker]()).Read(); q.Next(); {
		e, in := q.Entity(), q.Get()
		if ecs.Has[Pawn](w, e) {
			m.Step(c, e, MoveInput{Move: in.Move, Yaw: in.Yaw, Pitch: in.Pitch, Buttons: in.Held})
		} else {
			pass.stepper.Step(e, in)
		}
	}
}
