package game_test

import (
	"cmp"
	"errors"
	"flag"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/match"
)

var update = flag.Bool("update", false, "record the replays in testdata anew")

// A replay checks the hash of every tick, so this fails on any change to the
// rules. If the change is meant, run
//
//	go test ./examples/scifi-duel/game -run Golden -update
func TestGoldenReplayAcrossPlatforms(t *testing.T) {
	for _, c := range []nettest.Config{under(foretick.Rollback, duel), under(foretick.Server, raid)} {
		c.Record = "testdata/" + cmp.Or(c.Mode, game.Duel) + ".replay"
		if *update && c.Mode == game.Raid {
			nettest.Run(t, game.New, c, assault)
		} else if *update {
			nettest.Run(t, game.New, c, fight)
		}
		s, err := play.Replay(game.New, c.Record, play.Config{})
		if err == nil {
			err = errors.Join(s.Run(t.Context()), s.Close())
		}
		if err != nil {
			t.Fatalf("%v\nIf the rules were meant to change, record it anew with -update.", err)
		}
		if best := match.Standings(s.World(), nil)[0]; s.Report().Ticks < 200 || s.Playback().Cut() || best.Score == 0 {
			t.Errorf("%s played %d ticks to a top score of %d; want the whole fight", c.Record, s.Report().Ticks, best.Score)
		}
	}
}
