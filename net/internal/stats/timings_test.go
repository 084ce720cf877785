package stats

import (
	"math"
	"testing"
	"time"
)

func TestTimingsAreRightToWithinThreePercent(t *testing.T) {
	var timings Timings
	if got := timings.Micros(0.5); got != 0 {
		t.Errorf("with none, got %d", got)
	}
	for i := range 1000 {
		timings.Add(time.Duration(i+1) * 10 * time.Microsecond)
	}
	for share, want := range map[float64]float64{0.01: 100, 0.5: 5000, 0.99: 9900, 1: 10_000} {
		micros, within := timings.Micros(share), timings.Within(time.Duration(want)*time.Microsecond)
		if math.Abs(float64(micros)/want-1) > 0.03 || math.Abs(float64(within)/(1000*share)-1) > 0.03 {
			t.Errorf("share %v: got %d µs, and %d within %v µs", share, micros, within, want)
		}
	}
}

func TestADurationOutOfRangeIsCountedAtTheNearerEnd(t *testing.T) {
	var timings Timings
	timings.Add(-time.Second)
	timings.Add(time.Hour)
	if n, _ := timings.Total(); n != 2 || timings.Within(0) != 1 || timings.Micros(1) < 1e6 {
		t.Errorf("got %d, with %d at zero and the longest %d µs", n, timings.Within(0), timings.Micros(1))
	}
}
