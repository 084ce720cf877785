package game_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

const golden = "testdata/battle.replay"

var update = flag.Bool("update", false, "record "+golden+" anew")

// bareMap copies the arena without its picture, which would be most of the recording.
func bareMap(t *testing.T) string {
	dir := t.TempDir()
	if err := errors.Join(os.CopyFS(dir, assets.ArenaFS), os.Remove(filepath.Join(dir, "arena", "maps", "arena.png"))); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, assets.ArenaMap)
}

// A replay checks the hash of every tick, so this fails on any change to the
// rules. If the change is meant, run
//
//	go test ./examples/arena/game -run Golden -update
func TestGoldenReplayAcrossPlatforms(t *testing.T) {
	if *update {
		c := quick
		c.Record, c.Map = golden, bareMap(t)
		nettest.Run(t, game.New, c, func(_ *testing.T, m *nettest.Match) {
			joinBots(m, 6)
			m.Run(35 * time.Second)
		})
	}
	s, err := play.Replay(game.New, golden, play.Config{})
	if err == nil {
		err = errors.Join(s.Run(t.Context()), s.Close())
	}
	if err != nil {
		t.Fatalf("%v\nIf the rules were meant to change, record it anew with -update.", err)
	}
	if heroes := hurt(s.World(), game.Knight, game.Ranger, game.Mage); s.Report().Ticks < 2000 || s.Playback().Cut() || heroes < 2 {
		t.Errorf("it played %d ticks, and %d heroes are hurt; want the whole fight", s.Report().Ticks, heroes)
	}
}
