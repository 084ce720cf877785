package game

import "time"

// Tuning is the numbers that a host can change while the match runs.
type Tuning struct {
	Slash, Shoot, Zap, Jab, Bombard                                  Attack
	Cleave, Charge, Quake, PiercingArrow, Barrage, FrostBolt, Meteor Spell
	Bulwark, Tumble, Venom, Blink, Mend                              Skill
}

// An Attack is the numbers of what a unit does when it is sent at an enemy. Its Range is in metres.
type Attack struct {
	Damage, Range float64 `net:"step=0.01,min=0,max=10000"`
	Cooldown      time.Duration
}

// A Spell is the numbers of an ability that hurts. One that pulses does its Damage each time.
type Spell struct {
	Damage, Mana float64 `net:"step=0.01,min=0,max=10000"`
	Cooldown     time.Duration
}

// A Skill is the numbers of any other ability.
type Skill struct {
	Mana     float64 `net:"step=0.01,min=0,max=10000"`
	Cooldown time.Duration
}

func defaultTuning() Tuning {
	return Tuning{
		Slash:   Attack{48, 1.5, 850 * ms},
		Shoot:   Attack{36, 6.5, 700 * ms},
		Zap:     Attack{34, 6, 850 * ms},
		Jab:     Attack{14, 1, 1100 * ms},
		Bombard: Attack{80, 7.5, 1200 * ms},

		Cleave:        Spell{85, 30, 4 * second},
		Charge:        Spell{60, 45, 9 * second},
		Quake:         Spell{45, 90, 35 * second},
		PiercingArrow: Spell{105, 35, 5 * second},
		Barrage:       Spell{34, 90, 35 * second},
		FrostBolt:     Spell{100, 35, 4 * second},
		Meteor:        Spell{210, 100, 35 * second},

		Bulwark: Skill{50, 14 * second},
		Tumble:  Skill{20, 7 * second},
		Venom:   Skill{25, 6 * second},
		Blink:   Skill{45, 11 * second},
		Mend:    Skill{55, 9 * second},
	}
}
