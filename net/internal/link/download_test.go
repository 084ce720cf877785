package link

import (
	"slices"
	"testing"
	"time"

	"golang.org/x/time/rate"

	"github.com/foretick/foretick/net/transport"
)

// A bottleneck is a link of limited speed behind a drop-tail queue. It sends each
// datagram on with the time at which its last bit leaves.
type bottleneck struct {
	transport.Transport
	kbps, queue int
	free        time.Time
}

func (b *bottleneck) duration(bytes int) time.Duration {
	return time.Duration(bytes) * 8 * ms / time.Duration(b.kbps)
}

func (b *bottleneck) Send(now time.Time, to transport.Addr, data []byte) error {
	if b.free.Sub(now) > b.duration(b.queue) {
		return nil
	}
	b.free = later(b.free, now).Add(b.duration(len(data) + ipOverhead))
	return b.Transport.Send(b.free, to, data)
}

// A policer drops what is over its rate and queues nothing, as the relay does.
type policer struct {
	transport.Transport
	bucket *rate.Limiter
}

func (p policer) Send(now time.Time, to transport.Addr, data []byte) error {
	if !p.bucket.AllowN(now, len(data)+ipOverhead) {
		return nil
	}
	return p.Transport.Send(now, to, data)
}

// A download is an endless reliable stream from the server to one client.
type download struct {
	*world
	client *node
	conn   *Conn
}

// inDownload serves both ends at every step. The link must have a round trip, or
// the client's conditioner would not hold back what a bottleneck has dated ahead.
func inDownload(t *testing.T, l transport.Link, step time.Duration, seed uint64, test func(d download)) {
	t.Helper()
	inWorld(t, Config{}, func(w *world) {
		w.step = step
		d := download{world: w, client: w.connect(l, seed)}
		d.conn = w.server.conn
		w.run(time.Second)
		chunk := make([]byte, 16<<10)
		w.each = func(time.Time) {
			d.client.events[Reliable] = nil
			for d.conn.Spare() > 0 {
				w.must(d.conn.SendReliable(chunk))
			}
		}
		test(d)
	})
}

func (d download) narrow(kbps, queue int) {
	d.server.tap.Transport = &bottleneck{Transport: d.server.wire, kbps: kbps, queue: queue}
}

// measure returns the stream's speed over a span, the bytes sent for each one
// delivered, and the highest smoothed round trip.
func (d download) measure(span time.Duration) (kbps int, cost float64, rtt time.Duration) {
	acked, sent := d.conn.Acked(), d.conn.Stats().BytesSent
	for end := time.Now().Add(span); time.Now().Before(end); d.tick() {
		rtt = max(rtt, d.conn.Stats().RTT)
	}
	acked = d.conn.Acked() - acked
	kbps = int(acked * 8 / span.Milliseconds())
	cost = float64(d.conn.Stats().BytesSent-sent) / float64(acked)
	return kbps, cost, rtt
}

func TestDownloadIsFastOnAnOpenPath(t *testing.T) {
	for _, jitter := range []time.Duration{0, 20 * ms} {
		inDownload(t, transport.Link{RTT: 100 * ms, Jitter: jitter}, 33*ms, 1, func(d download) {
			took := d.until(6*time.Second, "16 MiB", func() bool { return d.conn.Acked() >= 16<<20 })
			d.Logf("jitter %v: 16 MiB took %v", jitter, took)
		})
	}
}

func TestDownloadFillsACappedLink(t *testing.T) {
	for _, capacity := range []int{1000, 10_000, 50_000} {
		for _, l := range []transport.Link{{RTT: 40 * ms}, {RTT: 100 * ms}, {RTT: 100 * ms, Jitter: 20 * ms}} {
			for _, step := range []time.Duration{16 * ms, 33 * ms} {
				inDownload(t, l, step, 1, func(d download) {
					d.narrow(capacity, max(256<<10, capacity*100/8)) // or 100 ms
					d.run(2 * time.Second)
					kbps, cost, rtt := d.measure(6 * time.Second)
					d.Logf("%d kbps, %v, step %v: %d%% at a cost of %.2f, round trip up to %v", capacity, l, step, 100*kbps/capacity, cost, rtt)
					if kbps < capacity*8/10 || cost > 1.2 {
						d.Error("want 80% at a cost under 1.2")
					}
				})
			}
		}
	}
}

// The queue is full before the delay shows, so loss alone sets the window.
func TestDownloadCopesWithAShallowQueue(t *testing.T) {
	inDownload(t, transport.Link{RTT: 100 * ms}, 33*ms, 1, func(d download) {
		d.narrow(50_000, 256<<10)
		d.run(2 * time.Second)
		kbps, cost, _ := d.measure(6 * time.Second)
		d.Logf("%d kbps at a cost of %.2f", kbps, cost)
		if kbps < 33_000 || cost > 1.15 {
			d.Error("want 33,000 kbps with little waste")
		}
	})
}

func TestDownloadLeavesASlowLinkUsable(t *testing.T) {
	for _, step := range []time.Duration{16 * ms, 33 * ms} {
		inDownload(t, transport.Link{RTT: 40 * ms}, step, 1, func(d download) {
			d.narrow(256, 256<<10)
			feed, payload := d.each, make([]byte, 60*step.Milliseconds()/8)
			d.each = func(now time.Time) {
				feed(now)
				d.must(d.conn.Send(now, payload))
			}
			_, _, start := d.measure(5 * time.Second)
			kbps, _, rtt := d.measure(2 * time.Minute)
			d.Logf("step %v: %d kbps, round trip up to %v, and %v at the start", step, kbps, rtt, start)
			if kbps < 80 || rtt >= 150*ms {
				d.Error("want 80 kbps and a round trip under 150 ms")
			}
		})
	}
}

func TestDownloadKeepsToAPolicersRate(t *testing.T) {
	for _, l := range []transport.Link{{RTT: 20 * ms}, {RTT: 100 * ms}, {RTT: 100 * ms, Loss: 0.05}} {
		inDownload(t, l, 16*ms, 1, func(d download) {
			d.server.tap.Transport = policer{d.server.wire, rate.NewLimiter(500_000, 125_000)}
			kbps, cost, _ := d.measure(30 * time.Second)
			d.Logf("%v: %d kbps at a cost of %.2f", l, kbps, cost)
			if kbps < 3000 || cost > 1.3+2*l.Loss {
				d.Error("want 3,000 kbps with little waste")
			}
		})
	}
}

// Each floor is what a fixed window of 32 segments gets at best.
func TestDownloadIsNotHeldBackByRandomLoss(t *testing.T) {
	for _, c := range []struct {
		link  transport.Link
		floor int // in kbps
	}{
		{transport.Link{RTT: 100 * ms, Loss: 0.05}, 1300},
		{transport.Link{RTT: 100 * ms, Loss: 0.2}, 700},
		{transport.Link{RTT: 20 * ms, Loss: 0.1}, 2300},
		{transport.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.05}, 950},
		{transport.Link{RTT: 150 * ms, Jitter: 20 * ms, Loss: 0.2}, 500},
		{transport.Link{RTT: 70 * ms, Jitter: 12 * ms, Loss: 0.1, Burst: 3}, 1600},
		{transport.Link{RTT: 300 * ms, Jitter: 50 * ms, Loss: 0.15, Dup: 0.02, Reorder: 0.05, Burst: 3}, 370},
	} {
		var speeds []int
		for seed := range uint64(6) {
			inDownload(t, c.link, 16*ms, seed, func(d download) {
				took := d.until(2*time.Minute, "1 MiB", func() bool { return d.conn.Acked() >= 1<<20 })
				speeds = append(speeds, int(8<<20/took.Milliseconds()))
			})
		}
		t.Logf("%v: %v kbps", c.link, speeds)
		if slices.Min(speeds) < c.floor {
			t.Errorf("want %d kbps", c.floor)
		}
	}
}

func TestDownloadLearnsOfLossThatStartsLate(t *testing.T) {
	for _, l := range []transport.Link{{RTT: 100 * ms, Loss: 0.05}, {RTT: 100 * ms, Loss: 0.2}, {RTT: 100 * ms, Loss: 0.2, Burst: 3}} {
		inDownload(t, transport.Link{RTT: l.RTT}, 16*ms, 1, func(d download) {
			d.narrow(10_000, 256<<10)
			d.run(2 * time.Second)
			d.client.wire.SetLink(l)
			kbps, _, _ := d.measure(20 * time.Second)
			d.Logf("%v: %d kbps", l, kbps)
			if kbps < 2000 {
				d.Error("want 2,000 kbps")
			}
		})
	}
}

func TestDownloadRecoversFromALongerRoute(t *testing.T) {
	inDownload(t, transport.Link{RTT: 40 * ms}, 16*ms, 1, func(d download) {
		d.narrow(10_000, 256<<10)
		d.run(3 * time.Second)
		d.client.wire.SetLink(transport.Link{RTT: 140 * ms})
		d.run(5 * time.Second)
		kbps, _, rtt := d.measure(3 * time.Second)
		d.Logf("%d kbps, round trip up to %v", kbps, rtt)
		if kbps < 8000 {
			d.Error("want 8,000 kbps")
		}
	})
}
