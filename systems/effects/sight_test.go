package effects_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
)

func TestAnEffectNamesNoSourceThatItsBearerCannotSee(t *testing.T) {
	const burn effects.ID = 1
	burnt := map[ecs.Entity]int{}
	newGame := func() *foretick.Game {
		g := foretick.NewGame("ambush")
		players.Install(g, players.Config{OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
			ecs.Set(c.World(), pawn, presets.NewCombat())
		}})
		combat.InstallDamage(g, combat.DamageConfig{
			Health: presets.CombatHealth,
			OnHurt: func(_ *foretick.Context, b combat.Blow) { burnt[b.By]++ },
		})
		effects.Install(g, effects.Config{Speed: speed, Effects: map[effects.ID]effects.Effect{
			burn: {Duration: 2 * time.Second, Period: time.Second, Damage: 1, Stacking: effects.PerSource},
		}})
		return g
	}
	nettest.Run(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		link := nettest.Link{RTT: 50 * time.Millisecond, Loss: 0.02}
		victim := m.Join(link)
		m.Join(link)
		m.Join(link)
		m.Ready()
		w := m.Authority()
		target, seen, hidden := players.PawnOf(w, 1), players.PawnOf(w, 2), players.PawnOf(w, 3)
		m.InRules(func(c *foretick.Context) {
			_ = c.Hide(hidden, foretick.ToPlayers(1))
			for _, source := range []ecs.Entity{seen, hidden, hidden} {
				effects.Apply(c, effects.Application{Effect: burn, Target: target, Source: source})
			}
		})
		m.Run(500 * time.Millisecond)
		named := map[ecs.Entity]int{}
		active, _ := ecs.Read[effects.Active](victim.World(), target)
		for _, in := range active.Effects.All() {
			named[in.Source]++
		}
		if len(named) != 2 || named[seen] != 1 || named[0] != 1 {
			t.Errorf("the victim was told of %v; want %v, and one with no name", named, seen)
		}
		m.Run(2 * time.Second)
		if burnt[seen] != 2 || burnt[hidden] != 2 {
			t.Errorf("the blows came from %v; want two from each", burnt)
		}
	})
}
