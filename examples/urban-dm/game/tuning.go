package game

import (
	"time"

	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/motion"
)

// Tuning is the numbers that a host can change while the match runs.
type Tuning struct {
	Rifle, Shotgun Gun
	Walker         motion.Params `net:"step=0.001,min=0,max=1000"`
}

// A Gun is the numbers of one weapon. Its Range is in metres, and its Spread in radians.
type Gun struct {
	Damage, Range, Spread  float64 `net:"step=0.001,min=0,max=1000"`
	Pellets                uint8
	Magazine               uint16        `net:"min=1,max=200"`
	Interval, Draw, Reload time.Duration `net:"min=0,max=1m"`
}

func defaultTuning() Tuning {
	const ms = time.Millisecond
	return Tuning{
		Rifle:   Gun{Damage: 12, Range: 30, Spread: 0.035, Pellets: 1, Magazine: 24, Interval: 117 * ms, Draw: 250 * ms, Reload: 1400 * ms},
		Shotgun: Gun{Damage: 13, Range: 13, Spread: 0.15, Pellets: 8, Magazine: 5, Interval: 750 * ms, Draw: 300 * ms, Reload: 1800 * ms},
		Walker:  motion.DefaultParams(),
	}
}

func weapons(t Tuning) []combat.Weapon {
	return []combat.Weapon{t.Rifle.weapon("Rifle"), t.Shotgun.weapon("Shotgun")}
}

func (g Gun) weapon(name string) combat.Weapon {
	return combat.Weapon{
		Name: name, Automatic: true, Interval: g.Interval, Draw: g.Draw, Magazine: int(g.Magazine), Reload: g.Reload,
		Damage: g.Damage, Pellets: int(g.Pellets), Range: g.Range, Spread: g.Spread,
	}
}

func walker(t Tuning) motion.Params { return t.Walker }
