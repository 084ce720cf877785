// Package presets is ready-made data for games to use or copy. Nothing in the
// framework depends on it.
package presets

import "github.com/foretick/foretick/ecs"

// These are sets for attributes.Install. Each value keeps 1/1024, so that it can
// creep by 0.06 a second. What others can see they get in whole numbers, and the
// rest goes to the owner alone.

// Combat is the 14 attributes of a fighter. Others see health, shield and armour.
type Combat struct {
	Health      float64 `net:"step=1/1024,view=1,snap" attr:"min=0,max=MaxHealth"`
	MaxHealth   float64 `net:"step=1/1024,view=1,snap" attr:"min=0"`
	Shield      float64 `net:"step=1/1024,view=1,snap" attr:"min=0,max=MaxShield"`
	MaxShield   float64 `net:"step=1/1024,view=1,snap" attr:"min=0"`
	Armour      float64 `net:"step=1/1024,view=1,snap" attr:"min=0,max=MaxArmour"`
	MaxArmour   float64 `net:"step=1/1024,view=1,snap" attr:"min=0"`
	Stamina     float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=MaxStamina"`
	MaxStamina  float64 `net:"step=1/1024,owner,snap" attr:"min=0"`
	Mana        float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=MaxMana"`
	MaxMana     float64 `net:"step=1/1024,owner,snap" attr:"min=0"`
	Toxicity    float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=MaxToxicity"`
	MaxToxicity float64 `net:"step=1/1024,owner,snap" attr:"min=0"`
	AttackPower float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=10"` // a factor
	MoveSpeed   float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=4"`  // a factor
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
	Honor          float64 `net:"step=1/1024,owner,snap" attr:"min=-100,max=100"`
	Fame           float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=100"`
	Infamy         float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=100"`
	Bounty         float64 `net:"step=1/1024,view=1,snap" attr:"min=0,max=MaxBounty"`
	MaxBounty      float64 `net:"step=1/1024,view=1,snap" attr:"min=0"`
	WantedLevel    float64 `net:"step=1/1024,view=1,snap" attr:"min=0,max=MaxWantedLevel"`
	MaxWantedLevel float64 `net:"step=1/1024,view=1,snap" attr:"min=0,max=10"`
	Heat           float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=100"` // how hard the law is looking
	Suspicion      float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=100"` // of witnesses
}

// NewHonor returns a person of whom nobody has heard.
func NewHonor() Honor { return Honor{MaxBounty: 100000, MaxWantedLevel: 5} }

// Ship is the 11 attributes of a spacecraft. Others see hull and shield.
type Ship struct {
	Hull        float64 `net:"step=1/1024,view=1,snap" attr:"min=0,max=MaxHull"`
	MaxHull     float64 `net:"step=1/1024,view=1,snap" attr:"min=0"`
	Shield      float64 `net:"step=1/1024,view=1,snap" attr:"min=0,max=MaxShield"`
	MaxShield   float64 `net:"step=1/1024,view=1,snap" attr:"min=0"`
	Reactor     float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=MaxReactor"`
	MaxReactor  float64 `net:"step=1/1024,owner,snap" attr:"min=0"`
	Heat        float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=MaxHeat"`
	MaxHeat     float64 `net:"step=1/1024,owner,snap" attr:"min=0"`
	Fuel        float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=MaxFuel"`
	MaxFuel     float64 `net:"step=1/1024,owner,snap" attr:"min=0"`
	ShieldRegen float64 `net:"step=1/1024,owner,snap" attr:"min=0"` // a second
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
	Health    float64 `net:"step=1/1024,view=1,snap" attr:"min=0,max=MaxHealth"`
	MaxHealth float64 `net:"step=1/1024,view=1,snap" attr:"min=0"`
	Fuel      float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=MaxFuel"`
	MaxFuel   float64 `net:"step=1/1024,owner,snap" attr:"min=0"`
	Boost     float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=MaxBoost"`
	MaxBoost  float64 `net:"step=1/1024,owner,snap" attr:"min=0"`
	Engine    float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=1"` // its condition
	Tyres     float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=1"` // their condition
	Grip      float64 `net:"step=1/1024,owner,snap" attr:"min=0,max=2"` // a factor
	TopSpeed  float64 `net:"step=1/1024,owner,snap" attr:"min=0"`       // m/s
}

// NewVehicle returns a new car with a full tank.
func NewVehicle() Vehicle {
	return Vehicle{
		Health: 100, MaxHealth: 100, Fuel: 100, MaxFuel: 100, Boost: 100, MaxBoost: 100,
		Engine: 1, Tyres: 1, Grip: 1, TopSpeed: 25,
	}
}
