package view

import "testing"

func TestOnScreenSkipsWhatTheCameraCannotSee(t *testing.T) {
	s, seeds := sown(t, 30)
	f := &Frame{Context: s.Context(), Camera: Camera{Height: 10, Screen: pixels(100, 100)}}
	seen := 0
	count := func() {
		seen = 0
		for at := range OnScreen[seed](f, 2) {
			if at.Entity == seeds[at.Value.At] && at.Pose().Pos == at.Value.place() {
				seen++
			}
		}
	}
	if allocs := testing.AllocsPerRun(10, count); seen != 8 || allocs != 0 {
		t.Errorf("it saw %d seeds with %v allocations; want those from 0 to 7, and none", seen, allocs)
	}
}

func TestBreakingOutOfEachClosesItsQuery(t *testing.T) {
	s, _ := sown(t, 3)
	c := s.Context()
	for range Each[seed](c) {
		break
	}
	if e := c.World().SpawnLocal(); !c.World().Alive(e) {
		t.Error("a spawn still waits for the query")
	}
}
