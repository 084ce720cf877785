package game

import (
	"time"

	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/projectiles"
)

var (
	health      = attributes.Of(func(s *presets.Combat) *float64 { return &s.Health })
	maxHealth   = attributes.Of(func(s *presets.Combat) *float64 { return &s.MaxHealth })
	mana        = attributes.Of(func(s *presets.Combat) *float64 { return &s.Mana })
	maxMana     = attributes.Of(func(s *presets.Combat) *float64 { return &s.MaxMana })
	armourValue = attributes.Of(func(s *presets.Combat) *float64 { return &s.Armour })
	attackPower = attributes.Of(func(s *presets.Combat) *float64 { return &s.AttackPower })
	moveSpeed   = attributes.Of(func(s *presets.Combat) *float64 { return &s.MoveSpeed })
)

// The effects.
const (
	Shielded effects.ID = iota + 1
	Mending
	Hasted
	Slowed
	Stunned
	Silenced
	Poisoned
	Fortified

	slashed
	shot
	zapped
	pricked
	shelled
	cleaved
	rammed
	shaken
	pierced
	peppered
	frozen
	crushed
	healed
	vitality
	fountain

	blade
	boots
	plate
	heart
	tome
	potion
)

// The tags by which everyone can tell what is on a unit, beside the built-in ones.
const (
	IsSlowed = effects.Custom << iota
	IsPoisoned
	IsMending
	IsHasted
	IsFortified
)

// The projectiles.
const (
	Arrow projectiles.ID = iota + 1
	Spark
	Shell
	Dart
	LongArrow
	Volley
	Frost
)

// The abilities. The first six are plain attacks.
const (
	Slash abilities.ID = iota + 1
	Shoot
	Zap
	Jab
	Sling
	Bombard

	Cleave
	Charge
	Bulwark
	Quake

	PiercingArrow
	Tumble
	Venom
	Barrage

	FrostBolt
	Blink
	Mend
	Meteor
)

const (
	ms     = time.Millisecond
	second = time.Second
)

type (
	modifiers = []effects.Modifier
	list      = []effects.ID
)

func add(a attributes.Attribute, value float64) effects.Modifier {
	return effects.Modifier{Attribute: a, Op: effects.Add, Value: value}
}

func times(a attributes.Attribute, factor float64) effects.Modifier {
	return effects.Modifier{Attribute: a, Op: effects.Multiply, Value: factor}
}

func damage(name string, amount float64) effects.Effect {
	return effects.Effect{Name: name, Is: effects.Harmful, Damage: amount}
}

func item(name string, held ...effects.Modifier) effects.Effect {
	return effects.Effect{Name: name, Duration: effects.Forever, Stacking: effects.Stack, MaxStacks: MostOfAnItem, Modifiers: held}
}

func allEffects() map[effects.ID]effects.Effect {
	return map[effects.ID]effects.Effect{
		Shielded: {Name: "Shielded", Duration: 1800 * ms, Grants: effects.Immune, Dispels: effects.Harmful},
		Mending:  {Name: "Mending", Duration: 4 * second, Period: 500 * ms, Grants: IsMending, Changes: modifiers{add(health, 12)}},
		Hasted:   {Name: "Hasted", Duration: 1500 * ms, Grants: IsHasted, Modifiers: modifiers{times(moveSpeed, 1.3)}},
		Slowed:   {Name: "Slowed", Is: effects.Harmful, Duration: 1500 * ms, Grants: IsSlowed, Modifiers: modifiers{times(moveSpeed, 0.6)}},
		Stunned:  {Name: "Stunned", Is: effects.Harmful, Duration: 900 * ms, Grants: effects.Stunned},
		Silenced: {Name: "Silenced", Is: effects.Harmful, Duration: 2 * second, Grants: effects.Silenced},
		Poisoned: {
			Name: "Poisoned", Is: effects.Harmful, Duration: 4 * second, Period: 500 * ms, Grants: IsPoisoned,
			Stacking: effects.Stack, MaxStacks: 3, Changes: modifiers{add(health, -9)},
		},
		Fortified: {Name: "Fortified", Duration: effects.Forever, Grants: effects.Immune | IsFortified},

		slashed:  damage("Slash", 48),
		shot:     damage("Shoot", 36),
		zapped:   damage("Zap", 34),
		pricked:  damage("Jab", 14),
		shelled:  damage("Bombard", 80),
		cleaved:  damage("Cleave", 85),
		rammed:   damage("Charge", 60),
		shaken:   damage("Quake", 45),
		pierced:  damage("Piercing Arrow", 105),
		peppered: damage("Barrage", 34),
		frozen:   damage("Frost Bolt", 100),
		crushed:  damage("Meteor", 210),
		healed:   {Name: "Mend", Changes: modifiers{add(health, 70)}},
		vitality: {Name: "Vitality", Duration: effects.Forever, Period: second, Changes: modifiers{add(health, 3), add(mana, 5)}},
		fountain: {Name: "Fountain", Duration: 250 * ms, Stacking: effects.Keep, Changes: modifiers{add(health, 40), add(mana, 20)}},

		blade:  item("Blade", add(attackPower, 0.25)),
		boots:  item("Boots", add(moveSpeed, 0.08)),
		plate:  item("Plate", add(armourValue, 22)),
		heart:  item("Heart", add(maxHealth, 140)),
		tome:   item("Tome", add(maxMana, 80), add(attackPower, 0.1)),
		potion: {Name: "Potion", Duration: 40 * second, Period: second, Stacking: effects.Extend, Changes: modifiers{add(health, 8), add(mana, 3)}},
	}
}

// skillShotFade gives a target a little of its latency back against a shot from far away.
const skillShotFade = 0.1

func allProjectiles() map[projectiles.ID]projectiles.Kind {
	return map[projectiles.ID]projectiles.Kind{
		Arrow: {Name: "Arrow", Speed: 26, Range: 14, Homing: true, Effects: list{shot}},
		Spark: {Name: "Spark", Speed: 20, Range: 14, Homing: true, Effects: list{zapped}},
		Shell: {Name: "Shell", Speed: 16, Range: 16, Homing: true, Effects: list{shelled}},
		Dart:  {Name: "Dart", Speed: 22, Range: 14, Homing: true, Effects: list{Poisoned, Slowed}},

		LongArrow: {Name: "Piercing Arrow", Speed: 24, Range: 13, Radius: 0.3, Pierce: 3, Rewind: true, Fade: skillShotFade, Effects: list{pierced}},
		Volley:    {Name: "Barrage", Speed: 26, Range: 11, Radius: 0.45, Rewind: true, Fade: skillShotFade, Effects: list{peppered}},
		Frost:     {Name: "Frost Bolt", Speed: 18, Range: 11, Radius: 0.4, Rewind: true, Fade: skillShotFade, Effects: list{frozen, Slowed}},
	}
}

// attack is what a unit does when it is sent at an enemy. A silence does not stop it.
func attack(name string, reach float64, every time.Duration, projectile projectiles.ID, onTarget ...effects.ID) abilities.Ability {
	return abilities.Ability{
		Name: name, Target: abilities.Entity, Range: reach, Cooldown: every, Despite: effects.Silenced,
		Projectile: projectile, OnTargets: onTarget, Power: attackPower,
	}
}

func costs(amount float64) []abilities.Cost {
	return []abilities.Cost{{Attribute: mana, Amount: amount}}
}

func allAbilities() map[abilities.ID]abilities.Ability {
	return map[abilities.ID]abilities.Ability{
		Slash:   attack("Slash", 1.5, 850*ms, 0, slashed),
		Shoot:   attack("Shoot", 6.5, 700*ms, Arrow),
		Zap:     attack("Zap", 6, 850*ms, Spark),
		Jab:     attack("Jab", 1, 1100*ms, 0, pricked),
		Sling:   attack("Sling", 4.5, 1100*ms, 0, pricked),
		Bombard: attack("Bombard", 7.5, 1200*ms, Shell),

		Cleave: {Name: "Cleave", Radius: 2.8, Costs: costs(30), Cooldown: 4 * second, OnTargets: list{cleaved}, Power: attackPower},
		Charge: {
			Name: "Charge", Target: abilities.Point, Range: 7, Leap: true, Radius: 1.8, Costs: costs(45), Cooldown: 9 * second,
			OnTargets: list{rammed, Stunned}, Power: attackPower,
		},
		Bulwark: {
			Name: "Bulwark", Costs: costs(50), Cooldown: 14 * second, Despite: effects.Stunned | effects.Silenced,
			OnCaster: list{Shielded, Hasted},
		},
		Quake: {
			Name: "Quake", Radius: 4.5, Costs: costs(90), Cooldown: 35 * second, Channel: 2400 * ms, Pulse: 400 * ms, Mobile: true,
			OnTargets: list{shaken, Slowed}, Power: attackPower,
		},

		PiercingArrow: {
			Name: "Piercing Arrow", Target: abilities.Direction, Range: 13, Costs: costs(35), Cooldown: 5 * second, CastTime: 200 * ms,
			Projectile: LongArrow, Power: attackPower,
		},
		Tumble: {
			Name: "Tumble", Target: abilities.Direction, Range: 3.5, Leap: true, Costs: costs(20), Cooldown: 7 * second, Charges: 2,
			OnCaster: list{Hasted},
		},
		Venom: {
			Name: "Venom", Target: abilities.Entity, Range: 7.5, Costs: costs(25), Cooldown: 6 * second, Charges: 3,
			Projectile: Dart, Power: attackPower,
		},
		Barrage: {
			Name: "Barrage", Target: abilities.Direction, Range: 11, Costs: costs(90), Cooldown: 35 * second, Channel: 1500 * ms, Pulse: 125 * ms,
			Projectile: Volley, Power: attackPower,
		},

		FrostBolt: {
			Name: "Frost Bolt", Target: abilities.Direction, Range: 11, Costs: costs(35), Cooldown: 4 * second,
			Projectile: Frost, Power: attackPower,
		},
		Blink: {Name: "Blink", Target: abilities.Point, Range: 6.5, Leap: true, Costs: costs(45), Cooldown: 11 * second},
		Mend: {
			Name: "Mend", Target: abilities.Entity, Affects: combat.Allies, Range: 8, Costs: costs(55), Cooldown: 9 * second,
			OnTargets: list{healed, Mending}, Power: attackPower,
		},
		Meteor: {
			Name: "Meteor", Target: abilities.Point, Range: 10, Radius: 3, ThroughWalls: true, Costs: costs(100), Cooldown: 35 * second,
			CastTime: 800 * ms, OnTargets: list{crushed, Stunned, Silenced}, Power: attackPower,
		},
	}
}
