package launch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/play"
)

func TestAPrintedTuningFileIsEditedAndPlayedBy(t *testing.T) {
	type knobs struct{ Speed float64 }
	var session *play.Session
	p := Program{OnOpen: func(s *play.Session) { session = s }, NewGame: func() *foretick.Game {
		g := stroll(1)()
		foretick.UseTuning(g, knobs{5})
		return g
	}}
	path := filepath.Join(t.TempDir(), "tuning.json")
	save := func(text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	printTuning := func(p Program) string {
		var out strings.Builder
		p.Stdout, p.Stderr = &out, &out
		p.Run(t.Context(), []string{"tuning"})
		return out.String()
	}
	printed := printTuning(p)
	save(strings.Replace(printed, "5", "7", 1))
	played := finish(t, p, "-model offline -headless -for 100ms -inspect :0 -tuning "+path)
	if played.status != 0 || foretick.TuningOf[knobs](session.Context()).Speed != 7 || !strings.Contains(played.stderr, "is at http://127.0.0.1:") {
		t.Errorf("from %q came %+v", printed, played)
	}
	save(strings.Replace(printed, "5", "fast", 1))
	if bad := finish(t, p, "-model offline -headless -tuning "+path); bad.status != 1 || !strings.Contains(bad.stderr, "line 2") {
		t.Errorf("a bad file gave %+v", bad)
	}
	if none := printTuning(Program{NewGame: stroll(1)}); !strings.Contains(none, "UseTuning") {
		t.Errorf("a game with no tuning gave %+v", none)
	}
}
