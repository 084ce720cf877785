package fleet_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/fleet"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
)

func get(h http.Handler, path string) (int, string) {
	w := httptest.NewRecorder()
	h.ServeHTTP(w, httptest.NewRequest(http.MethodGet, path, nil))
	return w.Code, w.Body.String()
}

func Example() {
	s, err := play.Serve(fixture.New, play.Config{})
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	monitor := fleet.Watch(ctx, s) // give it to http.Serve
	fmt.Println(monitor.Health(), s.Close())
	// Output: <nil> <nil>
}

func TestMetricsCountAMatchOverABadLink(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		network := transport.NewMemory()
		open := func(name string) transport.Transport {
			socket, _ := network.Listen(name)
			return socket
		}
		type cheat struct{}
		type pose struct{ X uint8 }
		cheated := func() *foretick.Game {
			g := fixture.New()
			foretick.KeepHistory[pose](g)
			g.AddSystem(foretick.Rules, "rewind", func(c *foretick.Context) {
				if c.Tick()%100 == 0 {
					foretick.Recall[pose](c, c.Tick()-1)
					foretick.Recall[pose](c, c.Tick()-2)
				}
			})
			foretick.HandleCommand(g, foretick.CommandOptions{}, func(*foretick.Context, foretick.Caller, cheat) (foretick.None, error) {
				return foretick.None{}, foretick.Strike("no honest client sends this")
			})
			return g
		}
		server, err := play.Serve(cheated, play.Config{Transport: open("server"), Bots: 1, Seed: 1, Tune: func(p *foretick.Profile) { p.RewindWindow = time.Second / 5 }})
		if err != nil {
			t.Fatal(err)
		}
		defer server.Close() //nolint:errcheck // it records nothing
		m := fleet.Watch(t.Context(), server)
		guest, err := play.Join(cheated, "server", play.Config{
			Transport: open(""), Players: []play.Player{{Bot: true}}, Link: transport.Link{RTT: 120 * time.Millisecond, Loss: 0.3},
		})
		if err != nil {
			t.Fatal(err)
		}
		defer guest.Close() //nolint:errcheck // it records nothing
		_ = open("").Send(time.Now(), transport.NamedAddr("server"), []byte{0x80})
		playFor := func(d time.Duration) {
			ctx, cancel := context.WithTimeout(t.Context(), d)
			defer cancel()
			if err := guest.Run(ctx); err != nil {
				t.Fatal(err)
			}
		}
		playFor(4 * time.Second)
		time.Sleep(300 * time.Millisecond) // a hitch, in which its inputs are late
		playFor(3700 * time.Millisecond)
		if _, err := foretick.SendCommand(guest.Context(), guest.Players()[0], cheat{}); err != nil {
			t.Fatal(err)
		}
		playFor(4 * time.Second)
		_, page := get(m, "/metrics")
		value := func(name string) float64 {
			found := regexp.MustCompile(`(?m)^foretick_` + regexp.QuoteMeta(name) + ` (.*)`).FindStringSubmatch(page)
			if found == nil {
				t.Fatalf("there is no %s in\n%s", name, page)
			}
			v, _ := strconv.ParseFloat(found[1], 64)
			return v
		}
		for name, want := range map[string][2]float64{
			"players": {2, 2}, "remote_players": {1, 1}, "ticks_total": {700, 724}, "tick_seconds_count": {300, 724}, "strikes_total": {1, 1},
			"late_inputs_total": {1, 300}, "rewinds_total": {7, 7}, `state_bytes_total{tier="critical"}`: {5e3, 1e6},
			`dropped_packets_total{reason="truncated"}`: {1, 1}, "rtt_seconds_count": {8, 12},
		} {
			if got := value(name); got < want[0] || got > want[1] {
				t.Errorf("%s is %v; want it in %v", name, got, want)
			}
		}
		rtt, loss := value("rtt_seconds_sum")/value("rtt_seconds_count"), value("loss_ratio_sum")/value("loss_ratio_count")
		if rtt < 0.11 || rtt > 0.14 || loss < 0.15 || loss > 0.4 {
			t.Errorf("the link reads %v s and %v loss", rtt, loss)
		}
		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		server.Drain(brief, "")
		time.Sleep(time.Second)
		health, _ := get(m, "/healthz")
		if ready, why := get(m, "/readyz"); health != http.StatusOK || ready != http.StatusServiceUnavailable || why != "draining\n" {
			t.Errorf("a draining server answers %d and %d %q", health, ready, why)
		}
	})
}

// pings is a fleet that counts them.
type pings struct {
	fleet.Fleet
	mu   sync.Mutex
	last time.Time
}

func (p *pings) Health(context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.last = time.Now()
	return nil
}

func (*pings) Shutdown(context.Context) error { return nil }

func (*pings) Placement(context.Context) (fleet.Placement, error) {
	return fleet.Placement{Stage: fleet.Ready}, nil
}

// A goroutine that waits for a lock stops virtual time, so this one takes real seconds.
func TestHealthFailsWhileTheLoopHangs(t *testing.T) { synctest.Test(t, hangTheLoop) }

func hangTheLoop(t *testing.T) {
	socket, err := transport.NewMemory().Listen("host")
	if err != nil {
		t.Fatal(err)
	}
	hang := make(chan struct{})
	s, err := play.Serve(func() *foretick.Game {
		g := foretick.NewGame("stuck")
		g.AddSystem(foretick.Rules, "hang", func(*foretick.Context) { <-hang })
		return g
	}, play.Config{Transport: socket})
	if err != nil {
		t.Fatal(err)
	}
	defer s.Close() //nolint:errcheck // it records nothing
	release := sync.OnceFunc(func() { close(hang) })
	defer release()
	m, f := fleet.Watch(t.Context(), s), new(pings)
	go fleet.Enlist(t.Context(), f, m, fleet.Config{})
	await := func(want int) {
		for end := time.Now().Add(20 * time.Second); ; time.Sleep(20 * time.Millisecond) {
			if code, why := get(m, "/healthz"); code == want {
				return
			} else if time.Now().After(end) {
				t.Fatalf("/healthz answers %d %s; want %d", code, why, want)
			}
		}
	}
	await(http.StatusOK)
	await(http.StatusServiceUnavailable)
	failed := time.Now()
	time.Sleep(2500 * time.Millisecond)
	f.mu.Lock()
	if code, _ := get(m, "/metrics"); code != http.StatusOK || f.last.IsZero() || f.last.After(failed) {
		t.Errorf("/metrics answers %d, and the fleet last heard at %v of a hang at %v", code, f.last, failed)
	}
	f.mu.Unlock()
	release()
	await(http.StatusOK)
}
