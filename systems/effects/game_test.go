package effects_test

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/internal/looptest"
)

var (
	health    = attributes.Of(func(s *presets.Combat) *float64 { return &s.Health })
	maxHealth = attributes.Of(func(s *presets.Combat) *float64 { return &s.MaxHealth })
	mana      = attributes.Of(func(s *presets.Combat) *float64 { return &s.Mana })
	speed     = attributes.Of(func(s *presets.Combat) *float64 { return &s.MoveSpeed })
)

const (
	heal effects.ID = iota + 1
	wound
	strike
	haste
	slow
	boots
	snare
	poison
	stun
	ward
	cleanse
	vigour
	bolster
	once
	lengthen
	mark
	giant
	frail
)

const second = 60 // ticks

func modify(a attributes.Attribute, op effects.Op, value float64) []effects.Modifier {
	return []effects.Modifier{{Attribute: a, Op: op, Value: value}}
}

func table() map[effects.ID]effects.Effect {
	return map[effects.ID]effects.Effect{
		heal:   {Name: "heal", Changes: modify(health, effects.Add, 30)},
		wound:  {Name: "wound", Is: effects.Harmful, Changes: modify(health, effects.Add, -30)},
		strike: {Name: "strike", Is: effects.Harmful, Damage: 20},
		haste:  {Name: "haste", Duration: time.Second, Modifiers: modify(speed, effects.Multiply, 1.3)},
		slow: {
			Name: "slow", Is: effects.Harmful, Duration: 2 * time.Second, Stacking: effects.Stack, MaxStacks: 3,
			Modifiers: modify(speed, effects.Multiply, 0.7),
		},
		boots: {Name: "boots", Duration: effects.Forever, Modifiers: modify(speed, effects.Add, 0.1)},
		snare: {Name: "snare", Is: effects.Harmful, Duration: time.Second / 2, Modifiers: modify(speed, effects.Override, 0.25)},
		poison: {
			Name: "poison", Is: effects.Harmful, Duration: 2 * time.Second, Period: time.Second / 2,
			Changes: modify(health, effects.Add, -5),
		},
		stun:     {Name: "stun", Is: effects.Harmful, Duration: time.Second, Grants: effects.Stunned},
		ward:     {Name: "ward", Duration: time.Second, Grants: effects.Immune},
		cleanse:  {Name: "cleanse", Dispels: effects.Harmful},
		vigour:   {Name: "vigour", Duration: time.Second, Modifiers: modify(maxHealth, effects.Add, 50)},
		bolster:  {Name: "bolster", Duration: time.Second, Modifiers: modify(health, effects.Add, 50)},
		once:     {Name: "once", Duration: time.Second, Stacking: effects.Keep, Changes: modify(mana, effects.Add, -10)},
		lengthen: {Name: "lengthen", Duration: time.Second, Stacking: effects.Extend},
		giant:    {Name: "giant", Duration: time.Second, Modifiers: modify(health, effects.Multiply, 2)},
		frail:    {Name: "frail", Duration: time.Minute, Modifiers: modify(health, effects.Add, -30)},
		mark:     {Name: "mark", Duration: time.Second, Stacking: effects.PerSource},
	}
}

// install halves all damage, and hands each death to killed.
func install(g *foretick.Game, all map[effects.ID]effects.Effect, killed func(*foretick.Context, combat.Killed)) {
	effects.Install(g, effects.Config{Effects: all, Speed: speed})
	combat.InstallDamage(g, combat.DamageConfig{
		Health: presets.CombatHealth, OnKill: killed,
		Absorb: func(_ *foretick.Context, _ ecs.Entity, damage float64) float64 { return damage / 2 },
	})
}

// A clinic is a world with one patient, stepped by hand.
type clinic struct {
	*looptest.Loop
	patient ecs.Entity
	kills   []combat.Killed
}

func newClinic(start func(*presets.Combat)) *clinic { return newClinicOf(table(), start) }

func newClinicOf(all map[effects.ID]effects.Effect, start func(*presets.Combat)) *clinic {
	k, g := &clinic{}, foretick.NewGame("clinic")
	install(g, all, func(_ *foretick.Context, killed combat.Killed) { k.kills = append(k.kills, killed) })
	k.Loop = looptest.New(g)
	k.InRules(func(c *foretick.Context) {
		set := presets.NewCombat()
		if start != nil {
			start(&set)
		}
		k.patient = c.Spawn(0)
		ecs.Set(c.World(), k.patient, set)
	})
	return k
}

// give applies effects from player 7, on one tick.
func (k *clinic) give(list ...effects.ID) {
	k.InRules(func(c *foretick.Context) {
		for _, effect := range list {
			effects.Apply(c, effects.Application{Effect: effect, Target: k.patient, By: 7})
		}
	})
}

func (k *clinic) write(change func(*presets.Combat)) {
	k.InRules(func(c *foretick.Context) { change(ecs.Get[presets.Combat](c.World(), k.patient)) })
}

func (k *clinic) set() presets.Combat {
	set, _ := ecs.Read[presets.Combat](k.World(), k.patient)
	return set
}

func (k *clinic) stacks(effect effects.ID) int { return effects.Stacks(k.World(), k.patient, effect) }
