package link

import (
	"testing"
	"time"
)

func TestAHeldBurstIsNoRoundTripButASlowerPathIs(t *testing.T) {
	var p path
	for _, rtt := range []time.Duration{40, 40, 2000, 1900, 40} {
		p.sample(rtt * time.Millisecond)
	}
	if p.rtt != 40*time.Millisecond || p.jitter != 0 {
		t.Errorf("after a burst the round trip is %v ± %v", p.rtt, p.jitter)
	}
	for range 30 {
		p.sample(400 * time.Millisecond)
	}
	if p.rtt < 385*time.Millisecond {
		t.Errorf("on a slower path it is %v", p.rtt)
	}
}
