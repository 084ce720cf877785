package transport_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestATransportCanBeWrittenInAnotherModule(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the compiler")
	}
	here, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	work, module := filepath.Join(t.TempDir(), "go.work"), filepath.Join(here, "testdata", "mail")
	if err := os.WriteFile(work, fmt.Appendf(nil, "go 1.26.2\nuse %q\nuse %q\n", module, filepath.Join(here, "..", "..")), 0o600); err != nil {
		t.Fatal(err)
	}
	cmd := exec.CommandContext(t.Context(), "go", "test", "-v", "-vet=off", ".")
	cmd.Dir, cmd.Env = module, append(os.Environ(), "GOWORK="+work, "GOFLAGS=")
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), "--- PASS: TestAMatchRunsOverIt") {
		t.Errorf("%v:\n%s", err, out)
	}
}
