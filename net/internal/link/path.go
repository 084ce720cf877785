package link

import (
	"encoding/binary"
	"math"
	"time"
)

const (
	// sendHistory is how many packets' send times are kept to match with acks.
	sendHistory = 512
	// lossMemory is the time over which old losses fade from the recent figure.
	lossMemory = 3 * time.Second
)

// A path measures the way out from the acks that come back. Its times are
// offsets from the start of the connection.
type path struct {
	next   uint64 // the next sequence number
	acked  uint64 // one past the newest acked
	sentAt [sendHistory]time.Duration

	rtt, jitter time.Duration
	sampled     bool
	timedFrom   uint64 // earlier packets were under way during a suspension

	lost                   int64
	recentLost, recentSent float64
	ackedAt                time.Duration
}

func (p *path) send(at time.Duration) uint64 {
	p.sentAt[p.next%sendHistory] = at
	p.next++
	return p.next - 1
}

// receiveAck returns the round trip that the ack shows, if it shows one.
func (p *path) receiveAck(ack []byte, at time.Duration) (rtt time.Duration, timed bool) {
	newest := expand(uint64(binary.BigEndian.Uint32(ack)), 32, p.next)
	if newest < p.acked || newest >= p.next {
		return 0, false
	}
	delay := binary.BigEndian.Uint16(ack[4:])
	timed = delay != delayUnknown && newest >= p.timedFrom && p.next-newest <= sendHistory
	if timed {
		rtt = max(0, at-p.sentAt[newest%sendHistory]-time.Duration(delay)*delayUnit)
		p.sample(rtt)
	}

	covered := int64(newest + 1 - p.acked)
	lost := int64(binary.BigEndian.Uint16(ack[6:]) - uint16(p.lost))
	if lost > math.MaxUint16-windowSize && lost > covered {
		lost -= 1 << 16 // stragglers turned up after all
	}
	lost = min(max(lost, -p.lost), int64(newest)-p.lost)
	keep := float64(lossMemory) / float64(lossMemory+max(0, at-p.ackedAt))
	p.recentLost = float64(p.recentLost*keep) + float64(lost)
	p.recentSent = float64(p.recentSent*keep) + float64(covered)
	p.lost += lost
	p.acked, p.ackedAt = newest+1, at
	return rtt, timed
}

// sample smooths as RFC 6298 does, but with one gain for both figures.
func (p *path) sample(rtt time.Duration) {
	if !p.sampled {
		p.rtt, p.sampled = rtt, true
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
