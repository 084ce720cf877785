package abilities_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/projectiles"
)

func TestAViewerWhoPredictsACasterSeesEachStageAndProjectileOnce(t *testing.T) {
	stages := map[*ecs.World][]abilities.Stage{}
	game := duel(func(g *foretick.Game) {
		foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[abilities.Event]) {
			stages[c.World()] = append(stages[c.World()], e.Value.Stage)
		})
	}, abilities.Ability{
		Target: abilities.Direction, CastTime: 400 * time.Millisecond, Mobile: true, Projectile: bolt, Costs: costing(10), OnCaster: list{haste, renew},
	})
	nettest.Run(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		link := nettest.Link{RTT: 150 * time.Millisecond, Loss: 0.02}
		viewer, caster := m.Join(link), m.Join(link)
		m.Ready()
		pawn := players.PawnOf(m.Authority(), caster.Player())
		m.InRules(func(c *foretick.Context) { ecs.Set(c.World(), pawn, foretick.PredictedByViewers{}) })
		m.Run(2 * time.Second)
		castOn := m.Tick() + second
		nettest.Script(caster, func(c *foretick.Context, _ foretick.PlayerID) players.MoveInput {
			if c.Tick() == castOn {
				if _, err := abilities.Ask(c, pawn, 0, abilities.Aim{}); err != nil {
					t.Error(err)
				}
			}
			return players.MoveInput{Move: geom.Vec2{X: 1}}
		})
		var bolts []int
		for range 3 * second {
			m.Run(time.Second / second)
			bolts = append(bolts, ecs.NewFilter1[projectiles.Projectile](viewer.World()).Count())
		}
		if got := stages[viewer.World()]; !slices.Equal(got, []abilities.Stage{abilities.Began, abilities.Released}) {
			t.Errorf("the viewer heard %v", got)
		}
		if got := slices.Compact(bolts); !slices.Equal(got, []int{0, 1, 0}) {
			t.Errorf("the viewer had %v bolts", got)
		}
		// One is for its coming, one for its first step, and one for the cast, which is a command.
		if r := viewer.Report(); r.Corrections != 0 || r.RemoteCorrections > 4 || !ecs.Has[foretick.Predicted](viewer.World(), pawn) {
			t.Errorf("got %+v", r)
		}
		m.RequireConverged()
	})
}
