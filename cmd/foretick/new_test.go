package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestNewGameBuildsAndPassesItsTest(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the go command")
	}
	dir := filepath.Join(t.TempDir(), "my game")
	expect(t, exitOK, []string{"new", "-framework", "../..", dir}, "go run .")
	test := exec.CommandContext(t.Context(), "go", "test", "-vet=off", "-v", "./...")
	test.Dir = dir
	out, err := test.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "--- PASS: TestPlayersScoreOverABadLink/rollback") {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Chdir(dir)
	expect(t, exitOK, []string{"vet", "./game"})
}

func TestNewOverwritesNothing(t *testing.T) {
	mine := write(t, "main.go", "mine")
	expect(t, exitFailure, []string{"new", filepath.Dir(mine)}, "is not empty", "main.go")
	expect(t, exitFailure, []string{"new", mine}, "cannot write a game")
	if content, _ := os.ReadFile(mine); string(content) != "mine" {
		t.Errorf("the file now holds %q", content)
	}
}

func TestNewWritesNothingOnBadInput(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "game")
	expect(t, exitFailure, []string{"new", dir, "-framework", t.TempDir()}, "not a copy of Foretick")
	expect(t, exitUsage, []string{"new", dir, "-framework", "../..", "-module", "a b"}, "-module")
	if _, err := os.Stat(dir); err == nil {
		t.Error("it made the directory")
	}
}

func TestNewUsesTheCheckoutThatItWasBuiltIn(t *testing.T) {
	if _, err := ownSource(t.Context()); err != nil {
		t.Skip("built with -trimpath: ", err)
	}
	dir := filepath.Join(t.TempDir(), "math")
	expect(t, exitOK, []string{"new", dir})
	mod, _ := os.ReadFile(filepath.Join(dir, "go.mod"))
	if !strings.HasPrefix(string(mod), "module my-math\n") || !strings.Contains(string(mod), "replace "+frameworkModule+" => ") {
		t.Errorf("go.mod is\n%s", mod)
	}
}

func TestAReleaseIsRequiredByVersionWithItsSums(t *testing.T) {
	mod, sum, err := source{dir: "../..", version: "v1.2.3", sums: "its sums\n"}.moduleFiles("game")
	if err != nil {
		t.Fatal(err)
	}
	if text := string(mod); !strings.Contains(text, frameworkModule+" v1.2.3\n") || !strings.Contains(text, "\ngo 1.") || strings.Contains(text, "replace") {
		t.Errorf("go.mod is\n%s", mod)
	}
	if !strings.Contains(string(mod), "\ntool "+frameworkModule+"/cmd/foretick\n") {
		t.Errorf("go.mod does not name the tool:\n%s", mod)
	}
	if !strings.Contains(string(sum), "its sums\n") || !strings.Contains(string(sum), "kcp-go") {
		t.Errorf("go.sum is\n%s", sum)
	}
}
