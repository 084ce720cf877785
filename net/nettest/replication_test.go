package nettest_test

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/testrun"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/rng"
)

type (
	Mark  struct{}
	Link  struct{ To ecs.Entity }
	Gauge struct {
		Exact float64
		Small float32
		Count int64
		On    bool
	}
	Ledger struct{ Lines [900]uint64 }
)

var furnished = with(func(g *foretick.Game) {
	foretick.Replicate[Mark](g)
	foretick.Replicate[Link](g)
	foretick.Replicate[Gauge](g)
	foretick.Replicate[Ledger](g)
})

// churn spawns, despawns, reshapes and hands over things at random, until a tick.
func churn(until foretick.Tick) func() *foretick.Game {
	return func() *foretick.Game {
		g := furnished()
		g.AddSystem(foretick.Rules, "churn", func(c *foretick.Context) {
			w, r := c.World(), c.RandomSequence("churn")
			if c.Tick() > until {
				return
			}
			all := []ecs.Entity{fixture.Drift(c, geom.Vec3{X: r.Range(-90, 90)}, geom.Vec2{Y: float64(r.IntN(3))})}
			for q := ecs.NewFilter1[fixture.Drifter](w).Query(); q.Next(); {
				all = append(all, q.Entity())
			}
			for range 6 {
				switch e := all[r.IntN(len(all))]; r.IntN(9) {
				case 0:
					w.Despawn(e)
				case 1:
					ecs.Set(w, e, Mark{})
				case 2:
					ecs.Remove[Mark](w, e)
				case 3:
					ecs.Set(w, e, Link{all[r.IntN(len(all))]})
				case 4:
					ecs.Set(w, e, Gauge{r.Float(), float32(r.Float()), int64(r.Uint64()), r.Chance(0.5)})
				case 5:
					ecs.Set(w, e, foretick.Owner{Player: foretick.PlayerID(r.IntN(4))})
				case 6:
					ecs.Remove[foretick.Owner](w, e)
				case 7:
					ecs.Set(w, e, foretick.OwnerOnly{})
				default:
					ecs.Remove[foretick.OwnerOnly](w, e)
				}
			}
		})
		return g
	}
}

func TestEveryClientConvergesAfterHeavyLoss(t *testing.T) {
	for seed := range testrun.Length[uint64](2, 4) {
		tune := func(p *foretick.Profile) {
			if seed%2 == 1 {
				p.InterestRadius, p.Tiers = 70, foretick.Tiers{CriticalRadius: 10, ImportantRadius: 30}
			}
		}
		nettest.Run(t, churn(600), nettest.Config{Seed: seed + 1, Tune: tune}, func(t *testing.T, m *nettest.Match) {
			clients := wandering(m, awful, awful, awful)
			m.Run(5 * sec)
			clients[2].Leave()
			m.Run(5 * sec)
			m.RequireConverged()
			if r := clients[0].Report(); r.PacketsLost < 50 || clients[0].World().Len() < 40 || count[fixture.Body](clients[0].World()) > 2 {
				t.Errorf("%d entities, and %+v; want many, two bodies at most, and loss", clients[0].World().Len(), r)
			}
		})
	}
}

func TestAPartitionHeals(t *testing.T) {
	nettest.EveryModel(t, churn(200), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a := wandering(m, far, near)[0]
		m.Run(2 * sec)
		a.Partition(true)
		m.Run(3 * sec)
		a.Partition(false)
		m.Run(2 * sec)
		m.RequireConverged()
		if r := a.Report(); a.Status().State != play.Playing || m.Model() != foretick.Offline && r.LongestSilenceMillis < 2900 {
			t.Errorf("got %+v and %+v", a.Status(), r)
		}
	})
}

func TestSpawnsBetweenSendsAllArrive(t *testing.T) {
	nettest.Run(t, with(func(g *foretick.Game) {
		foretick.Replicate[Mark](g)
		g.AddSystem(foretick.Rules, "litter", func(c *foretick.Context) {
			if c.Tick() > 60 && c.Tick() <= 90 {
				if e := c.Spawn(0); c.Tick()%5 != 0 {
					ecs.Set(c.World(), e, Mark{})
				}
			}
		})
	}), nettest.Config{Tune: func(p *foretick.Profile) { p.SendRate = 10 }}, func(t *testing.T, m *nettest.Match) {
		a := m.Join(lossy)
		if m.Run(4 * sec); a.World().Len() != 31 || count[Mark](a.World()) != 24 {
			t.Errorf("the client has %d entities, %d of them marked; want 31 and 24", a.World().Len(), count[Mark](a.World()))
		}
	})
}

func TestCircularReferencesResolveForALateJoiner(t *testing.T) {
	nettest.EveryModel(t, furnished, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		m.Join(near)
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			a, b := c.Spawn(0), c.Spawn(0)
			ecs.Set(c.World(), a, Link{b})
			ecs.Set(c.World(), b, Link{a})
		})
		late := m.Join(lossy)
		m.Ready()
		m.RequireConverged()
		w, loops := late.World(), 0
		for q := ecs.NewFilter1[Link](w).Query(); q.Next(); {
			if back := ecs.Get[Link](w, q.Get().To); back != nil && back.To == q.Entity() {
				loops++
			}
		}
		if loops != 2 {
			t.Errorf("%d of 2 references lead back", loops)
		}
	})
}

func TestAHugeFirstStateArrivesWithProgress(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		early := wandering(m, far)[0]
		m.InRules(func(c *foretick.Context) {
			for i := range 5000 {
				fixture.Drift(c, geom.Vec3{X: float64(i % 70), Y: float64(i / 70)}, geom.Vec2{})
			}
		})
		m.Run(sec)
		late, start := m.Join(lossy), time.Now()
		var shown []float64
		m.RunUntil(15*sec, func() bool {
			shown = append(shown, late.Status().Progress)
			return late.Status().State == play.Playing
		})
		t.Logf("5,000 entities loaded in %v", time.Since(start))
		m.RequireConverged()
		m.RequireBudget(256, 256)
		if steps := len(slices.Compact(shown)); steps < 10 || late.World().Len() < 5002 || early.Report().Corrections != 0 {
			t.Errorf("%d steps of progress, %d entities; the other had %+v", steps, late.World().Len(), early.Report())
		}
	})
}

func TestOneEntityMayBeLargerThanAPacket(t *testing.T) {
	served(t, furnished, func(t *testing.T, m *nettest.Match) {
		a := m.Join(lossy)
		m.Ready()
		var e ecs.Entity
		var want Ledger
		r := rng.New(1)
		for i := range want.Lines {
			want.Lines[i] = r.Uint64()
		}
		m.InRules(func(c *foretick.Context) {
			e = c.Spawn(0)
			ecs.Set(c.World(), e, want)
		})
		m.RequireConverged()
		m.Run(sec)
		before := a.Report().BytesDown
		want.Lines[700] = 1
		m.InRules(func(c *foretick.Context) { ecs.Set(c.World(), e, want) })
		m.Run(sec)
		if spent := a.Report().BytesDown - before; *ecs.Get[Ledger](a.World(), e) != want || spent > 2500 {
			t.Errorf("the ledger differs, or changing one line of it made a second cost %d bytes", spent)
		}
	})
}

func TestOwnerOnlyDataNeverReachesAnotherClient(t *testing.T) {
	run := func(secret uint64) (owner, other []byte) {
		served(t, furnished, func(t *testing.T, m *nettest.Match) {
			clients := wandering(m, near, far)
			a, b := clients[0].Capture(), clients[1].Capture()
			m.Ready()
			m.InRules(func(c *foretick.Context) {
				ecs.Get[fixture.Body](c.World(), bodyOf(m, clients[0])).Secret = secret
				diary := c.Spawn(clients[0].Player())
				ecs.Set(c.World(), diary, Gauge{Count: int64(secret)})
				ecs.Set(c.World(), diary, foretick.OwnerOnly{})
			})
			m.Run(2 * sec)
			if got := ecs.Get[fixture.Body](clients[0].World(), bodyOf(m, clients[0])).Secret; got != secret || count[Gauge](clients[0].World()) != 1 {
				t.Errorf("the owner has secret %d, or lacks the diary", got)
			}
			owner, other = slices.Concat(a()...), slices.Concat(b()...)
		})
		return owner, other
	}
	owner1, other1 := run(3)
	owner2, other2 := run(0xfeedfacecafebeef)
	if bytes.Equal(owner1, owner2) || !bytes.Equal(other1, other2) || len(other1) < 500 {
		t.Error("want the secret to change the owner's bytes, and not one of the other's")
	}
}

func TestChangeNotificationsFollowTheServer(t *testing.T) {
	var got []foretick.Change[Gauge]
	served(t, func() *foretick.Game {
		g := furnished()
		foretick.OnChange(g, func(_ *foretick.Context, c foretick.Change[Gauge]) { got = append(got, c) })
		return g
	}, func(t *testing.T, m *nettest.Match) {
		m.Join(awful)
		m.Ready()
		var e ecs.Entity
		for _, change := range []func(c *foretick.Context){
			func(c *foretick.Context) { e = c.Spawn(0); ecs.Set(c.World(), e, Gauge{Count: 1}) },
			func(c *foretick.Context) { ecs.Set(c.World(), e, Gauge{Count: 2}) },
			func(c *foretick.Context) { c.World().Despawn(e) },
		} {
			m.InRules(change)
			m.Run(2 * sec)
		}
		want := []foretick.Change[Gauge]{
			{Kind: foretick.Added, Entity: e, New: Gauge{Count: 1}},
			{Kind: foretick.Changed, Entity: e, Old: Gauge{Count: 1}, New: Gauge{Count: 2}},
			{Kind: foretick.Removed, Entity: e, Old: Gauge{Count: 2}},
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %+v", got)
		}
	})
}

func TestSomethingStillFor70000TicksMovesPromptly(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		a := m.Join(near)
		var e ecs.Entity
		m.InRules(func(c *foretick.Context) { e = fixture.Drift(c, geom.Vec3{}, geom.Vec2{}) })
		m.Run(long(70000 * sec / 60))
		m.InRules(func(c *foretick.Context) { ecs.Get[fixture.Drifter](c.World(), e).Vel.X = 6 })
		m.RunUntil(40*ms, func() bool { return posOf(a.World(), e).X > 0 })
		if drawn, _ := foretick.Drawn[foretick.Transform](a.Context(), e); drawn.Pos.X >= posOf(a.World(), e).X*0.9 {
			t.Errorf("it is drawn at %v, as if it had been on its way all along", drawn.Pos.X)
		}
	})
}

func TestPlayersOnOneConnectionEachMoveTheirOwn(t *testing.T) {
	nettest.EveryModel(t, fixture.New, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		clients := append(m.JoinTogether(far, 2), m.Join(lossy))
		ways := []geom.Vec2{{X: 1}, {Y: 1}, {X: -1}}
		for i, c := range clients {
			nettest.Hold(c, fixture.Input{X: ways[i].X, Y: ways[i].Y})
		}
		m.Run(4 * sec)
		m.RequireConverged()
		for i, c := range clients {
			if at := posOf(m.Authority(), bodyOf(m, c)).XY(); at.Len() < 8 || at.Normalize().Dist(ways[i]) > 1e-9 {
				t.Errorf("player %d is at %v; want it along %v", c.Player(), at, ways[i])
			}
		}
	})
}
