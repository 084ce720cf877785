// Package byteio is what the stored formats are made of. A number is a uvarint, a
// word is 8 bytes, little-endian, and bytes and text follow their length.
package byteio

import "encoding/binary"

// A Writer appends to itself.
type Writer []byte

// Number writes v in as few bytes as it needs.
func (w *Writer) Number(v uint64) { *w = binary.AppendUvarint(*w, v) }

// Count is Number for what cannot be negative.
func (w *Writer) Count(n int) { w.Number(uint64(n)) }

// Signed writes v so that small magnitudes are short.
func (w *Writer) Signed(v int64) { *w = binary.AppendVarint(*w, v) }

// Word writes all of v.
func (w *Writer) Word(v uint64) { *w = binary.LittleEndian.AppendUint64(*w, v) }

// Bytes writes a length and b.
func (w *Writer) Bytes(b []byte) { w.Count(len(b)); *w = append(*w, b...) }

// Text writes a length and s.
func (w *Writer) Text(s string) { w.Count(len(s)); *w = append(*w, s...) }

// A Reader gives zeros once it has gone Bad, so every loop over a count ends.
type Reader struct {
	Rest []byte
	Bad  bool
}

// Need makes the reader Bad unless ok, and reports whether it is still good.
func (r *Reader) Need(ok bool) bool {
	r.Bad = r.Bad || !ok
	return !r.Bad
}

// Done reports whether all was read, and was good.
func (r *Reader) Done() bool { return !r.Bad && len(r.Rest) == 0 }

// Number reads a number that must not be above limit.
func (r *Reader) Number(limit uint64) uint64 {
	v, n := binary.Uvarint(r.Rest)
	if !r.Need(n > 0 && v <= limit) {
		return 0
	}
	r.Rest = r.Rest[n:]
	return v
}

// Count is Number for an int. Nothing is within a negative limit.
func (r *Reader) Count(limit int) int {
	r.Need(limit >= 0)
	return int(r.Number(uint64(limit)))
}

// Signed reads what Writer.Signed wrote.
func (r *Reader) Signed() int64 {
	v := r.Number(1<<64 - 1)
	return int64(v>>1) ^ -int64(v&1)
}

// Take returns count things of size bytes each, without copying, or nil for none.
func (r *Reader) Take(count, size int) []byte {
	if !r.Need(int64(count)*int64(size) <= int64(len(r.Rest))) || count*size == 0 {
		return nil
	}
	b := r.Rest[: count*size : count*size]
	r.Rest = r.Rest[len(b):]
	return b
}

// Word reads what Writer.Word wrote.
func (r *Reader) Word() uint64 {
	var b [8]byte
	copy(b[:], r.Take(1, 8))
	return binary.LittleEndian.Uint64(b[:])
}

// Bytes reads what Writer.Bytes or Text wrote, which must not be longer than limit.
func (r *Reader) Bytes(limit int) []byte { return r.Take(r.Count(limit), 1) }
