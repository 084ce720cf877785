package foretick

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"time"
)

// A Profile is plain data that sets a game's network posture. A zero field
// takes the default given with it.
type Profile struct {
	// Name is what lists of rooms call it.
	Name string
	// Offline rules out every networked model.
	Offline bool
	// Players is the most seats that a match has: 30.
	Players int
	// SeatHold is how long the seats of a machine that has crashed or lost its link are
	// held: 30 s. WholeMatch holds them to the end, and a negative one not at all.
	SeatHold time.Duration
	// TickRate is simulation steps, and inputs, a second: 60.
	TickRate int
	// SendRate is how often a second the server wakes, steps and sends. It must
	// divide TickRate, and is half of it when that is even.
	SendRate int

	// InterestRadius is how far, in metres, a player sees from each thing they own
	// that has a Transform. With zero they see everything, and all of it is Critical.
	InterestRadius float64
	// Tiers sets how often what they see is sent.
	Tiers Tiers
	// BudgetKbps is the most that a client is sent on average, and BurstKbps in any
	// one second, headers included: 64 and 256. A negative budget means none.
	BudgetKbps, BurstKbps int

	// RewindWindow is the longest round trip for which the server judges a
	// player's actions by what they saw: 200 ms. A negative one turns that off.
	RewindWindow time.Duration

	// RollbackWindow is how many ticks a peer may guess before it stalls: 8.
	RollbackWindow int
	// SnapshotBudget, if set, ends a peer match whose saved state takes more bytes.
	SnapshotBudget int
}

// WholeMatch is the SeatHold that never runs out.
const WholeMatch time.Duration = math.MaxInt64

// Tiers are the distances, in metres, and the rates, in sends a second, of the
// tiers. Critical is sent at the profile's SendRate.
type Tiers struct {
	// CriticalRadius is 40 and ImportantRadius 180. Beyond that lies Background.
	CriticalRadius, ImportantRadius float64
	// ScheduleRadius is 600. Nothing OnSchedule is sent from further away.
	ScheduleRadius float64
	// ImportantRate is 12 and BackgroundRate 2. ScheduleRate, 0.5, is that of a
	// Background entity that is OnSchedule.
	ImportantRate, BackgroundRate, ScheduleRate float64
}

// Filled returns the profile with its defaults filled in.
func (p Profile) Filled() Profile {
	p.Players = cmp.Or(p.Players, 30)
	p.SeatHold = cmp.Or(p.SeatHold, 30*time.Second)
	p.TickRate = cmp.Or(p.TickRate, 60)
	p.SendRate = cmp.Or(p.SendRate, p.TickRate/(2-p.TickRate&1))
	p.RewindWindow = cmp.Or(p.RewindWindow, 200*time.Millisecond)
	p.RollbackWindow = cmp.Or(p.RollbackWindow, 8)
	p.BudgetKbps = cmp.Or(p.BudgetKbps, 64)
	p.BurstKbps = cmp.Or(p.BurstKbps, max(256, p.BudgetKbps))
	t := p.Tiers
	p.Tiers = Tiers{
		cmp.Or(t.CriticalRadius, 40), cmp.Or(t.ImportantRadius, 180), cmp.Or(t.ScheduleRadius, 600),
		cmp.Or(t.ImportantRate, 12), cmp.Or(t.BackgroundRate, 2), cmp.Or(t.ScheduleRate, 0.5),
	}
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
		within("BurstKbps", p.BurstKbps, max(p.BudgetKbps, 1), 1<<30),
	); err != nil {
		return err
	}
	if t := p.Tiers; !(min(p.InterestRadius, t.CriticalRadius, t.ImportantRadius, t.ScheduleRadius) >= 0) || p.InterestRadius > 1e12 {
		return errors.New("the profile's radii must be finite and not negative")
	} else if !(min(t.ImportantRate, t.BackgroundRate, t.ScheduleRate) >= 0.25) {
		return errors.New("the profile's tier rates must be at least 0.25 a second")
	}
	if p.TickRate%p.SendRate != 0 {
		return errors.New("the profile's SendRate must divide its TickRate")
	}
	return nil
}
