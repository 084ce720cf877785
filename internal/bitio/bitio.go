// Package bitio packs values into bits, least significant first.
//
// A variable-length number of order k is coded as its low k bits after the
// Elias gamma code of the rest plus one: z zeros, a one, then z bits. When z
// would reach 16 the code is 16 zeros, the bit length less one in 6 bits, and
// the number itself.
package bitio

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

const escape = 16

// A Writer appends bits to a buffer. The zero value is ready.
type Writer struct {
	buf  []byte
	word uint64
	used uint // bits of word in use, below 64
}

// Reset empties the writer and keeps its storage.
func (w *Writer) Reset() { w.buf, w.word, w.used = w.buf[:0], 0, 0 }

// Len is the number of bits written.
func (w *Writer) Len() int { return len(w.buf)*8 + int(w.used) }

// Bits writes the low n bits of v; n is at most 64.
func (w *Writer) Bits(v uint64, n uint) {
	v &= 1<<n - 1
	w.word |= v << w.used
	if w.used += n; w.used >= 64 {
		w.buf = binary.LittleEndian.AppendUint64(w.buf, w.word)
		w.used -= 64
		w.word = v >> (n - w.used)
	}
}

// Bool writes one bit, and returns b so that a caller can branch on it.
func (w *Writer) Bool(b bool) bool {
	var v uint64
	if b {
		v = 1
	}
	w.Bits(v, 1)
	return b
}

// Uint writes v in the variable-length code of order k, which is at most 24.
func (w *Writer) Uint(v uint64, k uint) {
	if high := v >> k; high < 1<<escape-1 {
		z := uint(bits.Len64(high+1)) - 1
		w.Bits((v&(1<<k-1)<<z|(high+1)&^(1<<z))<<(z+1)|1<<z, 2*z+1+k)
		return
	}
	n := uint(bits.Len64(v))
	w.Bits(uint64(n-1)<<escape, escape+6)
	w.Bits(v, n)
}

// Int writes v so that small magnitudes are short.
func (w *Writer) Int(v int64, k uint) { w.Uint(uint64(v<<1^v>>63), k) }

// Blob writes a length and the bytes.
func (w *Writer) Blob(b []byte) {
	w.Uint(uint64(len(b)), 3)
	for _, c := range b {
		w.Bits(uint64(c), 8)
	}
}

// Append writes all that another writer holds.
func (w *Writer) Append(o *Writer) {
	w.AppendBits(o.buf, len(o.buf)*8)
	w.Bits(o.word, o.used)
}

// AppendBits writes the first n bits of b.
func (w *Writer) AppendBits(b []byte, n int) {
	for ; n >= 64; b, n = b[8:], n-64 {
		w.Bits(binary.LittleEndian.Uint64(b), 64)
	}
	for ; n > 0; b, n = b[1:], n-8 {
		w.Bits(uint64(b[0]), uint(min(n, 8)))
	}
}

// Lend gives a hot loop the unfinished word, and how many of its bits are used, to keep in
// registers. It may use up to 63, and must Return them before any other call.
func (w *Writer) Lend() (word uint64, used uint) { return w.word, w.used }

// Return ends a Lend.
func (w *Writer) Return(word uint64, used uint) { w.word, w.used = word, used }

// A Mark is a position to return to.
type Mark struct {
	bytes int
	word  uint64
	used  uint
}

// Mark notes the present position.
func (w *Writer) Mark() Mark { return Mark{len(w.buf), w.word, w.used} }

// Truncate drops what was written after m.
func (w *Writer) Truncate(m Mark) { w.buf, w.word, w.used = w.buf[:m.bytes], m.word, m.used }

// Bytes returns the bits, padded with zeros. It is valid until the next write.
func (w *Writer) Bytes() []byte {
	n := len(w.buf)
	all := binary.LittleEndian.AppendUint64(w.buf, w.word)
	w.buf = all[:n]
	return all[:n+int(w.used+7)/8]
}

// A Reader reads what a Writer wrote. Past the end it gives zeros and is no
// longer OK, so a decoder needs to check only before it trusts a result.
type Reader struct {
	buf []byte
	at  uint // in bits
}

// NewReader reads b.
func NewReader(b []byte) Reader { return Reader{buf: b} }

// Clone returns a reader at the same place, with memory of its own.
func (r *Reader) Clone() Reader { return Reader{bytes.Clone(r.buf), r.at} }

// OK reports whether every read so far was in bounds.
func (r *Reader) OK() bool { return r.at <= uint(len(r.buf))*8 }

// Done reports whether the reader is OK and only padding is left.
func (r *Reader) Done() bool { return r.OK() && r.Left() < 8 }

// Left is the number of unread bits.
func (r *Reader) Left() int { return len(r.buf)*8 - int(r.at) }

// Fail marks the input as bad.
func (r *Reader) Fail() { r.at = uint(len(r.buf))*8 + 1 }

// Skip passes over n bits.
func (r *Reader) Skip(n uint) { r.at += n }

// Peeked is how many bits Peek returns, at the least.
const Peeked = 57

// Peek returns the next bits, and leaves them to be read.
func (r *Reader) Peek() uint64 {
	i := r.at >> 3
	if i+8 <= uint(len(r.buf)) {
		return binary.LittleEndian.Uint64(r.buf[i:]) >> (r.at & 7)
	}
	return r.tail()
}

func (r *Reader) tail() uint64 {
	var word [8]byte
	copy(word[:], r.buf[min(r.at>>3, uint(len(r.buf))):])
	return binary.LittleEndian.Uint64(word[:]) >> (r.at & 7)
}

// Bits reads n bits; n is at most 64.
func (r *Reader) Bits(n uint) uint64 {
	if n > 56 {
		return r.Bits(32) | r.Bits(n-32)<<32
	}
	v := r.Peek() & (1<<n - 1)
	r.at += n
	return v
}

// Bool reads one bit.
func (r *Reader) Bool() bool {
	i, shift := r.at>>3, r.at&7
	r.at++
	return i < uint(len(r.buf)) && r.buf[i]>>shift&1 != 0
}

// Uint reads a variable-length number of order k.
func (r *Reader) Uint(k uint) uint64 {
	word := r.Peek()
	z := uint(bits.TrailingZeros64(word))
	if z >= escape {
		r.at += escape
		return r.Bits(uint(r.Bits(6)) + 1)
	}
	r.at += 2*z + 1 + k
	word >>= z + 1
	return ((word&(1<<z-1)|1<<z)-1)<<k | word>>z&(1<<k-1)
}

// Count reads a number of order k, and fails if it is above limit.
func (r *Reader) Count(k uint, limit int) int {
	v := r.Uint(k)
	if v > uint64(max(limit, 0)) || !r.OK() {
		r.Fail()
		return 0
	}
	return int(v)
}

// Int reads what Writer.Int wrote.
func (r *Reader) Int(k uint) int64 {
	v := r.Uint(k)
	return int64(v>>1) ^ -int64(v&1)
}

// Blob appends the bytes of a blob to dst, and fails if they number over limit.
func (r *Reader) Blob(dst []byte, limit int) []byte {
	for range r.Count(3, min(limit, r.Left()/8)) {
		dst = append(dst, byte(r.Bits(8)))
	}
	return dst
}
