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

func allEffects(t Tuning) map[effects.ID]effects.Effect {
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

		slashed:  damage("Slash", t.Slash.Damage),
		shot:     damage("Shoot", t.Shoot.Damage),
		zapped:   damage("Zap", t.Zap.Damage),
		pricked:  damage("Jab", t.Jab.Damage),
		shelled:  damage("Bombard", t.Bombard.Damage),
		cleaved:  damage("Cleave", t.Cleave.Damage),
		rammed:   damage("Charge", t.Charge.Damage),
		shaken:   damage("Quake", t.Quake.Damage),
		pierced:  damage("Piercing Arrow", t.PiercingArrow.Damage),
		peppered: damage("Barrage", t.Barrage.Damage),
		frozen:   damage("Frost Bolt", t.FrostBolt.Damage),
		crushed:  damage("Meteor", t.Meteor.Damage),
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

func allAbilities(t Tuning) map[abilities.ID]abilities.Ability {
	return map[abilities.ID]abilities.Ability{
		Slash:   attack("Slash", t.Slash.Range, t.Slash.Cooldown, 0, slashed),
		Shoot:   attack("Shoot", t.Shoot.Range, t.Shoot.Cooldown, Arrow),
		Zap:     attack("Zap", t.Zap.Range, t.Zap.Cooldown, Spark),
		Jab:     attack("Jab", t.Jab.Range, t.Jab.Cooldown, 0, pricked),
		Sling:   attack("Sling", 4.5, t.Jab.Cooldown, 0, pricked),
		Bombard: attack("Bombard", t.Bombard.Range, t.Bombard.Cooldown, Shell),

		Cleave: {Name: "Cleave", Radius: 2.8, Costs: costs(t.Cleave.Mana), Cooldown: t.Cleave.Cooldown, OnTargets: list{cleaved}, Power: attackPower},
		Charge: {
			Name: "Charge", Target: abilities.Point, Range: 7, Leap: true, Radius: 1.8, Costs: costs(t.Charge.Mana), Cooldown: t.Charge.Cooldown,
			OnTargets: list{rammed, Stunned}, Power: attackPower,
		},
		Bulwark: {
			Name: "Bulwark", Costs: costs(t.Bulwark.Mana), Cooldown: t.Bulwark.Cooldown, Despite: effects.Stunned | effects.Silenced,
			OnCaster: list{Shielded, Hasted},
		},
		Quake: {
			Name: "Quake", Radius: 4.5, Costs: costs(t.Quake.Mana), Cooldown: t.Quake.Cooldown, Channel: 2400 * ms, Pulse: 400 * ms, Mobile: true,
			OnTargets: list{shaken, Slowed}, Power: attackPower,
		},

		PiercingArrow: {
			Name: "Piercing Arrow", Target: abilities.Direction, Range: 13, Costs: costs(t.PiercingArrow.Mana), Cooldown: t.PiercingArrow.Cooldown, CastTime: 200 * ms,
			Projectile: LongArrow, Power: attackPower,
		},
		Tumble: {
			Name: "Tumble", Target: abilities.Direction, Range: 3.5, Leap: true, Costs: costs(t.Tumble.Mana), Cooldown: t.Tumble.Cooldown, Charges: 2,
			OnCaster: list{Hasted},
		},
		Venom: {
			Name: "Venom", Target: abilities.Entity, Range: 7.5, Costs: costs(t.Venom.Mana), Cooldown: t.Venom.Cooldown, Charges: 3,
			Projectile: Dart, Power: attackPower,
		},
		Barrage: {
			Name: "Barrage", Target: abilities.Direction, Range: 11, Costs: costs(t.Barrage.Mana), Cooldown: t.Barrage.Cooldown, Channel: 1500 * ms, Pulse: 125 * ms,
			Projectile: Volley, Power: attackPower,
		},

		FrostBolt: {
			Name: "Frost Bolt", Target: abilities.Direction, Range: 11, Costs: costs(t.FrostBolt.Mana), Cooldown: t.FrostBolt.Cooldown,
			Projectile: Frost, Power: attackPower,
		},
		Blink: {Name: "Blink", Target: abilities.Point, Range: 6.5, Leap: true, Costs: costs(t.Blink.Mana), Cooldown: t.Blink.Cooldown},
		Mend: {
			Name: "Mend", Target: abilities.Entity, Affects: combat.Allies, Range: 8, Costs: costs(t.Mend.Mana), Cooldown: t.Mend.Cooldown,
			OnTargets: list{healed, Mending}, Power: attackPower,
		},
		Meteor: {
			Name: "Meteor", Target: abilities.Point, Range: 10, Radius: 3, ThroughWalls: true, Costs: costs(t.Meteor.Mana), Cooldown: t.Meteor.Cooldown,
			CastTime: 800 * ms, OnTargets: list{crushed, Stunned, Silenced}, Power: attackPower,
		},
	}
}
