package link

import (
	"bytes"
	"encoding/binary"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/foretick/foretick/net/transport"
)

func TestBadPacketsAreCountedAndDropped(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(perfect, 0)
		var good []byte
		client.tap.pass = func(data []byte) bool { good = bytes.Clone(data); return true }
		w.must(client.conn.Send(time.Now(), []byte("secret")))
		client.tap.pass = nil
		client.conn.sendPacket(time.Now(), flagReliable, []byte{0, 1, 7})

		stranger, want := w.port(""), w.server.Drops()
		want["malformed"]++
		inject := func(reason string, data []byte) {
			want[reason]++
			w.must(stranger.Send(time.Now(), w.server.wire.LocalAddr(), data))
		}
		for i := range good {
			garbled := bytes.Clone(good)
			garbled[i] ^= 1
			if i >= 1 && i <= idSize {
				inject("unknown_connection", garbled)
			} else {
				inject("bad_seal", garbled)
			}
			if i < shortHeader+tagSize {
				inject("truncated", good[:i])
			} else {
				inject("bad_seal", good[:i])
			}
		}
		inject("replayed", good)
		inject("unknown_type", []byte{0x7f})
		w.run(time.Second)
		if diff := cmp.Diff(want, w.server.Drops()); diff != "" {
			w.Error(diff)
		}
		if got := len(w.server.events[Unreliable]); got != 1 || bytes.Contains(good, []byte("secret")) || w.server.conn.RemoteAddr() != client.wire.LocalAddr() {
			w.Errorf("got %d payloads from %v, sealed as %q", got, w.server.conn.RemoteAddr(), good)
		}
	})
}

func TestConnectionFollowsOnlyTheNewestPacket(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(perfect, 0)
		var straggler []byte
		client.tap.pass = func(data []byte) bool { straggler = bytes.Clone(data); return false }
		w.must(client.conn.Send(time.Now(), []byte("old")))
		client.tap.pass, client.tap.Transport = nil, w.port("moved")
		w.must(client.conn.Send(time.Now(), []byte("from a new address")))
		w.must(client.wire.Send(time.Now(), w.server.wire.LocalAddr(), straggler))
		for range 3 {
			w.tick()
		}
		w.must(w.server.conn.Send(time.Now(), []byte("found you")))
		w.tick()
		if to := w.server.conn.RemoteAddr(); to.String() != "moved" || len(w.server.events[Unreliable]) != 2 || len(client.events[Unreliable]) != 1 {
			w.Errorf("the server sends to %v, and the client got %d payloads", to, len(client.events[Unreliable]))
		}
	})
}

func TestAForgedSenderGetsNoMoreThanWasSentInItsName(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client, victim, forged, received := w.connect(perfect, 0), w.port("victim"), 0, 0
		client.tap.pass = func(data []byte) bool {
			forged += len(data)
			w.must(victim.Send(time.Now(), w.server.wire.LocalAddr(), data))
			return false
		}
		for range 100 {
			w.must(client.conn.Send(time.Now(), nil))
			w.must(w.server.conn.Send(time.Now(), make([]byte, 1000)))
			w.tick()
		}
		for p, ok := victim.Receive(time.Now()); ok; p, ok = victim.Receive(time.Now()) {
			received += len(p.Data)
		}
		if received == 0 || received > forged || w.server.conn.RemoteAddr() == victim.LocalAddr() {
			w.Errorf("%d forged bytes brought %d", forged, received)
		}
	})
}

func TestSequenceWrapLosesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("sends 110,000 packets")
	}
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(transport.Link{RTT: 20 * ms, Loss: 0.02, Dup: 0.02, Reorder: 0.02}, 1)
		numbered := func(i int) []byte { return binary.BigEndian.AppendUint32(nil, uint32(i)) }
		w.must(client.conn.SendReliable(numbered(0)))
		for i := 1; i <= 110_000; i++ {
			if i > 40_000 {
				w.must(client.conn.SendReliable(numbered(i - 40_000)))
			}
			w.must(client.conn.Send(time.Now(), nil))
			if i%100 == 0 {
				w.tick()
			}
		}
		w.run(2 * time.Second)
		for i, ev := range w.server.events[Reliable] {
			if !bytes.Equal(ev.Data, numbered(i)) {
				w.Fatalf("message %d is %v", i, ev.Data)
			}
		}
		if got, drops := len(w.server.events[Reliable]), w.server.Drops(); got != 70_001 || drops["bad_seal"] != 0 || drops["replayed"] == 0 {
			w.Errorf("got %d messages, with drops %v", got, drops)
		}
	})
}

func TestLinkOutlivesLosingAWholeSequenceRange(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(perfect, 0)
		client.wire.Cut(true, false)
		for range 70_000 {
			w.must(client.conn.Send(time.Now(), nil))
		}
		client.wire.Cut(false, false)
		w.must(client.conn.Send(time.Now(), make([]byte, MaxPayload)))
		w.until(10*ms, "the payload", w.server.got(Unreliable, 1))
	})
}

func TestFullPayloadsStarveNeitherAcksNorMessages(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		client := w.connect(far, 1)
		w.chatter(client, MaxPayload)
		w.run(time.Second)
		w.must(client.conn.SendReliable([]byte("squeezed")))
		w.until(100*ms, "the message", w.server.got(Reliable, 1))
		w.run(2 * time.Second)
		if p := &client.conn.path; p.next-p.acked > 150 || client.Drops()["send_failed"] != 0 {
			w.Errorf("%d packets are not acked; drops %v", p.next-p.acked, client.Drops())
		}
	})
}
