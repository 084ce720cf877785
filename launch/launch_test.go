package launch

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
)

func east(*foretick.Context, foretick.PlayerID) players.MoveIntent {
	return players.MoveIntent{Move: geom.Vec2{X: 1}}
}

// stroll returns a game that ends once that many players have been in it for half a second.
func stroll(quorum int) func() *foretick.Game {
	type clock struct{ Joined, Ticks int32 }
	return func() *foretick.Game {
		g := foretick.NewGame("stroll")
		g.AddMode(foretick.Mode{Name: "park", Bots: 3})
		g.AddMode(foretick.Mode{Name: "alone", Profile: foretick.Profile{Offline: true, Players: 1}, Bots: 3})
		players.Install(g, players.Config{})
		g.SetBot(func(uint64, foretick.Behaviour) foretick.Controls { return players.Control(east) })
		foretick.RegisterResource[clock](g)
		g.AddSystem(foretick.Rules, "end", func(c *foretick.Context) {
			k := ecs.Resource[clock](c.World())
			if k.Joined += int32(len(c.Joins())); int(k.Joined) >= quorum {
				if k.Ticks++; k.Ticks == 30 {
					c.EndMatch("home time")
				}
			}
		})
		return g
	}
}

// A console collects what a program prints, and announces where it listens.
type console struct {
	mu      sync.Mutex
	text    strings.Builder
	address chan string
}

func (c *console) Write(b []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if m := regexp.MustCompile(`listening on ([\d.:]+)`).FindSubmatch(b); m != nil {
		c.address <- string(m[1])
	}
	return c.text.Write(b)
}

type result struct {
	foretick.Report
	Error  string
	status int
	stderr string
}

// start runs a command line, and returns where it will say that it listens.
func start(ctx context.Context, t *testing.T, p Program, line string) (address <-chan string, wait func() result) {
	var stdout strings.Builder
	stderr, status := &console{address: make(chan string, 1)}, make(chan int)
	p.Stdout, p.Stderr = &stdout, stderr
	go func() {
		s := p.Run(ctx, strings.Fields(line+" -report -"))
		close(stderr.address)
		status <- s
	}()
	return stderr.address, func() result {
		t.Helper()
		r := result{status: <-status}
		r.stderr = stderr.text.String()
		if err := json.Unmarshal([]byte(stdout.String()), &r); err != nil && r.status != exitUsage {
			t.Fatalf("%s: no report: %v\n%s", line, err, r.stderr)
		}
		return r
	}
}

func finish(t *testing.T, p Program, line string) result {
	t.Helper()
	_, wait := start(t.Context(), t, p, line)
	return wait()
}

func (r result) requireWalkers(t *testing.T, n int) {
	t.Helper()
	if r.status != exitOK || len(r.Players) != n {
		t.Fatalf("exit status %d with %d players; want 0 with %d\n%s", r.status, len(r.Players), n, r.stderr)
	}
	for _, p := range r.Players {
		if p.EndReason != "finished" || p.MetresMoved < 0.5 {
			t.Errorf("got %+v; want a player who walked and finished", p)
		}
	}
}

func TestBotsJoinAServerAndShareOneReport(t *testing.T) {
	t.Parallel()
	p := Program{NewGame: stroll(3)}
	address, wait := start(t.Context(), t, p, "serve -listen 127.0.0.1:0 -profile -for 20s")
	finish(t, p, "bots -n 3 "+<-address+" -link rtt=20ms").requireWalkers(t, 3)
	server := wait()
	if server.status != exitOK || server.Server.PlayersJoined != 3 {
		t.Errorf("the server ended with %d and %+v", server.status, server.Server)
	}
	for _, want := range []string{"for this machine only", "µs/tick", "motion", "share  component"} {
		if !strings.Contains(server.stderr, want) {
			t.Errorf("no %q in\n%s", want, server.stderr)
		}
	}
}

func TestAReplayEndsOnTheHashOfThePeerThatRecordedIt(t *testing.T) {
	t.Parallel()
	p, file := Program{NewGame: stroll(2)}, filepath.Join(t.TempDir(), "a.replay")
	address, wait := start(t.Context(), t, p, "host -model rollback -listen 127.0.0.1:0 -for 20s -record "+file)
	finish(t, p, "join "+<-address).requireWalkers(t, 1)
	host := wait()
	host.requireWalkers(t, 1)
	if r := finish(t, p, "replay "+file); r.status != exitOK || r.StateHash == "" || r.StateHash != host.StateHash {
		t.Errorf("the replay ended with %d on %q; want 0 on %q\n%s", r.status, r.StateHash, host.StateHash, r.stderr)
	}
}

func TestAServerAndItsClientRecordStatesAndOnlyTheServersTakeAWhatIf(t *testing.T) {
	t.Parallel()
	p, dir := Program{NewGame: stroll(1)}, t.TempDir()
	server, client := filepath.Join(dir, "server.states"), filepath.Join(dir, "client.states")
	address, wait := start(t.Context(), t, p, "serve -listen 127.0.0.1:0 -for 20s -record-state "+server)
	finish(t, p, "join -record-state "+client+" "+<-address).requireWalkers(t, 1)
	served := wait()
	if r := finish(t, p, "replay "+client); r.status != exitOK || r.Ticks == 0 {
		t.Errorf("the client's states gave %+v", r)
	}
	if r := finish(t, p, "replay -what-if "+server); r.status != exitOK || r.StateHash != served.StateHash || r.WhatIf.TicksCompared != served.Ticks || r.WhatIf.Tick != 0 {
		t.Errorf("the server's gave %+v; want the hash %q", r, served.StateHash)
	}
	if r := finish(t, p, "replay -what-if "+client); r.status != exitFailure || !strings.Contains(r.Error, "record on the server") {
		t.Errorf("the client's what-if gave %+v", r)
	}
}

func TestAnInterruptEndsCleanly(t *testing.T) {
	t.Parallel()
	ctx, interrupt := context.WithCancel(t.Context())
	address, wait := start(ctx, t, Program{NewGame: stroll(9)}, "serve -listen 127.0.0.1:0")
	<-address
	interrupt()
	if r := wait(); r.status != exitOK || r.Server == nil {
		t.Errorf("got %+v; want a clean end and a server's report", r)
	}
}

// A blindWindow plays without drawing.
type blindWindow struct {
	asked WindowOptions
	err   error
}

func (w *blindWindow) Prepare(o WindowOptions) ([]foretick.Controls, error) {
	w.asked = o
	return slices.Repeat([]foretick.Controls{players.Control(east)}, o.Players), w.err
}

func (*blindWindow) Show(ctx context.Context, s *play.Session) error { return s.Run(ctx) }

func TestPeoplePlayInAWindowUnlessItIsThereForAPicture(t *testing.T) {
	t.Parallel()
	for flags, people := range map[string]int{"-local 2": 2, "-local 2 -screenshot a.png": 0, "-local 2 -screenshot a.png -autoplay=false": 2} {
		var w blindWindow
		finish(t, Program{NewGame: stroll(2), Window: &w}, "-model offline -bots 0 -for 20s -overlay "+flags).requireWalkers(t, 2)
		if w.asked.Players != people || !w.asked.Overlay {
			t.Errorf("%s: the window was asked for %+v; want %d people and the overlay", flags, w.asked, people)
		}
	}
}

func TestEachFailureGetsOneLineAndAReport(t *testing.T) {
	t.Parallel()
	silent, err := net.ListenPacket("udp", "127.0.0.1:0")
	junk := filepath.Join(t.TempDir(), "junk")
	if err := errors.Join(err, os.WriteFile(junk, []byte("this is no recording"), 0o600)); err != nil {
		t.Fatal(err)
	}
	defer func() { _ = silent.Close() }()
	taken := silent.LocalAddr().String()
	for line, cause := range map[string]string{
		"serve -listen " + taken:              "the port is taken",
		"-headless -listen " + taken:          "the port is taken",
		"join -headless 127.0.0.1:port":       "bad address",
		"join -headless -for 200ms " + taken:  "no answer from the server",
		"bots -n 2 -for 200ms " + taken:       "2 of 2 bots failed",
		"replay -headless " + junk:            "not a Foretick replay",
		"-model offline -screenshot none.png": "no display",
	} {
		r := finish(t, Program{NewGame: stroll(1), Window: &blindWindow{err: errors.New("no display")}}, line)
		if r.status != exitFailure || strings.Count(r.stderr, "\n") != 1 || !strings.Contains(r.stderr, cause) || !strings.Contains(r.Error, cause) {
			t.Errorf("%s: exit status %d, %q in the report, and\n%s; want 1 and one line with %q", line, r.status, r.Error, r.stderr, cause)
		}
	}
}
