//go:build !js

package record

import (
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/fixture"
)

// A studio is an archive in a directory of its own, and its log.
type studio struct {
	*Archive
	t      *testing.T
	logged strings.Builder
}

func newStudio(t *testing.T, run background.Runner) *studio {
	s := &studio{t: t}
	s.Archive = NewArchive(Paths{Replay: filepath.Join(t.TempDir(), "a.replay")}, run, slog.New(slog.NewTextHandler(&s.logged, nil)))
	return s
}

func (s *studio) must(err error) {
	if err != nil {
		s.t.Helper()
		s.t.Fatal(err)
	}
}

func (s *studio) start() (*Recorder, error) {
	g := (*engine.Game)(fixture.New())
	settings, _ := g.Def().EncodeSettings(engine.Boxed{})
	l, err := engine.NewLoop(g, engine.Setup{TickRate: 10, Settings: settings}, false)
	s.must(err)
	return s.Start(foretick.Server, l)
}

func play(r *Recorder, ticks int) {
	for range ticks {
		f := &engine.Frame{Tick: r.loop.Tick + 1}
		r.loop.Step(f, &engine.Output{})
		r.Record(sim.Step{Frame: f, Hash: r.loop.World.Hash()})
	}
}

func TestEachWorldHasAFileAndAnEarlierRecordingIsMovedAside(t *testing.T) {
	s := newStudio(t, background.Inline)
	dir := filepath.Dir(s.replays.path)
	for _, name := range []string{"a.replay", "a.2.replay", "a.2026.replay", "a.old1.2.replay"} {
		s.must(os.WriteFile(filepath.Join(dir, name), []byte("earlier"), 0o600))
	}
	for _, c := range []struct{ ticks, keyframes int }{{250, 2}, {5, 0}} {
		r, err := s.start()
		s.must(err)
		play(r, c.ticks)
		r.Close("blue won")
		r.Close("again")
		got, err := replay.Open(r.Path())
		s.must(err)
		if int(got.Last) != c.ticks || len(got.Keyframes) != c.keyframes || got.Reason != "blue won" {
			t.Errorf("%+v: got %d ticks, %d keyframes and %q", c, got.Last, len(got.Keyframes), got.Reason)
		}
	}
	files, _ := os.ReadDir(dir)
	want := []string{"a.2.replay", "a.2026.replay", "a.old1.2.replay", "a.old2.2.replay", "a.old2.replay", "a.replay"}
	if !slices.EqualFunc(files, want, func(f os.DirEntry, name string) bool { return f.Name() == name }) {
		t.Errorf("got %v; want %v", files, want)
	}
}

func TestABadPathKeepsTheFirstWorldFromStarting(t *testing.T) {
	s := newStudio(t, background.Inline)
	s.must(os.Mkdir(s.replays.path, 0o700))
	if _, err := s.start(); err == nil || !strings.Contains(err.Error(), s.replays.path) {
		t.Errorf("got %v", err)
	}
}

func TestARecordingThatFailsIsReportedOnceAndBeforeItsEnd(t *testing.T) {
	for name, c := range map[string]struct {
		run  background.Runner
		fail func(*studio, *Recorder) *Recorder
	}{
		"a write fails": {background.Inline, func(s *studio, r *Recorder) *Recorder {
			s.must(r.part.file.Close())
			return r
		}},
		"the next file cannot be made": {background.Inline, func(s *studio, r *Recorder) *Recorder {
			r.Close("")
			s.must(os.Mkdir(partPath(s.replays.path, 2), 0o700))
			next, err := s.start()
			s.must(err)
			return next
		}},
		"the disk is too far behind": {func(func()) {}, func(s *studio, r *Recorder) *Recorder {
			s.t.Cleanup(r.part.closeFile)
			for weight := maxUnwritten; weight > 0; weight /= 2 {
				s.queue.Add(weight, func() {})
			}
			return r
		}},
	} {
		s := newStudio(t, c.run)
		r, err := s.start()
		s.must(err)
		r = c.fail(s, r)
		play(r, 50)
		err = s.Err()
		r.Close("")
		if err == nil || !strings.Contains(err.Error(), r.Path()) || strings.Count(s.logged.String(), "the recording has stopped") != 1 {
			t.Errorf("%s: got %v, and the log %q", name, err, s.logged.String())
		}
	}
}

func TestAStalledDiskIsWaitedForOnlySoLongAndLosesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := newStudio(t, background.Go)
		s.queue.Add(0, func() { time.Sleep(time.Minute) })
		r, err := s.start()
		s.must(err)
		play(r, 50)
		r.Close("")
		if err := s.Wait(time.Second); err == nil || !strings.Contains(err.Error(), "had not finished after 1s") {
			t.Errorf("got %v", err)
		}
		s.must(s.Wait(time.Hour))
		got, err := replay.Open(s.replays.path)
		s.must(err)
		if got.Last != 50 || got.Cut {
			t.Errorf("got %d ticks, cut short: %v", got.Last, got.Cut)
		}
	})
}
