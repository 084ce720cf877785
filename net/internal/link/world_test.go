package link

import (
	"bytes"
	"testing"
	"testing/synctest"
	"time"

	"github.com/foretick/foretick/net/internal/weather"
	"github.com/foretick/foretick/net/transport"
)

const ms = time.Millisecond

var (
	perfect = transport.Link{}
	far     = transport.Link{RTT: 150 * ms}
	rough   = transport.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.2, Dup: 0.05, Reorder: 0.05}
)

// A tap shows a test what a node sends, and can keep it from leaving.
type tap struct {
	transport.Transport
	pass func(data []byte) bool
}

func (t *tap) Send(now time.Time, to transport.Addr, data []byte) error {
	if t.pass != nil && !t.pass(data) {
		return nil
	}
	return t.Transport.Send(now, to, data)
}

// A node is an endpoint with a log of its events.
type node struct {
	*Endpoint
	tap    *tap
	wire   *weather.Conditioner
	conn   *Conn // the newest
	events [Closed + 1][]Event
	busy   bool // its owner is away, and only Pump runs
	frozen bool // nothing runs
}

func (n *node) poll(now time.Time) {
	for ev, ok := n.Poll(now); ok; ev, ok = n.Poll(now) {
		if ev.Kind == Connected {
			n.conn = ev.Conn
		}
		ev.Data = bytes.Clone(ev.Data)
		n.events[ev.Kind] = append(n.events[ev.Kind], ev)
	}
}

func (n *node) got(kind EventKind, count int) func() bool {
	return func() bool { return len(n.events[kind]) >= count }
}

// A world is a server and its clients in virtual time.
type world struct {
	*testing.T
	net    *transport.Memory
	server *node
	nodes  []*node
	step   time.Duration
	each   func(now time.Time) // runs between polling and flushing
}

func inWorld(t *testing.T, cfg Config, test func(w *world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := &world{T: t, net: transport.NewMemory(), step: 5 * ms}
		cfg.Listen = true
		w.server = w.add("server", cfg, perfect, 0)
		test(w)
	})
}

func (w *world) must(err error) {
	if err != nil {
		w.Helper()
		w.Fatal(err)
	}
}

func (w *world) port(name string) transport.Transport {
	t, err := w.net.Listen(name)
	w.must(err)
	return t
}

func (w *world) add(name string, cfg Config, l transport.Link, seed uint64) *node {
	n := &node{wire: weather.Condition(w.port(name), l, seed)}
	n.tap = &tap{Transport: n.wire}
	n.Endpoint = NewEndpoint(n.tap, cfg)
	w.nodes = append(w.nodes, n)
	return n
}

func (w *world) dial(l transport.Link, seed uint64) *node {
	n := w.add("", Config{}, l, seed)
	n.conn = n.Dial(time.Now(), w.server.wire.LocalAddr())
	return n
}

func (w *world) connect(l transport.Link, seed uint64) *node {
	w.Helper()
	accepted := w.server.got(Connected, len(w.server.events[Connected])+1)
	n := w.dial(l, seed)
	w.until(4*time.Second, "the connection", accepted)
	return n
}

func (w *world) tick() {
	time.Sleep(w.step)
	now := time.Now()
	for _, n := range w.nodes {
		n.wire.Flush(now)
	}
	for _, n := range w.nodes {
		switch {
		case n.frozen:
		case n.busy:
			n.Pump(now)
		default:
			n.poll(now)
		}
	}
	if w.each != nil {
		w.each(now)
	}
	for _, n := range w.nodes {
		if !n.frozen && !n.busy {
			n.Flush(now)
		}
	}
}

func (w *world) run(d time.Duration) {
	for end := time.Now().Add(d); time.Now().Before(end); {
		w.tick()
	}
}

func (w *world) until(limit time.Duration, what string, done func() bool) time.Duration {
	w.Helper()
	start := time.Now()
	for !done() {
		if time.Since(start) > limit {
			w.Fatalf("still waiting for %s after %v", what, limit)
		}
		w.tick()
	}
	return time.Since(start)
}

// chatter has both ends send a payload at every step.
func (w *world) chatter(client *node, size int) {
	payload, down := make([]byte, size), w.server.conn
	w.each = func(now time.Time) {
		w.must(client.conn.Send(now, payload))
		w.must(down.Send(now, payload))
	}
}

func (w *world) closed(n *node, limit time.Duration, cause Cause, remote bool) *Error {
	w.Helper()
	w.until(limit, "the end: "+cause.String(), n.got(Closed, 1))
	err := n.events[Closed][0].Err
	if len(n.events[Closed]) != 1 || err.Cause != cause || err.Remote != remote {
		w.Fatalf("closed %d times, first with %#v; want %v, remote: %v", len(n.events[Closed]), err, cause, remote)
	}
	return err
}
