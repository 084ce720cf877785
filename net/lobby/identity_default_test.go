package lobby

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/foretick/foretick/net/play"
)

// useTempConfig returns where the game "walk" then keeps its identities.
func useTempConfig(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(config, "foretick", "walk")
}

func openWindow(t *testing.T) (who play.PublicKey, release func()) {
	t.Helper()
	identity, release, err := DefaultIdentity("walk")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(release)
	return identity.Public(), release
}

// TestWindowProcess is the process that the test below kills.
func TestWindowProcess(t *testing.T) {
	if os.Getenv("HOLD_IDENTITY") == "" {
		t.Skip("another test runs it")
	}
	who, _ := openWindow(t)
	fmt.Println(who)
	_, _ = io.Copy(io.Discard, os.Stdin)
}

func TestASecondWindowGetsAnotherIdentityAndAKillFreesTheFirst(t *testing.T) {
	dir := useTempConfig(t)
	cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestWindowProcess$")
	cmd.Env = append(os.Environ(), "HOLD_IDENTITY=1")
	_, _ = cmd.StdinPipe() // it waits on this
	stdout, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	line, _ := bufio.NewReader(stdout).ReadString('\n')
	first := strings.TrimSpace(line)

	second, release := openWindow(t)
	if second.String() == first || second != mustOpenIdentity(t, filepath.Join(dir, "2.identity")) {
		t.Errorf("the first window is %s, and the second %v", first, second)
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	if restarted, _ := openWindow(t); restarted.String() != first {
		t.Errorf("the window that was killed was %s, and came back as %v", first, restarted)
	}
	release()
	if reopened, _ := openWindow(t); reopened != second {
		t.Errorf("the window that was closed was %v, and came back as %v", second, reopened)
	}
}

func TestADamagedDefaultIdentityIsNamedAndKept(t *testing.T) {
	path := filepath.Join(useTempConfig(t), "1.identity")
	_, release := openWindow(t)
	release()
	mustWrite(t, path, "junk", 0o600)
	for range 2 { // a failure must not hold the number
		if _, _, err := DefaultIdentity("walk"); err == nil || !strings.Contains(err.Error(), path) || contentOf(path) != "junk" {
			t.Errorf("got %v, and the file holds %q", err, contentOf(path))
		}
	}
}

func TestEachGameGetsOneFolderOfItsOwn(t *testing.T) {
	seen := map[string]bool{}
	long := strings.Repeat("é", 300)
	for _, game := range []string{"", ".", "..", "../up", "a/b", `a\b`, "a:b", "a b", "a_b", "a\x00b", "\xff", long, long + "2"} {
		folder := folderName(game)
		if seen[folder] || !filepath.IsLocal(folder) || strings.ContainsAny(folder, "./\\: \x00") || len(folder) > 255 {
			t.Errorf("%q became %q", game, folder)
		}
		seen[folder] = true
	}
	if got := folderName("urban-dm"); got != "urban-dm" {
		t.Errorf("a plain name became %q", got)
	}
}
