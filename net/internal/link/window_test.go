package link

import (
	"math/rand/v2"
	"testing"
	"time"
)

func TestWindowAgreesWithASet(t *testing.T) {
	var w window
	rng, seen, refused := rand.New(rand.NewPCG(1, 2)), map[uint64]bool{}, 0
	for range 100_000 {
		n := uint64(max(0, int(w.next)+rng.IntN(1300)-1250))
		if rng.IntN(1000) == 0 {
			n += rng.Uint64N(3 * windowSize)
		}
		want := !seen[n] && n+windowSize >= w.next
		if w.fresh(n) != want {
			t.Fatalf("packet %d with %d next: fresh is %v", n, w.next, !want)
		}
		if seen[n] = true; want {
			w.mark(n, time.Time{})
		} else {
			refused++
		}
	}
	if refused == 0 || w.count < 10_000 {
		t.Errorf("took %d and refused %d; want plenty of each", w.count, refused)
	}
}
