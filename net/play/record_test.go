package play_test

import (
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
)

func writeFiles(t *testing.T, dir string, files map[string]string) {
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

// readFiles gives "a recording" for whatever is longer than the words that a test wrote.
func readFiles(t *testing.T, dir string) map[string]string {
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
		if len(content) > 100 {
			content = []byte("a recording")
		}
		files[entry.Name()] = string(content)
	}
	return files
}

func TestARestartMovesTheLastRecordingAsideWithItsParts(t *testing.T) {
	for _, model := range foretick.Models() {
		dir := t.TempDir()
		writeFiles(t, dir, map[string]string{
			"m.replay": "first", "m.2.replay": "second", "m.3.replay": "third",
			"m.old1.2.replay": "what is left of an older one", "m.2026.replay": "a neighbour",
		})
		var log strings.Builder
		inRoom(t, func(r *room) {
			c := play.Config{Model: model, Seed: 1, Bots: 1, Record: filepath.Join(dir, "m.replay"), Log: slog.New(slog.NewTextHandler(&log, nil))}
			if model == foretick.Offline {
				r.add(play.Offline(fixture.New, c))
			} else {
				c.Transport = r.socket("host")
				r.add(play.Serve(fixture.New, c))
			}
			r.run(time.Second)
		})
		want := map[string]string{
			"m.replay":      "a recording",
			"m.old2.replay": "first", "m.old2.2.replay": "second", "m.old2.3.replay": "third",
			"m.old1.2.replay": "what is left of an older one", "m.2026.replay": "a neighbour",
		}
		if diff := cmp.Diff(want, readFiles(t, dir)); diff != "" || !strings.Contains(log.String(), "m.old2.replay") {
			t.Errorf("%s: the files differ by %s, and the log is:\n%s", model, diff, &log)
		}
	}
}

func TestALaterPartWritesOverNothing(t *testing.T) {
	dir := t.TempDir()
	writeFiles(t, dir, map[string]string{"m.replay": "", "m.3.replay": "beyond a gap"})
	inRoom(t, func(r *room) {
		s := r.add(play.Offline(fixture.New, play.Config{Seed: 1, Players: bot, Record: filepath.Join(dir, "m.replay"), Log: discard}))
		r.run(100 * ms)
		for range 2 {
			if err := s.Time().Restore(s.Time().Save()); err != nil {
				r.Fatal(err)
			}
		}
	})
	want := map[string]string{"m.replay": "a recording", "m.2.replay": "a recording", "m.3.replay": "a recording", "m.3.old1.replay": "beyond a gap"}
	if diff := cmp.Diff(want, readFiles(t, dir)); diff != "" {
		t.Error(diff)
	}
}
