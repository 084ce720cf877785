package nettest_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
)

type pebble struct{ Dropped foretick.Tick }

// A game's Draw may break out of a query, or return from one.
func TestAQueryLeftOpenBetweenUpdatesDoesNoHarm(t *testing.T) {
	newGame := func() *foretick.Game {
		g := foretick.NewGame("pebbles")
		foretick.Replicate[pebble](g)
		g.AddSystem(foretick.Rules, "drop", func(c *foretick.Context) {
			ecs.Set(c.World(), c.Spawn(0), pebble{c.Tick()})
		})
		return g
	}
	nettest.EveryModel(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		far := nettest.Link{RTT: 100 * time.Millisecond}
		a, _ := m.Join(far), m.Join(far)
		m.Ready()
		for range 60 {
			m.Run(time.Second / 60)
			ecs.NewFilter1[pebble](a.World()).Query().Next()
			ecs.NewFilter1[pebble](m.Authority()).Query().Next()
		}
		m.RequireConverged()
		if n := ecs.NewFilter1[pebble](a.World()).Count(); n < 50 {
			t.Errorf("the player has %d pebbles; want one for each tick", n)
		}
	})
}
