package nettest_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
)

// lives is the statuses that each event took in one world, and how often it played.
type lives struct {
	statuses map[foretick.EventID]string
	played   map[foretick.EventID]int
}

var watched = with(func(g *foretick.Game) {
	g.OnLoad(func(c *foretick.Context) error {
		*ecs.Local[lives](c.World()) = lives{map[foretick.EventID]string{}, map[foretick.EventID]int{}}
		return nil
	})
	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[fixture.Shot]) { ecs.Local[lives](c.World()).played[e.ID]++ })
	foretick.OnEventStatus(g, func(c *foretick.Context, e foretick.Event[fixture.Shot]) {
		if e.Tick <= 600 {
			ecs.Local[lives](c.World()).statuses[e.ID] += e.Status.String() + " "
		}
	})
	// Whether a shot is heard depends on everyone's input, so a guess can be wrong.
	g.AddSystem(foretick.Rules, "echo", func(c *foretick.Context) {
		if c.Tick()%9 == 1 && foretick.InputOf[fixture.Input](c, 1).X > foretick.InputOf[fixture.Input](c, 2).X {
			foretick.Emit(c, 0, foretick.ToAll(), fixture.Shot{})
		}
	})
})

func TestOneInputTraceGivesOneHashUnderEveryPeerModel(t *testing.T) {
	const tick = 600
	var want uint64
	var events, undone int
	run := func(model foretick.Model, link nettest.Link) {
		nettest.Run(t, watched, nettest.Config{Model: model}, func(t *testing.T, m *nettest.Match) {
			clients := wandering(m, near, link, link)
			m.RunUntil(60*sec, func() bool { return m.Tick() >= tick })
			m.RequireConverged()
			if model == foretick.Offline {
				want, events = m.Hash(tick), len(ecs.Local[lives](clients[0].World()).statuses)
			}
			if m.Hash(tick) != want || want == 0 {
				t.Errorf("%s over %v: hash %x; offline it is %x", model, link, m.Hash(tick), want)
			}
			for _, c := range clients {
				l, confirmed, cancelled := ecs.Local[lives](c.World()), 0, 0
				for id, life := range l.statuses {
					switch life {
					case "confirmed ", "predicted confirmed ":
						confirmed++
					case "predicted cancelled ":
						cancelled++
					default:
						t.Errorf("%s over %v: an event was %s", model, link, life)
					}
					if l.played[id] != 1 {
						t.Errorf("%s over %v: an event played %d times", model, link, l.played[id])
					}
				}
				undone += cancelled
				r, guesses := c.Report(), model == foretick.Rollback && link.Loss > 0
				if confirmed != events || events < 80 || guesses && r.Rollbacks == 0 || r.EventsCancelled < cancelled ||
					model != foretick.Rollback && r.Rollbacks+cancelled != 0 || r.MaxRollbackTicks > 8 || model != foretick.Offline && r.HashesCompared == 0 {
					t.Errorf("%s over %v: %d of %d events confirmed, %d cancelled; %+v", model, link, confirmed, events, cancelled, r)
				}
			}
		})
	}
	run(foretick.Offline, near)
	links := []nettest.Link{{RTT: 200 * ms, Jitter: 30 * ms, Loss: 0.1, Reorder: 0.05}, near, {RTT: 90 * ms, Jitter: 10 * ms, Loss: 0.03, Reorder: 0.02}}
	for _, model := range peerModels {
		for _, link := range links[:max(1, long(3*sec)/sec)] {
			run(model, link)
		}
	}
	if undone == 0 {
		t.Error("no guess was ever cancelled")
	}
}

// pace is the slowest client's ticks a second.
func pace(m *nettest.Match, clients []*nettest.Client, d time.Duration) float64 {
	m.Ready()
	var before []int
	for _, c := range clients {
		before = append(before, c.Report().Ticks)
	}
	m.Run(d)
	least := 1e9
	for i, c := range clients {
		least = min(least, float64(c.Report().Ticks-before[i])/d.Seconds())
	}
	return least
}

func TestRollbackHoldsItsRate(t *testing.T) {
	eighty, relay := nettest.Link{RTT: 80 * ms, Loss: 0.05}, nettest.Link{RTT: 150 * ms, Loss: 0.05}
	for _, c := range []struct {
		links   []nettest.Link
		delay   int
		delayed bool
	}{
		{[]nettest.Link{near, relay}, -1, false},
		{[]nettest.Link{near, relay}, 0, true},
		{[]nettest.Link{near, {RTT: 110 * ms, Loss: 0.05}}, 0, false},
		{[]nettest.Link{near, eighty, eighty, eighty}, -1, false},
		{[]nettest.Link{relay, relay}, 0, true},
		{[]nettest.Link{near, eighty, eighty, eighty, eighty, eighty, eighty, eighty}, 0, false},
	} {
		nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Rollback, InputDelay: c.delay}, func(t *testing.T, m *nettest.Match) {
			clients := wandering(m, c.links...)
			rate, r := pace(m, clients, max(long(15*sec), 6*sec)), clients[1].Report()
			t.Logf("%d peers at %v: %.2f ticks a second, delay %d, depth %d, %d stalled, %.0f kbps down", len(clients), c.links[1], rate, r.InputDelayTicks, r.MaxRollbackTicks, r.StalledTicks, r.DownKbps)
			if m.RequireConverged(); rate < 59 || r.MaxRollbackTicks > 8 || r.Rollbacks == 0 || r.InputDelayTicks > 0 != c.delayed {
				t.Errorf("got %+v", r)
			}
		})
	}
}

func TestARightGuessCostsNothing(t *testing.T) {
	nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Rollback}, func(t *testing.T, m *nettest.Match) {
		a, b := m.Join(near), m.Join(far)
		nettest.Hold(b, fixture.Input{X: 1})
		m.Run(3 * sec)
		before := a.Report()
		if m.Run(5 * sec); a.Report().Rollbacks != before.Rollbacks || before.Rollbacks != 1 || b.Report().MetresMoved < 30 {
			t.Errorf("got %+v; want only the first input to have been a surprise", a.Report())
		}
	})
}

func TestAPeerStallsAtTheWindowThenRewindsFromTheWrongTick(t *testing.T) {
	var stepped []foretick.Tick
	var mine *ecs.World
	nettest.Run(t, with(func(g *foretick.Game) {
		g.AddSystem(foretick.Simulate, "log", func(c *foretick.Context) {
			if c.World() == mine {
				stepped = append(stepped, c.Tick())
			}
		})
	}), nettest.Config{Model: foretick.Rollback, InputDelay: -1}, func(t *testing.T, m *nettest.Match) {
		a, b := m.Join(near), m.Join(near)
		m.Ready()
		m.RunUntil(3*sec, func() bool { return b.Context().Tick() >= 111 })
		a.Deafen(true)
		nettest.Script(b, func(c *foretick.Context, _ foretick.PlayerID) fixture.Input {
			return fixture.Input{X: float64(min(c.Tick()/115, 1))}
		})
		m.Run(sec)
		stuck := a.Context().Tick()
		if !a.Status().Stalled || stuck < 118 || stuck > 120 || a.Report().StalledTicks < 40 {
			t.Fatalf("on tick %d: %+v, %+v; want a stall 8 ticks on", stuck, a.Status(), a.Report())
		}
		mine = a.World()
		a.Deafen(false)
		m.Run(sec)
		// The ticks up to 114 were guessed right, so it goes on from the state after that.
		if r := a.Report(); fmt.Sprint(stepped[:7]) != "[115 116 117 118 119 120 121]" || r.MaxRollbackTicks != int(stuck)-114 || r.MaxCorrectionMetres == 0 || a.Status().Stalled {
			t.Errorf("stepped %v, with %+v", stepped[:7], r)
		}
		m.RequireConverged()
	})
}

func TestEnoughInputDelayNeverStallsOrGuesses(t *testing.T) {
	nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Delay, InputDelay: 4}, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, near, nettest.Link{RTT: 100 * ms})
		if rate, r := pace(m, clients, 10*sec), clients[1].Report(); rate < 59.8 || r.Rollbacks != 0 || r.StalledTicks != 0 || r.InputDelayTicks != 4 {
			t.Errorf("%.2f ticks a second, with %+v", rate, r)
		}
	})
}

func TestLockstepsDelayFollowsTheSlowestLink(t *testing.T) {
	nettest.Run(t, fixture.New, nettest.Config{Model: foretick.Lockstep}, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, near, near, near)
		for _, c := range []struct {
			rtt         time.Duration
			least, most int
		}{{20 * ms, 1, 4}, {300 * ms, 9, 13}, {20 * ms, 1, 4}} {
			clients[2].SetLink(nettest.Link{RTT: c.rtt})
			m.Run(10 * sec)
			if rate, delay := pace(m, clients, 3*sec), clients[0].Report().InputDelayTicks; rate < 59 || delay < c.least || delay > c.most {
				t.Errorf("at %v: %.1f ticks a second with a delay of %d", c.rtt, rate, delay)
			}
		}
		m.RequireConverged()
	})
}

func TestPeersJoinWatchLeaveAndVanish(t *testing.T) {
	everyPeerModel(t, churn(300), func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, near, lossy, lossy, far)
		m.Run(4 * sec)
		watcher, late := m.Spectate(lossy), wandering(m, lossy)[0]
		m.Ready()
		clients[1].Leave()
		m.Run(sec)
		clients[2].Partition(true)
		m.Run(8 * sec)
		lost := clients[2].Status()
		clients[2].Kill()
		back := wandering(m, far)[0]
		m.Ready()
		m.Run(2 * sec)
		m.RequireConverged()
		if n := count[fixture.Body](watcher.World()); n != 5 || !lost.Reconnecting {
			t.Errorf("%d bodies, one of them held; the one that vanished has %+v", n, lost)
		}
		for _, c := range []*nettest.Client{clients[0], late, back} {
			if r := c.Report(); r.MetresMoved < 3 || r.Desyncs != 0 || r.HashesCompared == 0 || c.Status().State != play.Playing {
				t.Errorf("got %+v", r)
			}
		}
	})
}

func TestAPeerThatVanishesBeforeItsFirstTickHoldsNobodyUp(t *testing.T) {
	everyPeerModel(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, near, near, nettest.Link{RTT: 300 * ms})
		// The word to start is half its round trip away when the host gives it.
		m.RunUntil(5*sec, func() bool { return m.Session().Status().State == play.Playing })
		clients[2].Kill()
		m.Run(8 * sec)
		if m.RequireConverged(); count[fixture.Body](m.Authority()) != 3 || m.Tick() < 120 || clients[2].Report().Ticks != 0 {
			t.Errorf("%d bodies on tick %d", count[fixture.Body](m.Authority()), m.Tick())
		}
	})
}

func TestAWronglyGuessedDeathIsUndone(t *testing.T) {
	nettest.Run(t, with(func(g *foretick.Game) {
		foretick.Replicate[Link](g)
		g.AddSystem(foretick.Rules, "reap", func(c *foretick.Context) {
			for q := ecs.NewFilter1[Link](c.World()).Query(); q.Next(); {
				if c.Tick() == 200 && foretick.InputOf[fixture.Input](c, 2).Y == 0 {
					c.World().Despawn(q.Get().To)
				}
			}
		})
	}), nettest.Config{Model: foretick.Rollback}, func(t *testing.T, m *nettest.Match) {
		a, b := m.Join(near), m.Join(far)
		nettest.Script(b, func(c *foretick.Context, _ foretick.PlayerID) fixture.Input {
			return fixture.Input{Y: float64(min(c.Tick()/200, 1))}
		})
		m.Ready()
		var victim ecs.Entity
		m.InRules(func(c *foretick.Context) {
			victim = fixture.Drift(c, geom.Vec3{Z: 4}, geom.Vec2{})
			ecs.Set(c.World(), c.Spawn(0), Link{victim})
		})
		m.RunUntil(5*sec, func() bool { return !a.World().Alive(victim) })
		m.Run(sec)
		if at, ok := foretick.Drawn[foretick.Transform](a.Context(), victim); !ok || at.Pos.Z != 4 {
			t.Errorf("it came back as %v, %t", at, ok)
		}
		m.RequireConverged()
	})
}

func TestASnapshotOverBudgetListsTheLargestComponents(t *testing.T) {
	nettest.Run(t, furnished, nettest.Config{Model: foretick.Rollback, Tune: func(p *foretick.Profile) { p.SnapshotBudget = 4096 }}, func(t *testing.T, m *nettest.Match) {
		a := wandering(m, near, far)[0]
		m.Ready()
		m.InRules(func(c *foretick.Context) { ecs.Set(c.World(), c.Spawn(0), Ledger{}) })
		if m.Run(sec); a.Status().Err == nil || !strings.Contains(a.Status().Reason, "4096; the largest components are nettest_test.Ledger 7200 bytes") {
			t.Errorf("got %+v", a.Status())
		}
	})
}
