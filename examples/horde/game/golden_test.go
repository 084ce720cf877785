package game

import (
	"errors"
	"flag"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

var update = flag.Bool("update", false, "record the replay in testdata anew")

func TestGoldenReplayAcrossPlatforms(t *testing.T) {
	config := with(120, 10)
	config.Model, config.Bots, config.Record = foretick.Offline, Seats, "testdata/wave.replay"
	config.Seed = 3 // one on which the bots earn enough to buy something
	if *update {
		nettest.Run(t, New, config, func(_ *testing.T, m *nettest.Match) { m.Run(12 * time.Second) })
	}
	replay, err := play.Replay(New, config.Record, play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if err := errors.Join(replay.Run(t.Context()), replay.Close()); err != nil {
		t.Fatalf("%v\nIf the rules were meant to change, run go test ./examples/horde/game -run Golden -update", err)
	}
	if run := ecs.Resource[Run](replay.World()); run.Kills < 20 || ecs.Resource[Progress](replay.World()).Levels == [Upgrades]int{} {
		t.Errorf("it ended at %+v; want a fight and a purchase", run)
	}
}
