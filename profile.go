package foretick

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// A Profile is plain data that sets a game's network posture. A zero field
// takes the default given with it.
type Profile struct {
	// Offline rules out every networked model.
	Offline bool
	// Players is the most seats that a match has: 30.
	Players int
	// TickRate is simulation steps, and inputs, a second: 60.
	TickRate int
	// SendRate is how often a second the server wakes, steps and sends. It must
	// divide TickRate, and is half of it when that is even.
	SendRate int

	// RewindWindow is the longest round trip for which the server judges a
	// player's actions by what they saw: 200 ms. A negative one turns that off.
	RewindWindow time.Duration

	// RollbackWindow is how many ticks a peer may guess before it stalls: 8.
	RollbackWindow int
	// SnapshotBudget, if set, ends a peer match whose saved state takes more bytes.
	SnapshotBudget int
}

// Filled returns the profile with its defaults filled in.
func (p Profile) Filled() Profile {
	p.Players = cmp.Or(p.Players, 30)
	p.TickRate = cmp.Or(p.TickRate, 60)
	p.SendRate = cmp.Or(p.SendRate, p.TickRate/(2-p.TickRate&1))
	p.RewindWindow = cmp.Or(p.RewindWindow, 200*time.Millisecond)
	p.RollbackWindow = cmp.Or(p.RollbackWindow, 8)
	return p
}

// Check names the first value of a filled profile that is out of range.
func (p Profile) Check() error {
	within := func(name string, v, lo, hi int) error {
		if v < lo || v > hi {
			return fmt.Errorf("the profile's %s is %d; it must be from %d to %d", name, v, lo, hi)
		}
		return nil
	}
	if err := cmp.Or(
		within("Players", p.Players, 1, 4096),
		within("TickRate", p.TickRate, 1, 120),
		within("SendRate", p.SendRate, 1, p.TickRate),
		within("RewindWindow, in ms,", max(0, int(p.RewindWindow.Milliseconds())), 0, 2000),
		within("RollbackWindow", p.RollbackWindow, 1, 60),
	); err != nil {
		return err
	}
	if p.TickRate%p.SendRate != 0 {
		return errors.New("the profile's SendRate must divide its TickRate")
	}
	return nil
}
