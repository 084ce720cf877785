// Package pool recycles copies of datagrams, so that a steady flow allocates nothing.
package pool

// size holds the largest datagram, and the byte that marks one as too large.
const size = 1201

// Buffers is a free list. The zero value is empty.
type Buffers struct{ free [][]byte }

// Clone copies data into a buffer.
func (b *Buffers) Clone(data []byte) []byte {
	n := len(b.free)
	if n == 0 {
		return append(make([]byte, 0, size), data...)
	}
	buf := b.free[n-1]
	b.free = b.free[:n-1]
	return append(buf[:0], data...)
}

// Recycle takes back a buffer, unless it is nil.
func (b *Buffers) Recycle(buf []byte) {
	if buf != nil {
		b.free = append(b.free, buf)
	}
}
