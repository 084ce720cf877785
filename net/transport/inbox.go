package transport

import (
	"sync"
	"time"

	"github.com/foretick/foretick/net/internal/pool"
)

// inboxLimit is how many packets may wait to be read: 200 ms of a flood of
// 20,000 a second, in at most 5 MB. Later ones are lost, as in a socket's buffer.
const inboxLimit = 4096

// An inbox is a bounded queue of packets with many writers and one reader.
type inbox struct {
	ready chan struct{}

	mu          sync.Mutex
	ring        []Packet
	head, count int
	lent        []byte // the Data that the reader still holds
	pool        pool.Buffers
	closed      bool
}

func newInbox() *inbox { return &inbox{ready: make(chan struct{}, 1)} }

func (q *inbox) put(from Addr, data []byte, at time.Time) {
	q.putAll([]Packet{{From: from, Data: data, At: at}})
}

func (q *inbox) putAll(packets []Packet) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.closed || len(packets) == 0 {
		return
	}
	for _, p := range packets {
		q.add(p)
	}
	signal(q.ready)
}

// add queues a packet with a copy of its data.
func (q *inbox) add(p Packet) {
	if q.count == inboxLimit {
		return
	}
	if q.count == len(q.ring) {
		grown := make([]Packet, max(16, 2*q.count))
		n := copy(grown, q.ring[q.head:])
		copy(grown[n:], q.ring[:q.head])
		q.ring, q.head = grown, 0
	}
	p.Data = q.pool.Clone(p.Data)
	q.ring[(q.head+q.count)%len(q.ring)] = p
	q.count++
}

// Receive implements [Transport].
func (q *inbox) Receive(time.Time) (Packet, bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pool.Recycle(q.lent)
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
	q.ring, q.head, q.count, q.lent, q.pool = nil, 0, 0, nil, pool.Buffers{}
}
