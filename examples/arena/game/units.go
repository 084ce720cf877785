package game

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/agents"
)

// A Kind is a kind of unit.
type Kind uint8

// The kinds. The first three are heroes.
const (
	Knight Kind = iota
	Ranger
	Mage
	Soldier
	Slinger
	Tower
	Core

	// Heroes counts the kinds of hero.
	Heroes = Mage + 1
)

// A Unit is on each hero, minion and building.
type Unit struct {
	Kind Kind `net:"snap,enum=7"`
}

// AttackSlot has each unit's plain attack. A hero's four abilities follow it.
const AttackSlot = 0

// Stats describe a kind of unit. Lengths are in metres.
type Stats struct {
	Name                 string
	Health, Mana, Armour float64
	// Speed is zero for a building, whose Radius is half of its side.
	Speed, Radius, Sight float64
	// Bounty is the gold for the blow that kills it.
	Bounty uint16
	Slots  [5]abilities.ID
}

// Stats returns those of a kind.
func (k Kind) Stats() Stats {
	type slots = [5]abilities.ID
	return [...]Stats{
		Knight:  {"Knight", 1000, 220, 25, 5.6, 0.55, 12, 220, slots{Slash, Cleave, Charge, Bulwark, Quake}},
		Ranger:  {"Ranger", 740, 240, 8, 5.5, 0.5, 13, 220, slots{Shoot, PiercingArrow, Tumble, Venom, Barrage}},
		Mage:    {"Mage", 700, 320, 5, 5.3, 0.5, 12, 220, slots{Zap, FrostBolt, Blink, Mend, Meteor}},
		Soldier: {"Soldier", 170, 0, 0, 3.4, 0.4, 8, 25, slots{Jab}},
		Slinger: {"Slinger", 110, 0, 0, 3.4, 0.35, 8, 30, slots{Sling}},
		Tower:   {"Tower", 1200, 0, 10, 0, 1, 11, 200, slots{Bombard}},
		Core:    {"Core", 1800, 0, 10, 0, 1.5, 10, 0, slots{}},
	}[k]
}

// IsHero reports whether players play it.
func (k Kind) IsHero() bool { return k < Heroes }

// IsBuilding reports whether it is a tower or a core.
func (k Kind) IsBuilding() bool { return k >= Tower }

// embody makes an entity with a Transform a unit. Power scales its damage and its health.
func embody(c *foretick.Context, e ecs.Entity, kind Kind, power float64) {
	w, s := c.World(), kind.Stats()
	ecs.Set(w, e, Unit{kind})
	ecs.Set(w, e, presets.Combat{
		Health: s.Health * power, MaxHealth: s.Health * power, Mana: s.Mana, MaxMana: s.Mana, Armour: s.Armour, MaxArmour: 100,
		AttackPower: power, MoveSpeed: 1,
	})
	ecs.Set(w, e, foretick.Vision{Radius: s.Sight, Shared: true})
	abilities.Grant(c, e, s.Slots[:]...)
	if !kind.IsBuilding() {
		ecs.Set(w, e, components.CircleHitbox{Radius: s.Radius})
		ecs.Set(w, e, agents.Agent{Speed: s.Speed, Radius: s.Radius})
		return
	}
	box := geom.Box{Min: geom.Vec3{X: -s.Radius, Y: -s.Radius}, Max: geom.Vec3{X: s.Radius, Y: s.Radius, Z: 3}}
	ecs.Set(w, e, components.BoxHitbox{Box: box})
	ecs.Set(w, e, components.Obstacle{Box: box})
	ecs.Set(w, e, foretick.AlwaysRelevant{})
}

func placeOf(w *ecs.World, e ecs.Entity) geom.Vec3 {
	at, _ := ecs.Read[foretick.Transform](w, e)
	return at.Pos
}

func kindOf(w *ecs.World, e ecs.Entity) Kind {
	unit, _ := ecs.Read[Unit](w, e)
	return unit.Kind
}
