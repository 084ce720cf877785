package game

import "time"

// Tuning is the numbers that a host can change while the match runs.
type Tuning struct {
	Gun, Torpedo Weapon
	// Splash is what a torpedo does to the other ships in its blast, and Turret what a capital ship's bolt does.
	Splash, Turret float64 `net:"step=1/16,min=0,max=1000"`
}

// A Weapon is the numbers of one of a ship's. Its Cost is taken from the reactor. A Salvo holds
// six bolts, so a gun that reloads in under 185 ms loses some of its range.
type Weapon struct {
	Damage float64       `net:"step=1/16,min=0,max=1000"`
	Cost   float64       `net:"step=1/16,min=1,max=100"`
	Reload time.Duration `net:"min=10ms,max=1m"`
}

func defaultTuning() Tuning {
	return Tuning{
		Gun:     Weapon{Damage: 6, Cost: 5, Reload: 200 * time.Millisecond},
		Torpedo: Weapon{Damage: 42, Cost: 35, Reload: 2500 * time.Millisecond},
		Splash:  18, Turret: 9,
	}
}
