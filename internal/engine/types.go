// Package engine is the untyped half of package foretick: a game's definition,
// the frame and the loop. The network code drives it; games never see it,
// though several of its types have aliases or twins there; see layout.DeclareTwins.
package engine

import (
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/store"
)

// A PlayerID names a player for a whole match. Zero is nobody.
type PlayerID uint16

// A ConnID names one connection to a match. Zero is the host process.
type ConnID uint32

// A Tick numbers a step of the simulation. The first is 1.
type Tick uint32

// Owner names the player that an entity belongs to.
type Owner struct{ Player PlayerID }

// Predicted marks, on a predicting client, the entities that it simulates.
type Predicted struct{}

// AlwaysPredicted asks every client to predict an entity that has no owner.
type AlwaysPredicted struct{}

// PredictedByViewers asks the players who see an entity to predict it, as its owner does.
type PredictedByViewers struct {
	// Radius is in the game's units. Zero is any distance.
	Radius float64 `net:"snap"`
}

// OwnerOnly keeps a whole entity from all but its owner.
type OwnerOnly struct{}

// Transform is where an entity is and which way it faces.
type Transform struct {
	Pos        geom.Vec3 `net:"step=1/65536,view=1/64,length" rev1:"step=1/1024"`
	Yaw, Pitch float64   `net:"angle=22,view=9" rev1:"angle=16"`
	// Teleports counts jumps, modulo 256, so that none is drawn as movement.
	Teleports uint8 `net:"cut"`
}

// SpawnKey is on an entity that a player spawned in the Simulate phase. It lets
// that player name the entity before its id is certain.
type SpawnKey struct {
	Owner   PlayerID `net:"owner,snap"`
	Tick    Tick     `net:"owner,snap"`
	Ordinal uint16   `net:"owner,snap"`
}

// Entity is the key as a provisional id.
func (k SpawnKey) Entity() store.Entity {
	return store.MakeKey(uint16(k.Owner), uint32(k.Tick), k.Ordinal)
}

// Admission is the resource by which Rules stop players from joining.
type Admission struct{ Closed bool }

// A Phase is one stage of the loop.
type Phase uint8

// The phases, in the order in which they run.
const (
	Start Phase = iota
	Receive
	Input
	Simulate
	Rules
	Publish
	Send
	Present
	phaseCount
)

// String gives the phase's name.
func (p Phase) String() string {
	return [...]string{"Start", "Receive", "Input", "Simulate", "Rules", "Publish", "Send", "Present", "no"}[min(p, phaseCount)]
}

// Names of the systems that every game has.
const (
	ReconcileSystem         = "reconcile"
	SampleInputSystem       = "sample-input"
	RoundInputSystem        = "round-input"
	PredictedCommandsSystem = "predicted-commands"
	CommandsSystem          = "commands"
	EventsSystem            = "events"
)
