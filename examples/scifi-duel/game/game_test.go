package game_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/systems/sequence"
)

var (
	far   = nettest.Link{RTT: 150 * time.Millisecond}
	lossy = nettest.Link{RTT: 100 * time.Millisecond, Loss: 0.02}

	duel = nettest.Config{Seed: 1}
	raid = nettest.Config{Seed: 1, Mode: game.Raid}
)

func under(model foretick.Model, c nettest.Config) nettest.Config {
	c.Model = model
	return c
}

func join(m *nettest.Match, links ...nettest.Link) (clients []*nettest.Client) {
	for _, link := range links {
		clients = append(clients, m.Join(link))
	}
	m.Ready()
	return clients
}

func joinBots(m *nettest.Match, n int, behave foretick.Behaviour) []*nettest.Client {
	bots := join(m, slices.Repeat([]nettest.Link{lossy}, n)...)
	for _, b := range bots {
		b.Bot(behave)
	}
	return bots
}

func shipOf[T any](w *ecs.World, c *nettest.Client) *T {
	return ecs.Get[T](w, players.PawnOf(w, c.Player()))
}

func await(m *nettest.Match, limit time.Duration, phase components.MatchPhase) {
	m.RunUntil(limit, func() bool { return match.State(m.Authority()).Phase == phase })
}

// faceOff starts a round with two idle ships nose to nose, 14 m apart in the clear middle.
func faceOff(m *nettest.Match, link nettest.Link) (west, east *nettest.Client) {
	both := join(m, link, link)
	west, east = both[0], both[1]
	nettest.Hold(east, game.Input{Aim: math.Pi})
	await(m, 5*time.Second, components.Playing)
	m.Run(100 * time.Millisecond)
	m.InRules(func(c *foretick.Context) {
		shipOf[foretick.Transform](c.World(), west).Teleport(geom.Vec3{X: -7})
		shipOf[foretick.Transform](c.World(), east).Teleport(geom.Vec3{X: 7})
	})
	m.Run(500 * time.Millisecond)
	return west, east
}

// fight has two bots fight until a round is won.
func fight(t *testing.T, m *nettest.Match) {
	joinBots(m, 2, foretick.Fight)
	if await(m, 5*time.Second, components.Playing); testing.Short() && !*update {
		// One hit on the hull then ends it.
		m.Run(100 * time.Millisecond)
		m.InRules(func(c *foretick.Context) {
			for q := ecs.NewFilter1[presets.Ship](c.World()).Query(); q.Next(); {
				q.Get().Hull, q.Get().Shield = 1, 12
			}
		})
	}
	await(m, 60*time.Second, components.Intermission)
	if ecs.NewFilter1[components.Dead](m.Authority()).Count() == 0 {
		t.Error("the round ended with no kill")
	}
	t.Logf("won on tick %d", m.Tick())
	m.RequireConverged()
}

// assault has four bots attack until they have wrecked a turret.
func assault(_ *testing.T, m *nettest.Match) {
	joinBots(m, 4, foretick.Fight)
	m.Run(time.Second)
	whole := game.Standing(m.Authority(), game.Turret)
	m.RunUntil(30*time.Second, func() bool { return game.Standing(m.Authority(), game.Turret) < whole })
	m.RequireConverged()
}

func TestTheSameRulesRunUnderEveryModel(t *testing.T) {
	t.Run(game.Duel, func(t *testing.T) { nettest.EveryModel(t, game.New, duel, fight) })
	if !testing.Short() {
		t.Run(game.Raid, func(t *testing.T) { nettest.EveryModel(t, game.New, raid, assault) })
	}
}

func TestTheRulesSurviveARewindOnEveryTick(t *testing.T) {
	nettest.SyncTest(t, game.New, duel, fight)
	nettest.SyncTest(t, game.New, raid, assault)
}

func TestTheRulesDoNotDependOnEntityOrder(t *testing.T) {
	nettest.OrderTest(t, game.New, duel, fight)
	nettest.OrderTest(t, game.New, raid, assault)
}

func TestRollbackHoldsItsRateOnABadLinkWithNoInputDelay(t *testing.T) {
	c := under(foretick.Rollback, duel)
	c.InputDelay = -1
	nettest.Run(t, game.New, c, func(t *testing.T, m *nettest.Match) {
		const seconds = 20
		both := join(m, nettest.Link{}, nettest.Link{RTT: 150 * time.Millisecond, Loss: 0.05})
		var before [2]int
		for i, c := range both {
			c.Bot(foretick.Fight)
			before[i] = c.Report().Ticks
		}
		m.Run(seconds * time.Second)
		for i, c := range both {
			r := c.Report()
			rate := float64(r.Ticks-before[i]) / seconds
			t.Logf("%.2f ticks a second, %d rollbacks of up to %d ticks", rate, r.Rollbacks, r.MaxRollbackTicks)
			if rate < 59 || r.Rollbacks < 100 || r.MaxRollbackTicks > 8 || r.InputDelayTicks != 0 || r.HashesCompared == 0 || r.Desyncs != 0 {
				t.Errorf("got %+v; want 59 ticks a second, rolling back 8 at most", r)
			}
		}
		// A duel's light thrust is rounded with a bias, which its stored replays hold.
		for _, fault := range m.Faults() {
			if !strings.Contains(fault.Error(), "game.Drive.Vel") {
				t.Error(fault)
			}
		}
	})
}

func TestAFullDuelStaysInItsSnapshotBudget(t *testing.T) {
	nettest.Run(t, game.New, under(foretick.Offline, duel), func(t *testing.T, m *nettest.Match) {
		profile := game.New().Modes()[0].Profile
		joinBots(m, profile.Players, foretick.Fight)
		var saved ecs.Snapshot
		largest, torpedoes := 0, 0
		for range 100 {
			m.Run(100 * time.Millisecond)
			m.Authority().Save(&saved)
			largest, torpedoes = max(largest, saved.Size()), max(torpedoes, ecs.NewFilter1[game.Torpedo](m.Authority()).Count())
		}
		t.Logf("%d bytes, with up to %d torpedoes", largest, torpedoes)
		if profile.SnapshotBudget != 8192 || largest > profile.SnapshotBudget || torpedoes < 2 {
			t.Errorf("want a fight within a budget of 8,192 bytes, which is %d", profile.SnapshotBudget)
		}
	})
}

func TestTwoRoundsWinTheMatchAndARematchFollows(t *testing.T) {
	nettest.Run(t, game.New, under(foretick.Offline, duel), func(t *testing.T, m *nettest.Match) {
		bot := join(m, far, far)[0]
		bot.Bot(foretick.Fight)
		await(m, 90*time.Second, components.Over)
		if s := match.State(m.Authority()); s.Round != 2 || s.Winner.Player != bot.Player() {
			t.Errorf("got %+v; want the bot to beat an idle ship in two rounds", s)
		}
		await(m, 10*time.Second, components.Playing)
		if w := m.Authority(); match.State(w).Round != 1 || components.StateOf(w, bot.Player()).Wins != 0 {
			t.Errorf("got %+v; want a fresh match", match.State(w))
		}
	})
}

func TestEachRoundHasAnOpening(t *testing.T) {
	nettest.Run(t, game.New, under(foretick.Offline, duel), func(t *testing.T, m *nettest.Match) {
		bot := join(m, far, far)[0]
		bot.Bot(foretick.Fight)
		for round := range sequence.SessionID(2) {
			await(m, 60*time.Second, components.Playing)
			m.Run(time.Second)
			if h := game.Opening.Playhead(bot.Context()); !h.Active() || h.Session != round+1 || math.Abs(h.Frame-60) > 3 {
				t.Errorf("a second into round %d the opening is at %+v", round+1, h)
			}
			if m.Run(1100 * time.Millisecond); game.Opening.Playhead(bot.Context()).Active() {
				t.Error("it does not end")
			}
			m.RunUntil(60*time.Second, func() bool { return match.State(m.Authority()).Phase != components.Playing })
		}
	})
}

func TestOnlyTheDuelIsFencedByInput(t *testing.T) {
	for _, c := range []nettest.Config{duel, raid} {
		nettest.Run(t, game.New, c, func(t *testing.T, m *nettest.Match) {
			mouse := m.JoinWith(far, func(c *play.Config) { c.Device.Platform = foretick.Xbox })
			pad := m.JoinWith(far, func(c *play.Config) { c.Device.Input = foretick.Gamepad })
			m.Run(2 * time.Second)
			if refused := strings.Contains(pad.Status().Reason, "high-precision flight"); mouse.Status().State != play.Playing || refused != (c.Mode != game.Raid) {
				t.Errorf("mode %q: a mouse got %+v, and a gamepad %+v", c.Mode, mouse.Status(), pad.Status())
			}
		})
	}
}
