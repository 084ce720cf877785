package game_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/systems/physics"
)

func seatBots(m *nettest.Match, link nettest.Link, seats int) []*nettest.Client {
	cars := kickOff(m, link, seats)
	for _, c := range cars {
		c.Bot(foretick.Fight)
	}
	return cars
}

func requireKicks(t *testing.T, cars []*nettest.Client) {
	t.Helper()
	kicks := 0
	for _, c := range cars {
		kicks += c.Report().Counters["kicks"]
	}
	if kicks == 0 {
		t.Error("nobody touched the ball")
	}
}

func TestEveryModelAgreesOnAGoalOverALossyLink(t *testing.T) {
	nettest.EveryModel(t, game.New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		cars := seatBots(m, lossy, 2)
		m.Run(3 * time.Second)
		shoot(m, game.Orange)
		m.Run(time.Second)
		m.RequireConverged()
		requireKicks(t, cars)
		for _, c := range cars {
			if got := match.State(c.World()).Scores; got[game.Orange] != 1 || got[game.Blue] != 0 {
				t.Errorf("player %d has the score as %v; want one goal for Orange", c.Player(), got)
			}
		}
	})
}

func TestOthersPredictACarAndItsKickButAreNotSentItsBumps(t *testing.T) {
	kicks := map[*ecs.World][]foretick.EventStatus{}
	listening := func() *foretick.Game {
		g := game.New()
		foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[physics.BeginEvent]) {
			if ecs.Has[game.Ball](c.World(), e.Source) {
				kicks[c.World()] = append(kicks[c.World()], e.Status)
			}
		})
		return g
	}
	nettest.Run(t, listening, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		cars := kickOff(m, steady, 2)
		driver, other := cars[0], cars[1]
		m.InRules(func(c *foretick.Context) {
			ecs.Get[game.Car](c.World(), players.PawnOf(c.World(), driver.Player())).Bumps = 3
		})
		putCar(m, driver, geom.Vec2{X: -4}, 0, 6)
		m.Run(time.Second)
		seenBy := func(c *nettest.Client) (car game.Car, predicted bool) {
			e := players.PawnOf(c.World(), driver.Player())
			car, _ = foretick.Authoritative[game.Car](c.Context(), e)
			return car, ecs.Has[foretick.Predicted](c.World(), e)
		}
		own, _ := seenBy(driver)
		theirs, predicted := seenBy(other)
		if own.Bumps != 3 || theirs.Bumps != 0 || theirs.Boost != own.Boost || !predicted {
			t.Errorf("its driver was sent %+v and the other %+v, who predicts it: %v", own, theirs, predicted)
		}
		if heard := kicks[other.World()]; len(heard) != 1 || heard[0] != foretick.EventPredicted {
			t.Errorf("the other heard the kick as %v", heard)
		}
	})
}

// wholeMatch has six bots play through a goal, a second kick-off and the whistle, and into a rematch.
func wholeMatch(t *testing.T, m *nettest.Match) {
	cars := seatBots(m, steady, 6)
	m.Run(3 * time.Second)
	shoot(m, game.Blue)
	awaitResult(m)
	m.RunUntil(10*time.Second, func() bool { return match.State(m.Authority()).Round == 2 })
	m.Run(100 * time.Millisecond)
	requireKicks(t, cars)
}

func TestSync(t *testing.T) {
	nettest.SyncTest(t, game.New, lasting(nettest.Config{}, 5*time.Second, 0), wholeMatch)
}

func TestOrder(t *testing.T) {
	nettest.OrderTest(t, game.New, lasting(nettest.Config{}, 5*time.Second, 0), wholeMatch)
}

func TestGauntlet(t *testing.T) {
	if counts := nettest.Gauntlet(t, game.New, nettest.GauntletConfig{Sample: 2}); counts.PacketsLost == 0 {
		t.Errorf("got %+v; want runs that lost packets", counts)
	}
}

func ExampleNew() {
	mode := game.New().Modes()[0]
	fmt.Println(mode.Model, "model,", mode.Profile.Players, "seats,", mode.Bots, "bots")
	// Output: server model, 6 seats, 5 bots
}
