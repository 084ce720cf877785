package main

import (
	"testing"
)

func TestALabelIsRaisedOverThoseInItsWay(t *testing.T) {
	bar := func(x, y float64) rect { return rect{xy(x, y), xy(64, 7)} }
	others := []rect{bar(10, 71), bar(0, 100)}
	for from, want := range map[rect]rect{bar(20, 110): bar(20, 42), bar(80, 100): bar(80, 100), bar(0, 130): bar(0, 130)} {
		if got := raised(from, others); got != want {
			t.Errorf("a bar at %v went to %v; want %v", from.at, got.at, want.at)
		}
	}
}
