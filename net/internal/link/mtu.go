package link

import (
	"fmt"
	"time"

	"github.com/foretick/foretick/net/transport"
)

// The sizes of datagram that a connection keeps to. Each smaller one leaves room for IPv6,
// UDP and a relay, within an MTU of 1,000 and of 576.
const (
	fullDatagram   = transport.MaxDatagram - transport.Headroom
	middleDatagram = 1000 - 48 - transport.Headroom
	leastDatagram  = 576 - 48 - transport.Headroom
	// tinyDatagram is taken to pass on any path, since the handshake has.
	tinyDatagram = 128
)

const (
	// A strike is an ack which shows that a packet arrived, and a larger one before it did not.
	// Chance gives a run of them as rarely as a run of losses. These are how many start the
	// probes, shrink the datagrams, and end a connection that cannot shrink them.
	strikesToProbe  = 2
	strikesToShrink = 6
	strikesToEnd    = 32

	// probeInterval is the time between probes of a size that is in doubt.
	probeInterval = 100 * time.Millisecond
	// ackDrought is how long a sender of large packets goes without an ack before it tries a tiny one.
	ackDrought = 300 * time.Millisecond
	// After shrinking, the next size up is tried at once, and then at intervals that double between these.
	firstClimb = 250 * time.Millisecond
	lastClimb  = 8 * time.Second
)

// An mtu finds the largest datagram that a path carries. It starts at the full size, and costs
// nothing until packets go missing by their size. Its times are offsets from the start of the connection.
type mtu struct {
	size     int
	lastSent int // the size of the last datagram

	strikes  int
	doubted  int // the least size that those were for
	probedAt time.Duration

	climbAt, climbEvery time.Duration
}

// maxPayload is the largest that fits one datagram.
func (m *mtu) maxPayload() int { return m.size - longHeader - tagSize }

// judge takes an ack, which says that the largest datagram to arrive of late was of this size.
func (m *mtu) judge(at time.Duration, p *path, d delivery, largest int) {
	if m.size < fullDatagram && largest >= m.above() {
		m.resize(at, m.above())
	}
	if largest >= m.doubted {
		m.strikes = 0
	}
	missed, size := 0, 0
	for n := d.first; n < d.end; n++ {
		// Those over the size in force are probes, or were sent before it fell.
		if sent := p.size(n); sent > largest && sent <= m.size {
			missed++
			size = max(size, sent)
		}
	}
	if missed > 0 {
		m.strike(at, size, missed)
	}
}

func (m *mtu) strike(at time.Duration, size, missed int) {
	switch {
	case m.strikes > 0:
		m.doubted = min(m.doubted, size)
		m.strikes++
	case size > leastDatagram:
		m.doubted = size
		m.strikes = min(missed, strikesToProbe)
	default:
		m.doubted = size
		m.strikes = 1
	}
	if m.strikes >= strikesToShrink && m.doubted > leastDatagram {
		m.resize(at, leastDatagram)
	}
}

func (m *mtu) resize(at time.Duration, size int) {
	m.size = size
	m.strikes = 0
	m.climbAt = at
	m.climbEvery = firstClimb
}

// above returns the next size up.
func (m *mtu) above() int {
	if m.size < middleDatagram {
		return middleDatagram
	}
	return fullDatagram
}

// hopeless reports whether the path drops datagrams that cannot be made smaller.
func (m *mtu) hopeless() bool { return m.strikes >= strikesToEnd }

// next returns when a probe is due, or never.
func (m *mtu) next(p *path) time.Duration {
	if m.strikes >= strikesToProbe {
		return m.probedAt + probeInterval
	}
	next := never
	if m.lastSent > tinyDatagram {
		next = max(p.ackedAt+ackDrought, m.probedAt+probeInterval)
	}
	if m.size < fullDatagram {
		next = min(next, m.climbAt)
	}
	return next
}

// probe returns the size of the probe that is due, or zero if a tiny one will do.
func (m *mtu) probe(now time.Duration) int {
	m.probedAt = now
	switch {
	case m.strikes >= strikesToProbe:
		return m.doubted
	case m.size < fullDatagram && now >= m.climbAt:
		m.climbAt = now + m.climbEvery
		m.climbEvery = min(2*m.climbEvery, lastClimb)
		return m.above()
	}
	return 0
}

// sendProbe sends a datagram of zeros if one is due, and a tiny one after it, whose ack tells its fate.
func (c *Conn) sendProbe(now time.Time) {
	at := now.Sub(c.born)
	if at < c.mtu.next(&c.path) {
		return
	}
	if size := c.mtu.probe(at); size > 0 {
		b, sequence := c.header(now, kindProbe)
		padded := b[:size-tagSize]
		clear(padded[len(b):])
		c.write(now, c.sealOut.close(sequence, padded, len(b)))
	}
	b, sequence := c.header(now, kindProbe)
	c.write(now, c.sealOut.close(sequence, b, len(b)))
}

// endIfHopeless tells both sides why, in a goodbye that is tiny enough to arrive.
func (c *Conn) endIfHopeless(now time.Time) {
	if !c.mtu.hopeless() || c.state != open {
		return
	}
	detail := fmt.Sprintf("the network drops packets of %d bytes; a match needs an MTU of 576 or more", c.mtu.doubted+ipOverhead)
	c.report(now, &Error{Cause: Failed, Detail: detail})
	c.leave(now, Failed, detail)
	c.channel.stop() // with no ack of segments, which would make it larger
	c.part(now)
}
