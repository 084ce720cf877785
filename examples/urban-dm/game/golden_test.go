package game_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

const (
	golden = "testdata/stamina.replay"
	// released was stored by the first release, on a map with no stamina. It is never recorded anew.
	released = "testdata/deathmatch.replay"
)

var update = flag.Bool("update", false, "record "+golden+" anew")

// bareMap copies the city without its picture, which would be most of the recording.
func bareMap(t *testing.T) string {
	dir := t.TempDir()
	if err := errors.Join(os.CopyFS(dir, assets.FS), os.Remove(filepath.Join(dir, "maps", "city.png"))); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(dir, assets.CityMap)
}

// A replay checks the hash of every tick, so this fails on any change to the
// rules. If the change is meant, run
//
//	go test ./examples/urban-dm/game -run Golden -update
func TestGoldenReplayAcrossPlatforms(t *testing.T) {
	if *update {
		c := endless
		c.Record, c.Map = golden, bareMap(t)
		nettest.Run(t, game.New, c, func(_ *testing.T, m *nettest.Match) {
			joinBots(m, 6, lossy, foretick.Fight)
			m.Run(20 * time.Second)
		})
	}
	replay(t, golden)
	replay(t, released)
}

func replay(t *testing.T, file string) {
	s, err := play.Replay(game.New, file, play.Config{})
	if err == nil {
		defer func() { _ = s.Close() }()
		err = s.Run(t.Context())
	}
	if err != nil {
		t.Fatalf("%v\nIf the rules were meant to change, record %s anew with -update.", err, golden)
	}
	if r := s.Report(); r.Ticks < 1200 || s.Playback().Cut() || kills(s.World()) < 3 {
		t.Errorf("it played %d ticks with %d kills; want the whole fight", r.Ticks, kills(s.World()))
	}
}
