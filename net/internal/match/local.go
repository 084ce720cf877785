package match

import (
	"errors"
	"log/slog"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/stats"
)

// A Local is a player on this machine.
type Local struct {
	// Player is zero until they are seated.
	engine.Join
	// Guest marks a bot that shares an offline world.
	Guest    bool
	Controls engine.Controls
	// Renew, if set, makes controls that remember no earlier world.
	Renew func(*engine.Game) engine.Controls
	// Answered, if set, is told when they are given a seat, or why they are not.
	Answered func(engine.PlayerID, error)
}

// Answer tells whoever waits for it that the player has their seat, or why not.
func (who *Local) Answer(err error) {
	if who.Answered != nil {
		who.Answered(who.Player, err)
	}
}

// Seat gives the player their place in a loop, unless they have it.
func (who *Local) Seat(l *engine.Loop) {
	if slices.ContainsFunc(l.Seats, func(s *engine.Seat) bool { return s.Player == who.Player }) {
		return
	}
	controls := who.Controls
	if who.Renew != nil {
		controls = who.Renew(l.Game)
	}
	l.Seats = append(l.Seats, &engine.Seat{Player: who.Player, Controls: controls, Log: engine.NewLog(l.Def), Guest: who.Guest})
}

// An Uplink is what a guest's world has of its session.
type Uplink struct {
	Plan *Plan
	// Conn leads to the host, or did. A world that outlives its host is given another.
	Conn  *link.Conn
	Meter *stats.Meter
	// State is the world's own. It ends only for what is found here, or confirmed here.
	State State
	// Before is what the machine has of an earlier copy of the same world.
	Before Memory
	// Refused lists this machine's players whom the rules did not let in when their tick came.
	Refused []engine.PlayerID
	// Warning is as in play.Status.
	Warning string
}

// Tell sends a reliable message. If the link has no room, the world ends.
func (u *Uplink) Tell(msg []byte) {
	err := u.Conn.SendReliable(msg)
	if err != nil && !errors.Is(err, link.ErrClosed) {
		u.State.Fail(&link.Error{Cause: link.Overloaded, Detail: err.Error()})
	}
}

// A Memory is what a machine keeps of a world that it may have to build again.
type Memory struct {
	// Loop is nil if it has nothing.
	Loop *engine.Loop
	// Heard is how far it has had the reliable events.
	Heard sim.Cursor
	// Confirmed is a peer's last confirmed tick. Holds is the same, unless its world is known to be wrong.
	Confirmed, Holds engine.Tick
	// State notes what brings another peer to a tick, or with zero to that one. What it returns may run on any goroutine.
	State func(tick, eventsSince engine.Tick) func() Parcel
	// Warning is for the next copy to show.
	Warning string
}

// A Parcel is a message, and bytes that follow it in pieces.
type Parcel struct{ Head, Body []byte }

// MayHaveMissedEvents reports ticks of which this machine will never hear, in a game that has
// reliable events. How many were lost is not known, so it counts one.
func (u *Uplink) MayHaveMissedEvents(def *engine.Definition, log *slog.Logger) {
	if slices.ContainsFunc(def.Events, func(e *engine.EventDef) bool { return e.Reliable }) {
		u.Meter.Shared.EventsLost++
		log.Warn("this machine has missed some ticks for good, and any reliable events in them")
	}
}
