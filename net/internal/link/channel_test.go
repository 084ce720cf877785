package link

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/foretick/foretick/net/transport"
)

func TestBigMessagesArriveWholeAndBlockNothing(t *testing.T) {
	sizes := []int{0, 1, maxSegmentData - 3, maxSegmentData - 2, maxSegmentData - 1, MaxPayload, 1200, 1500, 64 << 10, 1 << 20, MaxMessage}
	if testing.Short() {
		sizes = sizes[:len(sizes)-1]
	}
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(transport.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05}, 1)
		source := rand.NewChaCha8([32]byte{})
		for i, size := range sizes {
			big := make([]byte, size)
			_, _ = source.Read(big)
			w.must(w.server.conn.SendReliable(big))
			w.must(w.server.conn.SendReliable([]byte("small")))
			before := w.server.conn.Stats().BytesSent
			took := w.until(time.Minute, "both messages", client.got(Reliable, 2*i+2))
			if got := client.events[Reliable][2*i:]; !bytes.Equal(got[0].Data, big) || string(got[1].Data) != "small" {
				w.Fatalf("%d bytes came as %d, followed by %q", size, len(got[0].Data), got[1].Data)
			}
			if cost := float64(w.server.conn.Stats().BytesSent-before) / float64(size); size >= 1<<20 {
				w.Logf("%d bytes took %v and %.2f times their size", size, took, cost)
				if cost > 1.25 {
					w.Errorf("%d bytes cost %.2f times their size", size, cost)
				}
			}
		}
		w.run(2 * time.Second)
		if up, down := &w.server.conn.channel, &client.conn.channel; up.queued() != 0 || up.waiting.Cap() > keptBuffer || cap(down.in) > keptBuffer {
			w.Errorf("%d bytes are queued, in buffers of %d and %d", up.queued(), up.waiting.Cap(), cap(down.in))
		}
	})
}

func TestBackPressureBoundsTheQueueAndTheFlight(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(perfect, 0)
		c := client.conn
		if a, b := c.SendReliable(make([]byte, MaxMessage+1)), c.Send(time.Now(), make([]byte, MaxPayload+1)); !errors.Is(a, ErrTooLarge) || !errors.Is(b, ErrTooLarge) {
			w.Errorf("got %v and %v; want ErrTooLarge", a, b)
		}
		client.wire.Cut(true, true)
		msg, taken := make([]byte, 100_000), 0
		for ; c.SendReliable(msg) == nil; taken++ {
		}
		w.run(time.Second)
		if err := c.SendReliable(msg); !errors.Is(err, ErrBackPressure) || c.Queued() != taken*(len(msg)+3) || c.Stats().PacketsSent > 8*initialWindow/maxSegmentData {
			w.Errorf("got %v with %d bytes queued, after %d packets", err, c.Queued(), c.Stats().PacketsSent)
		}
		client.wire.Cut(false, false)
		w.until(10*time.Second, "the queue to drain", w.server.got(Reliable, taken))
		w.must(c.SendReliable(msg))
	})
}

func TestChannelResumesSoonAfterAPartition(t *testing.T) {
	for _, up := range []bool{true, false} {
		for length := 20 * time.Second; length < 24*time.Second; length += time.Second {
			inWorld(t, Config{Timeout: time.Minute}, func(w *world) {
				w.step = 16 * ms
				client := w.connect(far, 1)
				client.cfg.Timeout = time.Minute
				w.chatter(client, 10)
				client.wire.Cut(up, !up)
				w.must(client.conn.SendReliable([]byte("stuck")))
				w.run(length)
				if client.conn.Queued() == 0 {
					w.Fatal("acked through a partition")
				}
				client.wire.Cut(false, false)
				w.until(500*ms, "the ack", func() bool { return client.conn.Queued() == 0 })
			})
		}
	}
}

func TestOversizedClaimEndsTheConnection(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(perfect, 0)
		client.conn.channel.waiting.Write(binary.AppendUvarint(nil, MaxMessage+1))
		_ = w.closed(w.server, 100*ms, Failed, false)
		_ = w.closed(client, 100*ms, Failed, true)
	})
}

// Each limit is the mean delay under KCP's own timers and a fixed window.
func TestSmallMessagesArePrompt(t *testing.T) {
	for _, c := range []struct {
		link  transport.Link
		every int // steps
		limit time.Duration
	}{
		{transport.Link{RTT: 100 * ms}, 1, 50 * ms},
		{transport.Link{RTT: 40 * ms, Loss: 0.1}, 1, 58 * ms},
		{transport.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05}, 1, 145 * ms},
		{transport.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.2}, 1, 382 * ms},
		{transport.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.2}, 30, 146 * ms},
	} {
		inWorld(t, Config{}, func(w *world) {
			const count = 1000
			w.step = 16 * ms
			client := w.connect(c.link, 1)
			var sent []time.Time
			steps := 0
			w.each = func(now time.Time) {
				steps++
				if steps%c.every == 0 {
					sent = append(sent, now)
					w.must(client.conn.SendReliable(make([]byte, 100)))
				}
				w.must(client.conn.Send(now, nil))
				w.must(w.server.conn.Send(now, nil))
			}
			w.until(10*time.Minute, "the messages", w.server.got(Reliable, count))
			var total time.Duration
			for i, ev := range w.server.events[Reliable][:count] {
				total += ev.At.Sub(sent[i])
			}
			w.Logf("%v, every %d steps: a mean delay of %v", c.link, c.every, total/count)
			if total/count > c.limit {
				w.Errorf("want at most %v", c.limit)
			}
		})
	}
}

func TestOnlyAnUnlimitedConnectionHasTheWideWindow(t *testing.T) {
	for limit, want := range map[int]int{64 << 10: narrowWindow, MaxMessage: wideWindow} {
		inWorld(t, Config{}, func(w *world) {
			client := w.connect(perfect, 0)
			w.server.conn.Limit(limit)
			for number := range uint32(2 * wideWindow) {
				client.conn.channel.out.Write(segment{number: number + 1, body: []byte{0}}.appendTo(nil))
			}
			w.run(100 * ms)
			if held, told := int(w.server.conn.channel.receipt.reach), client.conn.channel.peerWindow; held != want || told != want {
				w.Errorf("with a limit of %d, it holds %d segments and tells of %d; want %d", limit, held, told, want)
			}
		})
	}
}

func TestAnIdleChannelRestsAndCarriesOn(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(rough, 1)
		for round := 1; round <= 3; round++ {
			msg := bytes.Repeat([]byte{byte(round)}, 200_000)
			w.must(client.conn.SendReliable(msg))
			w.must(w.server.conn.SendReliable(msg))
			w.run(20 * time.Second)
			for _, n := range w.nodes {
				ch, got := &n.conn.channel, n.events[Reliable]
				if len(got) != round || !bytes.Equal(got[round-1].Data, msg) || ch.arq != nil || ch.out.Cap() > 0 {
					w.Fatalf("round %d: got %d messages; resting: %v", round, len(got), ch.arq == nil)
				}
			}
		}
	})
}

func TestSegmentNumbersWrap(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(perfect, 0)
		client.conn.channel.flight.oldest = 1<<32 - 50
		w.server.conn.channel.receipt.next = 1<<32 - 50
		w.must(client.conn.SendReliable(make([]byte, 200_000)))
		w.until(minResend, "the message", w.server.got(Reliable, 1))
	})
}

func TestAGoodbyeAcksTheMessageThatCausedIt(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(perfect, 0)
		w.must(client.conn.SendReliable([]byte("insult")))
		w.must(client.conn.Send(time.Now(), nil))
		ev, _ := w.server.Poll(time.Now())
		ev.Conn.Close(time.Now(), Kicked, "")
		_ = w.closed(client, 100*ms, Kicked, true)
		if c := client.conn; c.Acked() != c.Enqueued() {
			w.Errorf("%d of %d bytes are acked", c.Acked(), c.Enqueued())
		}
	})
}

func TestAnAckDoesNotHoldUpAReply(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(perfect, 0)
		w.must(client.conn.SendReliable([]byte("question")))
		w.until(20*ms, "the question", w.server.got(Reliable, 1))
		w.must(w.server.conn.SendReliable([]byte("answer")))
		w.server.Flush(time.Now())
		client.poll(time.Now())
		if client.conn.Queued() != 0 || len(client.events[Reliable]) != 1 {
			w.Errorf("%d bytes are not acked, and %d answers came", client.conn.Queued(), len(client.events[Reliable]))
		}
	})
}
