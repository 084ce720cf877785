package link

import (
	"bytes"
	"fmt"
	"testing"
	"time"
)

func TestUnprovedSenderGetsNoStateAndNoMoreBytes(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.add("", Config{}, perfect, 0)
		var hello, init []byte
		client.tap.pass = func(data []byte) bool {
			if data[0] == typeHello {
				hello = bytes.Clone(data)
				return true
			}
			init = bytes.Clone(data)
			return false
		}
		client.Dial(time.Now(), w.server.wire.LocalAddr())
		w.run((cookieLife + 2) * time.Second)

		answers := 0
		try := func(from *tap, data []byte) {
			w.must(from.Send(time.Now(), w.server.wire.LocalAddr(), data))
			w.server.poll(time.Now())
			if p, ok := from.Receive(time.Now()); ok {
				if answers++; len(p.Data) > len(data) || len(w.server.conns) != 0 {
					w.Fatalf("%d bytes earned %d and %d connections", len(data), len(p.Data), len(w.server.conns))
				}
			}
		}
		try(&tap{Transport: client.wire}, init) // expired
		time.Sleep(time.Second)
		client.Dial(time.Now(), w.server.wire.LocalAddr())
		w.run(20 * ms)
		stranger := &tap{Transport: w.port("")}
		for _, data := range [][]byte{hello, init} {
			for n := range len(data) + 1 {
				try(stranger, data[:n])
			}
		}
		if got := w.server.Drops()["bad_cookie"]; answers != 3 || got != 2 {
			w.Errorf("got %d answers and %d bad cookies; want 3 and 2", answers, got)
		}
	})
}

func TestFullServerSaysSoAndRecovers(t *testing.T) {
	inWorld(t, Config{MaxConns: 1}, func(w *world) {
		first := w.connect(perfect, 0)
		_ = w.closed(w.dial(rough, 3), 2*time.Second, Full, true)
		first.conn.Close(time.Now(), Left, "")
		w.connect(far, 0)
	})
}

func TestOneHostCannotTakeEveryConnection(t *testing.T) {
	inWorld(t, Config{MaxPerHost: 100}, func(w *world) {
		for i := range 101 {
			w.add(fmt.Sprint("crowd:", i), Config{}, far, 0).Dial(time.Now(), w.server.wire.LocalAddr())
		}
		w.run(time.Second)
		if got, drops := len(w.server.events[Connected]), w.server.Drops(); got != 100 || drops["busy"] == 0 || drops["full"] == 0 {
			w.Errorf("accepted %d with drops %v; want 100, some made to wait and one refused", got, drops)
		}
		w.connect(perfect, 0)
	})
}

func TestEndedConnectionsLeaveNothingBehind(t *testing.T) {
	inWorld(t, Config{MaxConns: 40}, func(w *world) {
		w.step = 50 * ms
		rounds, refused := 10, 0
		if testing.Short() {
			rounds = 1
		}
		for range rounds {
			for range 50 {
				w.dial(perfect, 0)
			}
			w.run(300 * ms)
			for i, n := range w.nodes[1:] {
				refused += len(n.events[Closed])
				if i%2 == 0 {
					n.conn.Close(time.Now(), Left, "")
				}
			}
			w.nodes = w.nodes[:1] // the rest fall silent
			w.run(6 * time.Second)
		}
		s, l := w.server, w.server.listener
		if len(s.events[Closed]) != 40*rounds || refused != 10*rounds {
			w.Errorf("%d closed and %d were refused; want 40 and 10 a round", len(s.events[Closed]), refused)
		}
		if len(s.conns)+len(s.byWire)+len(l.byTicket)+len(l.byHost) != 0 || l.all != (load{}) || !s.Idle() {
			w.Errorf("left: %d connections, %d ids, %d tickets, hosts %v, load %v", len(s.conns), len(s.byWire), len(l.byTicket), l.byHost, l.all)
		}
	})
}
