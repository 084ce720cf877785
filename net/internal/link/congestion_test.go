package link

import (
	"testing"
	"time"
)

// A round is what a controller is told, times over, of one round trip each.
type round struct {
	times int
	rtt   time.Duration
	loss  float64
	light bool // one small segment is sent, and not a whole window
}

func (r round) play(c *congestion, now time.Duration) time.Duration {
	for range r.times {
		segments, size := c.window/maxSegmentData, maxSegmentData
		if r.light {
			segments, size = 1, 100
		}
		c.load(segments * size)
		for range recentSamples {
			c.sampleSegment(r.rtt)
		}
		lost := int(r.loss * float64(segments))
		c.acked((segments - lost) * size)
		// Only the last was sent after the round began, so that it ends the round.
		for i := range segments - 1 {
			c.tallyFrom = 0
			c.settle(now+r.rtt, now-1, i < lost)
		}
		c.settle(now+r.rtt, now, false)
		now += r.rtt
	}
	return now
}

func TestCongestionWindow(t *testing.T) {
	const base = 100 * ms
	grown := round{times: 4, rtt: base} // to 128 segments
	for _, c := range []struct {
		name        string
		rounds      []round
		least, most int // segments
	}{
		{"starts at 8", nil, 8, 8},
		{"doubles on an empty path", []round{grown}, 128, 128},
		{"stops at 1,024", []round{{times: 20, rtt: base}}, 1024, 1024},
		{"does not grow unused", []round{{times: 20, rtt: base, light: true}}, 8, 8},
		{"holds at a small delay", []round{grown, {times: 10, rtt: base + 30*ms}}, 128, 128},
		{"is cut in proportion to a delay", []round{grown, {times: 1, rtt: base + 60*ms}}, 96, 96},
		{"is cut by at most half", []round{grown, {times: 1, rtt: 10 * base}}, 64, 64},
		{"falls to one segment", []round{grown, {times: 7, rtt: 3 * base}}, 1, 1},
		{"grows slowly after a cut", []round{grown, {times: 1, rtt: 10 * base}, {times: 2, rtt: base}}, 66, 72},
		{"recovers on a longer route", []round{grown, {times: 12, rtt: 3 * base}}, 64, 256},
		{"is not cut for a delay that small messages meet", []round{grown, {times: 2, rtt: base, light: true}, {times: 5, rtt: 3 * base, light: true}}, 128, 128},
		{"is cut for loss above the background", []round{grown, {times: 1, rtt: base, loss: 0.3}}, 64, 80},
		{"grows through steady loss", []round{{times: 12, rtt: base, loss: 0.2}}, 1024, 1024},
		{"learns loss that a cut does not cure", []round{grown, {times: 20, rtt: base, loss: 0.2}}, 128, 1024},
		{"takes no heavy loss for background", []round{grown, {times: 30, rtt: base, loss: 0.8}}, 1, 16},
	} {
		control, now := newCongestion(), time.Second
		control.roundStart = now
		for _, r := range c.rounds {
			now = r.play(&control, now)
		}
		if got := control.window / maxSegmentData; got < c.least || got > c.most {
			t.Errorf("%s: got %d segments; want %d to %d", c.name, got, c.least, c.most)
		}
	}
}
