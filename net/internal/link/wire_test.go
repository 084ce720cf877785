package link

import "testing"

func TestExpandFindsTheNearestNumber(t *testing.T) {
	for _, bits := range []uint{16, 32} {
		span := int64(1) << bits
		for _, expected := range []int64{0, 5, span - 1, span, 7*span + span/2} {
			for _, off := range []int64{-span/2 + 1, -6, -1, 0, 1, 6, span / 2} {
				if n := expected + off; n >= 0 && expand(uint64(n%span), bits, uint64(expected)) != uint64(n) {
					t.Errorf("%d bits of %d, expecting %d, came back wrong", bits, n, expected)
				}
			}
		}
	}
}
