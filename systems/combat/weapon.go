package combat

import (
	"cmp"
	"errors"
	"math"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// A WeaponID is a weapon's place in Config.Weapons, counted from 1. Zero is none.
type WeaponID uint8

// A Protocol is how a weapon's trigger reaches the authority.
type Protocol uint8

// The protocols. docs/combat.md gives the way in which each fails.
const (
	// Held reads the Fire button from each tick's input. It costs no extra bytes,
	// and is the one for the peer models.
	Held Protocol = iota
	// PerShot sends an unreliable ShotRequest for each shot, with finer aim than
	// the input has.
	PerShot
	// StartStop sends a reliable Trigger when the button goes down and when it comes up.
	StartStop
)

// A Weapon is data. Lengths are in the game's units. A zero field takes the
// default given with it.
type Weapon struct {
	Name     string
	Protocol Protocol
	// Automatic keeps firing while the trigger is down. Otherwise each press is one shot.
	Automatic bool
	// Interval is the least time between shots. It must be set.
	Interval time.Duration
	// MaxBurst ends a StartStop burst that has run this long: 5 s.
	MaxBurst time.Duration
	// Draw is how long it takes to swap to this weapon.
	Draw time.Duration

	// Magazine is how many rounds it holds. With zero it needs none.
	Magazine int
	// Reload is how long a reload takes. One starts by itself when the magazine is empty.
	Reload time.Duration

	// Damage is what each pellet does, and HeadFactor multiplies it on a head: 1.
	Damage, HeadFactor float64
	// Range is how far a pellet goes: 100 m.
	Range float64
	// Pellets is how many leave with each shot: 1.
	Pellets int
	// Spread is the most, in radians, that a pellet strays in yaw, and
	// PitchSpread in pitch. A top-down game leaves the second at zero.
	Spread, PitchSpread float64

	// Launch, if set, is called in place of a trace, to make a projectile. It runs
	// in Simulate, so what it makes with Context.Spawn(shot.Player) is predicted.
	Launch func(c *foretick.Context, shot Shot)
}

// A Shot is one firing of a weapon, as the simulation accepted it.
type Shot struct {
	Key        Key
	Shooter    ecs.Entity
	Player     foretick.PlayerID // zero for an NPC
	Weapon     WeaponID
	Origin     geom.Vec3
	Yaw, Pitch float64
}

func (w *Weapon) fill(scale float64) error {
	w.MaxBurst, w.HeadFactor = cmp.Or(w.MaxBurst, 5*time.Second), cmp.Or(w.HeadFactor, 1)
	w.Range, w.Pellets = cmp.Or(w.Range, 100*scale), cmp.Or(w.Pellets, 1)
	sane := func(x float64) bool { return x >= 0 && !math.IsInf(x, 0) }
	switch {
	case w.Interval <= 0:
		return errors.New("its Interval must be above zero")
	case w.Protocol > StartStop:
		return errors.New("its Protocol must be Held, PerShot or StartStop")
	case w.Magazine < 0 || w.Magazine > math.MaxUint16:
		return errors.New("its Magazine must be from 0 to 65535")
	case w.Pellets < 1 || w.Pellets > 256:
		return errors.New("its Pellets must be from 1 to 256")
	case !sane(w.Damage) || !sane(w.HeadFactor) || !sane(w.Range) || !sane(w.Spread) || !sane(w.PitchSpread):
		return errors.New("its Damage, HeadFactor, Range and spreads must be finite and not negative")
	}
	return nil
}

// WeaponOf returns a weapon's data with its defaults filled in, and whether the
// game has it.
func WeaponOf(g *foretick.Game, id WeaponID) (Weapon, bool) {
	if w := armouryOf(g).weapon(id); w != nil {
		return *w, true
	}
	return Weapon{}, false
}

func (a *armoury) weapon(id WeaponID) *Weapon {
	if id == 0 || int(id) > len(a.Weapons) {
		return nil
	}
	return &a.Weapons[id-1]
}
