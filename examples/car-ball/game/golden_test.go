package game_test

import (
	"errors"
	"flag"
	"testing"
	"time"

	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/match"
)

var update = flag.Bool("update", false, "record the replay in testdata anew")

const golden = "testdata/match.replay"

// A replay checks the hash of every tick, so this fails on any change to the rules or to
// package physics. If the change is meant, run
//
//	go test ./examples/car-ball/game -run Golden -update
func TestGoldenReplayAcrossPlatforms(t *testing.T) {
	if *update {
		nettest.Run(t, game.New, nettest.Config{Record: golden}, playToAGoal)
	}
	s, err := play.Replay(game.New, golden, play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(s.Run(t.Context()), s.Close()); err != nil {
		t.Fatalf("%v\nIf the rules were meant to change, record it anew with -update.", err)
	}
	scores := match.State(s.World()).Scores
	if s.Playback().Cut() || s.Report().Ticks < 1200 || scores[game.Blue]+scores[game.Orange] == 0 {
		t.Errorf("it played %d ticks to a score of %v; want all of them, and a goal", s.Report().Ticks, scores)
	}
}

// playToAGoal has six bots play until one scores, and on past the next kick-off.
func playToAGoal(_ *testing.T, m *nettest.Match) {
	seatBots(m, lossy, 6)
	m.Run(10 * time.Second)
	m.RunUntil(3*time.Minute, func() bool { return score(m) != [2]int32{} })
	awaitPlay(m)
	m.Run(3 * time.Second)
}
