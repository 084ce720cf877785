// Package abilities is spells, skills and attacks, with their costs, cooldowns and cast times.
//
// A game lists its abilities as data, and gives them to an entity with [Grant]. A player casts
// with [Ask], and an NPC with [Start]. The caster's client predicts all that a cast does to the
// caster. The authority checks range and sight, and decides what it does to anyone else.
package abilities

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
)

// Clock is the gameplay clock that cooldowns, cast times and channels run on.
const Clock clocks.Clock = "abilities"

// The systems that Install adds.
const (
	// CastSystem (Simulate, after predicted commands) interrupts and releases casts.
	CastSystem = "casts"
	// LandSystem (Rules, last but for effects) finds whom this tick's casts have reached.
	LandSystem = "casts-land"
	// RefusalsSystem (Present, after events) tells the listeners of OnRefused.
	RefusalsSystem = "cast-refusals"

	endSystem = "casts-end"
)

// Config is a game's abilities.
type Config struct {
	// Abilities has each under an ID of the game's choosing. A build with others is refused at the join.
	Abilities map[ID]Ability
	// Tuned gives the abilities in place of that, from values that can change as the match runs.
	Tuned foretick.Tuned[map[ID]Ability]
	// Height is how far above a caster's Transform its projectiles and its line of sight start,
	// in the game's units: 1 m.
	Height float64
	// Vertical lets casts be aimed up and down. Otherwise an Aim's Pitch is zero and its Point is
	// level with the caster, whatever a client sends, so that nobody shoots over the walls of a flat game.
	Vertical bool
}

// A table is a game's Config, checked and indexed.
type table struct {
	installed bool
	abilities [math.MaxUint8 + 1]*Ability
	height    float64
	vertical  bool
	listeners []func(*foretick.Context, Refused)
}

// askRate is how many casts a player may ask for in a second. Cooldowns are the real limit.
const askRate = 30

// Install adds abilities to a game, with lag compensation. Call effects.Install first, and
// projectiles.Install if any has a Projectile.
func Install(g *foretick.Game, c Config) {
	t, _ := foretick.Attached[table](g)
	switch {
	case t.installed:
		panic("abilities: Install was called twice; list all of the game's abilities in one Config")
	case !g.HasSystem(effects.TickSystem):
		panic("abilities: the game has no effects; call effects.Install first, with an empty Config if need be")
	case !(c.Height >= 0) || math.IsInf(c.Height, 0):
		panic("abilities: Height must be finite and not negative")
	}
	t.installed, t.height, t.vertical = true, c.Height, c.Vertical
	if t.height == 0 {
		t.height = g.Scale()
	}
	if err := t.stock(g, c); err != nil {
		panic("abilities: " + err.Error())
	}
	combat.InstallLagCompensation(g)
	clocks.Declare(g, Clock)
	foretick.Replicate[Caster](g)
	foretick.OnSave(g, forgetCasts)
	foretick.RegisterResource[serials](g)
	foretick.NeverSave[serials](g)
	foretick.HandleCommand(g, foretick.CommandOptions{Predicted: true, PerSecond: askRate}, t.handleRequest)
	foretick.OnResult(g, hearReply)
	foretick.DeclareEvent[Event](g, foretick.EventOptions{})
	foretick.OnSend(g, hideTarget)
	components.AddRestraint(g, t.restraint)
	g.AddSystem(foretick.Simulate, CastSystem, t.advanceAll, foretick.After(foretick.PredictedCommandsSystem))
	g.AddSystem(foretick.Rules, LandSystem, t.land, foretick.Last(), foretick.Before(effects.RulesSystem))
	g.AddSystem(foretick.Publish, endSystem, dropLandings)
	g.AddSystem(foretick.Present, RefusalsSystem, t.tellRefusals, foretick.After(foretick.EventsSystem))
}
