package background

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestAStalledQueueTakesJobsUpToItsBoundAndRunsThemInOrder(t *testing.T) {
	for _, c := range []struct {
		name          string
		weights, want []int
	}{
		{"up to the bound", []int{4, 6, 1}, []int{4, 6}},
		{"a lighter one still fits", []int{4, 7, 5}, []int{4, 5}},
		{"any one, when empty", []int{99, 1}, []int{99}},
		{"what weighs nothing", []int{99, 0}, []int{99, 0}},
	} {
		synctest.Test(t, func(t *testing.T) {
			q, stall := NewQueue(Go, 10), make(chan struct{})
			var taken, ran []int
			for _, weight := range c.weights {
				if q.Add(weight, func() { <-stall; ran = append(ran, weight) }) {
					taken = append(taken, weight)
				}
				synctest.Wait()
			}
			early := q.Wait(time.Minute)
			close(stall)
			if early || !q.Wait(time.Minute) || !slices.Equal(taken, c.want) || !slices.Equal(ran, c.want) {
				t.Errorf("%s: it took %v and ran %v, and was empty early: %v", c.name, taken, ran, early)
			}
			if !q.Add(99, func() {}) {
				t.Errorf("%s: it has no room once it has emptied", c.name)
			}
		})
	}
}

func TestAJobMayAddAnother(t *testing.T) {
	q, ran := NewQueue(Inline, 10), ""
	q.Add(1, func() {
		q.Add(1, func() { ran += "inner" })
		ran += "outer, "
	})
	if ran != "outer, inner" {
		t.Errorf("got %q", ran)
	}
}
