package nettest_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/foretick/foretick/net/nettest"
)

func TestAStoredTraceStillOpensWhole(t *testing.T) {
	const stored = "testdata/format1.trace"
	trace, err := nettest.ReadTrace(stored)
	if err != nil {
		t.Fatal(err)
	}
	again := filepath.Join(t.TempDir(), "trace")
	if err := trace.Write(again); err != nil {
		t.Fatal(err)
	}
	want, _ := os.ReadFile(stored)
	if got, _ := os.ReadFile(again); !bytes.Equal(got, want) {
		t.Errorf("it was read as %s", got)
	}
}
