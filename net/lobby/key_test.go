package lobby_test

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/foretick/foretick/net/lobby"
)

func TestAKeyFileIsMadeOnceAndNeverReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "key")
	first, err := lobby.KeyFile(path)
	if again, _ := lobby.KeyFile(path); err != nil || first == [32]byte{} || again != first {
		t.Fatalf("got %x and then %x, %v", first, again, err)
	}
	if info, _ := os.Stat(path); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("others may read it: %v", info.Mode())
	}
	if err := os.WriteFile(path, []byte("my notes"), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err = lobby.KeyFile(path)
	if kept, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), "64 hexadecimal") || string(kept) != "my notes" {
		t.Errorf("got %v, and the file holds %q", err, kept)
	}
}
