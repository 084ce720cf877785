package game_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/match"
)

// on gives an input for one tick, and only its aim otherwise.
func on(c *nettest.Client, tick foretick.Tick, in game.Input) {
	nettest.Script(c, func(c *foretick.Context, _ foretick.PlayerID) game.Input {
		if c.Tick() == tick {
			return in
		}
		return game.Input{Aim: in.Aim}
	})
}

func TestShipsThatKillEachOtherOnOneTickDraw(t *testing.T) {
	nettest.EveryModel(t, game.New, duel, func(t *testing.T, m *nettest.Match) {
		west, east := faceOff(m, far)
		m.InRules(func(c *foretick.Context) {
			for q := ecs.NewFilter1[presets.Ship](c.World()).Query(); q.Next(); {
				q.Get().Hull, q.Get().Shield, q.Get().MaxShield = 1, 0, 0
			}
		})
		on(west, m.Tick()+40, game.Input{Fire: true})
		on(east, m.Tick()+40, game.Input{Fire: true, Aim: math.Pi})
		await(m, 2*time.Second, components.Intermission)
		w := m.Authority()
		a, b := shipOf[components.Dead](w, west), shipOf[components.Dead](w, east)
		if a == nil || b == nil || a.Tick != b.Tick || a.Killer != east.Player() || b.Killer != west.Player() || match.State(w).Winner != (components.Winner{}) {
			t.Errorf("got deaths %+v and %+v, and winner %+v; want two on one tick, and a draw", a, b, match.State(w).Winner)
		}
	})
}

func TestAHitstopPausesFlightAndGunsButNotPowerOrTicks(t *testing.T) {
	type moment struct {
		flight, guns, power foretick.Tick
		pos                 geom.Vec3
		reactor             float64
	}
	seen := map[foretick.Tick]moment{}
	watched := func() *foretick.Game {
		g := game.New()
		g.AddSystem(foretick.Publish, "watch", func(c *foretick.Context) {
			if w := c.World(); players.PawnOf(w, 2) != 0 {
				pos, reactor := ecs.Get[foretick.Transform](w, players.PawnOf(w, 2)).Pos, ecs.Get[presets.Ship](w, players.PawnOf(w, 1)).Reactor
				seen[c.Tick()] = moment{game.Flight.Now(c), game.Guns.Now(c), game.Power.Now(c), pos, reactor}
			}
		})
		return g
	}
	nettest.Run(t, watched, under(foretick.Offline, duel), func(t *testing.T, m *nettest.Match) {
		west, east := faceOff(m, far)
		launch, paused := m.Tick()+2, 0
		on(west, launch, game.Input{Torpedo: true})
		m.Run(time.Second)
		for tick := launch + 1; tick < m.Tick(); tick++ {
			was, is := seen[tick-1], seen[tick]
			stopped := is.flight == was.flight
			if stopped {
				paused++
			}
			if is.power != was.power+1 || is.reactor <= was.reactor || stopped != (is.guns == was.guns) || stopped && is.pos != was.pos {
				t.Errorf("tick %d went from %+v to %+v", tick, was, is)
			}
		}
		if x := shipOf[foretick.Transform](m.Authority(), east).Pos.X; paused != 6 || x < 10 {
			t.Errorf("paused for %d ticks, and the target is at %v; want 6, and then its knock back", paused, x)
		}
	})
}

func TestEachHitPlaysOnceHoweverOftenItIsSimulated(t *testing.T) {
	played := map[*ecs.World]int{}
	counting := func() *foretick.Game {
		g := game.New()
		foretick.OnEvent(g, func(c *foretick.Context, _ foretick.Event[game.Struck]) { played[c.World()]++ })
		return g
	}
	c := under(foretick.Rollback, duel)
	c.InputDelay = -1
	nettest.Run(t, counting, c, func(t *testing.T, m *nettest.Match) {
		west, east := faceOff(m, lossy)
		on(west, m.Tick()+30, game.Input{Torpedo: true})
		nettest.Script(east, func(c *foretick.Context, _ foretick.PlayerID) game.Input {
			return game.Input{Aim: float64(c.Tick()%50) / 10}
		})
		if m.Run(2 * time.Second); played[west.World()] != 1 || played[east.World()] != 1 || west.Report().Rollbacks < 50 {
			t.Errorf("it played %d and %d times over %d rollbacks; want once each", played[west.World()], played[east.World()], west.Report().Rollbacks)
		}
	})
}

func TestABoltMeetsAShipWhereItsShooterSawIt(t *testing.T) {
	nettest.Run(t, game.New, duel, func(t *testing.T, m *nettest.Match) {
		west, east := faceOff(m, far)
		// The target leaves just before the shot, too late for the shooter to have seen it go.
		shot := m.Tick() + 40
		on(west, shot, game.Input{Fire: true})
		m.RunUntil(time.Second, func() bool { return m.Tick() >= shot-2 })
		m.InRules(func(c *foretick.Context) {
			shipOf[foretick.Transform](c.World(), east).Teleport(geom.Vec3{Y: 7})
		})
		m.Run(500 * time.Millisecond)
		if s := shipOf[presets.Ship](m.Authority(), east); s.Shield == s.MaxShield {
			t.Error("the bolt missed")
		}
	})
}
