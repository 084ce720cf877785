package game_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
)

func TestAPickupGoesToOneWhoNeedsItAndComesBack(t *testing.T) {
	long(t)
	nettest.EveryModel(t, game.New, endless, func(t *testing.T, m *nettest.Match) {
		kit := geom.Vec3{X: 32, Y: 24.25}
		// The first is the nearest, and unhurt. The others tie.
		all := start(m, lossy, kit, kit.Add(geom.Vec3{X: 0.5}), kit.Add(geom.Vec3{X: -0.5}))
		m.InRules(func(c *foretick.Context) {
			for _, hurt := range all[1:] {
				pawnOf[components.Health](c.World(), hurt).Current = 10
			}
		})
		health := func(i int) float64 { return pawnOf[components.Health](all[0].World(), all[i]).Current }
		if m.Run(time.Second); min(health(1), health(2)) != 10 || max(health(1), health(2)) != 60 {
			t.Errorf("they have %v and %v; want just one healed by 50", health(1), health(2))
		}
		if m.Run(game.PickupAway); health(1)+health(2) < 110 {
			t.Errorf("they have %v and %v; want a second helping", health(1), health(2))
		}
	})
}
