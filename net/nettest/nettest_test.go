package nettest_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
)

func TestEveryModelPlaysAndConverges(t *testing.T) {
	nettest.EveryModel(t, fixture.New, nettest.Config{Bots: 1}, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, lossy, near)
		m.Run(10 * sec)
		m.RequireConverged()
		for _, c := range clients {
			if r := c.Report(); r.MetresMoved < 20 || r.EventsPlayed < 20 || r.Ticks < 480 || count[fixture.Body](c.World()) != 3 {
				t.Errorf("got %+v; want movement, events, ticks and three bodies", r)
			}
		}
	})
}

func TestTheSameSeedGivesTheSameReport(t *testing.T) {
	for _, model := range []foretick.Model{foretick.Server, foretick.Rollback} {
		run := func(seed uint64) (r foretick.Report) {
			nettest.Run(t, fixture.New, nettest.Config{Model: model, Seed: seed, Bots: 1}, func(_ *testing.T, m *nettest.Match) {
				wandering(m, lossy, awful)
				m.Run(8 * sec)
				r = m.Report()
			})
			return r
		}
		first := run(5)
		if diff := cmp.Diff(first, run(5)); diff != "" || first.Players[0].PacketsLost == 0 {
			t.Errorf("%s: %d packets lost, and the reports differ by\n%s", model, first.Players[0].PacketsLost, diff)
		}
		if cmp.Equal(first, run(6)) {
			t.Errorf("%s: another seed gave the same report", model)
		}
	}
}

func TestASavedTraceGivesTheSameRun(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	run := func(c nettest.Config, link nettest.Link) (r foretick.Report) {
		nettest.Run(t, fixture.New, c, func(t *testing.T, m *nettest.Match) {
			wandering(m, link, link)
			m.Run(6 * sec)
			r = m.Report()
			if err := m.Trace().Write(path); err != nil {
				t.Fatal(err)
			}
		})
		return r
	}
	first := run(nettest.Config{Model: foretick.Rollback}, lossy)
	trace, err := nettest.ReadTrace(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(first, run(nettest.Config{Model: foretick.Rollback, Trace: trace}, near)); diff != "" || first.Players[0].Rollbacks == 0 {
		t.Errorf("%d rollbacks, and over perfect links the trace gave\n%s", first.Players[0].Rollbacks, diff)
	}
}

func onlyFault(t *testing.T, m *nettest.Match) *foretick.Desync {
	t.Helper()
	faults := m.Faults()
	if len(faults) != 1 {
		t.Fatalf("got faults %v; want one", faults)
	}
	d, ok := errors.AsType[*foretick.Desync](faults[0])
	if !ok {
		t.Fatalf("got %v; want a desync", faults[0])
	}
	t.Log(d)
	return d
}

func TestASoundGamePassesTheChecks(t *testing.T) {
	play := func(t *testing.T, m *nettest.Match) {
		c := wandering(m, near, near, near)[0]
		if m.Run(5 * sec); c.Report().EventsPlayed < 20 {
			t.Errorf("got %+v; want shots", c.Report())
		}
	}
	nettest.SyncTest(t, fixture.New, nettest.Config{}, play)
	nettest.OrderTest(t, fixture.New, nettest.Config{}, play)
}

func TestSyncTestNamesStateKeptInAClosure(t *testing.T) {
	nettest.SyncTest(t, with(func(g *foretick.Game) {
		calls := int32(0)
		g.AddSystem(foretick.Rules, "bonus", func(c *foretick.Context) {
			if calls++; c.Tick() >= 30 {
				ecs.Get[fixture.Body](c.World(), fixture.BodyOf(c.World(), 1)).Score = calls
			}
		})
	}), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(near)
		m.Run(sec)
		if d := onlyFault(t, m); d.Tick != 30 || d.System != "bonus" || d.Entity != bodyOf(m, a) || d.Component != "fixture.Body" || d.Field != "Score" || d.Here != "59" || d.There != "60" {
			t.Errorf("got %+v", *d)
		}
	})
}

func TestOrderTestNamesARuleThatDependsOnOrder(t *testing.T) {
	nettest.OrderTest(t, with(func(g *foretick.Game) {
		g.AddSystem(foretick.Rules, "first-come", func(c *foretick.Context) {
			taken := c.Tick() != 20
			for q := ecs.NewFilter1[fixture.Body](c.World()).Query(); q.Next(); taken = true {
				if !taken {
					q.Get().Score++
				}
			}
		})
	}), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		wandering(m, near, near)
		m.Run(sec)
		if d := onlyFault(t, m); d.Tick != 20 || d.System != "first-come" || d.Component != "fixture.Body" || d.Field != "Score" {
			t.Errorf("got %+v", *d)
		}
	})
}

func TestWritesThatAreAlwaysRoundedAwayAreNamed(t *testing.T) {
	type Heat struct {
		Level float64 `net:"step=0.1"`
	}
	served(t, with(func(g *foretick.Game) {
		foretick.ReplicateResource[Heat](g)
		g.AddSystem(foretick.Rules, "warm", func(c *foretick.Context) { ecs.Resource[Heat](c.World()).Level += c.Dt() })
	}), func(t *testing.T, m *nettest.Match) {
		m.Run(3 * sec)
		if faults := m.Faults(); len(faults) != 1 || !strings.Contains(faults[0].Error(), "Heat.Level") {
			t.Errorf("got %v; want Heat.Level named", faults)
		}
	})
}

func TestConvergedNoticesAClientThatIsBehind(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		a := m.Join(near)
		m.Ready()
		a.Drop(nettest.States())
		m.InRules(func(c *foretick.Context) { ecs.Get[fixture.Body](c.World(), bodyOf(m, a)).Score = 9 })
		if err := m.Converged(); err == nil {
			t.Error("a client that gets no state has converged")
		}
		a.Release(nettest.States())
		m.RequireConverged()
	})
}

func BenchmarkAMinuteWithFourClients(b *testing.B) {
	for b.Loop() {
		testing.RunTests(func(string, string) (bool, error) { return true, nil }, []testing.InternalTest{{Name: "minute", F: func(t *testing.T) {
			served(t, fixture.New, func(_ *testing.T, m *nettest.Match) {
				wandering(m, lossy, lossy, lossy, lossy)
				m.Run(60 * sec)
			})
		}}})
	}
}
