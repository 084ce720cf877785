package lobby

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/foretick/foretick/net/play"
)

func mustOpenIdentity(t *testing.T, path string) play.PublicKey {
	t.Helper()
	identity, err := IdentityFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return identity.Public()
}

func mustWrite(t *testing.T, path, content string, mode fs.FileMode) {
	t.Helper()
	if err := errors.Join(os.WriteFile(path, []byte(content), mode), os.Chmod(path, mode)); err != nil {
		t.Fatal(err)
	}
}

func contentOf(path string) string {
	content, _ := os.ReadFile(path)
	return string(content)
}

func wantMode(t *testing.T, path string, want fs.FileMode) {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	if runtime.GOOS != "windows" && info.Mode().Perm() != want {
		t.Errorf("%s has the mode %v; want %v", filepath.Base(path), info.Mode(), want)
	}
}

func TestAMissingOrBlankFileGetsAnIdentityThatLasts(t *testing.T) {
	dir, seen := t.TempDir(), map[play.PublicKey]bool{}
	blanks := map[string]string{"empty": "", "echoed": "\r\n", "notepad": "\xef\xbb\xbf", "powershell": "\xff\xfe\r\x00\n\x00"}
	for name, content := range blanks {
		mustWrite(t, filepath.Join(dir, name), content, 0o644)
	}
	for _, name := range []string{"missing", "empty", "echoed", "notepad", "powershell"} {
		path := filepath.Join(dir, name)
		first := mustOpenIdentity(t, path)
		if again := mustOpenIdentity(t, path); again != first || seen[first] {
			t.Errorf("%s gave %v and then %v", name, first, again)
		}
		seen[first] = true
		wantMode(t, path, 0o600)
	}
}

// Each call opens the file for itself, so goroutines contend for the lock as processes do.
func TestThoseWhoMakeOneIdentityFileAtOnceGetOneKey(t *testing.T) {
	for round := range 20 {
		path := filepath.Join(t.TempDir(), "identity")
		if round%2 == 1 {
			mustWrite(t, path, "", 0o600)
		}
		identities, errs := make([]*play.Identity, 8), make([]error, 8)
		var group sync.WaitGroup
		for i := range identities {
			group.Go(func() { identities[i], errs[i] = IdentityFile(path) })
		}
		group.Wait()
		if err := errors.Join(errs...); err != nil {
			t.Fatal(err)
		}
		for _, identity := range identities {
			if stored := mustOpenIdentity(t, path); identity.Public() != stored {
				t.Fatalf("one got %v, and the file has %v", identity.Public(), stored)
			}
		}
	}
}

func TestAFileThatIsNoIdentityIsRefusedByNameAndKept(t *testing.T) {
	dir, good := t.TempDir(), contentOf("testdata/format1.identity")
	for name, c := range map[string]struct{ content, cause string }{
		"server.key": {contentOf("testdata/format1.key"), "the key of a server"},
		"a.replay":   {"FORETICK\x02\x00\x00\x00\xff", "not an identity; name another file"},
		"report":     {`{"ticks": 5}`, "not an identity"},
		"cut":        {good[:len(good)/2], "not an identity"},
		"huge":       {strings.Repeat("x", 2<<20), "over 1 MiB"},
		"newer":      {strings.Replace(good, ": 1,", ": 2,", 1), "upgrade the game"},
		"damaged":    {strings.Replace(good, "0102", "", 1), "key is damaged"},
	} {
		path := filepath.Join(dir, name)
		mustWrite(t, path, c.content, 0o600)
		_, err := IdentityFile(path)
		if err == nil || !strings.Contains(err.Error(), path) || !strings.Contains(err.Error(), c.cause) || contentOf(path) != c.content {
			t.Errorf("%s: got %v; want %q, and the file as it was", name, err, c.cause)
		}
	}
	for _, path := range []string{dir, filepath.Join(dir, "no such directory", "identity")} {
		if _, err := IdentityFile(path); err == nil || !strings.Contains(err.Error(), path) {
			t.Errorf("%s: got %v", path, err)
		}
	}
}

func TestARewriteFollowsALinkAndKeepsTheMode(t *testing.T) {
	dir := t.TempDir()
	link, target := filepath.Join(dir, "link"), filepath.Join(dir, "target")
	if err := os.Symlink("target", link); err != nil {
		t.Skip(err)
	}
	owner := mustOpenIdentity(t, link)
	changed := contentOf(target) + "\n"
	mustWrite(t, target, contentOf(target), 0o640)
	before, _ := os.Stat(target)
	path, err := resolve(link)
	file := identityFile{path, owner}
	if err := errors.Join(err, file.rewrite([]byte(changed))); err != nil {
		t.Fatal(err)
	}
	after, _ := os.Stat(target)
	files, _ := os.ReadDir(dir)
	if to, _ := os.Readlink(link); to != "target" || contentOf(target) != changed || len(files) != 2 || os.SameFile(before, after) {
		t.Errorf("the link leads to %q, among %v; want a new file in the target's place", to, files)
	}
	wantMode(t, target, 0o640)
}

func TestARewriteSparesWhateverTookTheIdentitysPlace(t *testing.T) {
	path := filepath.Join(t.TempDir(), "identity")
	file := identityFile{path, mustOpenIdentity(t, path)}
	own := contentOf(path)
	for _, other := range []string{"my notes", contentOf("testdata/format1.identity")} {
		mustWrite(t, path, other, 0o600)
		if err := file.rewrite([]byte(own)); err == nil || !strings.Contains(err.Error(), path) || contentOf(path) != other {
			t.Errorf("got %v, and the file holds %q", err, contentOf(path))
		}
	}
	if err := errors.Join(os.Remove(path), file.rewrite([]byte(own))); err != nil || contentOf(path) != own {
		t.Errorf("a file that was deleted came back as %q, %v", contentOf(path), err)
	}
	wantMode(t, path, 0o600)
}
