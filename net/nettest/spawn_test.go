package nettest_test

import (
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
)

func TestSpawnWithIsPredicted(t *testing.T) {
	type flare struct{ Born foretick.Tick }
	type whole struct {
		foretick.Transform
		flare
	}
	const first = 200
	newGame := func() *foretick.Game {
		g := foretick.NewGame("flares")
		foretick.Replicate[flare](g)
		players.Install(g, players.Config{})
		g.AddSystem(foretick.Simulate, "launch", func(c *foretick.Context) {
			value := whole{foretick.Transform{Pos: geom.Vec3{X: 3}}, flare{c.Tick()}}
			for q := ecs.NewFilter1[players.Pawn](c.World()).Read(); q.Next(); {
				if c.Tick() == first {
					foretick.SpawnWith(c, c.OwnerOf(q.Entity()), value)
				}
			}
			if c.Tick() == first+1 {
				foretick.SpawnWith(c, 1, value)
			}
		})
		g.AddSystem(foretick.Rules, "supply", func(c *foretick.Context) {
			if c.Tick() == first+60 {
				foretick.SpawnWith(c, 1, whole{flare: flare{c.Tick()}})
				foretick.SpawnWith(c, 0, whole{flare: flare{c.Tick()}})
			}
		})
		return g
	}
	nettest.EveryModel(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		m.RunUntil(10*sec, func() bool { return count[flare](a.World()) > 0 })
		if m.Tick() > first+2 {
			t.Errorf("the first flare appeared when the authority was on tick %d", m.Tick())
		}
		m.Run(2 * sec)
		m.RequireConverged()
		all := ecs.NewFilter2[flare, foretick.Transform](a.World())
		owned := all.With(ecs.Type[foretick.Owner]())
		if all.Count() != 4 || owned.Count() != 3 || len(a.Mispredictions()) > 0 {
			t.Errorf("%d flares, of which %d are owned; mispredicted %v", all.Count(), owned.Count(), a.Mispredictions())
		}
	})
}
