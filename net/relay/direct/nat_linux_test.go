package direct_test

import (
	"context"
	"flag"
	"os"
	"os/signal"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/launch"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/netlab"
)

var (
	natTests = flag.Bool("nat", false, "run the tests that put machines behind NATs, in network namespaces")
	gameLine = flag.String("game", "", "be a machine of those tests, with this command `line`")
)

const (
	wentDirect  = "the path is direct"
	wentRelayed = "the path is relayed again"
)

// A street is a lab with a relay and one room.
type street struct {
	*netlab.Lab
	t     *testing.T
	relay *netlab.Relay
	code  string
}

// onStreet runs a test in a lab. The same test, given -game, is each of its machines.
func onStreet(t *testing.T, body func(*street)) {
	if *gameLine != "" {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		launch.Program{NewGame: fixture.New, Stdout: os.Stdout, Stderr: os.Stderr}.Run(ctx, strings.Fields(*gameLine))
		return
	}
	if !*natTests {
		t.Skip("add -nat to run the tests behind NATs")
	}
	t.Parallel()
	if lab := netlab.Enter(t, "-nat"); lab != nil {
		body(&street{Lab: lab, t: t, relay: lab.Relay()})
	}
}

// play has a home host the match, or join it.
func (s *street) play(home *netlab.Home, flags string) *netlab.Process {
	command := "host"
	if s.code != "" {
		command = "join " + s.code
	}
	line := flags + " -autoplay -for 3m -report - -relay " + netlab.RelayAddress + " " + command
	p := netlab.Start(s.t, home.Command(os.Args[0], "-test.run=^"+s.t.Name()+"$", "-game="+line))
	if s.code == "" {
		s.code = p.Await(`join -relay \S+ ([\w-]+)`, 1)
	}
	return p
}

// awaitIdleRelay waits for a second in which the relay passes nothing on.
func (s *street) awaitIdleRelay() {
	s.t.Helper()
	for range 30 {
		if s.relay.Forwards(time.Second) == 0 {
			return
		}
	}
	s.t.Fatal("the relay goes on forwarding")
}

// finish ends a machine, which must have played by a path.
func (s *street) finish(p *netlab.Process, path foretick.Path) foretick.PlayerReport {
	s.t.Helper()
	p.Interrupt()
	r := p.Player()
	if r.Path != path || r.MetresMoved < 3 || r.EndReason != "finished" {
		s.t.Errorf("got %+v; want play that is %s", r, path)
	}
	return r
}

func TestBehindNATsOrdinaryOnesGoDirect(t *testing.T) {
	onStreet(t, func(s *street) {
		host := s.play(s.Home(netlab.Ordinary), "-direct -password sesame")
		guest := s.play(s.Home(netlab.Ordinary), "-direct -password sesame")
		host.Await("msg=joined.*relay-2", 1)
		joined := time.Now()
		guest.Await(wentDirect, 1)
		t.Logf("the path was direct %v after the guest had joined", time.Since(joined).Round(50*time.Millisecond))
		s.awaitIdleRelay()
		s.finish(guest, foretick.PathDirect)
		s.finish(host, foretick.PathDirect)
	})
}

func TestBehindNATsAGuestWithoutTheFlagStaysRelayed(t *testing.T) {
	onStreet(t, func(s *street) {
		host := s.play(s.Home(netlab.Ordinary), "-direct")
		without := s.play(s.Home(netlab.Ordinary), "")
		without.Await("msg=admitted", 1)
		with := s.play(s.Home(netlab.Ordinary), "-direct")
		with.Await(wentDirect, 1)
		if n := s.relay.Forwards(2 * time.Second); n < 50 {
			t.Errorf("the relay passed on only %d datagrams", n)
		}
		s.finish(with, foretick.PathDirect)
		s.finish(host, foretick.PathRelayed)
		s.finish(without, foretick.PathRelayed)
	})
}

func TestBehindNATsSymmetricOnesStayRelayed(t *testing.T) {
	onStreet(t, func(s *street) {
		host := s.play(s.Home(netlab.Symmetric), "-direct")
		guests := []*netlab.Process{
			s.play(s.Home(netlab.Symmetric), "-direct"),
			s.play(s.Home(netlab.Ordinary), "-direct"),
		}
		host.Await("msg=joined.*relay-", len(guests))
		// That is a whole attempt, and the start of the next.
		if n := s.relay.Forwards(12 * time.Second); n < 1000 {
			t.Errorf("the relay passed on only %d datagrams", n)
		}
		for _, p := range append(guests, host) {
			s.finish(p, foretick.PathRelayed)
			if strings.Contains(p.Output(), wentDirect) {
				t.Error("a path was direct for a time")
			}
		}
	})
}

func TestBehindNATsACutPathFallsBackAndReturns(t *testing.T) {
	onStreet(t, func(s *street) {
		home := s.Home(netlab.Ordinary)
		host := s.play(home, "-direct")
		guests := []*netlab.Process{s.play(s.Home(netlab.Ordinary), "-direct"), s.play(s.Home(netlab.Ordinary), "-direct")}
		host.Await(wentDirect, len(guests))
		// The last cut outlasts the path, so that ICE must find another.
		for i, cut := range []struct {
			in, out bool
			lasts   time.Duration
		}{{true, false, time.Second}, {false, true, time.Second}, {true, true, 6 * time.Second}} {
			s.awaitIdleRelay()
			home.Cut(cut.in, cut.out)
			host.Await(wentRelayed, (i+1)*len(guests))
			if n := s.relay.Forwards(cut.lasts); n < 50 {
				t.Errorf("%+v: the relay passed on only %d datagrams", cut, n)
			}
			home.Cut(false, false)
			host.Await(wentDirect, (i+2)*len(guests))
		}
		s.awaitIdleRelay()
		for _, guest := range guests {
			r := s.finish(guest, foretick.PathDirect)
			t.Logf("the longest silence was %d ms", r.LongestSilenceMillis)
			if r.LongestSilenceMillis > 800 || r.Migrations > 0 || r.Reconnects > 0 {
				t.Errorf("got %+v; want no break in play", r)
			}
		}
	})
}

func TestBehindNATsAMatchMigratesAndIsDirectStill(t *testing.T) {
	onStreet(t, func(s *street) {
		host := s.play(s.Home(netlab.Ordinary), "-direct")
		heir := s.play(s.Home(netlab.Ordinary), "-direct -upload 90000")
		guests := []*netlab.Process{s.play(s.Home(netlab.Ordinary), "-direct"), s.play(s.Home(netlab.Ordinary), "-direct")}
		heir.Await(wentDirect, 1+len(guests))
		s.awaitIdleRelay()
		host.Kill()
		heir.Await("has a new host.*here=true", 1)
		s.awaitIdleRelay()
		for _, p := range append(guests, heir) {
			r := s.finish(p, foretick.PathDirect)
			t.Logf("the longest silence was %d ms", r.LongestSilenceMillis)
			if r.Migrations != 1 {
				t.Errorf("got %+v; want one migration", r)
			}
		}
	})
}
