package game

import "testing"

// One ship can then be within 15 m of only one berth, so a full melee always has a clear one.
func TestBerthsOutnumberTheSeatsAndLieOver30MetresApart(t *testing.T) {
	berths := spiralBerths(meleeRadius - meleeInset)
	if len(berths) <= MeleeSeats {
		t.Errorf("there are only %d berths", len(berths))
	}
	for i, a := range berths {
		for _, b := range berths[:i] {
			if a.Dist(b) <= 30 {
				t.Errorf("%v and %v are %.1f m apart", a, b, a.Dist(b))
			}
		}
	}
}
