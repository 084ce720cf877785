package direct

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

func TestEveryLinkGoesDirectUnderEveryModel(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback, foretick.Delay, foretick.Lockstep} {
		inTown(t, func(w *town) {
			w.add(true, play.Config{Model: model, Seats: 3})
			w.add(true, play.Config{})
			w.add(true, play.Config{})
			w.run(5 * time.Second)
			w.requirePlay(foretick.PathDirect, w.machines...)
		})
	}
}

func TestAFailedPathFallsBackBeforeAnyElectionAndReturns(t *testing.T) {
	for name, muted := range map[string][]int{"from the host": {0}, "to the host": {1, 2}, "both ways": {0, 1, 2}} {
		// After the longer cut, the path has been closed and another must be found.
		for _, cut := range []time.Duration{2 * time.Second, 8 * time.Second} {
			inTown(t, func(w *town) {
				host, guest := w.add(true, play.Config{}), w.add(true, play.Config{})
				w.add(true, play.Config{})
				w.run(4 * time.Second)
				w.requirePlay(foretick.PathDirect, w.machines...)
				for _, i := range muted {
					w.machines[i].muted.Store(true)
				}
				w.run(cut - time.Second)
				w.requirePlay(foretick.PathRelayed, w.machines...)
				for _, i := range muted {
					w.machines[i].muted.Store(false)
				}
				w.run(2 * time.Second)
				w.requirePlay(foretick.PathDirect, w.machines...)
				r := guest.report()
				t.Logf("%s, for %v: the longest silence was %d ms", name, cut, r.LongestSilenceMillis)
				if r.LongestSilenceMillis > 500 || r.Migrations > 0 || (len(host.begun) > 2) != (cut > deadAfter) {
					t.Errorf("%s, for %v: got %+v after %d attempts", name, cut, r, len(host.begun))
				}
			})
		}
	}
}

func TestAMatchMigratesOverDirectPaths(t *testing.T) {
	inTown(t, func(w *town) {
		for range 4 {
			w.add(true, play.Config{})
		}
		w.run(5 * time.Second)
		w.requirePlay(foretick.PathDirect, w.machines...)
		w.machines[0].dead = true
		w.run(4 * time.Second)
		for _, m := range w.machines[1:] {
			if r := m.report(); r.Migrations != 1 || r.Path != foretick.PathDirect || r.EndReason != "" {
				t.Errorf("got %+v; want a direct path to a new host", r)
			}
		}
		w.run(forgetAfter)
		if n := w.machines[1].running.Load(); n != 2 {
			t.Errorf("a guest has %d paths; want one to each of the other two", n)
		}
	})
}

func TestWithOnlyOneEndAllowingItNobodyNamesAnAddress(t *testing.T) {
	for _, hostAllows := range []bool{true, false} {
		inTown(t, func(w *town) {
			host, guest := w.add(hostAllows, play.Config{}), w.add(!hostAllows, play.Config{})
			w.run(8 * time.Second)
			w.requirePlay(foretick.PathRelayed, host, guest)
			if n := w.relay.descriptions.Load(); n > 0 || len(w.attempts) > 0 || !hostAllows && w.relay.asks.Load() == 0 {
				t.Errorf("got %d descriptions, %d attempts and %d asks", n, len(w.attempts), w.relay.asks.Load())
			}
			if drops := host.Report().Server.DroppedPackets; drops["unknown_type"] > 0 {
				t.Errorf("the host dropped %v", drops)
			}
		})
	}
}

func TestAGuestWhoIsNotAdmittedLearnsNoAddress(t *testing.T) {
	inTown(t, func(w *town) {
		w.add(true, play.Config{Password: "sesame"})
		guest := w.add(true, play.Config{Password: "barley"})
		for range 30 {
			guest.router.Trust(time.Now(), transport.NamedAddr("relay-1")) // so it asks from the start
			w.run(100 * time.Millisecond)
		}
		if guest.Status().Cause != play.Refused || w.relay.asks.Load() == 0 || len(w.attempts) > 0 {
			t.Errorf("got %+v, %d asks and %d attempts", guest.Status(), w.relay.asks.Load(), len(w.attempts))
		}
	})
}

func TestSignalsAreRepeatedUntilTheyArrive(t *testing.T) {
	inTown(t, func(w *town) {
		w.relay.signalLoss = 0.5
		for range 3 {
			w.add(true, play.Config{})
		}
		w.run(12 * time.Second)
		w.requirePlay(foretick.PathDirect, w.machines...)
	})
}

func TestWithNoPathItTriesEverLessOftenAndNeverStops(t *testing.T) {
	inTown(t, func(w *town) {
		w.blocked = true
		host, guest := w.add(true, play.Config{}), w.add(true, play.Config{})
		w.run(5 * time.Minute)
		w.requirePlay(foretick.PathRelayed, host, guest)
		last := len(host.begun) - 1
		gap := host.begun[last].Sub(host.begun[last-1]).Round(time.Second)
		if last != 8 || gap != connectPatience+longestBackoff {
			t.Errorf("got %d attempts, the last two %v apart", last+1, gap)
		}
		w.blocked = false
		w.run(connectPatience + longestBackoff)
		w.requirePlay(foretick.PathDirect, host, guest)
	})
}

func TestAServerOfManyMatchesGoesDirect(t *testing.T) {
	inTown(t, func(w *town) {
		var c play.Config
		w.enter(&c)
		(&machine{town: w}).allow(&c)
		server, err := play.ServeMatches(fixture.New, c, play.Matches{Most: 2})
		if err != nil {
			t.Fatal(err)
		}
		defer server.Close() //nolint:errcheck // its guest is judged
		guest := w.add(true, play.Config{})
		w.run(3 * time.Second)
		w.requirePlay(foretick.PathDirect, guest)
	})
}
