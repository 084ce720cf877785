package link

import (
	"bytes"
	"errors"
	"testing"
	"time"

	"github.com/foretick/foretick/net/transport"
)

func TestIdleLinkLivesAndSilentOneTimesOut(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(far, 1)
		w.run(20 * time.Second)
		client.wire.Cut(true, true)
		w.run(4700 * ms)
		if client.Idle() || w.server.Idle() {
			w.Fatal("closed before the timeout")
		}
		_ = w.closed(client, 500*ms, TimedOut, false)
		_ = w.closed(w.server, 500*ms, TimedOut, false)
		if err := client.conn.Send(time.Now(), nil); !errors.Is(err, ErrClosed) {
			w.Errorf("got %v; want ErrClosed", err)
		}
	})
}

func TestOneWayPartitionEndsBothSides(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(far, 1)
		client.wire.Cut(true, false)
		_ = w.closed(client, 5500*ms, TimedOut, true)
	})
}

func TestReasonArrivesUnderLossAfterTheLastMessage(t *testing.T) {
	lossy := transport.Link{RTT: 100 * ms, Jitter: 20 * ms, Loss: 0.2}
	for seed := range uint64(40) {
		inWorld(t, Config{}, func(w *world) {
			client := w.connect(lossy, seed)
			w.must(w.server.conn.SendReliable([]byte("final score")))
			w.server.conn.Close(time.Now(), Kicked, "idle\x1b\ntoo long")
			err := w.closed(client, 1500*ms, Kicked, true)
			w.until(3*time.Second, "the goodbye to end", w.server.Idle)
			if err.Error() != "kicked: idle too long" || len(client.events[Reliable]) != 1 || len(w.server.events[Closed]) != 0 {
				w.Errorf("seed %d: got %q after %d messages", seed, err, len(client.events[Reliable]))
			}
		})
	}
}

func TestGoodbyeIsPromptAndBounded(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(far, 1)
		client.conn.Close(time.Now(), Left, "")
		w.until(160*ms, "one round trip", client.Idle)

		client = w.connect(far, 1)
		client.wire.Cut(true, true)
		w.must(client.conn.SendReliable([]byte("unheard")))
		client.conn.Close(time.Now(), Left, "")
		w.until(drainLimit+goodbyeLimit+10*ms, "giving up", client.Idle)
	})
}

func TestNoEventFollowsClose(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(perfect, 0)
		w.must(client.conn.SendReliable([]byte("one")))
		w.must(client.conn.SendReliable([]byte("two")))
		w.must(client.conn.Send(time.Now(), nil))
		ev, _ := w.server.Poll(time.Now())
		ev.Conn.Close(time.Now(), Refused, "")
		client.conn.Close(time.Now(), Left, "")
		w.run(100 * ms)
		if s := w.server; string(ev.Data) != "one" || len(s.events[Reliable])+len(s.events[Unreliable])+len(s.events[Closed]) != 0 || !s.Idle() || !client.Idle() {
			w.Errorf("got %q and then %+v", ev.Data, s.events)
		}
	})
}

func TestReliableBytesRideWithRegularPayloads(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(far, 1)
		w.run(time.Second)
		w.step = ms
		before, steps, payloads := client.conn.Stats().PacketsSent, 0, 0
		w.each = func(now time.Time) {
			if steps++; steps%100 == 0 {
				w.must(client.conn.SendReliable([]byte("command")))
				w.must(w.server.conn.SendReliable([]byte("event")))
			}
			if steps%33 == 1 {
				payloads++
				w.must(client.conn.Send(now, make([]byte, 200)))
			}
		}
		w.run(5 * time.Second)
		extra := client.conn.Stats().PacketsSent - before - payloads
		if got := len(w.server.events[Reliable]); extra > 1 || got < 48 {
			w.Errorf("%d messages cost %d datagrams of their own", got, extra)
		}
	})
}

func TestFlushingOnlyAtNextIsEnough(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(perfect, 0)
		w.run(time.Second)
		wakes := 0
		run := func(d time.Duration) {
			for end := time.Now().Add(d); !client.Next().After(end); wakes++ {
				time.Sleep(time.Until(client.Next()))
				client.Flush(time.Now())
				w.server.poll(time.Now())
				w.server.Flush(time.Now())
				client.poll(time.Now())
				if wakes > 100 {
					w.Fatal("Next keeps asking for a Flush")
				}
			}
		}
		for i := range 3 {
			w.must(client.conn.SendReliable(nil))
			if run(flushInterval); len(w.server.events[Reliable]) != i+1 {
				w.Fatalf("message %d waited over one interval", i)
			}
		}
		if run(10 * time.Second); client.Idle() || client.conn.Queued() != 0 {
			w.Errorf("idle: %v, with %d bytes queued", client.Idle(), client.conn.Queued())
		}
	})
}

func TestBindingIsSharedByTheTwoEndsAlone(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		first := w.connect(perfect, 0)
		second := w.dial(perfect, 0)
		if second.conn.Binding() != nil || second.conn.Open() {
			w.Error("bound or open while dialling")
		}
		w.run(100 * ms)
		b := second.conn.Binding()
		if len(b) != bindingSize || !bytes.Equal(b, w.server.conn.Binding()) || bytes.Equal(b, first.conn.Binding()) {
			w.Errorf("got %x and %x, and %x on another connection", b, w.server.conn.Binding(), first.conn.Binding())
		}
	})
}

func TestMarkPartsEarlierPayloadsFromLater(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(rough, 1)
		var mark uint64
		for i := range 100 {
			if i == 50 {
				mark = client.conn.Mark()
			}
			w.must(client.conn.Send(time.Now(), []byte{byte(i)}))
		}
		w.until(time.Second, "the payloads", w.server.got(Unreliable, 70))
		for _, ev := range w.server.events[Unreliable] {
			if ev.Sequence != mark-50+uint64(ev.Data[0]) {
				w.Errorf("payload %d came in packet %d, and the mark is %d", ev.Data[0], ev.Sequence, mark)
			}
		}
	})
}

func TestTotalsTellWhatArrivedAndOutliveTheConnection(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(rough, 1)
		c := client.conn
		idle := c.Spare()
		w.must(c.SendReliable(make([]byte, 100_000)))
		first := c.Enqueued()
		if idle <= 0 || c.Spare() != 0 {
			w.Errorf("%d bytes were spare, and then %d", idle, c.Spare())
		}
		w.until(20*time.Second, "the acks", func() bool { return c.Acked() >= first })
		if len(w.server.events[Reliable]) != 1 || c.Spare() <= 0 {
			w.Errorf("got %d messages, with %d bytes spare", len(w.server.events[Reliable]), c.Spare())
		}
		client.wire.Cut(true, true)
		w.must(c.SendReliable([]byte("lost")))
		_ = w.closed(client, 6*time.Second, TimedOut, false)
		if c.Acked() != first || c.Enqueued() != first+5 || c.Spare() != 0 {
			w.Errorf("%d of %d bytes are acked; want %d of 5 more", c.Acked(), c.Enqueued(), first)
		}
	})
}
