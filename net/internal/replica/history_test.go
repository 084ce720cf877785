package replica

import (
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/rng"
)

func TestAHistoryAnswersRightlyOrNotAtAll(t *testing.T) {
	shapes := []*shape{{lanes: make([]lane, 1)}, {lanes: make([]lane, 3), shapeKey: shapeKey{form: 1}}}
	dice := rng.New(1)
	a := newArchive(newRates(foretick.Profile{}.Filled()))
	a.reach(a.depth)
	truth := []row{{}, {shapes[0], []int64{1}}}
	h, largest, shrank := a.start(1, 1, truth[1]), 0, false
	for now, odds := send(2), 1; now < 6000; now++ {
		if now%200 == 0 {
			odds = []int{1, 3, 40, 300}[dice.IntN(4)]
		}
		a.tidy(now)
		next := truth[now-1]
		if dice.IntN(odds) == 0 {
			next.shape = shapes[min(dice.IntN(8), 1)]
			next.lanes = slices.Repeat([]int64{int64(now)}, len(next.shape.lanes))
			if a.steady(h, now, next.shape) {
				h.turn(next.lanes)
			} else {
				a.update(h, now, next)
			}
		}
		truth = append(truth, next)
		for at := max(now, 150) - 149; at <= now; at++ {
			got := h.rowAt(at)
			if got.shape == nil && now-at < a.size-1 || got.shape != nil && (got.shape != truth[at].shape || !slices.Equal(got.lanes, truth[at].lanes)) {
				t.Fatalf("on send %d it has %v for send %d; want %v", now, got.lanes, at, truth[at].lanes)
			}
		}
		largest, shrank = max(largest, int(h.mask)+1), shrank || largest > 1 && h.mask == 0
	}
	if largest != int(a.depth) || !shrank {
		t.Errorf("the ring grew to %d rows, and shrank: %t", largest, shrank)
	}
}
