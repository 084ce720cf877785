package link

import (
	"testing"
	"time"

	"github.com/foretick/foretick/net/transport"
)

// A lateStamp dates packets when they are read, as a socket does after its process was stopped.
type lateStamp struct{ transport.Transport }

func (l lateStamp) Receive(now time.Time) (transport.Packet, bool) {
	p, ok := l.Transport.Receive(now)
	p.At = now
	return p, ok
}

func (n *node) stampLate() { n.tap.Transport = lateStamp{n.tap.Transport} }

func TestBothEndsSurviveBeingSuspendedTogether(t *testing.T) {
	for _, gap := range []time.Duration{7 * time.Second, 10 * time.Minute} {
		for phase := range 20 {
			inWorld(t, Config{}, func(w *world) {
				client := w.connect(far, 1)
				client.stampLate()
				w.server.stampLate()
				if phase%2 == 0 {
					w.chatter(client, 10)
				}
				w.run(time.Second + time.Duration(phase)*10*ms)
				w.must(client.conn.SendReliable(make([]byte, 50_000)))
				w.tick()
				time.Sleep(gap)
				for range 1200 {
					if s, rtt := client.conn.Silence(time.Now()), client.conn.Stats().RTT; s > 400*ms || rtt > 200*ms {
						w.Fatalf("after %v, the silence is %v and the round trip %v", gap, s, rtt)
					}
					w.tick()
				}
				if !client.conn.Open() || !w.server.conn.Open() || len(w.server.events[Reliable]) != 1 {
					w.Errorf("after %v, got %v and %v", gap, client.events[Closed], w.server.events[Closed])
				}
			})
		}
	}
}

func TestOneSuspendedEndSoonFindsOut(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(far, 1)
		client.stampLate()
		w.server.tap.pass = func(data []byte) bool { return data[0]&kindMask != kindGoodbye }
		client.frozen = true
		w.run(7 * time.Second)
		client.frozen = false
		w.run(gracePeriod - 100*ms)
		if s := client.conn.Silence(time.Now()); !client.conn.Open() || (s-gracePeriod).Abs() > 200*ms {
			w.Errorf("open: %v, after a silence of %v", client.conn.Open(), s)
		}
		_ = w.closed(client, 200*ms, TimedOut, false)
	})
}

func TestDialAndGoodbyeOutliveASuspension(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.dial(far, 1)
		w.run(200 * ms)
		time.Sleep(time.Minute)
		w.until(time.Second, "the connection", w.server.got(Connected, 1))

		client.wire.Cut(true, true)
		w.must(client.conn.SendReliable([]byte("last")))
		client.conn.Close(time.Now(), Left, "")
		time.Sleep(time.Minute)
		client.wire.Cut(false, false)
		_ = w.closed(w.server, time.Second, Left, true)
		if len(w.server.events[Reliable]) != 1 {
			w.Error("the last message was lost")
		}
	})
}

func TestARareCallerStillSeesATimeout(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(perfect, 0)
		client.wire.Cut(true, true)
		w.step = 2 * time.Second
		_ = w.closed(client, 14*time.Second, TimedOut, false)
	})
}
