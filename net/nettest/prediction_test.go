package nettest_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/internal/fixture"
	"github.com/foretick/foretick/net/nettest"
)

func TestSteadyLinksNeedNoCorrections(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		clients := wandering(m, near, nettest.Link{RTT: 100 * ms}, nettest.Link{RTT: 250 * ms})
		m.Run(30 * sec)
		for _, c := range clients {
			if r := c.Report(); r.Corrections != 0 || r.LateInputs != 0 || r.EventsCancelled != 0 || r.SnapshotsCompared < 800 || r.MetresMoved < 50 {
				t.Errorf("got %+v, %v; want movement, compared snapshots and no corrections", r, c.Mispredictions())
			}
		}
	})
}

func TestUnevenFramesKeepInputsOnTime(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		a := wandering(m, nettest.Link{RTT: 80 * ms})[0]
		a.SetFrames(func(n int) time.Duration { return time.Duration(33+n*37%68) * ms })
		m.Run(5 * sec)
		before := a.Report()
		m.Run(30 * sec)
		if r := a.Report(); r.LateInputs-before.LateInputs > 2 || math.Abs(float64(r.Ticks-before.Ticks-1800)) > 10 || r.MetresMoved < 50 {
			t.Errorf("got %+v after %+v; want 1,800 more ticks, on time", r, before)
		}
	})
}

func TestASlowTickRateAppliesEachInputOnItsTick(t *testing.T) {
	wrong, seen := 0, 0
	value := func(tick foretick.Tick) float64 { return float64(tick%100+1) / 127 }
	nettest.Run(t, with(func(g *foretick.Game) {
		g.AddSystem(foretick.Rules, "check", func(c *foretick.Context) {
			if x := foretick.InputOf[fixture.Input](c, 1).X; x != 0 {
				if seen++; x != value(c.Tick()) {
					wrong++
				}
			}
		})
	}), nettest.Config{Tune: func(p *foretick.Profile) { p.TickRate = 15 }}, func(t *testing.T, m *nettest.Match) {
		nettest.Script(m.Join(near), func(c *foretick.Context, _ foretick.PlayerID) fixture.Input { return fixture.Input{X: value(c.Tick())} })
		if m.Run(20 * sec); wrong != 0 || seen < 280 {
			t.Errorf("%d of %d inputs ran on the wrong tick", wrong, seen)
		}
	})
}

func TestTheClockFollowsAChangeOfRoute(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		a := wandering(m, nettest.Link{RTT: 30 * ms})[0]
		for _, rtt := range []time.Duration{30 * ms, 300 * ms, 40 * ms} {
			a.SetLink(nettest.Link{RTT: rtt})
			m.Run(4 * sec)
			before := a.Report()
			m.Run(4 * sec)
			ahead := float64(a.Context().Tick()) - float64(m.Tick()) - rtt.Seconds()*30
			if r := a.Report(); r.LateInputs != before.LateInputs || r.Corrections != before.Corrections || ahead < 0 || ahead > 5 {
				t.Errorf("at %v the client is %.1f ticks early, with %+v", rtt, ahead, r)
			}
		}
	})
}

func TestAMispredictionNamesItsFieldAndBothValues(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		m.Run(sec)
		var tick foretick.Tick
		m.InRules(func(c *foretick.Context) {
			tick, ecs.Get[foretick.Transform](c.World(), bodyOf(m, a)).Pos.Y = c.Tick(), 2.5
		})
		m.Run(sec)
		want := foretick.Misprediction{Tick: tick + tick%2, Entity: bodyOf(m, a), Component: "foretick.Transform", Field: "Pos.Y", Predicted: "0", Actual: "2.5"}
		if got, r := a.Mispredictions(), a.Report(); len(got) != 1 || got[0] != want || r.Corrections != 1 || r.MaxCorrectionMetres != 2.5 {
			t.Errorf("got %v and %+v; want %v alone", got, r, want)
		}
		// News of what the client does not simulate is no misprediction.
		m.InRules(func(c *foretick.Context) {
			ecs.Get[fixture.Drifter](c.World(), fixture.Drift(c, geom.Vec3{}, geom.Vec2{})).Vel.X = 1
		})
		if m.Run(sec); a.Report().Corrections != 1 {
			t.Errorf("got %v", a.Mispredictions())
		}
	})
}

func TestAPredictedSpawnBecomesTheServersWithoutAJump(t *testing.T) {
	for _, life := range []uint16{60, 1, 0} {
		nettest.Run(t, fixture.New, nettest.Config{Settings: foretick.WithSettings(fixture.Settings{BulletLife: life})}, func(t *testing.T, m *nettest.Match) {
			a := m.Join(far)
			m.Ready()
			m.Run(sec)
			nettest.Hold(a, fixture.Input{Fire: true})
			m.RunUntil(40*ms, func() bool { return a.Report().EventsPlayed == 1 })
			// An unrelated correction, for a tick before the shot.
			m.InRules(func(c *foretick.Context) {
				ecs.Get[fixture.Body](c.World(), bodyOf(m, a)).Fired = false
				ecs.Get[fixture.Body](c.World(), bodyOf(m, a)).Score++
			})
			ids, last := map[ecs.Entity]bool{}, 0.0
			var visual ecs.Entity
			for range 40 {
				w := a.World()
				for q := ecs.NewFilter2[foretick.Transform, fixture.Bullet](w).Query(); q.Next(); {
					at, _ := q.Get()
					if ids[q.Entity()] = true; visual == 0 {
						visual = w.SpawnLocal()
						ecs.Set(w, visual, ecs.ChildOf{Parent: q.Entity()})
					} else if step := at.Pos.X - last; step < 0 || step > 0.7 {
						t.Errorf("the bullet jumped from %v to %v", last, at.Pos.X)
					}
					last = at.Pos.X
				}
				if n := count[fixture.Bullet](w); n > 1 || life == 60 && (n != 1 || !w.Alive(visual)) {
					t.Fatalf("life %d: %d bullets; its visual is alive: %t", life, n, w.Alive(visual))
				}
				m.Run(16 * ms)
			}
			m.Run(sec)
			if r := a.Report(); life == 60 && len(ids) != 2 || r.Resimulations == 0 || r.EventsPlayed != 1 || r.EventsConfirmed != 1 || count[fixture.Bullet](a.World()) != 0 {
				t.Errorf("life %d: ids %v, %d bullets left, %+v", life, ids, count[fixture.Bullet](a.World()), r)
			}
		})
	}
}

func TestARefusedSpawnGoesAwayAndItsEventIsCancelled(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		m.Run(sec)
		a.Drop(nettest.Inputs())
		nettest.Hold(a, fixture.Input{Fire: true})
		m.RunUntil(20*ms, func() bool { return a.Report().EventsPlayed == 1 })
		nettest.Hold(a, fixture.Input{})
		if count[fixture.Bullet](a.World()) != 1 {
			t.Fatal("the bullet did not appear at once")
		}
		m.Run(400 * ms)
		a.Release(nettest.Inputs())
		if r := a.Report(); count[fixture.Bullet](a.World()) != 0 || r.EventsCancelled != 1 || r.EventsConfirmed != 0 {
			t.Errorf("%d bullets, and %+v", count[fixture.Bullet](a.World()), r)
		}
	})
}

func TestAnUnownedEntityCanBePredictedByAll(t *testing.T) {
	served(t, with(func(g *foretick.Game) {
		g.AddSystem(foretick.Simulate, "platform", func(c *foretick.Context) {
			for q := ecs.NewFilter1[foretick.Transform](c.World()).With(ecs.Type[foretick.AlwaysPredicted]()).Query(); q.Next(); {
				q.Get().Pos.Z = float64(c.Tick())
			}
		})
	}), func(t *testing.T, m *nettest.Match) {
		a := m.Join(lossy)
		var platform ecs.Entity
		m.InRules(func(c *foretick.Context) {
			platform = c.Spawn(0)
			ecs.Set(c.World(), platform, foretick.Transform{})
			ecs.Set(c.World(), platform, foretick.AlwaysPredicted{})
		})
		m.Run(5 * sec)
		if z := posOf(a.World(), platform).Z; z != float64(a.Context().Tick()) || a.Report().Corrections != 0 || a.Context().Tick() <= m.Tick() {
			t.Errorf("the platform is at %v on tick %d, with %v", z, a.Context().Tick(), a.Mispredictions())
		}
	})
}

func TestOthersAreDrawnSmoothlyUnderLoss(t *testing.T) {
	served(t, fixture.New, func(t *testing.T, m *nettest.Match) {
		a, steady := m.Join(lossy), m.Join(far)
		var e ecs.Entity
		m.InRules(func(c *foretick.Context) { e = fixture.Drift(c, geom.Vec3{}, geom.Vec2{X: 6}) })
		m.Run(5 * sec)
		a.SetFrames(func(int) time.Duration { return 10 * ms })
		m.Run(100 * ms)
		last, _ := foretick.Drawn[foretick.Transform](a.Context(), e)
		rough := 0
		for range 2000 {
			m.Run(10 * ms)
			now, _ := foretick.Drawn[foretick.Transform](a.Context(), e)
			if math.Abs(now.Pos.X-last.Pos.X-0.06) > 0.02 {
				rough++
			}
			last = now
		}
		delay, least := a.Report().InterpolationMillis, steady.Report().InterpolationMillis
		if t.Logf("%d of 2000 frames were off pace, %v ms back; a steady link is drawn %v ms back", rough, delay, least); rough > 40 || delay <= least || delay > 120 {
			t.Fail()
		}
	})
}

func TestInputsAreOnTimeFromTheFirstSecond(t *testing.T) {
	late, ticks := 0, 0
	for seed := range uint64(4) {
		nettest.Run(t, fixture.New, nettest.Config{Seed: seed + 1}, func(_ *testing.T, m *nettest.Match) {
			clients := wandering(m, lossy, lossy, lossy, lossy, lossy, lossy, lossy, lossy)
			m.Run(5 * sec)
			for _, c := range clients {
				late, ticks = late+c.Report().LateInputs, ticks+c.Report().Ticks
			}
		})
	}
	if t.Logf("%d of %d inputs were late", late, ticks); late > ticks/500 || ticks < 5000 {
		t.Fail()
	}
}

func TestARewindThatMovesAPawnIsACorrectionAndNamesItsCauseFirst(t *testing.T) {
	type (
		boots struct{ Speed float64 }
		wings struct{}
	)
	served(t, with(func(g *foretick.Game) {
		foretick.Replicate[boots](g)
		foretick.Replicate[wings](g)
		g.AddSystem(foretick.Simulate, "glide", func(c *foretick.Context) {
			for q := ecs.NewFilter2[boots, foretick.Transform](c.World()).Query(); q.Next(); {
				b, at := q.Get()
				at.Pos.X += b.Speed
				if ecs.Has[wings](c.World(), q.Entity()) {
					at.Pos.Z++
				}
			}
		})
	}), func(t *testing.T, m *nettest.Match) {
		a := m.Join(far)
		m.Ready()
		change := func(f func(w *ecs.World, body ecs.Entity)) (first string) {
			before := len(a.Mispredictions())
			m.InRules(func(c *foretick.Context) { f(c.World(), bodyOf(m, a)) })
			m.Run(sec + sec/60) // so that changes fall on ticks that are sent, and between them
			for _, wrong := range a.Mispredictions()[before:] {
				return wrong.Component + " " + wrong.Field
			}
			return ""
		}
		got := []string{change(func(w *ecs.World, e ecs.Entity) { ecs.Set(w, e, boots{}) })}
		for i := range 3 {
			got = append(got, change(func(w *ecs.World, e ecs.Entity) { ecs.Set(w, e, boots{float64(i + 1)}) }))
		}
		got = append(got, change(func(w *ecs.World, e ecs.Entity) { ecs.Set(w, e, wings{}) }))
		const speed = "nettest_test.boots Speed"
		if want := []string{"", speed, speed, speed, "nettest_test.wings "}; !slices.Equal(got, want) {
			t.Errorf("the first mispredictions are %q; want %q", got, want)
		}
		if r := a.Report(); r.Corrections != 4 || r.Resimulations != 5 || r.Mispredicted["nettest_test.boots.Speed"] != 3 || r.Mispredicted["nettest_test.wings"] != 1 {
			t.Errorf("%d corrections in %d rewinds, of %v", r.Corrections, r.Resimulations, r.Mispredicted)
		}
	})
}
