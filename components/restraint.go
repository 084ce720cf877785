package components

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// A Restraint is what holds an entity back on this tick, such as a slow, a stun or a cast. It
// is worked out from the world when it is asked for, and is not a component.
type Restraint struct {
	// Pace multiplies the speed of a walker or an agent. It is 1 for one that is free, above
	// that for one that is hasted, and 0 for one that cannot move.
	Pace float64
	// Disarmed keeps its guns from firing.
	Disarmed bool
}

// Helpless reports whether it can neither move nor fire, as under a stun. A pawn then ignores its
// player's movement and buttons, as a Frozen one does.
func (r Restraint) Helpless() bool { return r.Pace == 0 && r.Disarmed }

type restrainers []func(*foretick.Context, ecs.Entity) Restraint

// AddRestraint has RestraintOf ask of as well. It runs in Simulate, so it may read only what
// the entity's owner is sent. Packages effects and abilities each add one.
func AddRestraint(g *foretick.Game, of func(c *foretick.Context, e ecs.Entity) Restraint) {
	all, _ := foretick.Attached[restrainers](g)
	*all = append(*all, of)
}

// HasRestraints reports whether the game has called AddRestraint. A system that moves a crowd
// asks once, and so spares a game with none a call of RestraintOf for each entity.
func HasRestraints(g *foretick.Game) bool {
	all, _ := foretick.Attached[restrainers](g)
	return len(*all) > 0
}

// RestraintOf returns all that holds e back: the product of the paces, and Disarmed if any is.
func RestraintOf(c *foretick.Context, e ecs.Entity) Restraint {
	all, _ := foretick.Attached[restrainers](c.Game())
	sum := Restraint{Pace: 1}
	for _, of := range *all {
		r := of(c, e)
		sum.Pace *= r.Pace
		sum.Disarmed = sum.Disarmed || r.Disarmed
	}
	return sum
}
