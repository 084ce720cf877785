package players_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/motion"
)

func placeOf(m *nettest.Match, c *nettest.Client) geom.Vec3 {
	return ecs.Get[foretick.Transform](m.Authority(), players.PawnOf(m.Authority(), c.Player())).Pos
}

func TestAWideWalkerStartsBesideADoorAndNotInIt(t *testing.T) {
	wide := motion.DefaultParams()
	wide.Radius = 1
	newGame := func() *foretick.Game {
		g := foretick.NewGame("door")
		players.Install(g, players.Config{Params: wide})
		g.AddSystem(foretick.Start, "door", func(c *foretick.Context) {
			e := c.Spawn(0)
			ecs.Set(c.World(), e, foretick.Transform{})
			ecs.Set(c.World(), e, components.Obstacle{Box: geom.Box{Min: geom.Vec3{X: 0.125, Y: -9}, Max: geom.Vec3{X: 0.25, Y: 9, Z: 3}}})
		})
		return g
	}
	nettest.EveryModel(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(nettest.Link{RTT: 100 * time.Millisecond, Loss: 0.05})
		m.Ready()
		m.Run(time.Second)
		if at := placeOf(m, a); at.X > 0.125-wide.Radius || at.X < -1 || at.Z != 0 {
			t.Errorf("it starts at %v; want it just clear of the door, on its own side", at)
		}
	})
}

func TestAWalkerDoesNotStartInsideACrate(t *testing.T) {
	newGame := func() *foretick.Game {
		g := foretick.NewGame("crate")
		players.Install(g, players.Config{})
		g.AddSystem(foretick.Start, "crate", func(c *foretick.Context) {
			e := c.Spawn(0)
			ecs.Set(c.World(), e, foretick.Transform{})
			ecs.Set(c.World(), e, components.Obstacle{Box: geom.Box{Min: geom.Vec3{X: -2, Y: -1}, Max: geom.Vec3{X: 2, Y: 1, Z: 2}}})
		})
		return g
	}
	nettest.Run(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(nettest.Link{})
		m.Ready()
		if at := placeOf(m, a); math.Abs(at.Y) < 1.4 || at.Len() > 1.7 {
			t.Errorf("it starts at %v; want it just outside the nearest side", at)
		}
	})
}

func TestTheDefaultRowIsOnlyAsLongAsThereArePlayers(t *testing.T) {
	newGame := func() *foretick.Game {
		g := foretick.NewGame("row")
		players.Install(g, players.Config{})
		return g
	}
	nettest.Run(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		present := []*nettest.Client{m.Join(nettest.Link{}), m.Join(nettest.Link{}), m.Join(nettest.Link{})}
		for range 10 {
			m.Ready()
			m.Run(time.Second)
			taken := map[geom.Vec3]bool{}
			for _, c := range present {
				taken[placeOf(m, c)] = true
			}
			if !taken[geom.Vec3{}] || !taken[geom.Vec3{Y: 2}] || !taken[geom.Vec3{Y: 4}] {
				t.Fatalf("up to player %d, they stand at %v", present[2].Player(), taken)
			}
			present[0].Leave()
			m.Run(time.Second)
			present = append(present[1:], m.Join(nettest.Link{}))
		}
	})
}
