package direct

import (
	"slices"
	"testing"
	"time"
)

func TestEachFailureDoublesTheProbationUntilThePathIsSteady(t *testing.T) {
	const step = 50 * time.Millisecond
	now, h := time.Unix(0, 0), health{probation: firstProbation}
	work := func() {
		h.hear(now, headHearing)
		h.update(now)
		now = now.Add(step)
	}
	failAndRecover := func() (seconds float64) {
		h.hear(now, headDeaf)
		began := now
		for !h.inUse {
			work()
		}
		return (now.Sub(began) - step).Seconds()
	}
	var got []float64
	for range 7 {
		got = append(got, failAndRecover())
	}
	for range steadyAfter / step {
		work()
	}
	got = append(got, failAndRecover())
	if want := []float64{0.25, 0.5, 1, 2, 4, 8, 8, 0.5}; !slices.Equal(got, want) {
		t.Errorf("got probations of %v s; want %v", got, want)
	}
}

func TestOneDatagramIsNoProbation(t *testing.T) {
	now, h := time.Unix(0, 0), health{probation: firstProbation}
	h.hear(now, headHearing)
	h.update(now.Add(firstProbation))
	if h.inUse {
		t.Error("the path is in use")
	}
}
