package link

import "time"

const (
	// paceSpan is the most time whose bytes may leave at once. It covers a sender at 30 Hz.
	paceSpan = 34 * time.Millisecond
	// minBurst is how many bytes may leave at once however low the rate, so that a
	// sender who is served less often is not held to a trickle.
	minBurst = 32 * maxSegmentData
)

// A pacer spreads a window over its round trip. Acks that come bunched would
// otherwise set off a burst that overflows the queue of a fast link.
type pacer struct {
	credit int // bytes that may leave now
	filled time.Duration
}

// fill adds the credit earned at a rate of bytes in each roundTrip.
func (p *pacer) fill(now time.Duration, bytes int, roundTrip time.Duration) {
	earned := func(d time.Duration) int {
		return int(int64(bytes) * int64(d) / int64(max(roundTrip, time.Millisecond)))
	}
	elapsed := now - p.filled
	burst := max(earned(paceSpan), minBurst)
	if elapsed >= paceSpan {
		p.credit = burst
	} else {
		p.credit = min(p.credit+earned(elapsed), burst)
	}
	p.filled = now
}
