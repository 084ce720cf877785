package components

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
)

// Buttons is a set of the 16 buttons.
type Buttons uint16

// The buttons.
const (
	Jump Buttons = 1 << iota
	Sprint
	Crouch
	Fire
	Aim
	Reload
	Use // no built-in system reads it
	NextWeapon
	Slot1
	Slot2
	Slot3
	Slot4
	Custom1 // these three are the game's own
	Custom2
	Custom3
	// Pulse is not for a player to press. It flips a few times a second while
	// Fire is down, which tells a held trigger from a lost player's repeated input.
	Pulse
)

// Has reports whether any of the buttons in which are in the set.
func (b Buttons) Has(which Buttons) bool { return b&which != 0 }

// An Intent is what a body is being told to do on this tick. Package players
// writes that of each pawn from its player's input, and a game's AI writes an
// NPC's. Motion, weapons and a game's own vehicles read it.
type Intent struct {
	// Move is in world space, and at most 1 along each axis.
	Move geom.Vec2 `net:"-"`
	// Yaw and Pitch are where it wants to look.
	Yaw, Pitch float64 `net:"-"`
	// Held is the buttons that are down, and Pressed those that went down on this tick.
	Held    Buttons `net:"owner,snap"`
	Pressed Buttons `net:"-"`
	// Since is the tick on which Fire or Pulse last changed.
	Since foretick.Tick `net:"owner,snap"`
}

// Hold sets the buttons for a tick, and works out which were pressed. Call it
// on every tick, or a press lasts until the next call.
func (in *Intent) Hold(buttons Buttons, tick foretick.Tick) {
	if (buttons ^ in.Held).Has(Fire | Pulse) {
		in.Since = tick
	}
	in.Held, in.Pressed = buttons, buttons&^in.Held
}
