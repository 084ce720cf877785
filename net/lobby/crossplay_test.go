package lobby_test

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

func TestAPolicyFileIsAppliedOrItsMistakeNamed(t *testing.T) {
	const good = "{\"modes\": {\n\"default\": {\"fence\": \"platform\", \"reason\": \"é\"}}}\n"
	wide := "\xff\xfe"
	for _, unit := range utf16.Encode([]rune(good)) {
		wide += string([]byte{byte(unit), byte(unit >> 8)})
	}
	for text, want := range map[string]string{
		good: "", wide: "", "\ufeff" + strings.ReplaceAll(good, "\n", "\r\n"): "",
		strings.Replace(good, "fence", "fense", 1):     `"fense"`,
		strings.Replace(good, "default", "duel", 1):    `mode "duel"`,
		strings.Replace(good, "platform", "moon", 1):   `"moon"`,
		strings.Replace(good, "é", "", 1):              "reason",
		strings.Replace(good, "é", "\xe9", 1):          "not UTF-8",
		strings.Replace(good, `"platform"`, "true", 1): "line 2",
		strings.Replace(good, "}}}", "},}}", 1):        "line 2",
		good + good:                                    "after top-level value", "": "empty", "{}": `"modes"`,
	} {
		path := filepath.Join(t.TempDir(), "policy.json")
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		policy, err := lobby.ReadCrossplay(path)
		socket, _ := transport.NewMemory().Listen("host")
		s, refusal := play.Serve(fixture.New, play.Config{Crossplay: policy, Transport: socket, Manual: true})
		switch err = cmp.Or(err, refusal); {
		case want == "" && (err != nil || s.Listing().Crossplay != foretick.Crossplay{Fence: foretick.ByPlatform, Reason: "é"}):
			t.Errorf("%q gave %v and %v", text, policy, err)
		case want != "" && (err == nil || !strings.Contains(err.Error(), want)):
			t.Errorf("%q gave %v; want %s", text, err, want)
		}
	}
}
