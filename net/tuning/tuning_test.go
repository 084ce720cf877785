package tuning_test

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/tuning"
)

type gun struct {
	Damage   float64 `net:"step=0.5,min=0,max=100"`
	Rounds   uint8
	Interval time.Duration `net:"min=1ms,max=1m"`
}

type values struct {
	Rifle, Pistol gun
	Wave          [2]int32
	Hard          bool
}

var defaults = values{Rifle: gun{12, 30, time.Second}, Pistol: gun{5, 8, 250 * time.Millisecond}, Wave: [2]int32{1, 2}}

func newGame() *foretick.Game {
	g := foretick.NewGame("range")
	foretick.UseTuning(g, defaults)
	err := foretick.Tune(func(v values) values { return v }).Follow(g, func(v values) error {
		if v.Rifle.Rounds == 0 || v.Pistol.Rounds == 0 {
			return errors.New("a gun needs rounds")
		}
		return nil
	})
	if err != nil {
		panic(err)
	}
	return g
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// inForce starts a match with a file's values.
func inForce(t *testing.T, text string) values {
	t.Helper()
	read, err := tuning.Read(newGame, write(t, filepath.Join(t.TempDir(), "tuning.json"), text))
	if err != nil {
		t.Fatal(err)
	}
	tuner, _ := play.NewTuner(newGame)
	if err := tuner.Set(read); err != nil {
		t.Fatal(err)
	}
	s, err := play.Offline(newGame, play.Config{Tuner: tuner})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close() //nolint:errcheck // it wrote nothing
	s.Time().Step()
	return foretick.TuningOf[values](s.Context())
}

func TestAFileMeansTheSameHoweverItIsSaved(t *testing.T) {
	const clean = "{\n\"Rifle\": {\"Damage\": 14.5, \"Interval\": \"1.5s\"},\n\"Wave\": [-7],\n\"Hard\": true\n}\n"
	want := defaults
	want.Rifle.Damage, want.Rifle.Interval, want.Wave[0], want.Hard = 14.5, 1500*time.Millisecond, -7, true
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"clean": clean, "marked": "\ufeff" + clean, "windows": strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16": wide,
		"lower case": strings.ToLower(clean), "dotted": `{"Rifle.Damage": 1.45e1, "Rifle.Interval": "1500ms", "Wave[0]": -7.0, "Hard": true}`,
	} {
		if got := inForce(t, text); got != want {
			t.Errorf("%s: got %+v; want %+v", name, got, want)
		}
	}
}

func TestTheDefaultsAreAFileThatReadsBack(t *testing.T) {
	text, err := tuning.Defaults(newGame)
	if err != nil || !bytes.Contains(text, []byte(`"Interval": "250ms"`)) {
		t.Fatalf("got %s and %v", text, err)
	}
	if got := inForce(t, string(text)); got != defaults {
		t.Errorf("got %+v; want %+v", got, defaults)
	}
}

func TestABadFileIsRefusedByLineAndField(t *testing.T) {
	for text, want := range map[string]string{
		"":                                       "it is empty or cut short",
		"{\"Rifle\": {":                          "it is empty or cut short",
		"[]":                                     "line 1: it must be an object",
		"{}\n{}":                                 "line 2: there is more after",
		"{\n\"Hard\": true,\n}":                  "no comma after the last item",
		"{\n// faster\n}":                        "line 2: invalid character '/' at start of value; JSON allows no comments",
		"{\"Rifle\": {\n\"Damge\": 1}}":          `line 2: unknown field "Rifle.Damge"; the keys here are Damage, Rounds, Interval`,
		"{\"\": 1}":                              `line 1: unknown field ""`,
		"{\"Rifle\": 3}":                         "line 1: Rifle must be an object",
		"{\"Wave\": 3}":                          "line 1: Wave must be a list",
		"{\"Wave\": [1,\n2,\n3]}":                "Wave has room for only 2 items",
		"{\n\n\"Rifle.Damage\": 101}":            "line 3: Rifle.Damage is 101; it must be from 0 to 100",
		"{\"Rifle.Damage\": \"9\"}":              "line 1: Rifle.Damage must be a number",
		"{\"Rifle.Damage\": null}":               "line 1: Rifle.Damage must be a number",
		"{\"Rifle.Damage\": 1e999}":              "does not fit",
		"{\"Rifle.Rounds\": 256}":                "Rifle.Rounds is 256, which does not fit in its type, uint8",
		"{\"Rifle.Rounds\": -1}":                 "does not fit",
		"{\"Rifle.Rounds\": 1e999999999999}":     "does not fit",
		"{\"Rifle.Rounds\": 2.5}":                "Rifle.Rounds is 2.5; it must be a whole number",
		"{\"Rifle.Interval\": 250}":              "Rifle.Interval must be a time with its unit",
		"{\"Rifle.Interval\": \"-1s\"}":          "Rifle.Interval is -1s; it must be from 1ms to 1m0s",
		"{\"Hard\": 1}":                          "Hard must be true or false",
		"{\"Hard\": true,\n\"hard\": false}":     "line 2: Hard is given twice",
		"{\"Hard\": true,\n\"Rifle.Rounds\": 0}": "line 2: Rifle.Rounds: a gun needs rounds",
		"{\"Hard\": true,\n\"Rifle.Rounds\": 0,\n\"Pistol.Rounds\": 0}": "line 2: Rifle.Rounds: a gun needs rounds",
		"{\"H\xe4rd\": true}": "it is not UTF-8",
	} {
		path := write(t, filepath.Join(t.TempDir(), "tuning.json"), text)
		if _, err := tuning.Read(newGame, path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%q: got %v; want %q", text, err, want)
		}
	}
}

type sharedLog struct {
	sync.Mutex
	text strings.Builder
}

func (l *sharedLog) Write(line []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(line)
}

func (l *sharedLog) count(text string) int {
	l.Lock()
	defer l.Unlock()
	return strings.Count(l.text.String(), text)
}

func TestAMatchFollowsASavedFileAndOutlivesABadOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log sharedLog
		path := write(t, filepath.Join(t.TempDir(), "tuning.json"), `{"Rifle.Damage": 1}`)
		w, err := tuning.Watch(newGame, path, slog.New(slog.NewTextHandler(&log, nil)))
		if err != nil {
			t.Fatal(err)
		}
		defer w.Close()
		s, err := play.Offline(newGame, play.Config{Tuner: w.Tuner()})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close() //nolint:errcheck // it wrote nothing
		expect := func(damage float64, refusals int) {
			t.Helper()
			for range 60 {
				time.Sleep(20 * time.Millisecond)
				s.Update(time.Now())
			}
			if got := foretick.TuningOf[values](s.Context()).Rifle.Damage; got != damage || log.count("level=ERROR") != refusals {
				t.Fatalf("the damage is %v; want %v and %d refusals, in:\n%s", got, damage, refusals, &log.text)
			}
		}
		expect(1, 0)
		write(t, path, "") // as an editor does on its way
		time.Sleep(50 * time.Millisecond)
		write(t, path, `{"Rifle.Damage": 2}`)
		expect(2, 0)
		write(t, path, `{"Rifle.Damage": 3, "Rifle.Rounds": 0}`)
		expect(2, 1)
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
		expect(2, 2)
		write(t, path, `{}`)
		expect(12, 2)
		if log.count("Rifle.Damage from 2 to 12") != 1 {
			t.Errorf("the log does not name the change:\n%s", &log.text)
		}
	})
}

func ExampleDefaults() {
	type Tuning struct {
		Speed    float64
		Cooldown time.Duration
	}
	text, _ := tuning.Defaults(func() *foretick.Game {
		g := foretick.NewGame("dash")
		foretick.UseTuning(g, Tuning{Speed: 5, Cooldown: time.Second})
		return g
	})
	fmt.Printf("%s", text)
	// Output:
	// {
	//   "Speed": 5,
	//   "Cooldown": "1s"
	// }
}
