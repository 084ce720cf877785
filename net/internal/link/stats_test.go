package link

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick/net/transport"
)

func TestRTTAndOverheadAt30Hz(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		w.step = 33 * ms
		client := w.connect(far, 1)
		w.server.conn.WatchPeak()
		w.chatter(client, 100)
		w.run(time.Second)
		before := w.server.conn.Stats()
		w.run(10 * time.Second)
		s := w.server.conn.Stats()
		overhead := float64(s.BytesSent-before.BytesSent)/float64(s.PacketsSent-before.PacketsSent) - 100 - ipOverhead
		w.Logf("overhead %.2f bytes, %+v", overhead, s)
		if s.RTT != 150*ms || client.conn.Stats().RTT != 150*ms || s.Jitter != 0 || s.PacketsLost != 0 || overhead > 23 {
			w.Errorf("got %+v, and %.2f bytes of overhead", s, overhead)
		}
		if second := 31 * 151; s.PeakDown < second-151 || s.PeakDown > second+500 || time.Since(s.LastHeard) > w.step {
			w.Errorf("got %+v; want a peak near %d", s, second)
		}
	})
}

func TestLossIsOutgoingRecentAndNotReordering(t *testing.T) {
	inWorld(t, Config{}, func(w *world) {
		w.step = 16 * ms
		client := w.connect(transport.Link{RTT: 150 * ms, Jitter: 20 * ms, Reorder: 0.1, Dup: 0.1}, 1)
		w.chatter(client, 10)
		w.run(10 * time.Second)
		if s := client.conn.Stats(); s.PacketsLost != 0 || s.Jitter < 5*ms {
			w.Errorf("with no loss, got %+v", s)
		}
		sent := 0
		client.tap.pass = func([]byte) bool { sent++; return sent%5 != 0 }
		w.run(20 * time.Second)
		if s := client.conn.Stats(); math.Abs(s.Loss-0.2) > 0.02 || w.server.conn.Stats().Loss != 0 {
			w.Errorf("with a fifth lost one way, got %v and %v", s.Loss, w.server.conn.Stats().Loss)
		}
		client.tap.pass = nil
		w.run(15 * time.Second)
		if s := client.conn.Stats(); s.Loss > 0.01 || s.PacketsLost != sent/5 {
			w.Errorf("after losing %d, got %+v", sent/5, s)
		}
	})
}

func TestPeakIsOverASlidingSecond(t *testing.T) {
	var m meter
	for _, at := range []time.Duration{0, 900, 1100, 1899, 1900, 9000} {
		m.add(at*ms, 100-ipOverhead)
	}
	if m.peak != 300 || m.recent != 100 {
		t.Errorf("got peak %d, recent %d; want 300, 100", m.peak, m.recent)
	}
}
