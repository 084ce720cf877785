package launch

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/lobby"
	"github.com/foretick/foretick/net/lobby/directory"
	"github.com/foretick/foretick/net/lobby/token"
	"github.com/foretick/foretick/net/play"
)

// Every search here names a directory and every host is on loopback, so nothing
// is multicast. Package lan tests the LAN, in namespaces.

const directoryKey = "a-key-of-enough-bytes"

func issuer() *token.Issuer { return token.NewIssuer([32]byte{1}) }

// A town is a directory on loopback, and a game whose environment names it.
type town struct {
	Program
	url    string
	posted chan struct{}
	mu     sync.Mutex
	heard  strings.Builder // every request's body
}

func newTown(t *testing.T, newGame func() *foretick.Game) *town {
	w := &town{posted: make(chan struct{}, 1000)}
	handler, err := directory.New(directory.Config{Key: directoryKey, Issuer: issuer()})
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		w.mu.Lock()
		defer w.mu.Unlock()
		r.Body = io.NopCloser(io.TeeReader(r.Body, &w.heard))
		if handler.ServeHTTP(out, r); r.Method == http.MethodPut {
			w.posted <- struct{}{}
		}
	}))
	t.Cleanup(server.Close)
	w.url = server.URL
	w.Program = Program{NewGame: newGame, Getenv: func(name string) string { return map[string]string{"FORETICK_DIRECTORY": w.url}[name] }}
	return w
}

// serve returns once the room is listed.
func (w *town) serve(t *testing.T, flags string) (address string, stop func() result) {
	ctx, cancel := context.WithCancel(t.Context())
	at, wait := start(ctx, t, w.Program, "serve -listen 127.0.0.1:0 -directory-key "+directoryKey+" "+flags)
	stop = sync.OnceValue(func() result {
		cancel()
		return wait()
	})
	t.Cleanup(func() { stop() })
	if address = <-at; address == "" {
		t.Fatal(stop().stderr)
	}
	for !strings.Contains(w.requests(), address) {
		<-w.posted
	}
	return address, stop
}

func (w *town) requests() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.heard.String()
}

func (w *town) rooms(t *testing.T, flags string) (stdout, stderr string) {
	var out, log strings.Builder
	p := w.Program
	if p.Stdout, p.Stderr = &out, &log; p.Run(t.Context(), strings.Fields("rooms "+flags)) != exitOK {
		t.Fatal(&log)
	}
	return out.String(), log.String()
}

func (r result) requireRefusal(t *testing.T, reason string) {
	t.Helper()
	if r.status != exitFailure || !strings.Contains(r.Error, reason) {
		t.Errorf("exit status %d and %q; want 1 and %q", r.status, r.Error, reason)
	}
}

func fencedStroll() *foretick.Game {
	g := stroll(9)()
	g.AddMode(foretick.Mode{Name: "race", Profile: foretick.Profile{Name: "quick"}, Crossplay: foretick.Crossplay{Fence: foretick.ByInput, Reason: "fair steering"}})
	return g
}

func TestRoomsAreListedFilteredAndSortedThroughADirectory(t *testing.T) {
	t.Parallel()
	w := newTown(t, fencedStroll)
	w.serve(t, "-room attic -region us -link rtt=700ms")
	race, _ := w.serve(t, "-room barn -region eu -mode race -link rtt=300ms")
	_, stop := w.serve(t, "-room cellar -region eu -password swordfish")
	var group sync.WaitGroup
	for flags, want := range map[string]string{
		"": "[cellar barn attic]", "-region eu": "[cellar barn]", "-mode race": "[barn]", "-net-profile quick": "[barn]",
		"-access private": "[cellar]", "-access open": "[barn attic]", "-max-ping 650ms": "[cellar barn]", "-device gamepad": "[cellar attic]",
	} {
		group.Go(func() {
			var rooms []struct{ Name string }
			out, _ := w.rooms(t, "-json "+flags)
			err := json.Unmarshal([]byte(out), &rooms)
			if got := strings.NewReplacer("{", "", "}", "").Replace(fmt.Sprint(rooms)); got != want || err != nil {
				t.Errorf("rooms %s: got %s, %v; want %s", flags, got, err, want)
			}
		})
	}
	group.Wait()
	table, log := w.rooms(t, "-device xbox,gamepad -region eu")
	if !strings.Contains(table, "password") || !strings.Contains(log, "fair steering") {
		t.Errorf("want a private room, and why one is left out:\n%s%s", table, log)
	}
	finish(t, w.Program, "join -for 20s -device gamepad "+race).requireRefusal(t, "fair steering")
	if all := stop().stderr + table + w.requests(); strings.Contains(all, "swordfish") {
		t.Errorf("the password got out:\n%s", all)
	}
	if out, log := w.rooms(t, "-access private"); out != "" || !strings.Contains(log, "no rooms") {
		t.Errorf("a server that has ended is still listed: %s", out)
	}
}

func TestAPasswordComesFromAFlagOrTheEnvironment(t *testing.T) {
	t.Parallel()
	p := Program{NewGame: stroll(1), Getenv: func(name string) string { return map[string]string{"FORETICK_PASSWORD": "swordfish"}[name] }}
	at, wait := start(t.Context(), t, p, "serve -listen 127.0.0.1:0 -for 20s")
	address := <-at
	finish(t, p, "join -password tuna "+address).requireRefusal(t, "password")
	finish(t, Program{NewGame: p.NewGame}, "join "+address).requireRefusal(t, "password")
	finish(t, Program{NewGame: p.NewGame}, "join -password swordfish "+address).requireWalkers(t, 1)
	var help strings.Builder
	p.Stderr = &help
	if p.Run(t.Context(), []string{"-h"}); strings.Contains(help.String()+wait().stderr, "swordfish") {
		t.Error("the password was printed")
	}
}

// naming is stroll, and tells who joins.
func naming(quorum int, names chan<- string) func() *foretick.Game {
	return func() *foretick.Game {
		g := stroll(quorum)()
		g.AddSystem(foretick.Rules, "names", func(c *foretick.Context) {
			for _, j := range c.Joins() {
				names <- j.Name
			}
		})
		return g
	}
}

func TestOnlyAGoodTokenGetsIn(t *testing.T) {
	t.Parallel()
	names, file := make(chan string, 9), filepath.Join(t.TempDir(), "server.key")
	w := newTown(t, naming(3, names))
	address, _ := w.serve(t, fmt.Sprint("-issuer ", issuer().Public(), " -key ", file))
	secret, _ := lobby.KeyFile(file)
	alone := Program{NewGame: w.NewGame} // it knows of no directory
	line := func(by *token.Issuer, change func(*token.Grant)) string {
		g := token.Grant{Account: lobby.Account{ID: "1", Name: "Ada"}, Address: address, Key: secret.Public(), Expires: time.Now().Add(time.Hour)}
		change(&g)
		signed, err := by.Issue(g)
		if err != nil {
			t.Fatal(err)
		}
		return "join -for 20s -name Eve -token " + string(signed)
	}
	join := func(by *token.Issuer, change func(*token.Grant)) result { return finish(t, alone, line(by, change)) }
	finish(t, alone, "join -for 20s "+address).requireRefusal(t, "only players with a connect token")
	join(issuer(), func(g *token.Grant) { g.Expires = time.Now().Add(-time.Hour) }).requireRefusal(t, "has expired")
	join(token.NewIssuer([32]byte{2}), func(*token.Grant) {}).requireRefusal(t, "altered")
	join(issuer(), func(g *token.Grant) { g.Key = play.NewKey().Public() }).requireRefusal(t, "could not prove who it is")
	finish(t, alone, "join -token junk").requireRefusal(t, "damaged")
	if len(names) > 0 {
		t.Fatalf("%s got in", <-names)
	}
	_, wait := start(t.Context(), t, alone, line(issuer(), func(*token.Grant) {}))
	// The directory has a token for each who asks.
	finish(t, w.Program, "bots -n 2 -for 20s "+address).requireWalkers(t, 2)
	if wait().requireWalkers(t, 1); !slices.Contains([]string{<-names, <-names, <-names}, "Ada") {
		t.Error("the player did not get the token's name")
	}
}

// A club is an online service of a game's own.
type club string

func (c club) Ticket(_ context.Context, r lobby.Room) (lobby.Ticket, error) {
	return lobby.Ticket{Address: r.Address, Credential: []byte(c)}, nil
}

func (c club) Verify(_ context.Context, card []byte) (lobby.Account, error) {
	if club(card) != c {
		return lobby.Account{}, foretick.Rejection("members only")
	}
	return lobby.Account{ID: "7", Name: "Member"}, nil
}

func TestAnotherServicePlugsIn(t *testing.T) {
	t.Parallel()
	names := make(chan string, 9)
	p := Program{NewGame: naming(3, names), Identity: club("card"), Verifier: club("card")}
	at, wait := start(t.Context(), t, p, "host -listen 127.0.0.1:0 -for 20s -name Host")
	address, first := <-at, <-names
	finish(t, Program{NewGame: p.NewGame}, "join "+address).requireRefusal(t, "members only")
	finish(t, p, "join -local 2 "+address).requireWalkers(t, 2)
	if wait().requireWalkers(t, 1); fmt.Sprint(first, ", ", <-names, ", ", <-names) != "Host, Member, Member 2" {
		t.Error("the guests did not get the service's names")
	}
}

func TestADirectoryThatSaysNoCostsTheMatchNothing(t *testing.T) {
	t.Parallel()
	w := newTown(t, stroll(1))
	r := finish(t, w.Program, "host -listen 127.0.0.1:0 -for 20s -directory-key wrong")
	if r.requireWalkers(t, 1); !strings.Contains(r.stderr, "the key is missing or wrong") {
		t.Errorf("no warning in\n%s", r.stderr)
	}
}
