package link

import "time"

const (
	// windowSize is how many packets a straggler may be behind and still be taken.
	windowSize = 1024
	// reorderSlack is how many packets must overtake one before it counts as lost.
	reorderSlack = 8
)

// A window remembers which packets have arrived, to refuse replays and write acks.
type window struct {
	next     uint64 // one past the newest
	count    uint64
	newestAt time.Time
	// largest is the size of the largest datagram since the last ack, and between the two before.
	largest [2]int
	seen    [windowSize / 64]uint64
}

func (w *window) has(n uint64) bool { return w.seen[n%windowSize/64]&(1<<(n%64)) != 0 }

func (w *window) fresh(n uint64) bool {
	return n >= w.next || w.next-n <= windowSize && !w.has(n)
}

func (w *window) mark(n uint64, at time.Time) {
	if n >= w.next {
		for i := n - min(n-w.next, windowSize); i < n; i++ {
			w.seen[i%windowSize/64] &^= 1 << (i % 64)
		}
		w.next, w.newestAt = n+1, at
	}
	w.seen[n%windowSize/64] |= 1 << (n % 64)
	w.count++
}

// missing counts the packets that have not come, but for the last few, which may have been overtaken.
func (w *window) missing() uint64 {
	missing := w.next - w.count
	for n := w.next - min(w.next, reorderSlack); n < w.next && missing > 0; n++ {
		if !w.has(n) {
			missing--
		}
	}
	return missing
}

// ack returns the next ack to send.
func (w *window) ack(now time.Time) ack {
	delay := min(max(0, now.Sub(w.newestAt))/delayUnit, delayUnknown)
	largest := max(w.largest[0], w.largest[1])
	w.largest = [2]int{0, w.largest[0]}
	return ack{newest: uint32(w.next - 1), delay: uint16(delay), missing: uint16(w.missing()), largest: largest}
}
