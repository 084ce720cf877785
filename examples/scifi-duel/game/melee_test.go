package game_test

import (
	"cmp"
	"math"
	"slices"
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

func melee(bots int) nettest.Config { return nettest.Config{Seed: 1, Mode: game.Melee, Bots: bots} }

func kills(w *ecs.World) (n int) {
	for _, p := range match.Standings(w, nil) {
		n += int(p.Kills)
	}
	return n
}

// endPhase has the warm-up or the round run out now.
func endPhase(m *nettest.Match) {
	m.InRules(func(c *foretick.Context) { ecs.Resource[components.MatchState](c.World()).EndsAt = c.Tick() + 1 })
}

// startRound skips the warm-up, and waits for the round's ships.
func startRound(m *nettest.Match) {
	endPhase(m)
	await(m, time.Second, components.Playing)
	m.Run(100 * time.Millisecond)
}

// weaken has one hit destroy any ship.
func weaken(c *foretick.Context) {
	for q := ecs.NewFilter1[presets.Ship](c.World()).Query(); q.Next(); {
		ship := q.Get()
		ship.Hull, ship.Shield, ship.MaxShield = 1, 0, 0
	}
}

// brawl has bots fight until one that was destroyed flies again.
func brawl(t *testing.T, m *nettest.Match) {
	joinBots(m, 1, foretick.Fight)
	startRound(m)
	m.InRules(weaken)
	m.RunUntil(10*time.Second, func() bool { return kills(m.Authority()) > 0 })
	ranking := match.Standings(m.Authority(), nil)
	victim := slices.MaxFunc(ranking, func(a, b components.PlayerState) int { return cmp.Compare(a.Deaths, b.Deaths) })
	wreck := players.PawnOf(m.Authority(), victim.Player)
	if victim.Deaths != 1 || !ecs.Has[components.Dead](m.Authority(), wreck) {
		t.Fatalf("got %+v; want one who has just died", victim)
	}
	m.RunUntil(3*time.Second, func() bool { return players.PawnOf(m.Authority(), victim.Player) != wreck })
}

func TestAMeleeTakesLateJoinsAndLeavesUnderEveryModel(t *testing.T) {
	nettest.EveryModel(t, game.New, melee(5), func(t *testing.T, m *nettest.Match) {
		brawl(t, m)
		late := joinBots(m, 1, foretick.Fight)[0]
		m.RunUntil(2*time.Second, func() bool { return late.Report().MetresMoved > 5 })
		m.RequireConverged()
		late.RemovePlayer()
		m.RunUntil(time.Second, func() bool { return len(match.Standings(m.Authority(), nil)) == 6 })
		endPhase(m)
		await(m, time.Second, components.Intermission)
		m.RequireConverged()
	})
}

func TestAMeleeSurvivesARewindAndAnyEntityOrder(t *testing.T) {
	nettest.SyncTest(t, game.New, melee(11), brawl)
	nettest.OrderTest(t, game.New, melee(11), brawl)
}

// checkSpawns reports each new ship that is near a rock or another ship, and adds it to known.
func checkSpawns(t *testing.T, c *foretick.Context, known map[ecs.Entity]bool) {
	ships := ecs.NewFilter1[foretick.Transform](c.World()).With(ecs.Type[game.Drive]())
	for q := ships.Read(); q.Next(); {
		if known[q.Entity()] {
			continue
		}
		known[q.Entity()] = true
		pos := q.Get().Pos
		gap, _ := game.SolidsOf(c).Nearest(pos.XY())
		if gap < 2*game.ShipRadius {
			t.Errorf("a ship starts %.1f m from a rock", gap)
		}
		for other := ships.Read(); other.Next(); {
			if other.Entity() != q.Entity() && other.Get().Pos.Dist(pos) < 15 {
				t.Errorf("a ship starts at %v, and another is at %v", pos, other.Get().Pos)
			}
		}
	}
}

func TestAFullMeleeNeverPausesAndTheTopScorerWins(t *testing.T) {
	ships := map[ecs.Entity]bool{}
	watched := func() *foretick.Game {
		g := game.New()
		g.AddSystem(foretick.Publish, "watch", func(c *foretick.Context) {
			checkSpawns(t, c, ships)
			if !game.Flight.Running(c) {
				t.Errorf("flight paused on tick %d", c.Tick())
			}
		})
		return g
	}
	nettest.Run(t, watched, under(foretick.Offline, melee(game.MeleeSeats-1)), func(t *testing.T, m *nettest.Match) {
		me := joinBots(m, 1, foretick.Fight)[0]
		startRound(m)
		var saved ecs.Snapshot
		largest, before := 0, len(ships)
		for range 15 {
			m.Run(time.Second)
			m.Authority().Save(&saved)
			largest = max(largest, saved.Size())
		}
		endPhase(m)
		await(m, time.Second, components.Intermission)
		w, r := m.Authority(), me.Report()
		t.Logf("%d kills and %d respawns, in %d bytes", kills(w), len(ships)-before, largest)
		if kills(w) < 15 || len(ships)-before < 10 || r.Hits == 0 || r.Shots < r.Hits {
			t.Errorf("got %d hits of %d shots; want those, 15 kills and 10 respawns", r.Hits, r.Shots)
		}
		if 2*largest > game.New().Modes()[2].Profile.SnapshotBudget {
			t.Error("the state takes over half of its budget")
		}
		top, winner := match.Standings(w, nil)[0], match.State(w).Winner
		if winner.Player != top.Player || top.Wins != 1 {
			t.Errorf("%+v won; want %+v", winner, top)
		}
	})
}

// closeUp starts a melee of two ships that one hit destroys, nose to nose in the clear middle.
func closeUp(m *nettest.Match) (west, east *nettest.Client) {
	both := join(m, far, far)
	west, east = both[0], both[1]
	nettest.Hold(east, game.Input{Aim: math.Pi})
	startRound(m)
	m.InRules(func(c *foretick.Context) {
		weaken(c)
		*shipOf[foretick.Transform](c.World(), west) = foretick.Transform{Pos: geom.Vec3{X: -5}}
		*shipOf[foretick.Transform](c.World(), east) = foretick.Transform{Pos: geom.Vec3{X: 5}, Yaw: math.Pi}
	})
	return west, east
}

func TestGraceGuardsANewShipForAWhileAndAKillRepairsTheKiller(t *testing.T) {
	nettest.Run(t, game.New, under(foretick.Offline, melee(0)), func(t *testing.T, m *nettest.Match) {
		west, east := closeUp(m)
		nettest.Hold(west, game.Input{Fire: true})
		m.Run(time.Second)
		w := m.Authority()
		if west.Report().Hits == 0 || shipOf[presets.Ship](w, east).Hull != 1 || shipOf[game.Grace](w, west) != nil {
			t.Error("want hits that do no harm, from a ship that gave up its own grace by firing")
		}
		m.RunUntil(2*time.Second, func() bool { return kills(w) == 1 })
		hull := shipOf[presets.Ship](w, west).Hull
		if hull != 31 {
			t.Errorf("the killer's hull is %v; want 31", hull)
		}
	})
}

func TestShipsThatKillEachOtherSalvageNothingAndDrawAMelee(t *testing.T) {
	nettest.Run(t, game.New, under(foretick.Offline, melee(0)), func(t *testing.T, m *nettest.Match) {
		west, east := closeUp(m)
		on(west, m.Tick()+5, game.Input{Fire: true})
		on(east, m.Tick()+5, game.Input{Fire: true, Aim: math.Pi})
		m.Run(500 * time.Millisecond)
		endPhase(m)
		await(m, time.Second, components.Intermission)
		w := m.Authority()
		hulls := shipOf[presets.Ship](w, west).Hull + shipOf[presets.Ship](w, east).Hull
		if kills(w) != 2 || hulls != 0 || match.State(w).Winner != (components.Winner{}) {
			t.Errorf("got %d kills, %v hull and winner %+v; want two wrecks and a draw", kills(w), hulls, match.State(w).Winner)
		}
	})
}

func TestWhereARoundBeginsDoesNotDependOnWhereTheShipsWere(t *testing.T) {
	var starts [2][]geom.Vec3
	for i, warmUp := range []time.Duration{100 * time.Millisecond, 2 * time.Second} {
		nettest.Run(t, game.New, under(foretick.Offline, melee(game.MeleeSeats)), func(_ *testing.T, m *nettest.Match) {
			m.Run(warmUp)
			startRound(m)
			for p := range foretick.PlayerID(game.MeleeSeats) {
				starts[i] = append(starts[i], ecs.Get[foretick.Transform](m.Authority(), players.PawnOf(m.Authority(), p+1)).Pos)
			}
		})
	}
	for seat, at := range starts[0] {
		if other := starts[1][seat]; at.Dist(other) > 3 {
			t.Errorf("seat %d starts at %v, or at %v", seat, at, other)
		}
	}
}
