package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/token"
	"github.com/foretick/foretick/net/play"
)

// useTempConfig returns where the game's windows then keep their identities.
func useTempConfig(t *testing.T) string {
	home := t.TempDir()
	for _, name := range []string{"HOME", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	config, err := os.UserConfigDir()
	if err != nil {
		t.Fatal(err)
	}
	return filepath.Join(config, "foretick", "stroll")
}

func only(name, value string) func(string) string {
	return func(asked string) string { return map[string]string{name: value}[asked] }
}

// identityOf runs a command line as far as its session's config.
func identityOf(t *testing.T, getenv func(string) string, line string) (identity *play.Identity, log string) {
	t.Helper()
	r := finish(t, Program{NewGame: stroll(1), Window: new(blindWindow), Getenv: getenv, Adjust: func(_ Opening, c *play.Config) error {
		identity = c.Identity
		return errors.New("far enough")
	}}, line)
	r.requireRefusal(t, "far enough")
	return identity, r.stderr
}

func requireStored(t *testing.T, identity *play.Identity, path string) {
	t.Helper()
	_, missing := os.Stat(path)
	stored, err := lobby.IdentityFile(path)
	if err := errors.Join(missing, err); err != nil || identity == nil || identity.Public() != stored.Public() {
		t.Errorf("the session's identity is not the one in %s: %v", path, err)
	}
}

func TestAnIdentityFileReachesTheCommandsThatPlay(t *testing.T) {
	for _, command := range []string{"", "host", "join x:1", "join -headless x:1", "bots x:1"} {
		byFlag, byVariable := filepath.Join(t.TempDir(), "flag"), filepath.Join(t.TempDir(), "variable")
		identity, _ := identityOf(t, nil, command+" -identity "+byFlag)
		requireStored(t, identity, byFlag)
		identity, _ = identityOf(t, only("FORETICK_IDENTITY", byVariable), command)
		requireStored(t, identity, byVariable)
	}
	for _, command := range []string{"serve", "replay a"} {
		path := filepath.Join(t.TempDir(), "unused")
		identity, log := identityOf(t, nil, command+" -identity "+path)
		if _, err := os.Stat(path); err == nil || identity != nil || !strings.Contains(log, "no use for -identity") {
			t.Errorf("%s made an identity, or gave no warning:\n%s", command, log)
		}
	}
}

func TestManyBotsCannotShareAnIdentityOrATokenFromTheEnvironment(t *testing.T) {
	for _, name := range []string{"FORETICK_IDENTITY", "FORETICK_TOKEN"} {
		r := finish(t, Program{NewGame: stroll(1), Getenv: only(name, filepath.Join(t.TempDir(), "x"))}, "bots -n 2 127.0.0.1:1")
		if r.status != exitUsage || !strings.Contains(r.stderr, name) {
			t.Errorf("%s: exit status %d and %q", name, r.status, r.stderr)
		}
	}
}

func TestOnlyAWindowInTheRealEnvironmentKeepsADefaultIdentity(t *testing.T) {
	dir := useTempConfig(t)
	identityOf(t, nil, "join x:1")
	identityOf(t, only("FORETICK_NAME", "Ada"), "join x:1")
	for _, line := range []string{"join -headless x:1", "bots x:1", "serve", "replay a"} {
		identityOf(t, os.Getenv, line)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Fatal("an identity was kept")
	}
	for range 2 {
		identity, _ := identityOf(t, os.Getenv, "join x:1")
		requireStored(t, identity, filepath.Join(dir, "1.identity"))
	}
}

func TestAWindowHoldsItsIdentityThroughAllItsMatches(t *testing.T) {
	dir := useTempConfig(t)
	var matches []*play.Identity
	p := Program{NewGame: stroll(9), Getenv: os.Getenv, Adjust: func(_ Opening, c *play.Config) error {
		matches = append(matches, c.Identity)
		return nil
	}}
	useMenu(t, p, "-model offline", func(ctx context.Context, m *Menu) error {
		err := playAmongBots(ctx, m)
		second, _ := identityOf(t, os.Getenv, "join x:1")
		requireStored(t, second, filepath.Join(dir, "2.identity"))
		return err
	})
	if len(matches) != 2 || matches[0] != matches[1] {
		t.Fatalf("the matches had the identities %v", matches)
	}
	requireStored(t, matches[0], filepath.Join(dir, "1.identity"))
}

func TestAWindowWithNowhereToKeepAnIdentityWarnsAndPlays(t *testing.T) {
	dir := useTempConfig(t)
	if err := errors.Join(os.MkdirAll(filepath.Dir(dir), 0o700), os.WriteFile(dir, nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	r := finish(t, Program{NewGame: stroll(1), Window: new(blindWindow), Getenv: os.Getenv}, "-model offline -bots 0 -for 20s")
	r.requireWalkers(t, 1)
	if !strings.Contains(r.stderr, "no stored identity") || !strings.Contains(r.stderr, dir) {
		t.Errorf("the log has no warning that names the place:\n%s", r.stderr)
	}
}

func TestATokenAdmitsOnlyTheIdentityThatFirstJoinedWithIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	w := newTown(t, stroll(9))
	address, _ := w.serve(t, fmt.Sprint("-issuer ", issuer().Public(), " -key ", filepath.Join(dir, "key")))
	key, _ := lobby.KeyFile(filepath.Join(dir, "key"))
	signed, err := issuer().Issue(token.Grant{Account: lobby.Account{ID: "1"}, Address: address, Key: key.Public(), Expires: time.Now().Add(time.Hour)})
	if err != nil {
		t.Fatal(err)
	}
	join := func(who string) result {
		return finish(t, Program{NewGame: w.NewGame}, fmt.Sprint("join -lan=false -for 2s -token ", signed, " -identity ", filepath.Join(dir, who)))
	}
	join("ada").requireWalkers(t, 1)
	join("eve").requireRefusal(t, "used by another machine")
	join("ada").requireWalkers(t, 1)
}
