package game_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/systems/match"
)

// clearWay is a yaw along which the client's torpedo would meet nothing.
func clearWay(c *nettest.Client) (yaw float64) {
	solids, from := game.SolidsOf(c.Context()), shipOf[foretick.Transform](c.World(), c).Pos.XY()
	for gone := 0.0; gone < 250 && yaw < 2*math.Pi; gone++ {
		if gap, _ := solids.Nearest(from.Add(game.Heading(yaw).Scale(gone))); gap < 2 {
			yaw, gone = yaw+0.1, 0
		}
	}
	return yaw
}

func TestATorpedoCostsNoBytesInFlight(t *testing.T) {
	c := raid
	c.Profiling = true
	nettest.Run(t, game.New, c, func(t *testing.T, m *nettest.Match) {
		both := join(m, far, far)
		m.Run(time.Second)
		on(both[0], m.Tick()+60, game.Input{Torpedo: true, Aim: clearWay(both[0])})
		flying := func(w *ecs.World) bool { return ecs.NewFilter1[game.Torpedo](w).Count() == 1 }
		spent := func(c *nettest.Client) (bytes int) {
			for kind, n := range c.Traffic().Kinds {
				if strings.Contains(kind, "Torpedo") {
					bytes += n
				}
			}
			return bytes
		}
		m.RunUntil(3*time.Second, func() bool { return flying(both[1].World()) })
		m.Run(200 * time.Millisecond) // for the acks
		launch := [...]int{spent(both[0]), spent(both[1])}
		m.Run(1500 * time.Millisecond)
		for i, c := range both {
			t.Logf("%d bytes to launch, %d in flight", launch[i], spent(c)-launch[i])
			if launch[i] == 0 || spent(c) != launch[i] || !flying(c.World()) || c.Report().Corrections != 0 {
				t.Errorf("want a torpedo still in flight, paid for once and never corrected: %v", c.Mispredictions())
			}
		}
	})
}

func TestTenRaidersStayInBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("a long match")
	}
	c := raid
	c.Profiling = true
	nettest.Run(t, game.New, c, func(t *testing.T, m *nettest.Match) {
		bots := joinBots(m, 10, foretick.Fight)
		m.Run(30 * time.Second)
		for _, b := range bots {
			t.Logf("%.1f kbps, %.1f at the peak", b.Report().DownKbps, b.Report().DownPeakKbps)
		}
		t.Logf("bytes by component: %v", bots[0].Traffic().Components)
		if w := m.Authority(); game.Standing(w, game.Turret) == 7 || match.State(w).Phase != components.Playing {
			t.Error("want a raid in full swing")
		}
		m.RequireBudget(64, 256)
	})
}

func TestBotsWinARaidThroughItsGenerators(t *testing.T) {
	if testing.Short() {
		t.Skip("a long match")
	}
	nettest.Run(t, game.New, under(foretick.Offline, raid), func(t *testing.T, m *nettest.Match) {
		joinBots(m, 5, foretick.Fight)
		await(m, 181*time.Second, components.Over)
		w := m.Authority()
		t.Logf("over on tick %d with %d ships in reserve", m.Tick(), ecs.Resource[game.Fleet](w).Reserve)
		if match.State(w).Winner.Team != game.Raiders || game.Standing(w, game.Generator)+game.Standing(w, game.Core) != 0 {
			t.Errorf("got %+v; want the raiders to wreck the generators and the core", match.State(w))
		}
		if await(m, 10*time.Second, components.Playing); game.Standing(m.Authority(), game.Generator) != 2 {
			t.Error("the next raid has no fresh capital ship")
		}
	})
}

func TestARaidIsLostWithItsLastShip(t *testing.T) {
	nettest.Run(t, game.New, under(foretick.Offline, raid), func(t *testing.T, m *nettest.Match) {
		idle := join(m, far)[0]
		m.Run(time.Second)
		m.InRules(func(c *foretick.Context) {
			ecs.Resource[game.Fleet](c.World()).Reserve = 1
			shipOf[foretick.Transform](c.World(), idle).Teleport(geom.Vec3{X: -40, Y: -25})
		})
		if await(m, 20*time.Second, components.Over); match.State(m.Authority()).Winner.Team != game.Capital {
			t.Errorf("got %+v; want the capital ship to win", match.State(m.Authority()))
		}
	})
}
