package abilities_test

import (
	"fmt"
	"log"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/effects"
)

func Example() {
	const hasted, dash = effects.ID(1), abilities.ID(1)
	mana := attributes.Of(func(s *presets.Combat) *float64 { return &s.Mana })
	speed := attributes.Of(func(s *presets.Combat) *float64 { return &s.MoveSpeed })

	newGame := func() *foretick.Game {
		g := foretick.NewGame("dash")
		players.Install(g, players.Config{OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
			ecs.Set(c.World(), pawn, presets.NewCombat())
			abilities.Grant(c, pawn, dash)
		}})
		effects.Install(g, effects.Config{Speed: speed, Effects: map[effects.ID]effects.Effect{
			hasted: {Duration: 2 * time.Second, Modifiers: []effects.Modifier{{Attribute: speed, Op: effects.Multiply, Value: 1.5}}},
		}})
		abilities.Install(g, abilities.Config{Abilities: map[abilities.ID]abilities.Ability{
			dash: {Costs: []abilities.Cost{{Attribute: mana, Amount: 30}}, Cooldown: 5 * time.Second, OnCaster: []effects.ID{hasted}},
		}})
		return g
	}

	controls := players.Control(func(c *foretick.Context, p foretick.PlayerID) players.MoveIntent {
		if pawn := players.LocalPawn(c, p); c.Tick()%10 == 0 {
			_, err := abilities.Ask(c, pawn, 0, abilities.Aim{})
			set, _ := ecs.Read[presets.Combat](c.World(), pawn)
			fmt.Printf("mana %v, speed %v, refusal: %v\n", set.Mana, set.MoveSpeed, err)
		}
		return players.MoveIntent{}
	})
	s, err := play.Offline(newGame, play.Config{Players: []play.Player{{Controls: controls}}})
	if err != nil {
		log.Fatal(err)
	}
	for range 25 {
		s.Time().Step()
	}
	if err := s.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// mana 100, speed 1, refusal: <nil>
	// mana 70, speed 1.5, refusal: not ready yet
}
