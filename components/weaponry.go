package components

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// Weaponry is where a package of weapons, such as combat, and package players meet. The first
// fills it in, through foretick.Attached. It is zero in a game that has no weapons.
type Weaponry struct {
	// System is the first Simulate system that reads a pawn's Intent. It runs after walkers have moved.
	System string
	// Pull is told on every tick, in the Input phase, whether a local player's Fire button is
	// down, and where they aim at full precision.
	Pull func(c *foretick.Context, p foretick.PlayerID, pawn ecs.Entity, down bool, yaw, pitch float64)
}
