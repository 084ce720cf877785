package players

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
)

// pulseEvery is how often the Pulse button flips. It is well inside the time
// after which a weapon gives up on a held trigger.
const pulseEvery = 200 * time.Millisecond

func applyInputs(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter2[components.Intent, foretick.Owner](w).With(ecs.Type[Pawn]()).Query(); q.Next(); {
		intent, owner := q.Get()
		intend(c, q.Entity(), intent, foretick.InputOf[MoveInput](c, owner.Player))
	}
	for q := ecs.NewFilter2[Controller, foretick.Owner](w).Query(); q.Next(); {
		controller, owner := q.Get()
		in := foretick.InputOf[MoveInput](c, owner.Player)
		controller.Yaw, controller.Pitch = in.Yaw, in.Pitch
	}
}

func intend(c *foretick.Context, pawn ecs.Entity, intent *components.Intent, in MoveInput) {
	w := c.World()
	if at, placed := ecs.Read[foretick.Transform](w, pawn); placed && ecs.Has[components.Dead](w, pawn) {
		in = MoveInput{Yaw: at.Yaw, Pitch: at.Pitch}
	} else if ecs.Has[components.Frozen](w, pawn) || components.RestraintOf(c, pawn).Helpless() {
		in = MoveInput{Yaw: in.Yaw, Pitch: in.Pitch}
	}
	intent.Move, intent.Yaw, intent.Pitch = in.Move, in.Yaw, in.Pitch
	intent.Hold(in.Buttons, c.Tick())
}

func pullTriggers(c *foretick.Context) {
	weaponry, _ := foretick.Attached[components.Weaponry](c.Game())
	for p := range c.LocalPlayers() {
		in := foretick.LocalInputs[MoveInput](c, p).At(c.Tick())
		if in == nil {
			continue
		}
		in.Buttons &^= components.Pulse
		if in.Buttons.Has(components.Fire) && c.Tick()/max(c.Ticks(pulseEvery), 1)%2 == 1 {
			in.Buttons |= components.Pulse
		}
		if weaponry.Pull != nil {
			weaponry.Pull(c, p, LocalPawn(c, p), in.Buttons.Has(components.Fire), in.Yaw, in.Pitch)
		}
	}
}
