package replica

import "github.com/foretick/foretick/internal/bitio"

// A residual of order k is coded by its value over 2^k. For 0 that is a one, and for 1 a zero
// and a one, and then the low k bits. Any other is two zeros, and the usual variable-length code
// of what is over 2^(k+1). That fits errors, which are seldom far from their mean, better than
// the usual code alone.

func writeResidual(w *bitio.Writer, v uint64, k uint) {
	if high := uint(min(v>>k, 2)); high < 2 {
		w.Bits(v<<(high+1)|1<<high, high+1+k)
		return
	}
	w.Bits(0, 2)
	w.Uint(v-2<<k, k)
}

func readResidual(r *bitio.Reader, k uint) uint64 {
	switch {
	case r.Bool():
		return r.Bits(k)
	case r.Bool():
		return 1<<k | r.Bits(k)
	}
	return r.Uint(k) + 2<<k
}

// Nearly all residuals are small and of a low order, and are coded from tables.
const (
	tableOrders = 8
	// tableScales is where the scales of a higher order begin.
	tableScales = 1 << (tableOrders + 3)
	tableValues = 128
	// peekBits is the longest code that is decoded from a table.
	peekBits = 9
)

// A codeword is some bits above their count, which takes the low byte.
type codeword uint32

type residualTables struct {
	orders [tableScales >> 4]uint8
	codes  [tableOrders][tableValues]codeword
	// values has, by the next bits, the value above the length of its code, or zero.
	values [tableOrders][1 << peekBits]uint16
}

var tables = func() (t residualTables) {
	for i := range t.orders {
		t.orders[i] = uint8(scale(i << 4).order())
	}
	var w bitio.Writer
	for k := range uint(tableOrders) {
		for v := range uint64(tableValues) {
			w.Reset()
			writeResidual(&w, v, k)
			code, length := w.Lend()
			t.codes[k][v] = codeword(code<<8) | codeword(length)
			for bits := code; length <= peekBits && bits < 1<<peekBits; bits += 1 << length {
				t.values[k][bits] = uint16(v<<8) | uint16(length)
			}
		}
	}
	return t
}()
