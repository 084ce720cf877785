package transport

import (
	"sync"
	"time"
)

// inboxLimit is how many packets may wait to be read: 200 ms of a flood of
// 20,000 a second, in at most 5 MB. Later ones are lost, as in a socket's buffer.
const inboxLimit = 4096

// buffers recycles datagram copies, so a steady flow allocates nothing.
type buffers struct{ free [][]byte }

func (b *buffers) clone(data []byte) []byte {
	n := len(b.free)
	if n == 0 {
		return append(make([]byte, 0, MaxDatagram+1), data...)
	}
	buf := b.free[n-1]
	b.free = b.free[:n-1]
	return append(buf[:0], data...)
}

func (b *buffers) recycle(buf []byte) {
	if buf != nil {
		b.free = append(b.free, buf)
	}
}

// An inbox is a bounded queue of packets with many writers and one reader.
type inbox struct {
	ready chan struct{}

	mu          sync.Mutex
	ring        []Packet
	head, count int
	lent        []byte // the Data that the reader still holds
	pool        buffers
	closed      bool
}

func newInbox() *inbox { return &inbox{ready: make(chan struct{}, 1)} }

func (q *inbox) put(from Addr, data []byte, at time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed || q.count == inboxLimit {
		return
	}
	if q.count == len(q.ring) {
		grown := make([]Packet, max(16, 2*q.count))
		n := copy(grown, q.ring[q.head:])
		copy(grown[n:], q.ring[:q.head])
		q.ring, q.head = grown, 0
	}
	q.ring[(q.head+q.count)%len(q.ring)] = Packet{From: from, Data: q.pool.clone(data), At: at}
	q.count++
	signal(q.ready)
}

// Receive implements [Transport].
func (q *inbox) Receive(time.Time) (Packet, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pool.recycle(q.lent)
	q.lent = nil
	if q.count == 0 {
		return Packet{}, false
	}
	p := q.ring[q.head]
	q.head = (q.head + 1) % len(q.ring)
	q.count--
	q.lent = p.Data
	return p, true
}

// Ready implements [Transport].
func (q *inbox) Ready() <-chan struct{} { return q.ready }

func (q *inbox) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.closed = true
	q.ring, q.head, q.count, q.lent, q.pool = nil, 0, 0, nil, buffers{}
}
