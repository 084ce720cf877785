package view

import (
	"fmt"
	"testing"
	"time"

	"github.com/foretick/foretick"
)

func TestGaugesTurnTotalsIntoRates(t *testing.T) {
	var history trail
	for i := range 3 * samples {
		history.add(sample{time.Time{}.Add(time.Duration(i) * sampleEvery), foretick.PlayerReport{
			BytesDown: 1000 * i, Corrections: i, Rollbacks: 2 * i, ResimulatedTicks: 7 * i, Loss: 0.05,
		}})
	}
	shown := map[string]string{}
	for _, g := range append(gauges(foretick.Server), gauges(foretick.Rollback)...) {
		shown[g.label] = fmt.Sprintf(g.format, g.read(history))
	}
	for label, want := range map[string]string{"down": "40 kbps", "corrections": "5 /s", "rollback depth": "3.5 ticks", "loss": "5.0 %"} {
		if shown[label] != want {
			t.Errorf("%s reads %q; want %q", label, shown[label], want)
		}
	}
	if len(history) != samples+rateSamples {
		t.Errorf("the trail grew to %d samples", len(history))
	}
}
