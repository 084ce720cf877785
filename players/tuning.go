package players

import (
	"errors"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/motion"
)

func (k *walkers) followTuning(g *foretick.Game) {
	if k.tuned.IsZero() {
		return
	}
	if err := k.tuned.Follow(g, k.use); err != nil {
		panic("players: " + err.Error())
	}
	g.AddSystem(foretick.Simulate, RetuneSystem, k.retune, foretick.Before(IntentSystem))
}

func (k *walkers) use(p motion.Params) error {
	switch {
	case !(min(p.Radius, p.Height, p.CrouchHeight) > 0):
		return errors.New("a walker's Radius, Height and CrouchHeight must be above zero")
	case p.CrouchHeight > p.Height:
		return errors.New("a walker's CrouchHeight cannot be over its Height")
	case !(min(p.WalkSpeed, p.SprintSpeed, p.CrouchSpeed, p.Accel, p.AirAccel, p.Friction, p.JumpSpeed, p.Gravity, p.StepHeight) >= 0):
		return errors.New("a walker's speeds, accelerations and StepHeight cannot be negative")
	}
	k.params = p
	return nil
}

func (k *walkers) retune(c *foretick.Context) {
	old, replaced := k.tuned.Replaced(c)
	if !replaced {
		return
	}
	for q := ecs.NewFilter1[motion.Walker](c.World()).Query(); q.Next(); {
		if walker := q.Get(); walker.Params == old {
			walker.Params = k.params
		}
	}
}
