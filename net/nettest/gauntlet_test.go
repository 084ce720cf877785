package nettest_test

import (
	"testing"

	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
)

func TestGauntlet(t *testing.T) {
	sample := 60
	if testing.Short() {
		sample = 12
	}
	c := nettest.Gauntlet(t, fixture.New, nettest.GauntletConfig{Sample: sample})
	if c.Runs < sample {
		return // it was run by name
	}
	if c.Survived == 0 || c.Finished == 0 || c.Migrations == 0 || c.Unanswered == 0 || c.PacketsLost == 0 || c.Events == 0 {
		t.Errorf("too little happened: %+v", c)
	}
}
