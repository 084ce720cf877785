package components

import "github.com/foretick/foretick"

// Pawn is the tag on the one body that a player is in charge of. Its Owner says
// which player.
type Pawn struct{}

// Frozen is a tag that makes a pawn ignore its player's movement and buttons.
// It can still look around.
type Frozen struct{}

// Dead is on what has been killed. It ignores input, and shots pass through it.
type Dead struct {
	Tick foretick.Tick `net:"snap"`
	// Victim owned it when it died. Either may be zero, for nobody.
	Victim, Killer foretick.PlayerID `net:"snap"`
	// Scored is set once the match has counted the death.
	Scored bool `net:"-"`
}

// Respawn asks for a new pawn for the player who owns the entity that it is on.
type Respawn struct {
	// At is the earliest tick for it.
	At foretick.Tick `net:"snap"`
}

// Health is the smallest attribute set, and the one that weapons wear down
// unless a game names another.
type Health struct {
	Current float64 `net:"step=1/65536,view=1,snap" attr:"min=0,max=Max" rev1:"step=1/256"`
	Max     float64 `net:"step=1/65536,view=1,snap" attr:"min=0" rev1:"step=1/256"`
}
