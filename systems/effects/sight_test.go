package effects_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
)

const burn effects.ID = 1

// ambush has players set themselves alight: with Fire as their own source, and with Jump from none.
func ambush(onHurt func(*foretick.Context, combat.Blow)) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("ambush")
		players.Install(g, players.Config{OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
			ecs.Set(c.World(), pawn, presets.NewCombat())
		}})
		combat.InstallDamage(g, combat.DamageConfig{Health: presets.CombatHealth, OnHurt: onHurt})
		effects.Install(g, effects.Config{Speed: speed, Effects: map[effects.ID]effects.Effect{
			burn: {Duration: 10 * time.Second, Period: 10 * time.Second, Damage: 1, Stacking: effects.PerSource},
		}})
		g.AddSystem(foretick.Simulate, "matches", func(c *foretick.Context) {
			for q := ecs.NewFilter1[components.Intent](c.World()).Read(); q.Next(); {
				if q.Get().Pressed.Has(components.Fire) {
					effects.Apply(c, effects.Application{Effect: burn, Target: q.Entity(), Source: q.Entity()})
				}
				if q.Get().Pressed.Has(components.Jump) {
					effects.Apply(c, effects.Application{Effect: burn, Target: q.Entity()})
				}
			}
		})
		return g
	}
}

func TestAClientIsNotToldOfASourceAndStillStacksExactly(t *testing.T) {
	burnt := map[ecs.Entity]int{}
	newGame := ambush(func(_ *foretick.Context, b combat.Blow) { burnt[b.By]++ })
	nettest.Run(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		link := nettest.Link{RTT: 80 * time.Millisecond}
		victim := m.Join(link)
		m.Join(link)
		m.Ready()
		target, hidden := players.PawnOf(m.Authority(), 1), players.PawnOf(m.Authority(), 2)
		m.InRules(func(c *foretick.Context) {
			_ = c.Hide(hidden, foretick.ToPlayers(1))
			effects.Apply(c, effects.Application{Effect: burn, Target: target, Source: hidden})
		})
		m.Run(2 * time.Second)
		told, _ := ecs.Read[effects.Active](victim.World(), target)
		if effects.Stacks(victim.World(), target, burn) != 1 || strings.Contains(fmt.Sprintf("%#v", told), fmt.Sprintf("%#v", hidden)) {
			t.Errorf("the victim has %+v; want one burn that does not name %v", told.Effects.Slots[0], hidden)
		}

		before := victim.Report().Resimulations
		for range 3 {
			for _, buttons := range []components.Buttons{components.Fire, components.Jump, 0} {
				nettest.Hold(victim, players.MoveInput{Buttons: buttons})
				m.Run(300 * time.Millisecond)
			}
			// This correction makes the client go on from what it was sent.
			m.InRules(func(c *foretick.Context) { ecs.Get[presets.Combat](c.World(), target).Mana-- })
			m.Run(300 * time.Millisecond)
		}
		if rewinds := victim.Report().Resimulations - before; rewinds != 3 {
			t.Errorf("got %d rewinds, for %v; want 3, for mana alone", rewinds, victim.Mispredictions())
		}
		m.Run(10 * time.Second)
		if want := map[ecs.Entity]int{hidden: 1, target: 1, 0: 1}; !maps.Equal(burnt, want) {
			t.Errorf("the blows came from %v; want %v", burnt, want)
		}
	})
}
