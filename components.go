package foretick

import (
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
)

// Transform is where an entity is and which way it faces.
type Transform struct {
	// Pos is kept to 1/65536 m, and onlookers get 1/64 m. Z is up; a 2D game leaves it alone.
	Pos geom.Vec3 `net:"step=1/65536,view=1/64,length" rev1:"step=1/1024"`
	// Yaw and Pitch are in radians. They are kept to 22 bits, and onlookers get 9.
	Yaw, Pitch float64 `net:"angle=22,view=9" rev1:"angle=16"`
	// Teleports counts calls to Teleport, modulo 256, so that none is drawn as movement.
	Teleports uint8 `net:"cut"`
}

// Teleport moves the entity to pos without its being drawn on the way.
func (t *Transform) Teleport(pos geom.Vec3) {
	t.Pos = pos
	t.Teleports++
}

// Owner names the player that an entity belongs to. That player's client predicts
// the entity, gets its owner-only fields, and may aim commands at it.
type Owner struct {
	// Player is zero for nobody.
	Player PlayerID
}

// Unpredicted is a tag for what a player owns and commands but does not predict, such as an
// army. Its owner is sent it at any distance, with its owner-only fields, and draws it as
// others do. It takes an ordinary tier, and sees nothing unless it has a Vision. Spawn it in Rules.
type Unpredicted = engine.Unpredicted

// OwnerOnly is a tag that keeps a whole entity from all but its owner. Like all
// secrecy it holds under the server model alone.
type OwnerOnly = engine.OwnerOnly

// AlwaysPredicted is a tag that has every client predict an entity with no
// owner, such as a moving platform.
type AlwaysPredicted = engine.AlwaysPredicted

// PredictedByViewers has the players who see an entity predict it, as its owner does. Give it to
// cars that bump, and to the ball or the crate that they push, and move all of them in Simulate.
//
// With a Radius, a player predicts the entity once it is that near to something that they own and
// predict, other than a predicted spawn, and until it is a fifth further. Otherwise they interpolate it.
//
// Those who predict it are sent its `owner` and `team` fields and its owner's inputs, but no
// field that is tagged `private`. Spectators do not predict it, and nobody does if it is
// Unpredicted. A child needs one of its own. If its parent has one too, the child is predicted
// whenever the parent is, and its own Radius does not count.
type PredictedByViewers struct {
	// Radius is in the game's units. Zero is any distance.
	Radius float64 `net:"snap"`
}

// Predicted is the tag that a client of the server model puts on what it
// predicts. Presentation may read it. The simulation must not, since no other
// world has it.
type Predicted = engine.Predicted
