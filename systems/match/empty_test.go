package match_test

import (
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/internal/looptest"
	"github.com/foretick/foretick/systems/match"
)

func TestAClosedRoundThatEveryoneLeftOpensAgain(t *testing.T) {
	l := looptest.New(newGame(0, match.Config{Rules: match.Rules{MinPlayers: 2, ScoreLimit: 10, Closed: true}}))
	l.Join(1, 2)
	l.Step(5)
	if l.Leave(1); l.Admitting() {
		t.Error("the round is open while someone plays it")
	}
	l.Leave(2)
	if wantPhase(t, l, components.Warmup, 0); !l.Admitting() {
		t.Error("nobody can ever join")
	}
}

func TestAFirstRoundWithNoWarmUpGivesThoseWhoWaitAPawn(t *testing.T) {
	g := foretick.NewGame("match")
	players.Install(g, players.Config{Wait: true})
	match.Install(g, match.Config{})
	l := looptest.New(g)
	l.Join(1)
	l.Step(2)
	if wantPhase(t, l, components.Playing, 1); !alive(l, 1) {
		t.Error("the player has no pawn")
	}
}
