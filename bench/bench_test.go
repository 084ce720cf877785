package main

import "testing"

// Bytes and allocations are the same on every run, so they can gate a change.

func TestTheCrowdStaysSmallOnTheWire(t *testing.T) {
	for steer, most := range map[bool]float64{true: 620, false: 200} {
		s, err := newScript(steer)
		if err != nil {
			t.Fatal(err)
		}
		if c, err := s.send(0); err != nil || c.Bytes > most || c.Bytes < 100 {
			t.Errorf("%s took %.1f bytes a tick, with error %v; want at most %v", s.name, c.Bytes, err, most)
		}
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("the race detector allocates")
	}
	if n, err := tickAllocations(); err != nil || n != 0 {
		t.Errorf("got %v allocations a tick, and error %v", n, err)
	}
}
