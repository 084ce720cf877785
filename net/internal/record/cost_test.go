package record_test

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/urban-dm/game"
	"github.com/foretick/foretick/flashback"
	"github.com/foretick/foretick/net/play"
)

// minute is in ticks.
const minute = 3600

// BenchmarkCosts gives the figures of docs/recordings.md. Run it with -benchtime 1x.
func BenchmarkCosts(b *testing.B) {
	for _, scene := range []struct {
		name, mode string
		citizens   uint16
		minutes    int
	}{
		{"deathmatch", "deathmatch", 0, 1}, {"deathmatch for 10 minutes", "deathmatch", 0, 10},
		{"city of 1000", game.Roam, 1000, 1}, {"city of 10000", game.Roam, 10000, 1},
	} {
		b.Run(scene.name, func(b *testing.B) {
			c := quiet()
			c.Seed, c.Mode, c.Players, c.Bots = 1, scene.mode, []play.Player{{Bot: true}}, 7
			c.Settings = foretick.WithSettings(game.Settings{RoundSeconds: 3600, Citizens: scene.citizens})
			path := filepath.Join(b.TempDir(), "a.states")
			measureRecording(b, c, path, scene.minutes*minute)
			measurePlayback(b, path)
		})
	}
}

func check(b *testing.B, err error) {
	if err != nil {
		b.Fatal(err)
	}
}

func timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

func reportMedian(b *testing.B, times []time.Duration, unit string) {
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1e6, unit)
}

// measureRecording steps the same match twice, side by side, once with a recording. The other has a flashback.
func measureRecording(b *testing.B, c play.Config, path string, ticks int) {
	plain, err := play.Offline(game.New, c)
	check(b, err)
	c.RecordState = path
	recorded, err := play.Offline(game.New, c)
	check(b, err)
	reel := flashback.New(game.New, 5*time.Second)
	var bare, more, kept []time.Duration
	for range ticks {
		alone := timed(plain.Time().Step)
		bare, more = append(bare, alone), append(more, timed(recorded.Time().Step)-alone)
		kept = append(kept, timed(func() { reel.Record(plain.Context()) }))
	}
	b.ReportMetric(float64(plain.World().Len()), "entities")
	reportMedian(b, bare, "µs/tick")
	reportMedian(b, more, "µs/recording")
	reportMedian(b, kept, "µs/flashback")
	runtime.GC()
	b.ReportMetric(timed(func() { check(b, reel.Play(3*time.Second)) }).Seconds()*1e3, "ms/first-flashback")
	check(b, plain.Close())
	check(b, recorded.Close())
	file, err := os.Stat(path)
	check(b, err)
	b.ReportMetric(float64(file.Size())/1e6, "MB")
}

func measurePlayback(b *testing.B, path string) {
	var s *play.Session
	var err error
	b.ReportMetric(timed(func() { s, err = play.Replay(game.New, path, quiet()) }).Seconds()*1e3, "ms/open")
	check(b, err)
	// Each goes back to the tick before a key, which is the longest way.
	var seeks []time.Duration
	for tick := s.Playback().Last(); tick > 300; tick -= 300 {
		seeks = append(seeks, timed(func() { s.Playback().Seek(tick) }))
	}
	reportMedian(b, seeks, "µs/seek")
	check(b, s.Close())
}
