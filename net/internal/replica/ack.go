package replica

import (
	"math"

	"github.com/foretick/foretick/internal/bitio"
)

// Write writes the newest part, and the 32 before it unless all came.
func (a Ack) Write(w *bitio.Writer) {
	w.Bits(uint64(a.Newest), 16)
	if w.Bool(a.Before != math.MaxUint32) {
		w.Bits(uint64(a.Before), 32)
	}
}

// ReadAck reads what [Ack.Write] wrote.
func ReadAck(r *bitio.Reader) Ack {
	a := Ack{Newest: uint16(r.Bits(16)), Before: math.MaxUint32}
	if r.Bool() {
		a.Before = uint32(r.Bits(32))
	}
	return a
}
