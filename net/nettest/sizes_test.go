package nettest_test

import (
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/internal/replica"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

func TestANameAndAReasonAreCutToSize(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		a := m.JoinWith(near, func(c *play.Config) { c.Players[0].Name = strings.Repeat("語", 40) })
		m.Ready()
		m.InRules(func(c *foretick.Context) { c.Kick(a.Player(), strings.Repeat("x", 500)) })
		if m.Run(sec); a.Report().Name != strings.Repeat("語", 10) || strings.Count(a.Status().Reason, "x") != 200 {
			t.Errorf("%q got %q", a.Report().Name, a.Status().Reason)
		}
	})
}

func TestAWorldAtTheLimitOfEntitiesEndsItsMatch(t *testing.T) {
	if testing.Short() {
		t.Skip("spawns a million entities")
	}
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		m.InRules(func(c *foretick.Context) {
			for range replica.MaxEntities {
				c.World().Spawn()
			}
		})
		if s := m.Session().Status(); !strings.Contains(s.Reason, "limit of 1048576 entities") {
			t.Errorf("got %+v", s)
		}
	})
}

func TestAWorldThatExpandsPastTheLimitIsRefused(t *testing.T) {
	if testing.Short() {
		t.Skip("compresses 64 MiB")
	}
	if _, err := sim.Expand(sim.Compress(make([]byte, sim.MaxImage+1))); err == nil || !strings.Contains(err.Error(), "64 MiB") {
		t.Errorf("got %v", err)
	}
}
