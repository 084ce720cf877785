package link

import (
	"time"

	"github.com/foretick/foretick/net/transport"
)

// Stats describes a connection as seen from this side. They outlive its end.
type Stats struct {
	// RTT is the path's smoothed round trip, without the time that packets wait
	// to be polled or answered. Jitter is the mean deviation from it.
	RTT, Jitter time.Duration
	// Loss is the share of outgoing packets lost in the last few seconds, 0 to 1.
	Loss float64
	// These count sealed packets. PacketsLost is of those sent, as the other side
	// last reported.
	PacketsSent, PacketsLost, PacketsReceived int
	// These count whole datagrams, plus 28 bytes each for IP and UDP.
	BytesSent, BytesReceived int
	// PeakDown is the most bytes received in any one second since [Conn.WatchPeak].
	PeakDown int
	// LastHeard is when the last authentic packet arrived.
	LastHeard time.Time
}

// Stats returns the figures so far.
func (c *Conn) Stats() Stats {
	c.e.mu.Lock()
	defer c.e.mu.Unlock()
	s := Stats{
		RTT: c.path.rtt, Jitter: c.path.jitter, Loss: c.path.loss(),
		PacketsSent: int(c.path.next), PacketsLost: int(c.path.lost), PacketsReceived: int(c.window.count),
		BytesSent: c.path.bytes, BytesReceived: c.received, LastHeard: c.heard,
	}
	if c.peak != nil {
		s.PeakDown = c.peak.peak
	}
	return s
}

// Lost counts the packets that are known to have been lost, in both directions.
func (c *Conn) Lost() int {
	c.e.mu.Lock()
	defer c.e.mu.Unlock()
	return int(c.path.lost) + int(c.window.missing())
}

// WatchPeak starts to measure [Stats.PeakDown], which takes 4 KB.
func (c *Conn) WatchPeak() {
	c.e.mu.Lock()
	defer c.e.mu.Unlock()
	if c.peak == nil {
		c.peak = new(meter)
	}
}

func (c *Conn) countReceived(p transport.Packet) {
	c.received += len(p.Data) + ipOverhead
	if c.peak != nil {
		c.peak.add(p.At.Sub(c.born), len(p.Data))
	}
}

// A Path is what a sender needs to know of the way out before each send.
type Path struct {
	// BytesSent and RTT are those of [Stats].
	BytesSent int
	RTT       time.Duration
	// MaxPayload is the largest payload that the path is believed to carry now. It is never
	// below [MinPayload].
	MaxPayload int
	// Rate is the bytes a second, counted as BytesSent counts them, that keep the path's queue
	// short. It is zero while the path is not the limit.
	Rate float64
}

// Path returns how the way out stands. It works nothing out, so it suits every send.
func (c *Conn) Path() Path {
	c.e.mu.Lock()
	defer c.e.mu.Unlock()
	return Path{BytesSent: c.path.bytes, RTT: c.path.rtt, MaxPayload: c.mtu.maxPayload(), Rate: c.throttle.rate}
}

// meterSpan is the length of a meter's window in milliseconds.
const meterSpan = 1000

// A meter counts bytes in a second that slides by the millisecond.
type meter struct {
	recent, peak int
	head         int64
	buckets      [meterSpan]int32
}

func (m *meter) add(at time.Duration, datagram int) {
	ms := at.Milliseconds()
	for m.head = max(m.head, ms-meterSpan); m.head < ms; {
		m.head++
		m.recent -= int(m.buckets[m.head%meterSpan])
		m.buckets[m.head%meterSpan] = 0
	}
	size := datagram + ipOverhead
	m.buckets[m.head%meterSpan] += int32(size)
	m.recent += size
	m.peak = max(m.peak, m.recent)
}
