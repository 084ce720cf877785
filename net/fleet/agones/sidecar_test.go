package agones_test

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/fleet"
	"github.com/foretick/foretick/net/fleet/agones"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/players"
)

func walk() *foretick.Game {
	g := foretick.NewGame("Walk")
	players.Install(g, players.Config{})
	g.SetBot(func(uint64, foretick.Behaviour) foretick.Controls {
		return players.Control(func(*foretick.Context, foretick.PlayerID) players.MoveIntent {
			return players.MoveIntent{Move: geom.Vec2{X: 1}}
		})
	})
	return g
}

// RoundTrip reaches the sidecar with no socket, for tests in virtual time.
func (c *cluster) RoundTrip(r *http.Request) (response *http.Response, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("connection refused")
		}
	}()
	w := httptest.NewRecorder()
	c.sidecar(w, r)
	return w.Result(), nil
}

// A pod is a server that is enlisted with a cluster's sidecar.
type pod struct {
	*cluster
	network *transport.Memory
	monitor *fleet.Monitor
	log     strings.Builder
	placed  []fleet.Placement
	done    []string
	stop    func()
}

func inPod(t *testing.T, before func(*cluster), body func(*testing.T, *pod)) {
	synctest.Test(t, func(t *testing.T) {
		p := &pod{cluster: newCluster(t), network: transport.NewMemory()}
		before(p.cluster)
		socket, _ := p.network.Listen("server")
		s, err := play.Serve(walk, play.Config{Transport: socket})
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		p.monitor = fleet.Watch(ctx, s)
		var running sync.WaitGroup
		running.Go(func() {
			fleet.Enlist(ctx, agones.Sidecar{Transport: p.cluster}, p.monitor, fleet.Config{
				Idle: 30 * time.Second, Log: slog.New(slog.NewTextHandler(&p.log, nil)),
				OnAllocated: func(at fleet.Placement) { p.change(func() { p.placed = append(p.placed, at) }) },
				OnDone:      func(reason string) { p.change(func() { p.done = append(p.done, reason) }) },
			})
		})
		p.stop = func() {
			_ = s.Close()
			cancel()
			running.Wait()
		}
		defer p.stop()
		body(t, p)
	})
}

// after makes a change, and lets time pass.
func (p *pod) after(d time.Duration, change func()) {
	p.change(change)
	time.Sleep(d)
	synctest.Wait()
}

func TestAServerOutlastsASidecarThatStartsLateFailsAndRestarts(t *testing.T) {
	inPod(t, func(c *cluster) { c.absent, c.forgets = true, true }, func(t *testing.T, p *pod) {
		if p.after(10*time.Second, func() {}); p.monitor.Readiness() == nil || p.monitor.Health() != nil {
			t.Errorf("with no sidecar yet: ready %v, healthy %v", p.monitor.Readiness(), p.monitor.Health())
		}
		p.after(2*time.Second, func() { p.absent, p.broken = false, true })
		if p.after(6*time.Second, func() { p.broken = false }); !p.is("Ready") || p.count("POST /ready") != 2 || p.monitor.Readiness() != nil {
			t.Errorf("got %s after %d calls to /ready; want Ready after the one that was lost and another", p.state, p.count("POST /ready"))
		}
		p.after(time.Second, func() { p.state = "Allocated" })
		p.after(4*time.Second, func() { p.absent = true })
		// A sidecar that has just restarted may know an old state.
		p.after(time.Second, func() { p.absent, p.state = false, "Scheduled" })
		pings := p.count("POST /health")
		p.after(10*time.Second, func() { p.state = "Allocated" })
		want := []fleet.Placement{{Stage: fleet.Allocated, Region: "eu", Address: "127.0.0.1:7001", WebPort: 7002}}
		if pings = p.count("POST /health") - pings; pings != 5 || p.count("POST /ready") != 2 || !slices.Equal(p.placed, want) || p.done != nil {
			t.Errorf("%d pings in 10 s, %d calls to /ready, placed %v, done %v", pings, p.count("POST /ready"), p.placed, p.done)
		}
		if p.after(20*time.Second, func() {}); !slices.Equal(p.done, []string{"the server has stood empty"}) {
			t.Errorf("an idle server got %v", p.done)
		}
		p.change(func() { p.broken = true })
		time.AfterFunc(time.Second, func() { p.change(func() { p.broken = false }) })
		if p.stop(); !p.is("Shutdown") || strings.Count(p.log.String(), "WARN") > 6 {
			t.Errorf("it ended %s, and logged:\n%s", p.state, &p.log)
		}
	})
}

func TestAPlayerWhoComesUnaskedAllocatesTheServerAndKeepsIt(t *testing.T) {
	inPod(t, func(*cluster) {}, func(t *testing.T, p *pod) {
		if p.after(40*time.Second, func() {}); !p.is("Ready") || p.done != nil {
			t.Errorf("a spare server is %s, and done for %v", p.state, p.done)
		}
		socket, _ := p.network.Listen("")
		guest, err := play.Join(walk, "server", play.Config{Seed: 1, Transport: socket, Players: []play.Player{{Bot: true}}})
		if err != nil {
			t.Fatal(err)
		}
		defer guest.Close() //nolint:errcheck // the server has gone
		ctx, cancel := context.WithTimeout(t.Context(), 35*time.Second)
		defer cancel()
		err = guest.Run(ctx)
		if synctest.Wait(); err != nil || !p.is("Allocated") || p.count("POST /allocate") != 1 || p.done != nil {
			t.Errorf("got %v, %s, done for %v", err, p.state, p.done)
		}
		if p.after(time.Second, func() { p.deleted = 1700000100 }); !slices.Equal(p.done, []string{"the server is being removed"}) {
			t.Errorf("a deleted server got %v", p.done)
		}
	})
}
