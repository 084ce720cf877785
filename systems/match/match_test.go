package match_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/internal/looptest"
	"github.com/foretick/foretick/systems/match"
)

func Example() {
	g := foretick.NewGame("duel")
	players.Install(g, players.Config{})
	match.Install(g, match.Config{Rules: match.Rules{MinPlayers: 2, Round: time.Minute, WinsNeeded: 2, Elimination: true}})

	l := looptest.New(g) // in a game, a session runs the ticks
	l.Join(1, 2)
	left, _ := match.Remaining(l.Context())
	fmt.Println(match.State(l.World()).Phase, left.Round(time.Second))
	// Output: playing 1m0s
}

func newGame(teams int, c match.Config) *foretick.Game {
	g := foretick.NewGame("match")
	players.Install(g, players.Config{Teams: teams})
	match.Install(g, c)
	return g
}

// kill takes pairs of a killer and a victim.
func kill(pairs ...foretick.PlayerID) func(*foretick.Context) {
	return func(c *foretick.Context) {
		for pair := range slices.Chunk(pairs, 2) {
			ecs.Set(c.World(), players.PawnOf(c.World(), pair[1]), components.Dead{Tick: c.Tick(), Killer: pair[0], Victim: pair[1]})
		}
	}
}

func wantPhase(t *testing.T, l *looptest.Loop, phase components.MatchPhase, round uint16) components.MatchState {
	t.Helper()
	s := match.State(l.World())
	if s.Phase != phase || s.Round != round {
		t.Fatalf("tick %d: %v of round %d, want %v of round %d", l.Tick(), s.Phase, s.Round, phase, round)
	}
	return s
}

func alive(l *looptest.Loop, p foretick.PlayerID) bool {
	pawn := players.PawnOf(l.World(), p)
	return pawn != 0 && !ecs.Has[components.Dead](l.World(), pawn)
}

func TestATimedMatchRunsThroughItsPhases(t *testing.T) {
	var phases []components.MatchPhase
	l := looptest.New(newGame(0, match.Config{
		Rules: match.Rules{
			MinPlayers: 2, Warmup: time.Second, Round: 5 * time.Second, Intermission: time.Second,
			RespawnDelay: time.Second / 2, Closed: true,
		},
		OnPhase: func(_ *foretick.Context, p components.MatchPhase) { phases = append(phases, p) },
	}))
	w := l.World()
	l.Join(1)
	l.Step(200)
	l.Join(2)
	l.InRules(kill(2, 1))
	l.Step(58)
	wantPhase(t, l, components.Warmup, 0)
	l.Step(1)
	if s := wantPhase(t, l, components.Playing, 1); s.EndsAt != l.Tick()+300 || components.StateOf(w, 2).Score != 0 || l.Admitting() {
		t.Fatalf("the round began as %+v, admitting %t", s, l.Admitting())
	}
	l.Step(5)
	l.InRules(kill(1, 2))
	if l.Step(29); alive(l, 2) {
		t.Error("respawned early")
	}
	if l.Step(1); !alive(l, 2) {
		t.Error("did not respawn after the delay")
	}
	l.Step(264)
	s := wantPhase(t, l, components.Intermission, 1)
	if top := match.Standings(w, nil); s.Winner.Player != 1 || top[0].Kills != 1 || top[0].Wins != 1 || top[1].Deaths != 1 {
		t.Errorf("winner %+v, standings %+v", s.Winner, top)
	}
	looptest.Hold(l, 1, players.MoveInput{Move: geom.Vec2{X: 1}}, 0)
	if l.Step(59); ecs.Get[foretick.Transform](w, players.PawnOf(w, 1)).Pos.X != 0 {
		t.Error("a pawn moved between rounds")
	}
	l.Step(30)
	if wantPhase(t, l, components.Playing, 2); ecs.Get[foretick.Transform](w, players.PawnOf(w, 1)).Pos.X < 1 {
		t.Error("a pawn is still frozen in the next round")
	}
	l.Leave(2)
	l.Step(400)
	wantPhase(t, l, components.Warmup, 0)
	if want := []components.MatchPhase{1, 2, 1, 2, 0}; !slices.Equal(phases, want) || !l.Admitting() {
		t.Errorf("phases %v, admitting %t; want %v and true", phases, l.Admitting(), want)
	}
}

func TestBestOfThreeByEliminationWithADraw(t *testing.T) {
	for _, rematch := range []bool{false, true} {
		l := looptest.New(newGame(0, match.Config{Rules: match.Rules{
			MinPlayers: 2, WinsNeeded: 2, Elimination: true, Intermission: time.Second, Rematch: rematch,
		}}))
		l.Join(1, 2)
		for i, c := range []struct {
			deaths []foretick.PlayerID
			winner foretick.PlayerID
		}{{[]foretick.PlayerID{1, 2}, 1}, {[]foretick.PlayerID{1, 2, 2, 1}, 0}, {[]foretick.PlayerID{2, 1}, 2}, {[]foretick.PlayerID{1, 2}, 1}} {
			l.Step(70)
			if wantPhase(t, l, components.Playing, uint16(i+1)); !alive(l, 1) || !alive(l, 2) {
				t.Fatalf("round %d began with someone dead", i+1)
			}
			if l.InRules(kill(c.deaths...)); match.State(l.World()).Winner.Player != c.winner {
				t.Errorf("round %d went to %+v", i+1, match.State(l.World()).Winner)
			}
		}
		wantPhase(t, l, components.Over, 4)
		if l.Step(60); (l.Effects(engine.EndEffect) == 1) == rematch {
			t.Errorf("rematch %t: ended %d times", rematch, l.Effects(engine.EndEffect))
		}
		if l.Step(5); rematch && (wantPhase(t, l, components.Playing, 1).Winner.Player != 0 || components.StateOf(l.World(), 1).Wins != 0) {
			t.Error("the rematch kept the last match's wins")
		}
	}
}

func TestTeamsShareAScore(t *testing.T) {
	l := looptest.New(newGame(2, match.Config{Tune: func(_ *foretick.Context, r *match.Rules) { r.ScoreLimit, r.Intermission = 2, time.Second }}))
	l.Join(1, 2, 3, 4)
	for _, pair := range [][]foretick.PlayerID{{1, 2}, {1, 3}, {2, 2}, {0, 4}, {3, 4}} {
		l.Step(5)
		l.InRules(kill(pair...))
	}
	if s := wantPhase(t, l, components.Playing, 1); s.Scores[1] != 1 || s.Scores[2] != -1 {
		t.Fatalf("scores %v", s.Scores)
	}
	l.InRules(func(c *foretick.Context) { match.AddScore(c, 3, 1) })
	if s := wantPhase(t, l, components.Intermission, 1); s.Winner.Team != 1 || s.Wins[1] != 1 || components.StateOf(l.World(), 1).Wins != 1 {
		t.Errorf("got %+v", s)
	}
}

func TestAGameCanDecideARound(t *testing.T) {
	l := looptest.New(newGame(0, match.Config{Decide: func(c *foretick.Context) (components.Winner, bool) {
		return components.Winner{Player: 2}, c.Tick() == 20
	}}))
	l.Join(1, 2)
	if l.Step(19); wantPhase(t, l, components.Intermission, 1).Winner.Player != 2 {
		t.Errorf("got %+v", match.State(l.World()))
	}
}

func TestPlayersWhoSpawnTogetherSpreadOutOnTheirTeamsPoints(t *testing.T) {
	g := newGame(2, match.Config{})
	var points components.SpawnPoints
	for i := range 6 {
		points = append(points, components.SpawnPoint{Transform: foretick.Transform{Pos: geom.Vec3{X: float64(i)}}, Team: components.Team(1 + i%2)})
	}
	foretick.AddStatic(g, points, nil)
	l := looptest.New(g)
	l.Join(1, 2, 3, 4, 5, 6)
	taken := map[int]bool{}
	for p := foretick.PlayerID(1); p <= 6; p++ {
		i := int(ecs.Get[foretick.Transform](l.World(), players.PawnOf(l.World(), p)).Pos.X)
		if taken[i] || points[i].Team != components.TeamOf(l.World(), p) {
			t.Errorf("player %d got point %d", p, i)
		}
		taken[i] = true
	}
}
