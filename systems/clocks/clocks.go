// Package clocks gives gameplay named clocks, which Rules can pause for a hitstop
// or suspend for longer. Ticks, the network and all else carry on.
package clocks

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// A Clock is the name of one flow of gameplay time.
type Clock string

// The clocks that the built-in systems run on. Each is declared by its system.
const (
	Motion  Clock = "motion"  // walkers
	Weapons Clock = "weapons" // firing, reloading and swapping
)

const maxClocks = 8

// names is sorted, so that the order of declaration never reaches the wire.
type names []Clock

// pauses is the resource that holds each clock's latest pause. A clock's time is
// then a function of the tick, which a client can predict and which costs
// nothing to send.
type pauses struct {
	Of [maxClocks]pause `net:"snap"`
}

type pause struct {
	Earlier     foretick.Tick // ticks lost to the pauses before this one
	From, Until foretick.Tick // paused on From, and running again on Until
}

// Declare gives the game these clocks, of which it may have 8. Declaring one
// twice is harmless.
func Declare(g *foretick.Game, clocks ...Clock) {
	foretick.ReplicateResource[pauses](g)
	foretick.NeverSave[pauses](g)
	known, _ := foretick.Attached[names](g)
	for _, clock := range clocks {
		at, found := slices.BinarySearch(*known, clock)
		if found {
			continue
		}
		if len(*known) == maxClocks {
			panic(fmt.Sprintf("clocks: cannot declare %q: a game has at most %d clocks; share one of %q", clock, maxClocks, *known))
		}
		*known = slices.Insert(*known, at, clock)
		g.AddClock(string(clock), clock.Now)
		// This puts the name in the schema, so a build with other clocks is refused.
		foretick.AddStatic(g, clock, []byte(clock))
	}
}

func (k Clock) pause(c *foretick.Context) pause {
	at := k.number(c)
	return ecs.ReadResource[pauses](c.World()).Of[at]
}

func (k Clock) pauseToChange(c *foretick.Context) *pause {
	at := k.number(c)
	return &ecs.Resource[pauses](c.World()).Of[at]
}

func (k Clock) number(c *foretick.Context) int {
	known, _ := foretick.Attached[names](c.Game())
	at := slices.Index(*known, k)
	if at < 0 {
		panic(fmt.Sprintf("clocks: the game has no clock called %q; add it with clocks.Declare", k))
	}
	return at
}

// Running reports whether the clock advances on this tick. To pause a system
// with the clock, add it with foretick.If(clock.Running).
func (k Clock) Running(c *foretick.Context) bool {
	p := k.pause(c)
	return c.Tick() < p.From || c.Tick() >= p.Until
}

// Now counts the ticks on which the clock has run, this one included.
func (k Clock) Now(c *foretick.Context) foretick.Tick {
	p := k.pause(c)
	return c.Tick() - p.Earlier - (min(max(c.Tick()+1, p.From), p.Until) - p.From)
}

// Dt is the length of this tick on the clock, in seconds: zero while it is paused.
func (k Clock) Dt(c *foretick.Context) float64 {
	if k.Running(c) {
		return c.Dt()
	}
	return 0
}

// Hitstop pauses the clocks for d, from the next tick. Hitstops that overlap do
// not add up: the one that ends last holds. It belongs to Rules.
func Hitstop(c *foretick.Context, d time.Duration, paused ...Clock) {
	c.RequirePhase("clocks.Hitstop", foretick.Rules)
	next := c.Tick() + 1
	for _, clock := range paused {
		p := clock.pauseToChange(c)
		if p.Until < next {
			*p = pause{Earlier: p.Earlier + p.Until - p.From, From: next}
		}
		p.Until = max(p.Until, next+c.Ticks(d))
	}
}

// Suspend pauses the clocks from the next tick until Resume, as for a shop between
// waves. It belongs to Rules.
func Suspend(c *foretick.Context, paused ...Clock) {
	c.RequirePhase("clocks.Suspend", foretick.Rules)
	Hitstop(c, 0, paused...)
	for _, clock := range paused {
		clock.pauseToChange(c).Until = math.MaxInt32
	}
}

// Resume has the clocks run from the next tick, whatever paused them. It belongs to Rules.
func Resume(c *foretick.Context, clocks ...Clock) {
	c.RequirePhase("clocks.Resume", foretick.Rules)
	for _, clock := range clocks {
		p := clock.pauseToChange(c)
		p.Until = min(p.Until, c.Tick()+1)
	}
}
