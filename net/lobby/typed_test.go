package lobby_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/foretick/foretick/net/lobby"
)

func typed(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "typed")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAPolicyThatCouldBeMisreadIsRefusedWithItsFile(t *testing.T) {
	const fenced = `{"fence": "input", "reason": "fair"}`
	for text, want := range map[string]string{
		`{"modes": {"duel": ` + fenced + ",\n" + `"duel": {}}}`:               `line 2: the key "duel" is given twice`,
		`{"modes": {"duel": ` + fenced + "},\n" + `"modes": {"duel": {}}}`:    `line 2: the key "modes" is given twice`,
		`{"modes": {"duel": {"fence": "input", "reason": "a", "Fence": ""}}}`: `the key "Fence" is given twice`,
		`{"modes": {"duel": {` + "\n" + `"fense": "input"}}}`:                 `line 2: unknown key "fense"; the keys here are ["fence" "reason"]`,
		`{"duel": ` + fenced + `}`:                                            `unknown key "duel"; the keys here are ["modes"]`,
		`{"modes": {"duel": {"fence": "moon", "reason": "a"}}}`:               `mode "duel": the fence "moon"`,
		`{"modes": {"duel": {"fence": "input"}}}`:                             `mode "duel": opting out`,
		`{"modes": {"duel": {"fence": “input”}}}`:                             `line 1: invalid character '“'`,
	} {
		path := typed(t, text)
		if _, err := lobby.ReadCrossplay(path); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%s gave %v; want the file's name and %s", text, err, want)
		}
	}
	if policy, err := lobby.ReadCrossplay(typed(t, `{"modes": {"duel": `+fenced+`, "Duel": `+fenced+`, "fence": {}}}`)); len(policy) != 3 {
		t.Errorf("got %v, %v", policy, err)
	}
}

func TestAKeyFileOfZerosIsRefused(t *testing.T) {
	if _, err := lobby.KeyFile(typed(t, strings.Repeat("0", 64))); err == nil || !strings.Contains(err.Error(), "zeros") {
		t.Errorf("got %v", err)
	}
}
