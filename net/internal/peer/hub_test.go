package peer

import (
	"testing"
	"time"
)

// A successor may have to start the first world again, with fewer players than the first host named.
func TestAMatchThatHasBegunWaitsOnlyForThoseWhoAreThere(t *testing.T) {
	now := time.Now()
	h, _ := pair(t, now)
	h.plan.Seats, h.plan.Quorum = 3, 3
	if got := NewHub(h.def, h.acceptor, h.options).quorum(now); got != 2 {
		t.Errorf("it waits for %d players", got)
	}
	h.acceptor.Begun = false
	if got := h.quorum(now); got != 3 {
		t.Errorf("one that has not begun waits for %d", got)
	}
}
