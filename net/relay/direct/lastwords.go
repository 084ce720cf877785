package direct

import "time"

const (
	// lastWordsKept covers a hand-over and a goodbye.
	lastWordsKept = 8
	// lastWordsLife is how long a datagram may still be waiting in a data channel.
	lastWordsLife = 250 * time.Millisecond
)

// lastWords are the newest datagrams sent by a data channel. That drops what it has yet to send when it
// is closed, which is all that a page says as it unloads. So they go again through the relay.
type lastWords struct {
	ring [lastWordsKept]struct {
		data []byte
		at   time.Time
	}
	next int
}

func (l *lastWords) keep(now time.Time, data []byte) {
	slot := &l.ring[l.next]
	slot.data = append(slot.data[:0], data...)
	slot.at = now
	l.next = (l.next + 1) % lastWordsKept
}

// repeat gives send those that may not have left, the oldest first.
func (l *lastWords) repeat(now time.Time, send func([]byte)) {
	for i := range l.ring {
		slot := &l.ring[(l.next+i)%lastWordsKept]
		if now.Sub(slot.at) < lastWordsLife {
			send(slot.data)
		}
	}
}
