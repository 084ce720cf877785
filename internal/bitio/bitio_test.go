package bitio

import (
	"testing"

	"github.com/foretick/foretick/rng"
)

func TestRoundTripAndTruncation(t *testing.T) {
	var w, joined Writer
	walk := func(visit func(v uint64, n, k uint)) {
		random := rng.New(1)
		for range 5000 {
			visit(random.Uint64()>>random.IntN(65), uint(random.IntN(65)), uint(random.IntN(25)))
		}
	}
	walk(func(v uint64, n, k uint) {
		w.Bits(v, n)
		mark := w.Mark()
		w.Uint(^v, 0)
		w.Truncate(mark)
		w.Uint(v, k)
		w.Int(-int64(v), k)
	})
	joined.Bool(true)
	joined.Append(&w)
	data := joined.Bytes()
	read := func(r *Reader) (wrong int) {
		r.Bool()
		walk(func(v uint64, n, k uint) {
			if a, b, c := r.Bits(n), r.Uint(k), r.Int(k); a != v&(1<<n-1) || b != v || c != -int64(v) {
				wrong++
			}
		})
		return wrong
	}
	if r := NewReader(data); read(&r) != 0 || !r.Done() {
		t.Error("values did not come back as written")
	}
	if r := NewReader(data[:len(data)/2]); read(&r) == 0 || r.OK() {
		t.Error("a cut input read as good")
	}
}
