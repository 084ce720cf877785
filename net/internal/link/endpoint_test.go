package link

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/foretick/foretick/net/transport"
)

func TestSameSeedGivesTheSameSchedule(t *testing.T) {
	schedule := func(seed uint64) string {
		var log strings.Builder
		inWorld(t, Config{}, func(w *world) {
			a, b := w.connect(rough, seed), w.connect(rough, seed+1)
			w.must(a.conn.SendReliable(make([]byte, 50_000)))
			w.each = func(now time.Time) {
				w.must(b.conn.Send(now, nil))
				w.must(w.server.conn.SendReliable([]byte("event")))
			}
			w.run(5 * time.Second)
			for _, n := range w.nodes {
				for _, ev := range append(n.events[Reliable], n.events[Unreliable]...) {
					fmt.Fprintln(&log, ev.Conn.ID(), ev.At.UnixNano(), len(ev.Data))
				}
				fmt.Fprintln(&log, n.conn.Stats(), n.Drops())
			}
		})
		return log.String()
	}
	if first := schedule(1); first != schedule(1) || first == schedule(5) || strings.Count(first, "\n") < 1000 {
		t.Errorf("want a long schedule that only the same seed repeats; got %d lines", strings.Count(first, "\n"))
	}
}

// A pair is two endpoints connected in memory, on a clock that only echo moves.
type pair struct {
	now            time.Time
	server, client *Endpoint
	up, down       *Conn
}

func newPair(tb testing.TB) *pair {
	m := transport.NewMemory()
	p := &pair{
		now:    time.Unix(1000, 0),
		server: NewEndpoint(must(m.Listen("server")), Config{Listen: true}),
		client: NewEndpoint(must(m.Listen("client")), Config{}),
	}
	p.up = p.client.Dial(p.now, transport.NamedAddr("server"))
	for range 3 {
		if ev, ok := p.server.Poll(p.now); ok {
			p.down = ev.Conn
		}
		p.client.Poll(p.now)
		p.client.Flush(p.now)
	}
	if p.down == nil {
		tb.Fatal("no connection")
	}
	return p
}

func (p *pair) echo(payload []byte) (echoed bool) {
	p.now = p.now.Add(33 * ms)
	err := p.up.Send(p.now, payload)
	for ev, ok := p.server.Poll(p.now); ok; ev, ok = p.server.Poll(p.now) {
		if ev.Kind == Unreliable {
			err = errors.Join(err, ev.Conn.Send(p.now, ev.Data))
		}
	}
	for ev, ok := p.client.Poll(p.now); ok; ev, ok = p.client.Poll(p.now) {
		echoed = ev.Kind == Unreliable && len(ev.Data) == len(payload)
	}
	p.server.Flush(p.now)
	p.client.Flush(p.now)
	return echoed && err == nil
}

func TestPayloadsAllocateNothing(t *testing.T) {
	p, payload := newPair(t), make([]byte, 200)
	if n := testing.AllocsPerRun(500, func() {
		if !p.echo(payload) {
			t.Fatal("no echo")
		}
	}); n != 0 {
		t.Errorf("got %v allocations an echo; want 0", n)
	}
}

func BenchmarkEcho(b *testing.B) {
	p, payload := newPair(b), make([]byte, 200)
	b.ReportAllocs()
	for b.Loop() {
		p.echo(payload)
	}
}

func TestOverLoopbackUDP(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("no sockets in a browser")
	}
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	listening := must(transport.ListenUDP("127.0.0.1:0"))
	dialled, to, err := transport.DialUDP(listening.LocalAddr().String())
	if err != nil {
		t.Fatal(err)
	}
	server, client := &node{Endpoint: NewEndpoint(listening, Config{Listen: true})}, &node{Endpoint: NewEndpoint(dialled, Config{})}
	conn := client.Dial(time.Now(), to)
	err = conn.SendReliable(make([]byte, 200_000))
	for end := time.Now().Add(10 * time.Second); !client.Idle() && time.Now().Before(end); {
		select {
		case <-listening.Ready():
		case <-dialled.Ready():
		case <-time.After(time.Until(earlier(server.Next(), client.Next()))):
		}
		for _, n := range []*node{server, client} {
			n.poll(time.Now())
			n.Flush(time.Now())
		}
		if conn.Queued() == 0 {
			conn.Close(time.Now(), Left, "bye")
		}
	}
	if err := errors.Join(err, listening.Close(), dialled.Close()); err != nil {
		t.Error(err)
	}
	if got := server.events; len(got[Reliable]) != 1 || len(got[Reliable][0].Data) != 200_000 || len(got[Closed]) != 1 || got[Closed][0].Err.Cause != Left {
		t.Errorf("got %d messages and ends %+v", len(got[Reliable]), got[Closed])
	}
}
