package nettest_test

import (
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
)

func wanderers(g *foretick.Game) {
	g.SetBot(func(seed uint64, _ foretick.Behaviour) foretick.Controls {
		return foretick.Control(fixture.Wander(seed, 9, true))
	})
}

func TestGauntlet(t *testing.T) {
	sample := 60
	if testing.Short() {
		sample = 12
	}
	c := nettest.Gauntlet(t, with(wanderers), nettest.GauntletConfig{Sample: sample})
	if c.Runs < sample {
		return // it was run by name
	}
	if c.Survived == 0 || c.Finished == 0 || c.Migrations == 0 || c.Unanswered == 0 || c.PacketsLost == 0 || c.Events == 0 {
		t.Errorf("too little happened: %+v", c)
	}
}
