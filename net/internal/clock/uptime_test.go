package clock

import (
	"testing"
	"time"
)

func TestUptimeStandsStillThroughABreak(t *testing.T) {
	const s = time.Second
	start := time.Unix(1e9, 0)
	for _, c := range []struct {
		name     string
		readings []time.Duration
		want     time.Duration
	}{
		{"read often", []time.Duration{0, s, 2 * s, 3 * s}, 3 * s},
		{"a break", []time.Duration{0, time.Hour, time.Hour + s/2}, longestGap + s/2},
		{"two breaks", []time.Duration{0, time.Hour, 2 * time.Hour}, 2 * longestGap},
		{"an older reading makes no break", []time.Duration{0, s, 2 * s, 0, 3 * s}, 3 * s},
	} {
		var u Uptime
		var got time.Duration
		for _, d := range c.readings {
			got = u.At(start.Add(d)).Sub(start)
		}
		if got != c.want {
			t.Errorf("%s: got %v; want %v", c.name, got, c.want)
		}
	}
}
