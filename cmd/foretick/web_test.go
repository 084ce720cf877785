package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestABuildDoesNotWriteOverSomeoneElsesPage(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "index.html"), []byte("my site"), 0o600); err != nil {
		t.Fatal(err)
	}
	expect(t, exitFailure, []string{"web", "-o", dir, "../../examples/urban-dm"}, "not a game's")
}
