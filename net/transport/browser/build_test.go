//go:build !js

package browser_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
)

// builds are the pages built so far, by example. Tests share them, so none may change one.
var builds struct {
	sync.Mutex
	dirs map[string]string
}

func TestMain(m *testing.M) {
	builds.dirs = map[string]string{}
	m.Run()
	for _, dir := range builds.dirs {
		_ = os.RemoveAll(dir) // it is temporary
	}
}

// build runs the documented command, once for each example.
func build(t *testing.T, example string) string {
	needChromium(t)
	builds.Lock()
	defer builds.Unlock()
	if dir, built := builds.dirs[example]; built {
		return dir
	}
	dir, err := os.MkdirTemp("", "page")
	if err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command("go", "run", module+"/cmd/foretick", "web", "-o", dir, module+"/examples/"+example).CombinedOutput()
	if t.Logf("%s", out); err != nil {
		t.Fatal(err, os.RemoveAll(dir))
	}
	builds.dirs[example] = dir
	return dir
}

func TestUrbanDMsDownloadIsWithinItsBudget(t *testing.T) {
	const budget = 7_500_000 // bytes
	file, err := os.Stat(filepath.Join(build(t, "urban-dm"), "game.wasm.gz"))
	if err != nil {
		t.Fatal(err)
	}
	if t.Logf("%d bytes", file.Size()); file.Size() > budget {
		t.Errorf("it is over %d; docs/browser.md says what keeps it small", budget)
	}
}
