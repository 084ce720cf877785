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
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/net/transport"
	"github.com/foretick/foretick/rng"
)

// Noise changes on every tick, in a way that cannot be guessed.
type Noise struct {
	Bits uint32 `net:"snap"`
}

// updates is how often each entity's Noise was seen to change, and the longest wait.
type updates struct {
	count map[ecs.Entity]int
	last  map[ecs.Entity]time.Time
	worst time.Duration
}

var noisy = with(func(g *foretick.Game) {
	foretick.Replicate[Noise](g)
	g.AddSystem(foretick.Rules, "noise", func(c *foretick.Context) {
		for q := ecs.NewFilter1[Noise](c.World()).Query(); q.Next(); {
			r := rng.Keyed(1, "noise", uint64(q.Entity()), uint64(c.Tick()))
			q.Get().Bits = uint32(r.IntN(1 << 20))
		}
	})
	foretick.OnChange(g, func(c *foretick.Context, change foretick.Change[Noise]) {
		if u := ecs.Local[updates](c.World()); u.count != nil {
			if last, ok := u.last[change.Entity]; ok {
				u.worst = max(u.worst, time.Since(last))
			}
			u.count[change.Entity]++
			u.last[change.Entity] = time.Now()
		}
	})
})

func seeing(radius float64) nettest.Config {
	return nettest.Config{Profiling: true, Tune: func(p *foretick.Profile) { p.InterestRadius = radius }}
}

func noiseAt(c *foretick.Context, x float64) ecs.Entity {
	e := fixture.Drift(c, geom.Vec3{X: x}, geom.Vec2{})
	ecs.Set(c.World(), e, Noise{})
	return e
}

func tagged[T any](c *foretick.Context, e ecs.Entity) ecs.Entity {
	ecs.Set(c.World(), e, *new(T))
	return e
}

// observe runs the match, and returns each entity's updates a second at the client.
func observe(m *nettest.Match, c *nettest.Client, d time.Duration) (rate func(...ecs.Entity) float64, worst time.Duration) {
	u := ecs.Local[updates](c.World())
	*u = updates{count: map[ecs.Entity]int{}, last: map[ecs.Entity]time.Time{}}
	m.Run(d)
	counts := u.count
	return func(list ...ecs.Entity) (sum float64) {
		for _, e := range list {
			sum += float64(counts[e])
		}
		return sum / float64(len(list)) / d.Seconds()
	}, u.worst
}

func TestTierAndRadiusBoundaries(t *testing.T) {
	type probe struct {
		name string
		e    ecs.Entity
		hz   float64
		tier foretick.Tier
	}
	for _, radius := range []float64{300, 1000} {
		nettest.Run(t, noisy, seeing(radius), func(t *testing.T, m *nettest.Match) {
			a, other := m.Join(far), m.Join(near)
			m.Ready()
			var probes []probe
			var child ecs.Entity
			m.InRules(func(c *foretick.Context) {
				owned := func(p foretick.PlayerID, x float64) ecs.Entity {
					e := noiseAt(c, x)
					ecs.Set(c.World(), e, foretick.Owner{Player: p})
					return e
				}
				probes = []probe{
					{"inside 40 m", noiseAt(c, 39.9), 30, foretick.TierCritical},
					{"outside 40 m", noiseAt(c, -40.1), 12, foretick.TierImportant},
					{"inside 180 m", noiseAt(c, 179.9), 12, foretick.TierImportant},
					{"outside 180 m", noiseAt(c, 180.1), 2, foretick.TierBackground},
					{"inside the radius", noiseAt(c, -radius+0.1), 2, foretick.TierBackground},
					{"outside the radius", noiseAt(c, radius+0.1), 0, 0},
					{"a near NPC on schedule", tagged[foretick.OnSchedule](c, noiseAt(c, 179)), 12, foretick.TierImportant},
					{"a far NPC on schedule", tagged[foretick.OnSchedule](c, noiseAt(c, 181)), 0.5, foretick.TierScheduled},
					{"in an encounter", tagged[foretick.InEncounter](c, noiseAt(c, 290)), 12, foretick.TierImportant},
					{"mission critical", tagged[foretick.MissionCritical](c, noiseAt(c, 290)), 30, foretick.TierCritical},
					{"always relevant", tagged[foretick.AlwaysRelevant](c, noiseAt(c, 9000)), 2, foretick.TierBackground},
					{"another's pawn", owned(other.Player(), 290), 30, foretick.TierCritical},
					{"another's pawn out of range", owned(other.Player(), radius+1), 0, 0},
				}
				if radius > 600 {
					probes = append(probes,
						probe{"on schedule inside 600 m", tagged[foretick.OnSchedule](c, noiseAt(c, 599.9)), 0.5, foretick.TierScheduled},
						probe{"on schedule outside 600 m", tagged[foretick.OnSchedule](c, noiseAt(c, 600.1)), 0, 0})
				}
				child = c.Spawn(0)
				ecs.Set(c.World(), child, ecs.ChildOf{Parent: probes[5].e})
			})
			m.Run(3 * sec)
			rate, _ := observe(m, a, 20*sec)
			for _, p := range probes {
				if got := rate(p.e); math.Abs(got-p.hz) > 0.06 || a.World().Alive(p.e) != (p.hz > 0) || a.Context().TierOf(p.e) != p.tier {
					t.Errorf("radius %v, %s: %.2f Hz as %v; want %v as %v", radius, p.name, got, a.Context().TierOf(p.e), p.hz, p.tier)
				}
			}
			if m.RequireConverged(); a.World().Alive(child) {
				t.Error("the child of something out of range was sent")
			}
		})
	}
}

func TestWhatLeavesViewAndReturnsIsUpToDate(t *testing.T) {
	var seen []foretick.ChangeKind
	nettest.Run(t, with(func(g *foretick.Game) {
		foretick.Replicate[Gauge](g)
		foretick.OnChange(g, func(_ *foretick.Context, c foretick.Change[Gauge]) { seen = append(seen, c.Kind) })
	}), seeing(100), func(t *testing.T, m *nettest.Match) {
		a := m.Join(lossy)
		m.Ready()
		var npc ecs.Entity
		m.InRules(func(c *foretick.Context) {
			npc = tagged[Gauge](c, fixture.Drift(c, geom.Vec3{X: -95}, geom.Vec2{}))
			ecs.Get[fixture.Body](c.World(), bodyOf(m, a)).Target = npc
		})
		walkTo := func(x float64) {
			at := func() float64 { return posOf(m.Authority(), bodyOf(m, a)).X }
			way := math.Copysign(1, x-at())
			nettest.Hold(a, fixture.Input{X: way / 2})
			m.RunUntil(20*sec, func() bool { return (at()-x)*way > 0 })
			nettest.Hold(a, fixture.Input{})
			m.Run(sec)
		}
		target := func() *Gauge {
			return ecs.Get[Gauge](a.World(), ecs.Get[fixture.Body](a.World(), bodyOf(m, a)).Target)
		}
		// Dithering over the edge, and across a cell's border, costs no despawn.
		for _, x := range []float64{7, -2, 7} {
			if walkTo(x); target() == nil {
				t.Fatalf("it was lost at %v m", 95+x)
			}
		}
		if walkTo(12); target() != nil {
			t.Fatal("it is still there beyond the hysteresis")
		}
		m.InRules(func(c *foretick.Context) { ecs.Get[Gauge](c.World(), npc).Count = 42 })
		if walkTo(8); target() != nil {
			t.Fatal("it came back outside the radius")
		}
		if walkTo(3); target() == nil || target().Count != 42 || !slices.Equal(seen, []foretick.ChangeKind{foretick.Added, foretick.Removed, foretick.Added}) {
			t.Errorf("it came back as %v, after %v", target(), seen)
		}
	})
}

func TestAGamesFilterHidesEntitiesAndTheirEvents(t *testing.T) {
	nettest.Run(t, with(func(g *foretick.Game) {
		// Players see each other while their scores are equal.
		g.SetInterestFilter(func(c *foretick.Context, viewer foretick.PlayerID, e ecs.Entity) bool {
			score := func(p foretick.PlayerID) int32 {
				if b := ecs.Get[fixture.Body](c.World(), fixture.BodyOf(c.World(), p)); b != nil {
					return b.Score
				}
				return 0
			}
			return score(viewer) == score(c.OwnerOf(e))
		})
	}), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		a, b := m.Join(far), m.Join(far)
		m.Ready()
		setScore := func(n int32) {
			m.InRules(func(c *foretick.Context) { ecs.Get[fixture.Body](c.World(), bodyOf(m, a)).Score = n })
			m.Run(500 * ms)
		}
		setScore(1)
		nettest.Script(b, fixture.Wander(1, 5, true))
		if m.Run(3 * sec); a.World().Len() != 1 || a.Report().EventsPlayed != 0 || b.Report().EventsPlayed == 0 {
			t.Errorf("it has %d entities, and heard %d events", a.World().Len(), a.Report().EventsPlayed)
		}
		setScore(0)
		if m.Run(2 * sec); !a.World().Alive(bodyOf(m, b)) || !b.World().Alive(bodyOf(m, a)) || a.Report().EventsPlayed == 0 {
			t.Error("they do not see each other again")
		}
	})
}

func TestAnEntityChangesTierWithoutAJump(t *testing.T) {
	for _, way := range []float64{1, -1} {
		nettest.Run(t, fixture.New, seeing(300), func(t *testing.T, m *nettest.Match) {
			a := m.Join(nettest.Link{RTT: 100 * ms, Loss: 0.02})
			m.Ready()
			const speed = 6.0
			var e ecs.Entity
			m.InRules(func(c *foretick.Context) {
				e = tagged[foretick.OnSchedule](c, fixture.Drift(c, geom.Vec3{X: 150 - way*145}, geom.Vec2{X: way * speed}))
			})
			a.SetFrames(func(int) time.Duration { return 20 * ms })
			m.Run(5 * sec)
			last, _ := foretick.Drawn[foretick.Transform](a.Context(), e)
			tiers, fastest, still := map[foretick.Tier]bool{}, 0.0, 0
			for range 42 * 50 {
				m.Run(20 * ms)
				now, _ := foretick.Drawn[foretick.Transform](a.Context(), e)
				pace := (now.Pos.X - last.Pos.X) * way / (speed * 0.02)
				if last, fastest, tiers[a.Context().TierOf(e)] = now, max(fastest, pace), true; pace < 0.4 {
					still++
				}
			}
			if t.Logf("way %v: at most %.2f times its speed, and %d slow frames", way, fastest, still); len(tiers) != 3 || fastest > 2.6 || still > 4 {
				t.Errorf("through tiers %v", tiers)
			}
		})
	}
}

// demand fills the tiers, and returns their rates at a client and its kbps.
func demand(t *testing.T, budget, critical, important, background int) (rates [3]float64, kbps float64, r foretick.Report) {
	config := seeing(300)
	config.Tune = func(p *foretick.Profile) { p.InterestRadius, p.BudgetKbps = 300, budget }
	nettest.Run(t, noisy, config, func(t *testing.T, m *nettest.Match) {
		a := m.Join(nettest.Link{RTT: 100 * ms})
		m.Ready()
		var tiers [3][]ecs.Entity
		m.InRules(func(c *foretick.Context) {
			for tier, n := range []int{critical, important, background} {
				for range n {
					tiers[tier] = append(tiers[tier], noiseAt(c, []float64{10, 100, 250}[tier]))
				}
			}
		})
		m.Run(12 * sec)
		before := a.Report().BytesDown
		rate, worst := observe(m, a, 12*sec)
		for tier := range rates {
			rates[tier] = rate(tiers[tier]...)
			if slices.ContainsFunc(tiers[tier], func(e ecs.Entity) bool { return rate(e) == 0 }) || worst > 5*sec {
				t.Errorf("something in tier %d starved, or waited %v", tier, worst)
			}
		}
		kbps, r = float64(a.Report().BytesDown-before)/125/12, m.Report()
		t.Logf("budget %d for %d, %d and %d: %.1f kbps, peak %.0f, at %.2f Hz; the longest wait was %v", budget, critical, important, background, kbps, r.Players[0].DownPeakKbps, rates, worst)
	})
	return rates, kbps, r
}

func TestTheBudgetSlowsBackgroundThenImportantAndNeverCritical(t *testing.T) {
	if rates, kbps, _ := demand(t, -1, 10, 56, 330); kbps < 66 || kbps > 73 || rates[2] < 1.98 {
		t.Fatalf("with no budget this should be a demand just over 64 kbps")
	}
	if rates, kbps, _ := demand(t, 64, 10, 56, 330); kbps > 64 || kbps < 58 || rates[0] < 29.9 || rates[1] < 11.9 || rates[2] > 1.8 {
		t.Error("want Background alone slowed")
	}
	if rates, kbps, r := demand(t, 64, 10, 300, 400); kbps > 64 || rates[0] < 29.9 || rates[1] > 6 || rates[2] > 0.4 || r.Players[0].DownPeakKbps > 256 || r.Server.CriticalOverBudget != 0 {
		t.Error("want Important slowed too")
	}
	if rates, kbps, r := demand(t, 64, 100, 20, 20); kbps < 64 || rates[0] < 29.9 || r.Server.CriticalOverBudget < 20 {
		t.Errorf("want Critical sent all the same, and that reported; got %+v", *r.Server)
	}
}

// A narrow is a downlink that takes so many kbps, if that is not zero, and queues the rest without end.
type narrow struct {
	transport.Transport
	kbps  int
	free  time.Time // when the queue will be empty
	queue []transport.Packet
}

func (n *narrow) Receive(now time.Time) (transport.Packet, bool) {
	for p, ok := n.Transport.Receive(now); ok; p, ok = n.Transport.Receive(now) {
		if n.free.Before(p.At) {
			n.free = p.At
		}
		if n.kbps > 0 {
			n.free = n.free.Add(time.Duration(len(p.Data)+28) * 8 * ms / time.Duration(n.kbps))
		}
		n.queue = append(n.queue, transport.Packet{From: p.From, Data: slices.Clone(p.Data), At: n.free})
	}
	if len(n.queue) == 0 || n.queue[0].At.After(now) {
		return transport.Packet{}, false
	}
	p := n.queue[0]
	n.queue = n.queue[1:]
	return p, true
}

func TestANarrowLinksQueueStaysShort(t *testing.T) {
	// What is near is Critical, which no budget holds back. At 12 kbps the heads alone are too much.
	for _, c := range []struct{ kbps, x int }{{40, 100}, {100, 10}, {12, 100}} {
		nettest.Run(t, noisy, seeing(300), func(t *testing.T, m *nettest.Match) {
			down := &narrow{}
			a := m.JoinWith(nettest.Link{RTT: 50 * ms}, func(c *play.Config) { down.Transport, c.Transport = c.Transport, down })
			m.Ready()
			var all []ecs.Entity
			m.InRules(func(r *foretick.Context) {
				for range 200 {
					all = append(all, noiseAt(r, float64(c.x)))
				}
			})
			kbps := func(limit int) (kbps float64, queue time.Duration) {
				down.kbps = limit
				m.Run(15 * sec)
				before := a.Report().BytesDown
				for range 50 {
					m.Run(100 * ms)
					queue = max(queue, time.Until(down.free))
				}
				return float64(a.Report().BytesDown-before) / 125 / 5, queue
			}
			clear, _ := kbps(0)
			held, queue := kbps(c.kbps)
			rate, _ := observe(m, a, 5*sec)
			hz := rate(all...)
			after, _ := kbps(0)
			t.Logf("%.0f kbps; capped at %d, %.0f with a queue of %v and %.2f Hz; %.0f after", clear, c.kbps, held, queue, hz, after)
			if queue > 600*ms || held < 0.7*float64(c.kbps) || after < 0.9*clear || hz == 0 || m.Report().Server.Backoffs == 0 {
				t.Fail()
			}
		})
	}
}

func TestWhatIsDrawnLateIsDrawnOverItsWholeLifeThoughItsSlotIsTakenAtOnce(t *testing.T) {
	const speed, life = 20.0, 2 * sec
	for _, distance := range []float64{100, 250} {
		nettest.Run(t, with(sided), seeing(400), func(t *testing.T, m *nettest.Match) {
			a := m.Join(nettest.Link{RTT: 80 * ms, Loss: 0.03})
			m.Ready()
			m.Run(sec)
			var rocket, flame, heir ecs.Entity
			var xs []float64
			var end, heardAt float64
			film := func(d time.Duration) {
				for range d / (10 * ms) {
					m.Run(10 * ms)
					at, drawn := foretick.Drawn[foretick.Transform](a.Context(), rocket)
					if drawn {
						xs = append(xs, at.Pos.X)
					}
					if a.World().Alive(flame) != drawn {
						t.Fatalf("the rocket is drawn: %t, and its flame is not the same", drawn)
					}
					if heardAt == 0 && a.Report().EventsPlayed > 0 {
						heardAt = xs[len(xs)-1]
					}
				}
			}
			m.InRules(func(c *foretick.Context) {
				flame, rocket = c.Spawn(0), fixture.Drift(c, geom.Vec3{Y: distance}, geom.Vec2{X: speed})
				ecs.Set(c.World(), flame, ecs.ChildOf{Parent: rocket})
			})
			film(life)
			m.InRules(func(c *foretick.Context) {
				end = posOf(c.World(), rocket).X
				foretick.Emit(c, rocket, foretick.ToViewers(), fixture.Shot{})
				c.World().Despawn(rocket)
				c.Spawn(0)
				heir = fixture.Drift(c, geom.Vec3{X: 1}, geom.Vec2{})
			})
			film(200 * ms)
			came := a.World().Alive(heir)
			film(2 * sec)
			if first, last := xs[0], xs[len(xs)-1]; first > 1.5 || end-last > 1.5 || end-heardAt > 1.5 || math.Abs(float64(len(xs))-200) > 12 {
				t.Errorf("at %v m it was drawn on %d frames from %.1f to %.1f, and heard at %.1f; it went at %.1f", distance, len(xs), first, last, heardAt, end)
			}
			if uint32(heir) != uint32(rocket) || !came || a.World().Alive(rocket) {
				t.Errorf("%v took the place of %v, and came at once: %t", heir, rocket, came)
			}
		})
	}
}

func TestAClientPaysForItsSurroundingsAlone(t *testing.T) {
	bytes := func(populate func(c *foretick.Context)) (n int) {
		nettest.Run(t, noisy, seeing(100), func(_ *testing.T, m *nettest.Match) {
			a := m.Join(far)
			m.Ready()
			m.InRules(func(c *foretick.Context) {
				for i := range 50 {
					noiseAt(c, float64(2*i))
				}
				populate(c)
			})
			m.Run(10 * sec)
			m.RequireConverged()
			m.Run(sec - time.Duration(m.Tick()%60)*sec/60)
			before := a.Report().BytesDown
			m.Run(4 * sec)
			n = a.Report().BytesDown - before
		})
		return n
	}
	crowd := func(n int) func(*foretick.Context) {
		return func(c *foretick.Context) {
			for i := range n {
				noiseAt(c, 200+float64(i))
			}
		}
	}
	small, large := bytes(crowd(150)), bytes(crowd(1950))
	dormant := bytes(func(c *foretick.Context) {
		for i := range 10000 {
			fixture.Drift(c, geom.Vec3{X: float64(i % 50), Y: float64(i / 200)}, geom.Vec2{})
		}
	})
	if t.Logf("%d bytes; %d in a world ten times larger; %d among 10,000 dormant", small, large, dormant); large > small || dormant > small*1003/1000 || small < 15000 {
		t.Fail()
	}
}

func TestTheProfileSaysWhereTheBytesWent(t *testing.T) {
	config := seeing(300)
	nettest.Run(t, commanded, config, func(t *testing.T, m *nettest.Match) {
		a := wandering(m, near, near)[0]
		m.Ready()
		m.InRules(func(c *foretick.Context) { fixture.Drift(c, geom.Vec3{X: 100}, geom.Vec2{Y: 1}) })
		send(t, a, Earn{Body: bodyOf(m, a)})
		m.Run(5 * sec)
		for who, traffic := range map[string]*foretick.Traffic{"server": m.Report().Traffic, "client": a.Traffic()} {
			for name, n := range map[string]int{
				"component": traffic.Components["foretick.Transform"], "field": traffic.Fields["fixture.Body.Vel.X"], "kind": traffic.Kinds["Drifter Transform"],
				"critical": traffic.Tiers["critical"], "important": traffic.Tiers["important"], "command": traffic.Commands["nettest_test.Earn"], "event": traffic.Events["fixture.Shot"],
			} {
				if n == 0 {
					t.Errorf("the %s has no bytes for the %s: %+v", who, name, *traffic)
				}
			}
		}
		if r := a.Report(); a.Traffic().Tiers["critical"] > r.BytesDown || len(m.Report().Systems) == 0 {
			t.Errorf("got %+v for %d bytes", *a.Traffic(), r.BytesDown)
		}
	})
}
