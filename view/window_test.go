package view

import (
	"runtime"
	"strings"
	"testing"

	"github.com/foretick/foretick/launch"
)

func TestAMissingDisplayIsNamedBeforeAnythingStarts(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only X11 can be told from the environment")
	}
	t.Setenv("DISPLAY", "")
	_, err := Window(Config{}).Prepare(launch.WindowOptions{Players: 1})
	if err == nil || !strings.Contains(err.Error(), "no display") || !strings.Contains(err.Error(), "-headless") {
		t.Errorf("got %v; want the cause and the remedy", err)
	}
}
