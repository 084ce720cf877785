package game

import (
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/motion"
)

var (
	stamina   = attributes.Of(func(s *presets.Combat) *float64 { return &s.Stamina })
	moveSpeed = attributes.Of(func(s *presets.Combat) *float64 { return &s.MoveSpeed })
	armour    = attributes.Of(func(s *presets.Combat) *float64 { return &s.Armour })
	maxArmour = attributes.Of(func(s *presets.Combat) *float64 { return &s.MaxArmour })
)

// The effects.
const (
	// Winded follows a sprint that takes the last of a pawn's stamina.
	Winded effects.ID = iota + 1
	// Adrenaline comes with a health pickup.
	Adrenaline
	stride
	breath
)

// resting is what a breath is, so that a stride can end it.
const resting = effects.Custom

// maxStamina bounds a map's stamina, in seconds of sprinting.
const maxStamina = 3600

func installFitness(g *foretick.Game) {
	type modifiers = []effects.Modifier
	effects.Install(g, effects.Config{Speed: moveSpeed, Effects: map[effects.ID]effects.Effect{
		Winded: {Name: "Winded", Duration: 2 * time.Second, Modifiers: modifiers{{Attribute: moveSpeed, Op: effects.Multiply, Value: 0.8}}},
		Adrenaline: {
			Name: "Adrenaline", Duration: 6 * time.Second,
			Changes: modifiers{{Attribute: stamina, Value: maxStamina}},
			Modifiers: modifiers{
				{Attribute: moveSpeed, Op: effects.Multiply, Value: 1.15}, {Attribute: maxArmour, Value: 50}, {Attribute: armour, Value: 50},
			},
		},
		// A stride is paid for as it begins, and a breath counts only once it is whole.
		stride: {Name: "Stride", Duration: time.Second / 2, Dispels: resting, Stacking: effects.Keep, Changes: modifiers{{Attribute: stamina, Value: -0.5}}},
		breath: {Name: "Breath", Duration: time.Second, Period: time.Second, Is: resting, Stacking: effects.Keep, Changes: modifiers{{Attribute: stamina, Value: 1}}},
	}})
	g.OnLoad(checkStamina)
	g.AddSystem(foretick.Simulate, "stamina", tire, foretick.After(players.IntentSystem), foretick.Before(motion.WalkSystem))
}

// mapStamina is how many seconds a pawn can sprint for. With zero it never tires, and takes no effects.
func mapStamina(w *ecs.World) float64 { return level.Of(w).Properties().Float("stamina", 0) }

func checkStamina(c *foretick.Context) error {
	if s := mapStamina(c.World()); !(s >= 0 && s <= maxStamina) {
		return fmt.Errorf("the map's stamina is %v; it must be from 0 to %d seconds", s, maxStamina)
	}
	return nil
}

func makeFit(w *ecs.World, pawn ecs.Entity) {
	if s := mapStamina(w); s > 0 {
		ecs.Set(w, pawn, presets.Combat{Stamina: s, MaxStamina: s, MoveSpeed: 1})
		// It would get this with its first effect, which every client would then be told of.
		ecs.Set(w, pawn, effects.Active{})
	}
}

// tire follows from a pawn's own input, so its client predicts when it runs out of breath.
func tire(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter2[components.Intent, presets.Combat](w).Without(ecs.Type[components.Dead]()).Read(); q.Next(); {
		in, set := q.Get()
		pawn, next := q.Entity(), effects.ID(0)
		sprinting := in.Held.Has(components.Sprint) && in.Move != geom.Vec2{}
		if sprinting && effects.Stacks(w, pawn, Winded) > 0 {
			ecs.Get[components.Intent](w, pawn).Held &^= components.Sprint
			sprinting = false
		}
		switch {
		case effects.Stacks(w, pawn, stride) > 0:
		case sprinting && set.Stamina == 0:
			next = Winded
		case sprinting:
			next = stride
		case set.Stamina < set.MaxStamina:
			next = breath
		}
		if next != 0 {
			effects.Apply(c, effects.Application{Effect: next, Target: pawn})
		}
	}
}

func giveAdrenaline(c *foretick.Context, pawn ecs.Entity) {
	if ecs.Has[presets.Combat](c.World(), pawn) {
		effects.Apply(c, effects.Application{Effect: Adrenaline, Target: pawn})
	}
}

// absorb stops as many hundredths of the damage as the target has armour.
func absorb(c *foretick.Context, target ecs.Entity, damage float64) float64 {
	worn, _ := armour.Get(c.World(), target)
	return damage * (1 - worn/100)
}
