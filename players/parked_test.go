package players_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/vision"
)

func TestABodyThatItsPlayerLeavesStaysInTheFog(t *testing.T) {
	newGame := func() *foretick.Game {
		g := foretick.NewGame("parking")
		players.Install(g, players.Config{Teams: 2})
		vision.Install(g, vision.Config{})
		return g
	}
	nettest.Run(t, newGame, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		link := nettest.Link{RTT: 50 * time.Millisecond, Loss: 0.02}
		enemy, driver := m.Join(link), m.Join(link)
		m.Ready()
		body, car := players.PawnOf(m.Authority(), 2), ecs.Entity(0)
		m.InRules(func(c *foretick.Context) {
			car = foretick.SpawnWith(c, 0, struct{ foretick.Transform }{})
			players.SpawnerOf(c.Game()).Possess(c, 2, car)
		})
		m.Run(time.Second)
		if enemy.World().Alive(body) || !driver.World().Alive(body) {
			t.Errorf("the enemy has the body: %t; its player has: %t", enemy.World().Alive(body), driver.World().Alive(body))
		}
		m.InRules(func(c *foretick.Context) { components.StateOf(c.World(), 2).Team = 3 })
		m.Run(time.Second)
		if !driver.World().Alive(body) {
			t.Error("its player has lost the body by changing team")
		}
		m.InRules(func(c *foretick.Context) { players.SpawnerOf(c.Game()).Possess(c, 2, body) })
		m.Run(time.Second)
		if ecs.Has[foretick.OnTeam](m.Authority(), body) || enemy.World().Alive(body) || !enemy.World().Alive(car) {
			t.Error("the body has kept its OnTeam or been sent to the enemy, or the empty car is still hidden")
		}
	})
}
