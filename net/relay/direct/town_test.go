package direct

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"net/netip"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/testrun"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/relay"
	"github.com/foretick/foretick/net/relay/internal/signalling"
	"github.com/foretick/foretick/net/transport"
)

func TestMain(m *testing.M) { testrun.VirtualTime(m) }

// A meter is a relay's socket. It counts the datagrams that the relay passes on, and can lose some.
type meter struct {
	transport.Transport
	// forwarded leaves out signals, and descriptions counts those that name addresses.
	forwarded, asks, descriptions atomic.Int64
	// signalLoss is the share of signals that are lost.
	signalLoss float64
	random     *rand.Rand
}

func (m *meter) Send(now time.Time, to transport.Addr, data []byte) error {
	const kindDeliver, headSize = 0xe6, 3
	switch {
	case data[0] != kindDeliver:
	case data[headSize] != signalling.Mark:
		m.forwarded.Add(1)
	case m.signalLoss > 0 && m.random.Float64() < m.signalLoss:
		return nil
	case data[headSize+1] == kindAsk:
		m.asks.Add(1)
	default:
		m.descriptions.Add(1)
	}
	return m.Transport.Send(now, to, data)
}

// A town is one room in virtual time. Its direct paths are function calls, in place of ICE.
type town struct {
	*testing.T
	network  *transport.Memory
	relay    meter
	code     string
	machines []*machine

	mu       sync.Mutex
	attempts map[string]*attempt // by ufrag
	// blocked has every attempt find nothing.
	blocked bool
}

type machine struct {
	*play.Session
	town   *town
	router *router
	// begun has when each of its attempts began, and running counts those that have not returned.
	begun   []time.Time
	running atomic.Int64
	// muted loses what it sends directly, and dead stops it from being updated.
	muted atomic.Bool
	dead  bool
}

func inTown(t *testing.T, body func(*town)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := &town{T: t, network: transport.NewMemory(), attempts: map[string]*attempt{}}
		w.relay.Transport, _ = w.network.Listen("relay")
		w.relay.random = rand.New(rand.NewPCG(1, 2))
		go relay.NewServer(&w.relay, relay.Config{Members: 100}).Run(t.Context())
		defer func() {
			for _, m := range w.machines {
				_ = m.Close()
			}
		}()
		body(w)
	})
}

func (m *machine) connect(ctx context.Context, a *attempt) error {
	w := m.town
	m.running.Add(1)
	defer m.running.Add(-1)
	w.mu.Lock()
	ufrag := fmt.Sprint("attempt", len(w.attempts))
	w.attempts[ufrag] = a
	m.begun = append(m.begun, time.Now())
	w.mu.Unlock()

	a.describe(description{ufrag: ufrag, candidates: []netip.AddrPort{netip.MustParseAddrPort("192.0.2.1:5000")}})
	remote, err := a.awaitRemote(ctx)
	if err != nil {
		return err
	}
	w.mu.Lock()
	other, blocked := w.attempts[remote.ufrag], w.blocked
	w.mu.Unlock()
	if other != nil && !blocked {
		a.open(func(data []byte) {
			if !m.muted.Load() {
				other.deliver(data)
			}
		})
	}
	<-ctx.Done()
	return ctx.Err()
}

// enter puts a config in the room, which the first one opens.
func (w *town) enter(c *play.Config) (host string) {
	w.Helper()
	c.Transport, _ = w.network.Listen("")
	var err error
	if w.code == "" {
		w.code, err = relay.Host(w.Context(), "relay", c)
	} else {
		host, err = relay.Join(w.Context(), "relay", w.code, c)
	}
	if err != nil {
		w.Fatal(err)
	}
	return host
}

func (m *machine) allow(c *play.Config) *router {
	port := c.Transport.(signalling.Port)
	port.PassSignals()
	r := newRouter(port, network{}, m.connect, slog.New(slog.DiscardHandler))
	c.Transport, m.router = r, r
	return r
}

// add has a bot host the match, or join it.
func (w *town) add(allows bool, c play.Config) *machine {
	w.Helper()
	m := &machine{town: w}
	c.Manual, c.Players, c.Seed = true, []play.Player{{Bot: true}}, uint64(len(w.machines)+1)
	c.Link, c.Log = transport.Link{RTT: 40 * time.Millisecond}, slog.New(slog.DiscardHandler)
	host := w.enter(&c)
	if allows {
		m.allow(&c)
	}
	var err error
	if host == "" {
		m.Session, err = play.Host(fixture.New, c)
	} else {
		m.Session, err = play.Join(fixture.New, host, c)
	}
	if err != nil {
		w.Fatal(errors.Join(err, c.Transport.Close()))
	}
	w.machines = append(w.machines, m)
	return m
}

func (w *town) run(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); time.Sleep(16 * time.Millisecond) {
		for _, m := range w.machines {
			if !m.dead {
				m.Update(time.Now())
			}
		}
	}
	synctest.Wait()
}

func (m *machine) report() foretick.PlayerReport { return m.Report().Players[0] }

// requirePlay checks that for a second the machines play by a path, and that the relay is in use only if it is that.
func (w *town) requirePlay(path foretick.Path, machines ...*machine) {
	w.Helper()
	forwarded := w.relay.forwarded.Load()
	var moved []float64
	for _, m := range machines {
		moved = append(moved, m.report().MetresMoved)
	}
	w.run(time.Second)
	for i, m := range machines {
		if r := m.report(); r.Path != path || r.MetresMoved < moved[i]+1 || r.Reconnects > r.Migrations || m.Status().State != play.Playing {
			w.Errorf("got %+v and %+v; want play that is %s", m.Status(), r, path)
		}
	}
	if n := w.relay.forwarded.Load() - forwarded; (n > 0) != (path == foretick.PathRelayed) {
		w.Errorf("the relay passed on %d datagrams in a second of play that is %s", n, path)
	}
}
