// Package combat is damage, lag compensation and guns. Each works without those after it.
//
// [InstallDamage] gives a game blows, health and death. [InstallLagCompensation] lets it ask what
// a shot touches in the world as its shooter saw it. [Install] adds both, and weapons that are
// predicted on the shooter's machine and judged by the authority.
//
// A game lists its weapons as data, gives a body a [Shooter], and gives targets
// a hitbox and health. The body's components.Intent does the rest. A
// client sends only what it wants to do, never a victim, a position or damage.
package combat

import (
	"cmp"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/clocks"
)

// The systems that Install adds.
const (
	// WeaponsSystem (Simulate, before predicted commands) swaps and reloads.
	WeaponsSystem = "weapons"
	// FireSystem (Simulate, after predicted commands) fires held triggers and bursts.
	FireSystem = "fire"
	// ShotsSystem (Rules) deals the damage of this tick's shots, and writes their results.
	ShotsSystem = "shots"
	// DamageSystem (Rules) takes damage off health, and kills.
	DamageSystem = "damage"
	// StreamsSystem (Rules) gives shooters their sources and epochs.
	StreamsSystem = "shot-streams"
	// HistorySystem (Publish) records hitboxes and obstacles for lag compensation.
	HistorySystem = "hitbox-history"
	// StanceSystem (Publish) records where each player's shooter stood and looked.
	StanceSystem = "stance-history"
	// ResultsSystem (Present, after events) settles local shots from state and by timeout.
	ResultsSystem = "shot-results"
)

// Config is a game's weapons and rules of damage. A zero field takes the default
// given with it.
type Config struct {
	// Weapons are numbered from 1: Weapons[0] is WeaponID 1.
	Weapons []Weapon
	// Tuned gives the weapons in place of that, from values that can change as the match runs.
	Tuned foretick.Tuned[[]Weapon]
	// Tolerance is how far a ShotRequest may aim from the shooter's view.
	Tolerance Tolerance
	// HoldTimeout stops a held trigger whose player has gone silent: 500 ms. Keep it
	// above the 200 ms between the flips of components.Pulse, or held fire stutters.
	HoldTimeout time.Duration
	// Timeout is how long a predicted shot waits for its result: 2 s. If it is
	// negative the shot waits for ever.
	Timeout time.Duration

	// The rest is as in DamageConfig. Leave it out if the game has called InstallDamage.
	FriendlyFire bool
	Health       func(w *ecs.World, e ecs.Entity) *float64
	Absorb       func(c *foretick.Context, target ecs.Entity, damage float64) float64
	OnHurt       func(c *foretick.Context, b Blow)
	OnKill       func(c *foretick.Context, k Killed)
}

// Tolerance is an angle in radians for each situation. The widest that applies
// is used.
type Tolerance struct {
	Hip        float64 // 0.05
	Aimed      float64 // 0.02, in place of Hip while the Aim button is down
	Recoil     float64 // 0.12, just after a shot
	ViewChange float64 // 0.25, just after Shooter.ViewChanged
	Turret     float64 // 0.1, for a Shooter with that Mount
	Vehicle    float64 // 0.2, likewise
}

// An armoury is a game's Config, checked and filled in.
type armoury struct {
	Config
	installed bool
	listeners []func(*foretick.Context, Result)
}

// Install adds weapons to a game, with damage and lag compensation unless it has them already.
func Install(g *foretick.Game, c Config) {
	a, _ := foretick.Attached[armoury](g)
	if a.installed {
		panic("combat: Install was called twice; list all of the game's weapons in one Config")
	}
	a.Config, a.installed = c.filled(), true
	if err := a.stock(g); err != nil {
		panic("combat: " + err.Error())
	}
	clocks.Declare(g, clocks.Weapons)
	register(g)

	foretick.HandleCommand(g, foretick.CommandOptions{Unreliable: true, Predicted: true, PerSecond: a.requestRate()}, a.handleRequest)
	foretick.HandleCommand(g, foretick.CommandOptions{Predicted: true, PerSecond: 60}, a.handleTrigger)
	foretick.DeclareEvent[Fired](g, foretick.EventOptions{Patience: a.Timeout})
	foretick.PackEvent(g, packFired, unpackFired)
	keepSecrets(g)
	weaponry, _ := foretick.Attached[components.Weaponry](g)
	*weaponry = components.Weaponry{System: WeaponsSystem, Pull: Pull}
	foretick.OnResult(g, a.hearReply)
	foretick.OnEventStatus(g, a.hearFired)

	running := foretick.If(clocks.Weapons.Running)
	g.AddSystem(foretick.Simulate, WeaponsSystem, a.tendWeapons, foretick.Before(foretick.PredictedCommandsSystem), running)
	g.AddSystem(foretick.Simulate, FireSystem, a.fireHeld, foretick.After(foretick.PredictedCommandsSystem), running)
	g.AddSystem(foretick.Rules, ShotsSystem, settleShots, foretick.Before(DamageSystem))
	damage := DamageConfig{c.FriendlyFire, c.Health, c.Absorb, c.OnHurt, c.OnKill}
	if !g.HasSystem(DamageSystem) || !damage.empty() {
		InstallDamage(g, damage)
	}
	g.AddSystem(foretick.Rules, StreamsSystem, assignStreams)
	InstallLagCompensation(g)
	g.AddSystem(foretick.Publish, StanceSystem, recordStances)
	g.AddSystem(foretick.Present, ResultsSystem, a.settleLocal, foretick.After(foretick.EventsSystem))
}

func register(g *foretick.Game) {
	foretick.Replicate[Shooter](g)
	foretick.OnSave(g, exportShooter)
	foretick.Replicate[Stream](g)
	foretick.Replicate[components.Intent](g)
	foretick.RegisterResource[counters](g)
	foretick.Replicate[accepted](g)
	foretick.NeverSave[counters](g)
	foretick.NeverSaveEntitiesWith[Stream](g)
	foretick.NeverSaveEntitiesWith[accepted](g)
	foretick.KeepHistory[stance](g)
}

func armouryOf(g *foretick.Game) *armoury {
	a, _ := foretick.Attached[armoury](g)
	if !a.installed {
		panic("combat: the game has no weapons; call combat.Install first")
	}
	return a
}

func (c Config) filled() Config {
	t := &c.Tolerance
	t.Hip, t.Aimed, t.Recoil = cmp.Or(t.Hip, 0.05), cmp.Or(t.Aimed, 0.02), cmp.Or(t.Recoil, 0.12)
	t.ViewChange, t.Turret, t.Vehicle = cmp.Or(t.ViewChange, 0.25), cmp.Or(t.Turret, 0.1), cmp.Or(t.Vehicle, 0.2)
	c.HoldTimeout, c.Timeout = cmp.Or(c.HoldTimeout, 500*time.Millisecond), cmp.Or(c.Timeout, 2*time.Second)
	return c
}
