package abilities

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// A Stage is a moment in a cast.
type Stage uint8

// The stages.
const (
	Began       Stage = iota // it has a CastTime, which has begun
	Released                 // it has gone off; a channel does on each pulse
	Ended                    // its Channel has run its course
	Interrupted              // it was stopped in its CastTime or its Channel
)

// Event is the event of a cast reaching a stage. Its source is the caster. It plays once on each
// machine that sees the caster, and at once on the caster's own.
type Event struct {
	ID      CastID
	Ability ID
	Stage   Stage `net:"enum=4"`
	// Pulse counts a channel's releases from 0.
	Pulse uint32
	// Aim names no Entity that this machine cannot see.
	Aim Aim
}

// EventKey makes a stage of a cast the same event on whichever tick it falls.
func (e Event) EventKey() uint64 {
	const odd = 0x9e3779b97f4a7c15 // spreads the stage and the pulse over all 64 bits
	step := uint64(e.Stage)
	if e.Stage == Released {
		step += uint64(e.Pulse) << 2
	}
	return (uint64(e.ID.Caster)<<32 | uint64(e.ID.Number)) + step*odd
}

func (k *Caster) emit(c *foretick.Context, e ecs.Entity, stage Stage) {
	foretick.Emit(c, e, foretick.ToViewers(), k.cast(e).event(stage))
}

func (cast Cast) event(stage Stage) Event {
	return Event{ID: cast.ID, Ability: cast.Ability, Stage: stage, Pulse: cast.Pulse, Aim: cast.Aim}
}

func hideTarget(_ *foretick.Context, e *Event, to foretick.Recipient) bool {
	if !to.Sees(e.Aim.Entity) {
		e.Aim.Entity = 0
	}
	return true
}
