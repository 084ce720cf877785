// Package pool recycles copies of datagrams, so that a steady flow allocates nothing.
package pool

const (
	// small holds a packet of inputs. A thousand clients' then lie in few pages of memory.
	small = 128
	// large holds the largest datagram, and the byte that marks one as too large.
	large = 1201
)

// Buffers is a free list. The zero value is empty.
type Buffers struct{ small, large [][]byte }

func (b *Buffers) list(size int) (free *[][]byte, capacity int) {
	if size <= small {
		return &b.small, small
	}
	return &b.large, large
}

// Clone copies data into a buffer.
func (b *Buffers) Clone(data []byte) []byte {
	free, capacity := b.list(len(data))
	n := len(*free)
	if n == 0 {
		return append(make([]byte, 0, capacity), data...)
	}
	buf := (*free)[n-1]
	*free = (*free)[:n-1]
	return append(buf[:0], data...)
}

// Recycle takes back a buffer, unless it is nil.
func (b *Buffers) Recycle(buf []byte) {
	if buf != nil {
		free, _ := b.list(cap(buf))
		*free = append(*free, buf)
	}
}
