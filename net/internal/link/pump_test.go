package link

import (
	"bytes"
	"sync"
	"testing"
	"time"
)

func TestPumpKeepsALinkAliveAndSparesTheOwnersData(t *testing.T) {
	for _, held := range []EventKind{Reliable, Unreliable} {
		inWorld(t, Config{}, func(w *world) {
			client := w.connect(perfect, 0)
			w.run(time.Second)
			if held == Reliable {
				w.must(client.conn.SendReliable([]byte("held")))
				w.must(client.conn.SendReliable([]byte("queued")))
			}
			w.must(client.conn.Send(time.Now(), []byte("held")))
			stale := time.Now()
			ev, _ := w.server.Poll(stale)

			w.server.busy = true
			sent := 0
			w.each = func(now time.Time) {
				sent++
				w.must(client.conn.SendReliable(bytes.Repeat([]byte{byte(sent)}, 20)))
				w.must(client.conn.Send(now, bytes.Repeat([]byte{byte(sent)}, 20)))
			}
			w.run(8 * time.Second)
			w.each = nil
			late := w.dial(perfect, 0)
			w.run(time.Second)
			if ev.Kind != held || string(ev.Data) != "held" || client.conn.Queued() != 0 || !late.conn.Open() || w.server.Endpoint.events.len() > 2*(sent+keptPayloads) {
				w.Fatalf("the owner holds %q, %d bytes are not acked, and the newcomer is open: %v", ev.Data, client.conn.Queued(), late.conn.Open())
			}

			w.server.poll(stale)
			w.server.Flush(stale)
			messages, payloads := w.server.events[Reliable], w.server.events[Unreliable]
			if held == Reliable {
				if string(messages[0].Data) != "queued" || string(payloads[0].Data) != "held" {
					w.Fatalf("the queued events hold %q and %q", messages[0].Data, payloads[0].Data)
				}
				messages, payloads = messages[1:], payloads[1:]
			}
			if len(messages) != sent || len(payloads) != keptPayloads || len(w.server.events[Connected]) != 2 || w.server.Next().Before(time.Now()) {
				w.Fatalf("of %d, got %d messages and %d payloads; next work at %v", sent, len(messages), len(payloads), w.server.Next())
			}
			for i, ev := range messages {
				if !bytes.Equal(ev.Data, bytes.Repeat([]byte{byte(i + 1)}, 20)) {
					w.Fatalf("message %d is %v", i, ev.Data)
				}
			}
			for i, ev := range payloads {
				if !bytes.Equal(ev.Data, bytes.Repeat([]byte{byte(sent - keptPayloads + i + 1)}, 20)) {
					w.Fatalf("payload %d is %v", i, ev.Data)
				}
			}
		})
	}
}

func TestPumpYieldsToAnOwnerWhoPolls(t *testing.T) {
	p := newPair(t)
	if err := p.up.Send(p.now, nil); err != nil {
		t.Fatal(err)
	}
	p.server.Pump(p.now.Add(ownerAway - ms))
	early := p.server.events.len()
	p.server.Pump(p.now.Add(ownerAway))
	if late := p.server.events.len(); early != 0 || late != 1 {
		t.Errorf("got %d events and then %d; want 0 and 1", early, late)
	}
}

func TestShedPayloadsLeaveTheQueue(t *testing.T) {
	var q eventQueue
	loud, quiet := &Conn{}, &Conn{}
	q.pushCopy(Event{Kind: Unreliable, Conn: quiet, Data: []byte("quiet")})
	for i := range uint64(10_000) {
		q.pushCopy(Event{Kind: Unreliable, Conn: loud, Sequence: i, Data: []byte{byte(i)}})
	}
	queued := q.len()
	first, _ := q.pop()
	second, _ := q.pop()
	if queued > 2*(keptPayloads+1) || string(first.Data) != "quiet" || second.Sequence != 10_000-keptPayloads || second.Data[0] != byte(second.Sequence) {
		t.Errorf("%d entries start with %+v and %+v", queued, first, second)
	}
}

func TestTooManyUnreadMessagesEndTheConnection(t *testing.T) {
	for _, size := range []int{0, 1000} {
		inWorld(t, Config{}, func(w *world) {
			client := w.connect(perfect, 0)
			w.server.conn.Limit(1000)
			w.server.busy = true
			fits := minBacklog / (size + messageCost)
			send := func() {
				for range fits {
					w.must(client.conn.SendReliable(make([]byte, size)))
				}
			}
			send()
			w.until(5*time.Second, "the acks", func() bool { return client.conn.Acked() == client.conn.Enqueued() })
			send()
			_ = w.closed(client, time.Second, Overloaded, true)
			w.server.busy = false
			err := w.closed(w.server, 10*ms, Overloaded, false)
			if got := len(w.server.events[Reliable]); got <= fits || got >= 2*fits || err.Detail != overloadedDetail {
				w.Errorf("got %d messages where %d fit, and %v", got, fits, err)
			}
		})
	}
}

func TestPumpHoldsLittleForAConnectionThatTheOwnerHasNotSeen(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		w.server.busy = true
		client := w.dial(perfect, 0)
		w.must(client.conn.SendReliable(make([]byte, 1<<20)))
		w.run(3 * time.Second)
		if got := client.conn.Acked(); got < strangerBacklog/2 || got > 2*strangerBacklog {
			w.Errorf("the server took %d bytes", got)
		}
		w.server.busy = false
		w.until(10*time.Second, "the message", w.server.got(Reliable, 1))
	})
}

func TestPumpAcceptsNoMoreThanMaxConnsThatComeAndGo(t *testing.T) {
	inWorld(t, Config{MaxConns: 2}, func(w *world) {
		w.server.busy = true
		for range 4 {
			client := w.dial(perfect, 0)
			w.run(200 * ms)
			client.conn.Close(time.Now(), Left, "")
		}
		w.server.poll(time.Now())
		if got := len(w.server.events[Connected]); got != 2 {
			w.Errorf("got %d connections; want 2", got)
		}
	})
}

// The race detector is the judge here. The owner wakes at the same instants as the pump.
func TestPumpRunsBesideTheOwner(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(perfect, 0)
		w.server.frozen = true
		end := time.Now().Add(3 * time.Second)
		var group sync.WaitGroup
		group.Go(func() {
			for ; time.Now().Before(end); time.Sleep(20 * ms) {
				w.server.Pump(time.Now())
			}
		})
		intact := 0
		group.Go(func() {
			for ; time.Now().Before(end); time.Sleep(20 * ms) {
				now := time.Now()
				ev, ok := w.server.Poll(now)
				if !ok {
					continue
				}
				time.Sleep(80 * ms)
				c := ev.Conn
				_, _, _, _ = c.Stats(), c.Spare(), c.Silence(now), w.server.Drops()
				if string(ev.Data) == "ping" && c.Send(now, ev.Data) == nil && c.SendReliable(ev.Data) == nil {
					intact++
				}
				w.server.Flush(now)
			}
		})
		w.each = func(now time.Time) {
			w.must(client.conn.SendReliable([]byte("ping")))
			w.must(client.conn.Send(now, []byte("ping")))
		}
		w.run(3 * time.Second)
		group.Wait()
		if echoes := len(client.events[Reliable]); intact < 29 || echoes < 25 {
			w.Errorf("the owner read %d events, and %d came back", intact, echoes)
		}
	})
}
