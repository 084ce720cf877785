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
