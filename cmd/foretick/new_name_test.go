package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestADirectorysNameGivesAModuleThatBuilds(t *testing.T) {
	for name, want := range map[string]string{
		"platformer": "platformer", "func": "func", "x_test": "x_test", "1up": "1up", "_draft": "_draft", "Pong": "Pong", "view": "view", "c": "c",
		"my  game": "my-game", "café": "cafe", `Bob's "best"`: "Bob-s-best", "-x": "x", "游戏": "my-game", "...": "my-game",
		"arena": "my-arena", "Math": "my-Math", "main": "my-main", "vendor": "my-vendor", "C": "my-C", "+1": "my-1", "~x": "my-x", ".x": "my-x",
		"con": "my-con", "NUL.txt": "my-NUL-txt", "game~1": "my-game-1", "end.": "my-end",
		"game": "my-game", "Server": "my-Server", "pong.go": "my-pong-go", "go.mod": "my-go-mod", "README.md": "my-README-md",
		strings.Repeat("a", 255): strings.Repeat("a", maxDerivedName),
	} {
		var n namer
		got := n.derive(name)
		if err := n.check(got); got != want || err != nil {
			t.Errorf("%q: got %q and %v; want %q", name, got, err, want)
		}
	}
}

func TestNamesOfTheInstalledLibraryAreAvoided(t *testing.T) {
	later := namer{library: t.TempDir()}
	if err := os.Mkdir(filepath.Join(later.library, "quantum"), 0o700); err != nil {
		t.Fatal(err)
	}
	if got := later.derive("Quantum"); got != "my-Quantum" {
		t.Errorf("got %q", got)
	}
}

func TestAChosenModuleThatCannotBuildIsRefused(t *testing.T) {
	for _, modulePath := range []string{
		"arena", "go/ast", "std", "a.com/vendor/b", "a.com/-b", "a.com/b.go", "a.com/go.mod/v2", frameworkModule, frameworkModule + "/view", "golang.org/x/Text",
	} {
		expect(t, exitUsage, []string{"new", "-framework", "../..", "-module", modulePath, t.TempDir()}, modulePath, "-module")
	}
	expect(t, exitUsage, []string{"new", "-framework", "../..", filepath.Join(t.TempDir(), "a\nb")}, "line break")
}

// Listing finds every clash of import paths without the time that linking takes.
func TestTheGoCommandLoadsAGameOfAnAwkwardName(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	for _, c := range []struct{ dir, module, program string }{
		{"arena", "", "my-arena"}, {"Math", "", "my-Math"}, {"func", "", "func"}, {"_x_test", "", "_x_test"},
		{"a", "example.com/game/v2", "game"}, {"b", "example.com/server", "server"}, {"c", "text/adventure", "adventure"},
	} {
		dir := filepath.Join(t.TempDir(), c.dir)
		expect(t, exitOK, []string{"new", "-framework", "../..", "-module", c.module, dir})
		list := exec.CommandContext(t.Context(), "go", "list", "-f", "{{.Name}}", "./...")
		list.Dir = dir
		out, err := list.CombinedOutput()
		if got := slices.Sorted(strings.FieldsSeq(string(out))); err != nil || !slices.Equal(got, []string{"game", "main", "main"}) {
			t.Errorf("%+v: %v\n%s", c, err, out)
		}
		if _, err := os.Stat(filepath.Join(dir, c.program)); err == nil {
			t.Errorf("%+v: go build has nowhere to write the program", c)
		}
	}
}
