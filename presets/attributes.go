// Package presets is ready-made data for games to use or copy. Nothing in the
// framework depends on it.
package presets

import "github.com/foretick/foretick/ecs"

// These are sets for attributes.Install. Each value keeps 1/65536, so that a change of 0.08
// a second adds up within 1% at 60 Hz. What others can see they get in whole numbers, and
// the rest goes to the owner alone. The rev1 tags serve stored replays; a copy needs none.

// Combat is the 14 attributes of a fighter. Others see health, shield and armour.
type Combat struct {
	Health      float64 `net:"step=1/65536,view=1,snap" attr:"min=0,max=MaxHealth" rev1:"step=1/1024"`
	MaxHealth   float64 `net:"step=1/65536,view=1,snap" attr:"min=0" rev1:"step=1/1024"`
	Shield      float64 `net:"step=1/65536,view=1,snap" attr:"min=0,max=MaxShield" rev1:"step=1/1024"`
	MaxShield   float64 `net:"step=1/65536,view=1,snap" attr:"min=0" rev1:"step=1/1024"`
	Armour      float64 `net:"step=1/65536,view=1,snap" attr:"min=0,max=MaxArmour" rev1:"step=1/1024"`
	MaxArmour   float64 `net:"step=1/65536,view=1,snap" attr:"min=0" rev1:"step=1/1024"`
	Stamina     float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=MaxStamina" rev1:"step=1/1024"`
	MaxStamina  float64 `net:"step=1/65536,owner,snap" attr:"min=0" rev1:"step=1/1024"`
	Mana        float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=MaxMana" rev1:"step=1/1024"`
	MaxMana     float64 `net:"step=1/65536,owner,snap" attr:"min=0" rev1:"step=1/1024"`
	Toxicity    float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=MaxToxicity" rev1:"step=1/1024"`
	MaxToxicity float64 `net:"step=1/65536,owner,snap" attr:"min=0" rev1:"step=1/1024"`
	AttackPower float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=10" rev1:"step=1/1024"` // a factor
	MoveSpeed   float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=4" rev1:"step=1/1024"`  // a factor
}

// NewCombat returns a rested fighter with no shield or armour.
func NewCombat() Combat {
	return Combat{
		Health: 100, MaxHealth: 100, MaxShield: 100, MaxArmour: 100, Stamina: 100, MaxStamina: 100,
		Mana: 100, MaxMana: 100, MaxToxicity: 100, AttackPower: 1, MoveSpeed: 1,
	}
}

// CombatHealth is for combat.Config.Health, to have weapons wear down Combat.Health.
func CombatHealth(w *ecs.World, e ecs.Entity) *float64 {
	if set := ecs.Get[Combat](w, e); set != nil {
		return &set.Health
	}
	return nil
}

// Honor is the 9 attributes of a person's standing. Others see the bounty and
// the wanted level.
type Honor struct {
	Honor          float64 `net:"step=1/65536,owner,snap" attr:"min=-100,max=100" rev1:"step=1/1024"`
	Fame           float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=100" rev1:"step=1/1024"`
	Infamy         float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=100" rev1:"step=1/1024"`
	Bounty         float64 `net:"step=1/65536,view=1,snap" attr:"min=0,max=MaxBounty" rev1:"step=1/1024"`
	MaxBounty      float64 `net:"step=1/65536,view=1,snap" attr:"min=0" rev1:"step=1/1024"`
	WantedLevel    float64 `net:"step=1/65536,view=1,snap" attr:"min=0,max=MaxWantedLevel" rev1:"step=1/1024"`
	MaxWantedLevel float64 `net:"step=1/65536,view=1,snap" attr:"min=0,max=10" rev1:"step=1/1024"`
	Heat           float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=100" rev1:"step=1/1024"` // how hard the law is looking
	Suspicion      float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=100" rev1:"step=1/1024"` // of witnesses
}

// NewHonor returns a person of whom nobody has heard.
func NewHonor() Honor { return Honor{MaxBounty: 100000, MaxWantedLevel: 5} }

// Ship is the 11 attributes of a spacecraft. Others see hull and shield.
type Ship struct {
	Hull        float64 `net:"step=1/65536,view=1,snap" attr:"min=0,max=MaxHull" rev1:"step=1/1024"`
	MaxHull     float64 `net:"step=1/65536,view=1,snap" attr:"min=0" rev1:"step=1/1024"`
	Shield      float64 `net:"step=1/65536,view=1,snap" attr:"min=0,max=MaxShield" rev1:"step=1/1024"`
	MaxShield   float64 `net:"step=1/65536,view=1,snap" attr:"min=0" rev1:"step=1/1024"`
	Reactor     float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=MaxReactor" rev1:"step=1/1024"`
	MaxReactor  float64 `net:"step=1/65536,owner,snap" attr:"min=0" rev1:"step=1/1024"`
	Heat        float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=MaxHeat" rev1:"step=1/1024"`
	MaxHeat     float64 `net:"step=1/65536,owner,snap" attr:"min=0" rev1:"step=1/1024"`
	Fuel        float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=MaxFuel" rev1:"step=1/1024"`
	MaxFuel     float64 `net:"step=1/65536,owner,snap" attr:"min=0" rev1:"step=1/1024"`
	ShieldRegen float64 `net:"step=1/65536,owner,snap" attr:"min=0" rev1:"step=1/1024"` // a second
}

// NewShip returns a cold ship, whole and fully charged.
func NewShip() Ship {
	return Ship{
		Hull: 100, MaxHull: 100, Shield: 100, MaxShield: 100, Reactor: 100, MaxReactor: 100,
		MaxHeat: 100, Fuel: 100, MaxFuel: 100, ShieldRegen: 5,
	}
}

// Vehicle is the 10 attributes of a car. Others see its health.
type Vehicle struct {
	Health    float64 `net:"step=1/65536,view=1,snap" attr:"min=0,max=MaxHealth" rev1:"step=1/1024"`
	MaxHealth float64 `net:"step=1/65536,view=1,snap" attr:"min=0" rev1:"step=1/1024"`
	Fuel      float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=MaxFuel" rev1:"step=1/1024"`
	MaxFuel   float64 `net:"step=1/65536,owner,snap" attr:"min=0" rev1:"step=1/1024"`
	Boost     float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=MaxBoost" rev1:"step=1/1024"`
	MaxBoost  float64 `net:"step=1/65536,owner,snap" attr:"min=0" rev1:"step=1/1024"`
	Engine    float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=1" rev1:"step=1/1024"` // its condition
	Tyres     float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=1" rev1:"step=1/1024"` // their condition
	Grip      float64 `net:"step=1/65536,owner,snap" attr:"min=0,max=2" rev1:"step=1/1024"` // a factor
	TopSpeed  float64 `net:"step=1/65536,owner,snap" attr:"min=0" rev1:"step=1/1024"`       // m/s
}

// NewVehicle returns a new car with a full tank.
func NewVehicle() Vehicle {
	return Vehicle{
		Health: 100, MaxHealth: 100, Fuel: 100, MaxFuel: 100, Boost: 100, MaxBoost: 100,
		Engine: 1, Tyres: 1, Grip: 1, TopSpeed: 25,
	}
}
