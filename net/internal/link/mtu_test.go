package link

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick/net/transport"
)

// limit has a node's path drop what is over an MTU, and returns the count of those.
func (n *node) limit(mtu int) *int {
	dropped := new(int)
	n.tap.pass = func(data []byte) bool {
		if len(data)+ipOverhead > mtu {
			*dropped++
			return false
		}
		return true
	}
	return dropped
}

func patterned(size int) []byte {
	b := make([]byte, size)
	for i := range b {
		b[i] = byte(i % 251)
	}
	return b
}

func TestPayloadsShrinkToThePathAndGrowAgain(t *testing.T) {
	for mtu, datagram := range map[int]int{1100: middleDatagram, 1000: middleDatagram, 576: leastDatagram} {
		for _, l := range []transport.Link{{RTT: 60 * ms}, {RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05}} {
			inWorld(t, Config{}, func(w *world) {
				w.step = 33 * ms
				client := w.connect(l, 1)
				down := w.server.conn
				w.each = func(now time.Time) {
					w.must(down.Send(now, make([]byte, down.Path().MaxPayload)))
					w.must(client.conn.Send(now, nil))
				}
				w.run(time.Second)
				dropped := w.server.limit(mtu)
				took := w.until(1500*ms, "smaller payloads", func() bool { return down.Path().MaxPayload < MaxPayload })
				w.run(3 * time.Second)
				before, arrived := *dropped, len(client.events[Unreliable])
				w.run(20 * time.Second)
				arrived = len(client.events[Unreliable]) - arrived
				w.Logf("MTU %d over %v: it took %v; then %d arrived and %d were too large", mtu, l, took, arrived, *dropped-before)
				if got := down.Path().MaxPayload; got != datagram-longHeader-tagSize || arrived < 550 || *dropped-before > 5 {
					w.Errorf("payloads are of %d bytes", got)
				}
				if client.conn.Path().MaxPayload != MaxPayload {
					w.Error("the other direction shrank too")
				}
				w.server.tap.pass = nil
				w.until(2*lastClimb+2*time.Second, "full payloads", func() bool { return down.Path().MaxPayload == MaxPayload })
			})
		}
	}
}

func TestAMessageUnderWayOutlivesThePathShrinking(t *testing.T) {
	for _, after := range []time.Duration{0, 300 * ms} {
		inWorld(t, Config{}, func(w *world) {
			client := w.connect(transport.Link{RTT: 100 * ms, Loss: 0.02}, 1)
			message := patterned(300 << 10)
			w.must(client.conn.SendReliable(message))
			w.run(after)
			dropped := client.limit(576)
			took := w.until(8*time.Second, "the message", w.server.got(Reliable, 1))
			if w.Logf("it took %v, and %d were too large", took, *dropped); !bytes.Equal(w.server.events[Reliable][0].Data, message) || *dropped == 0 {
				w.Error("want the message whole, after some drops")
			}
		})
	}
}

func TestAPayloadTooLargeForThePathGoesInFragments(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		w.step = 33 * ms
		client := w.connect(transport.Link{RTT: 60 * ms, Jitter: 10 * ms, Reorder: 0.1, Dup: 0.1}, 1)
		client.limit(576)
		payload := patterned(MaxPayload)
		w.each = func(now time.Time) { w.must(client.conn.Send(now, payload)) }
		w.until(2*time.Second, "a payload", w.server.got(Unreliable, 1))
		w.run(time.Second)
		w.each = nil
		w.run(time.Second)
		w.server.events[Unreliable] = nil
		mark := client.conn.Mark()
		for range 2 {
			w.must(client.conn.Send(time.Now(), payload))
		}
		w.run(time.Second)
		got := w.server.events[Unreliable]
		if len(got) != 2 || !bytes.Equal(got[0].Data, payload) || !bytes.Equal(got[1].Data, payload) || min(got[0].Sequence, got[1].Sequence) != mark {
			w.Errorf("got %d payloads; want both whole, and numbered from %d", len(got), mark)
		}
	})
}

func TestAPathTooSmallEndsNamingTheCause(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(transport.Link{RTT: 60 * ms}, 1)
		w.server.limit(300)
		w.must(w.server.conn.SendReliable(make([]byte, 5000)))
		here, there := w.closed(w.server, 6*time.Second, Failed, false), w.closed(client, time.Second, Failed, true)
		if !strings.Contains(here.Detail, "MTU of 576") || there.Detail != here.Detail {
			w.Errorf("got %q and %q", here.Detail, there.Detail)
		}
	})
}

func TestLossAloneDoesNotShrinkPayloads(t *testing.T) {
	for seed := range uint64(4) {
		inWorld(t, Config{}, func(w *world) {
			w.step = 33 * ms
			client := w.connect(transport.Link{RTT: 300 * ms, Jitter: 50 * ms, Loss: 0.15, Reorder: 0.05, Burst: 3}, seed)
			down, sends := w.server.conn, 0
			w.each = func(now time.Time) {
				sends++
				w.must(down.Send(now, make([]byte, sends*397%MaxPayload)))
				w.must(client.conn.Send(now, nil))
				if down.Path().MaxPayload != MaxPayload {
					w.Fatalf("they shrank after %d sends", sends)
				}
			}
			w.run(30 * time.Second)
			client.wire.Cut(false, true)
			w.run(3 * time.Second)
			client.wire.Cut(false, false)
			if w.run(30 * time.Second); down.Stats().PacketsLost < 200 {
				w.Errorf("got %+v; want heavy loss", down.Stats())
			}
		})
	}
}

func TestIncompleteBodiesAreBounded(t *testing.T) {
	var a assembly
	for n := range uint64(100) {
		if _, whole := a.add(2*n, []byte{kindPayload, 0x02, 'a'}); whole != nil {
			t.Fatal("half a body was taken for all of it")
		}
	}
	first, whole := a.add(199, []byte{kindPayload, 0x12, 'b'})
	if first != 198 || string(whole) != "ab" || len(a) != keptBodies-1 {
		t.Errorf("got %q from packet %d, with %d bodies kept", whole, first, len(a))
	}
}
