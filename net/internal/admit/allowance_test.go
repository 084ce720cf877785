package admit

import (
	"testing"
	"time"
)

func TestAnAllowanceFollowsThePlayersAndSavesUpFiveSeconds(t *testing.T) {
	now := time.Unix(0, 0)
	a := newAllowance(now, 1)
	for _, step := range []struct {
		wait          time.Duration
		players, want int
	}{
		{0, 1, 1000},
		{time.Second / 2, 1, 500},
		{time.Minute, 1, 5000},
		{0, 2, 0},
		{time.Second, 2, 2000},
		{time.Minute, 0, 5000},
	} {
		now = now.Add(step.wait)
		got := 0
		for got <= step.want && a.charge(now, step.players) == nil {
			got++
		}
		if got != step.want {
			t.Errorf("%+v: %d messages passed", step, got)
		}
	}
}
