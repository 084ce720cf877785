package link

import (
	"math"
	"time"
)

const (
	// Packets are remembered to match with acks. The history starts at a second's worth for a
	// server, and doubles while more than that are not acked.
	shortHistory = 32
	longHistory  = 512
	// lossMemory is the time over which old losses fade from the recent figure.
	lossMemory = 3 * time.Second
	// A path that holds its packets for a moment, as Wi-Fi does, gives a round trip or two that say
	// nothing of the next. One that is over twice the usual and outlierFloor counts only after maxOutliers.
	outlierFloor = 100 * time.Millisecond
	maxOutliers  = 2
)

// A path measures the way out from the acks that come back. Its times are
// offsets from the start of the connection.
type path struct {
	next  uint64 // the next sequence number
	acked uint64 // one past the newest acked
	bytes int    // sent in all, with IP and UDP

	rtt, jitter time.Duration
	sampled     bool
	outliers    uint8  // in a row
	timedFrom   uint64 // earlier packets were under way during a suspension

	lost                   int64
	recentLost, recentSent float64
	ackedAt                time.Duration

	history []departure // a ring, whose length is a power of two
	short   [shortHistory]departure
}

// A departure is a packet's time in microseconds, and the path's bytes before it. Both wrap.
type departure struct{ at, before uint32 }

// send numbers a packet. Its bytes must be counted before the next.
func (p *path) send(at time.Duration) uint64 {
	if p.next-p.acked >= uint64(len(p.history)) && len(p.history) < longHistory {
		p.grow()
	}
	*p.departure(p.next) = departure{uint32(at.Microseconds()), uint32(p.bytes)}
	p.next++
	return p.next - 1
}

func (p *path) departure(n uint64) *departure { return &p.history[n&uint64(len(p.history)-1)] }

// grow keeps all that is not acked.
func (p *path) grow() {
	if p.history == nil {
		p.history = p.short[:]
		return
	}
	longer := make([]departure, 2*len(p.history))
	for n := p.acked; n < p.next; n++ {
		longer[n%uint64(len(longer))] = *p.departure(n)
	}
	p.history = longer
}

// bytesFrom returns the bytes of packet n and all after it. It must be remembered, or be the next.
func (p *path) bytesFrom(n uint64) int {
	if n == p.next {
		return 0
	}
	return int(uint32(p.bytes) - p.departure(n).before)
}

// size returns that of the datagram of a packet that is remembered.
func (p *path) size(n uint64) int {
	return min(p.bytesFrom(n)-p.bytesFrom(n+1)-ipOverhead, fullDatagram)
}

// A delivery is what one ack shows.
type delivery struct {
	// first and end bound the packets that it is the first to cover, as far as they are remembered.
	first, end uint64
	covered    int // their count, with any that are forgotten
	lost       int // of those, or fewer than none if stragglers have come

	// The rest are set only if it is timed. They are about the newest packet.
	timed       bool
	sentAt, rtt time.Duration
	through     int // the path's bytes up to its end
}

// receiveAck reports false for an ack that is no news.
func (p *path) receiveAck(a ack, at time.Duration) (d delivery, ok bool) {
	newest := expand(uint64(a.newest), ackBits, p.next)
	if newest < p.acked || newest >= p.next {
		return d, false
	}
	remembered := p.next - min(p.next, uint64(len(p.history)))
	d = delivery{first: max(p.acked, remembered), end: newest + 1, covered: int(newest + 1 - p.acked)}
	d.timed = a.delay != delayUnknown && newest >= max(p.timedFrom, remembered)
	if d.timed {
		age := time.Duration(int32(uint32(at.Microseconds())-p.departure(newest).at)) * time.Microsecond
		d.sentAt = at - age
		d.rtt = max(0, age-time.Duration(a.delay)*delayUnit)
		d.through = p.bytes - p.bytesFrom(d.end)
		p.sample(d.rtt)
	}

	lost := int64(a.missing - uint16(p.lost))
	if lost > math.MaxUint16-windowSize && lost > int64(d.covered) {
		lost -= 1 << 16 // stragglers turned up after all
	}
	lost = min(max(lost, -p.lost), int64(newest)-p.lost)
	d.lost = int(lost)
	keep := float64(lossMemory) / float64(lossMemory+max(0, at-p.ackedAt))
	p.recentLost = float64(p.recentLost*keep) + float64(lost)
	p.recentSent = float64(p.recentSent*keep) + float64(d.covered)
	p.lost += lost
	p.acked = d.end
	p.ackedAt = at
	return d, true
}

// sample smooths as RFC 6298 does, but with one gain for both figures.
func (p *path) sample(rtt time.Duration) {
	if !p.sampled {
		p.rtt, p.sampled = rtt, true
	}
	outlying := rtt > 2*p.rtt+4*p.jitter+outlierFloor
	if !outlying {
		p.outliers = 0
	} else if p.outliers < maxOutliers {
		p.outliers++
		return
	}
	p.jitter += ((rtt - p.rtt).Abs() - p.jitter) / 8
	p.rtt += (rtt - p.rtt) / 8
}

func (p *path) loss() float64 {
	if p.recentSent == 0 {
		return 0
	}
	return min(max(p.recentLost/p.recentSent, 0), 1)
}
