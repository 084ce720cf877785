package link

import (
	"testing"
	"time"

	"github.com/foretick/foretick/net/transport"
)

// A stream is a server at 30 Hz that would send so many kbps, and keeps to the path's rate.
type stream struct {
	*world
	client    *node
	conn      *Conn
	neck      *bottleneck
	throttled int // sends on which there was a rate
}

func inStream(t *testing.T, l transport.Link, seed uint64, kbps int, test func(s *stream)) {
	t.Helper()
	inWorld(t, Config{}, func(w *world) {
		s := &stream{world: w, client: w.connect(l, seed)}
		s.conn = w.server.conn
		s.neck = &bottleneck{Transport: w.server.wire, kbps: 1e6, queue: 256 << 10}
		w.server.tap.Transport = s.neck
		w.step = 33 * ms
		w.each = func(now time.Time) {
			s.client.events[Unreliable] = nil
			w.server.events[Unreliable] = nil
			rate := float64(kbps * 125)
			if limit := s.conn.Path().Rate; limit > 0 {
				rate = min(rate, limit)
				s.throttled++
			}
			const headers = ipOverhead + shortHeader + tagSize + 2
			for left := max(int(rate*w.step.Seconds()), headers); left >= headers; left -= 1000 {
				w.must(s.conn.Send(now, make([]byte, min(left, 1000)-headers)))
			}
			w.must(s.client.conn.Send(now, nil))
		}
		w.run(3 * time.Second)
		test(s)
	})
}

// measure returns the kbps sent over a span, and the longest queue.
func (s *stream) measure(span time.Duration) (kbps int, queue time.Duration) {
	sent := s.conn.Path().BytesSent
	for end := time.Now().Add(span); time.Now().Before(end); s.tick() {
		queue = max(queue, time.Until(s.neck.free))
	}
	return (s.conn.Path().BytesSent - sent) * 8 / int(span.Milliseconds()), queue
}

func TestTheRateKeepsADeepQueueShort(t *testing.T) {
	links := []transport.Link{{RTT: 40 * ms}, {RTT: 300 * ms}, {RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05}}
	for _, c := range []struct{ wanted, capacity int }{{64, 40}, {64, 61}, {256, 64}, {2000, 1000}} {
		for _, l := range links {
			inStream(t, l, 1, c.wanted, func(s *stream) {
				s.neck.kbps = c.capacity
				_, first := s.measure(12 * time.Second)
				kbps, settled := s.measure(30 * time.Second)
				s.neck.kbps = 1e6
				s.run(4 * time.Second)
				lifted, _ := s.measure(4 * time.Second)
				s.Logf("%v over %v: a queue of %v, then %v at %d kbps, then %d kbps", c, l, first, settled, kbps, lifted)
				if first > time.Duration(c.wanted)*1200*ms/time.Duration(c.capacity) || settled > 400*ms || kbps < c.capacity*85/100 {
					s.Error("want a short queue, and 85% of the link")
				}
				if rate := s.conn.Path().Rate; lifted < c.wanted*95/100 || rate != 0 {
					s.Errorf("the rate is still %.0f after the cap has gone", rate)
				}
			})
		}
	}
}

func TestLossJitterAndALongerRouteAreNotThrottled(t *testing.T) {
	presets := transport.Presets()[1:]
	for seed := range uint64(3) {
		for _, from := range presets {
			for _, to := range presets {
				inStream(t, from.Link, seed, 64, func(s *stream) {
					s.client.wire.SetLink(to.Link)
					s.run(15 * time.Second)
					longer := to.Link
					longer.RTT += 200 * ms
					s.client.wire.SetLink(longer)
					s.run(15 * time.Second)
					if rtt := s.conn.Path().RTT; s.throttled > 0 || rtt < longer.RTT*3/4 {
						s.Errorf("%s to %s, seed %d: %d sends were throttled, with a round trip of %v", from.Name, to.Name, seed, s.throttled, rtt)
					}
				})
			}
		}
	}
}

func TestALongerRouteDoesNotStarveAThrottledSender(t *testing.T) {
	inStream(t, transport.Link{RTT: 40 * ms}, 1, 128, func(s *stream) {
		s.neck.kbps = 64
		s.run(10 * time.Second)
		s.client.wire.SetLink(transport.Link{RTT: 440 * ms})
		s.run(10 * time.Second)
		kbps, queue := s.measure(20 * time.Second)
		if s.Logf("%d kbps, and a queue of %v", kbps, queue); kbps < 56 || queue > 500*ms || s.throttled == 0 {
			s.Error("want most of the link, and a short queue")
		}
	})
}

func TestAStallIsNotAQueue(t *testing.T) {
	for _, up := range []bool{false, true} {
		inStream(t, far, 1, 64, func(s *stream) {
			s.client.wire.Hold(up, !up)
			s.run(1500 * ms)
			s.client.wire.Hold(false, false)
			if kbps, _ := s.measure(5 * time.Second); s.throttled > 0 || kbps < 60 {
				s.Errorf("%d sends were throttled, for %d kbps", s.throttled, kbps)
			}
		})
	}
}
