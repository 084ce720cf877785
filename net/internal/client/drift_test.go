package client

import (
	"testing"

	"github.com/foretick/foretick"
)

func TestOnlySteadyMispredictionOnASoundLinkIsDrift(t *testing.T) {
	// A window has 100 snapshots.
	type window struct{ corrected, late int }
	for _, c := range []struct {
		name    string
		field   string
		windows []window
		percent int
	}{
		{"steady", "Vel", []window{{75, 0}, {40, 0}}, 40},
		{"one window", "Vel", []window{{75, 0}}, 0},
		{"too rare", "Vel", []window{{75, 0}, {39, 0}}, 0},
		{"a good window in between", "Vel", []window{{75, 0}, {0, 0}, {75, 0}}, 0},
		{"late inputs explain it", "Vel", []window{{70, 0}, {70, 7}}, 0},
		{"inputs were late before", "Vel", []window{{70, 50}, {70, 6}, {70, 6}}, 70},
		{"no field differs", "", []window{{75, 0}, {75, 0}}, 0},
	} {
		var d drift
		field, percent, late := "", 0, 0
		for _, w := range c.windows {
			for i := range 100 {
				var wrong []foretick.Misprediction
				if i < w.corrected {
					wrong = append(wrong, foretick.Misprediction{Component: "Body", Field: c.field})
				}
				if i < w.corrected/2 {
					wrong = append(wrong, foretick.Misprediction{Component: "Aim", Field: c.field})
				}
				d.add(wrong)
			}
			late += w.late
			field, percent = d.judge(late)
		}
		if percent != c.percent || (field == "Body.Vel") != (c.percent > 0) {
			t.Errorf("%s: got %q on %d%%", c.name, field, percent)
		}
	}
}
