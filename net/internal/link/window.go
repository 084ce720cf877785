package link

import (
	"encoding/binary"
	"math"
	"time"
)

const (
	// windowSize is how many packets a straggler may be behind and still be taken.
	windowSize = 1024
	// reorderSlack is how many packets must overtake one before it counts as lost.
	reorderSlack = 8
	// delayUnit is the step of an ack's delay, whose 16 bits then span 1.3 s.
	delayUnit = 20 * time.Microsecond
	// delayUnknown is sent for a longer delay.
	delayUnknown = math.MaxUint16
)

// A window remembers which packets have arrived, to refuse replays and write acks.
type window struct {
	next     uint64 // one past the newest
	count    uint64
	newestAt time.Time
	seen     [windowSize / 64]uint64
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

// appendAck writes the newest packet, how long we have held it, and how many
// have gone missing in all. Being a total, that survives the loss of any ack.
func (w *window) appendAck(b []byte, now time.Time) []byte {
	missing := w.next - w.count
	for n := w.next - min(w.next, reorderSlack); n < w.next; n++ {
		if !w.has(n) {
			missing--
		}
	}
	delay := min(max(0, now.Sub(w.newestAt))/delayUnit, delayUnknown)
	b = binary.BigEndian.AppendUint32(b, uint32(w.next-1))
	b = binary.BigEndian.AppendUint16(b, uint16(delay))
	return binary.BigEndian.AppendUint16(b, uint16(missing))
}
