package weather

import (
	"math"
	"testing"

	"github.com/foretick/foretick/net/transport"
)

func TestBurstsKeepTheOverallLoss(t *testing.T) {
	for _, c := range []struct {
		link transport.Link
		run  float64
	}{{transport.Link{Loss: 0.1}, 1 / 0.9}, {transport.Link{Loss: 0.1, Burst: 4}, 4}, {transport.Link{Loss: 0.9, Burst: 2}, 9}} {
		const packets = 200_000
		var d dice
		var lost, runs float64
		last := false
		for range packets {
			now := d.lose(c.link)
			if now {
				lost++
				if !last {
					runs++
				}
			}
			last = now
		}
		if math.Abs(lost/packets-c.link.Loss) > 0.01 || math.Abs(lost/runs/c.run-1) > 0.05 {
			t.Errorf("%v: lost %.3f in runs of %.2f; want runs of %.2f", c.link, lost/packets, lost/runs, c.run)
		}
	}
}

func TestJitterSpansBothSides(t *testing.T) {
	var d dice
	lo, hi := int64(math.MaxInt64), int64(0)
	for range 2000 {
		f := d.draw(transport.Link{Jitter: 20 * ms}, 75)
		lo, hi = min(lo, f.DelayMs), max(hi, f.DelayMs)
	}
	if lo != 55 || hi != 95 {
		t.Errorf("delays run from %d to %d ms; want 55 to 95", lo, hi)
	}
}
