package combat_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
)

func TestShootingIsTheSameAfterAMomentIsRestored(t *testing.T) {
	for _, weapon := range []combat.WeaponID{rifle, stutter, hose} {
		results, buttons := 0, components.Buttons(0)
		game := setup{weapon: weapon, extra: func(g *foretick.Game) {
			combat.OnResult(g, func(*foretick.Context, combat.Result) { results++ })
		}}.game
		controls := foretick.Control(func(*foretick.Context, foretick.PlayerID) players.MoveInput { return press(buttons) })
		s, err := play.Offline(game, play.Config{Players: []play.Player{{Controls: controls}}})
		if err != nil {
			t.Fatal(err)
		}
		now := time.Now()
		s.Update(now)
		s.Time().SetSpeed(0)
		run := func(held components.Buttons, ticks int) {
			buttons = held
			for range ticks {
				s.Time().Step()
				now = now.Add(time.Second / 60)
				s.Update(now)
			}
		}
		run(0, 30)
		moment := s.Time().Save()
		run(components.Fire, 48)
		first := results
		if err := s.Time().Restore(moment); err != nil {
			t.Fatal(err)
		}
		if run(components.Fire, 48); first < 8 || results != 2*first {
			t.Errorf("weapon %d: %d results, and %d the second time", weapon, first, results-first)
		}
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	}
}

// Each press of Use respawns both players. A peer that guesses it was held a
// little longer numbers its epochs too high.
func TestAPeerWhoGuessedItsEpochIsNotKicked(t *testing.T) {
	game := setup{weapon: stutter, extra: func(g *foretick.Game) {
		g.AddSystem(foretick.Rules, "shuffle", func(c *foretick.Context) {
			if foretick.InputOf[players.MoveInput](c, 2).Buttons.Has(components.Use) {
				ecs.Set(c.World(), players.PawnOf(c.World(), 1), components.Respawn{})
			}
		})
	}}.game
	nettest.Run(t, game, nettest.Config{Model: foretick.Rollback}, func(t *testing.T, m *nettest.Match) {
		a, b := m.Join(nettest.Link{RTT: 80 * time.Millisecond}), m.Join(nettest.Link{RTT: 80 * time.Millisecond})
		m.Ready()
		nettest.Hold(a, press(components.Fire))
		for range 8 {
			nettest.Hold(b, press(components.Use))
			m.Run(50 * time.Millisecond)
			nettest.Hold(b, press(0))
			m.Run(400 * time.Millisecond)
		}
		if w := m.Authority(); shooter(w, 1) == nil || damageTo(w, 2) < 40 {
			t.Errorf("player 1 is gone, or did not shoot: %+v", shooter(w, 1))
		}
	})
}
