package game_test

import (
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/match"
)

var (
	far   = nettest.Link{RTT: 150 * time.Millisecond}
	lossy = nettest.Link{RTT: 80 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.02}

	// endless starts a round at once, and never ends it.
	endless = nettest.Config{Seed: 1, Settings: foretick.WithSettings(game.Settings{})}
	// street is a place with clear ground for 12 m to its right.
	street = geom.Vec3{X: 24, Y: 20}
)

func long(t *testing.T) {
	if testing.Short() {
		t.Skip("a long match")
	}
}

// A log holds the events of one type that each world has played.
type log[E any] map[*ecs.World][]E

func (l log[E]) listen(g *foretick.Game) {
	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[E]) { l[c.World()] = append(l[c.World()], e.Value) })
}

func gameWith(listeners ...func(*foretick.Game)) func() *foretick.Game {
	return func() *foretick.Game {
		g := game.New()
		for _, listen := range listeners {
			listen(g)
		}
		return g
	}
}

func joinBots(m *nettest.Match, n int, link nettest.Link, behave foretick.Behaviour) (bots []*nettest.Client) {
	for range n {
		bots = append(bots, m.Join(link))
		bots[len(bots)-1].Bot(behave)
	}
	m.Ready()
	return bots
}

// start joins a player for each place, and stands them there once the round is on.
func start(m *nettest.Match, link nettest.Link, places ...geom.Vec3) (clients []*nettest.Client) {
	for range places {
		clients = append(clients, m.Join(link))
	}
	m.Ready()
	m.Run(500 * time.Millisecond)
	m.InRules(func(c *foretick.Context) {
		for i, client := range clients {
			pawnOf[foretick.Transform](c.World(), client).Teleport(places[i])
		}
	})
	m.Run(500 * time.Millisecond)
	return clients
}

func pawnOf[T any](w *ecs.World, c *nettest.Client) *T {
	return ecs.Get[T](w, players.PawnOf(w, c.Player()))
}

func press(buttons components.Buttons) game.Input {
	return game.Input{Walker: players.MoveInput{Buttons: buttons}}
}

func openDoors(w *ecs.World) (open []ecs.Entity) {
	for q := ecs.NewFilter1[components.Obstacle](w).Query(); q.Next(); {
		if q.Get().Open {
			open = append(open, q.Entity())
		}
	}
	slices.Sort(open)
	return open
}

func kills(w *ecs.World) (n int) {
	for _, p := range match.Standings(w, nil) {
		n += int(p.Kills)
	}
	return n
}

// brawl has four bots fight, from close enough to begin at once.
func brawl(t *testing.T, m *nettest.Match) {
	for _, c := range start(m, lossy, street, street.Add(geom.Vec3{X: 8}), street.Add(geom.Vec3{X: 12, Y: 1}), street.Add(geom.Vec3{X: 4, Y: -1})) {
		c.Bot(foretick.Fight)
	}
	if m.Run(8 * time.Second); kills(m.Authority()) == 0 {
		t.Error("nobody was killed")
	}
	m.RequireConverged()
}

func TestTheSameRulesRunUnderEveryModel(t *testing.T) {
	long(t)
	nettest.EveryModel(t, game.New, endless, brawl)
}

func TestTheRulesSurviveARewindOnEveryTick(t *testing.T) {
	nettest.SyncTest(t, game.New, endless, brawl)
}

func TestTheRulesDoNotDependOnEntityOrder(t *testing.T) {
	nettest.OrderTest(t, game.New, endless, brawl)
}

func TestARoundIsWonAndTheNextStartsAfresh(t *testing.T) {
	c := nettest.Config{Seed: 1, Settings: foretick.WithSettings(game.Settings{RoundSeconds: 60, ScoreLimit: 1})}
	nettest.Run(t, game.New, c, func(t *testing.T, m *nettest.Match) {
		both := start(m, far, street, street.Add(geom.Vec3{X: 6}))
		shooter, victim := both[0], both[1]
		// The victim crouches in the open, which level shots would pass over.
		nettest.Hold(victim, press(components.Crouch))
		nettest.Script(shooter, func(c *foretick.Context, p foretick.PlayerID) game.Input {
			in := press(components.Fire)
			in.Walker.Pitch = game.Elevation(c, players.LocalPawn(c, p), 0)
			return in
		})
		m.RunUntil(5*time.Second, func() bool { return match.State(victim.World()).Phase == components.Intermission })
		if got := match.State(victim.World()).Winner.Player; got != shooter.Player() {
			t.Errorf("player %d won; want %d", got, shooter.Player())
		}
		m.RunUntil(10*time.Second, func() bool { return match.State(victim.World()).Round == 2 })
		if m.Run(200 * time.Millisecond); kills(victim.World()) != 0 || pawnOf[components.Health](victim.World(), victim).Current != 100 {
			t.Error("round 2 did not begin with no score and full health")
		}
	})
}

func TestSomeoneWhoJoinsMidRoundSeesTheScoreDoorsAndCountdown(t *testing.T) {
	c := nettest.Config{Seed: 1, Settings: foretick.WithSettings(game.Settings{RoundSeconds: 100})}
	nettest.Run(t, game.New, c, func(t *testing.T, m *nettest.Match) {
		early := start(m, far, byDoor, street)
		nettest.Hold(early[0], press(components.Use))
		m.InRules(func(c *foretick.Context) {
			combat.Damage(c, combat.Blow{Target: players.PawnOf(c.World(), early[1].Player()), Attacker: early[0].Player(), Amount: 100})
		})
		m.Run(4 * time.Second)
		late := m.Join(far)
		m.Ready()
		m.Run(200 * time.Millisecond)

		truth, seen := m.Authority(), late.World()
		if got, want := match.Standings(seen, nil), match.Standings(truth, nil); !slices.Equal(got, want) || kills(seen) != 1 {
			t.Errorf("the latecomer's scores are %v; want %v, with one kill", got, want)
		}
		if got, want := openDoors(seen), openDoors(truth); !slices.Equal(got, want) || len(got) != 1 {
			t.Errorf("the latecomer sees doors %v open; want the one of %v", got, want)
		}
		got, _ := match.Remaining(late.Context())
		if want, _ := match.Remaining(early[0].Context()); (got-want).Abs() > 100*time.Millisecond || got > 96*time.Second || got < 90*time.Second {
			t.Errorf("the latecomer has %v left; want about %v", got, want)
		}
	})
}

func TestBothModesHaveAnOpeningThatIsOverWithinFourSeconds(t *testing.T) {
	for _, c := range []nettest.Config{endless, town(0)} {
		nettest.Run(t, game.New, c, func(t *testing.T, m *nettest.Match) {
			viewer := start(m, far, street, street)[0]
			early := game.Opening.Playhead(viewer.Context())
			m.Run(3 * time.Second)
			if late := game.Opening.Playhead(viewer.Context()); !early.Active() || late.Active() || late.Frame != game.OpeningFrames {
				t.Errorf("mode %q: got %+v and then %+v", c.Mode, early, late)
			}
		})
	}
}
