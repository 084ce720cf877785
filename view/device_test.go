package view

import "testing"

func TestAPressIsNeitherLostNorDoubled(t *testing.T) {
	var b Button
	presses, down := 0, false
	for _, frame := range []struct {
		held  bool
		ticks int
	}{{true, 4}, {false, 0}, {true, 0}, {false, 0}, {false, 5}} {
		b.observe(frame.held)
		for range frame.ticks {
			was := down
			if down = b.Down(); down && !was {
				presses++
			}
		}
	}
	if presses != 2 || down {
		t.Errorf("got %d presses, down %v; want 2, and up", presses, down)
	}
}

func TestTheKeyboardPlayerGetsOnlyASpareGamepad(t *testing.T) {
	for _, c := range []struct{ seat, seats, pads, want int }{{0, 1, 0, -1}, {0, 1, 1, 0}, {0, 2, 1, -1}, {1, 2, 1, 0}, {1, 2, 2, 1}, {2, 3, 1, -1}} {
		if got := NewDevice(c.seat, c.seats).padIndex(c.pads); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
