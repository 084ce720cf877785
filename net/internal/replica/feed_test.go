package replica

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/rng"
)

// stir gives every heat a new value on each tick.
func stir(c *foretick.Context) {
	dice := c.Random("stir", 0)
	for q := ecs.NewFilter1[heat](c.World()).Query(); q.Next(); {
		q.Get().Exact = dice.Float()
	}
}

func TestWithNoRadiusTheBudgetHoldsAllButWhatIsUrgent(t *testing.T) {
	for _, crowd := range []int{10, 300, 20000} {
		r := newRig(t, foretick.Profile{}, nil)
		g := r.join(channel{delay: 1}, 1)
		var plain, urgent ecs.Entity
		r.do(func(c *foretick.Context) {
			for range crowd {
				plain = c.Spawn(0)
				ecs.Set(c.World(), plain, heat{})
			}
			urgent = c.Spawn(2)
			ecs.Set(c.World(), urgent, heat{})
		})
		r.rules = stir
		r.run(30 * (2 + crowd/1500))
		updates, last := map[ecs.Entity]int{}, map[ecs.Entity]heat{}
		r.sent = func() {
			for _, e := range []ecs.Entity{plain, urgent} {
				if now := ecs.Get[heat](g.world(), e); now != nil && *now != last[e] {
					updates[e], last[e] = updates[e]+1, *now
				}
			}
		}
		kbps := r.kbps(g, 6)
		t.Logf("%d: %.1f kbps; %d updates of one in the crowd", crowd, kbps, updates[plain])
		if kbps > 65 || updates[urgent] != 180 || crowd == 10 && updates[plain] != 180 || crowd == 300 && (kbps < 58 || updates[plain] < 10) {
			t.Errorf("%d: a player's had %d updates", crowd, updates[urgent])
		}
	}
}

func TestChurnStarvesNeitherAJoinerNorWhatIsNewNorWhatIsGone(t *testing.T) {
	r := newRig(t, foretick.Profile{InterestRadius: 300}, nil)
	r.do(func(c *foretick.Context) { place(c, 1, 0, 0) })
	var bullets []ecs.Entity
	r.rules = func(c *foretick.Context) {
		for i := range 16 {
			bullets = append(bullets, mover(c, float64(i), 100, 0.5))
		}
		for ; len(bullets) > 960; bullets = bullets[1:] {
			c.World().Despawn(bullets[0])
		}
	}
	r.run(60)
	g := r.join(channel{delay: 1, loss: 0.02}, 1)
	if r.run(45); g.unsent > 0 {
		t.Errorf("after 1.5 s the joiner still waits for %d", g.unsent)
	}
	r.run(600)
	var chest, boss ecs.Entity
	r.do(func(c *foretick.Context) {
		chest, boss = place(c, 0, 0, 100), place(c, 0, 0, 200)
		ecs.Set(c.World(), boss, foretick.MissionCritical{})
	})
	if r.run(3); !g.world().Alive(boss) {
		t.Error("what is MissionCritical waits")
	}
	kbps := r.kbps(g, 2)
	ghosts := 0
	for q := ecs.NewFilter1[foretick.Transform](g.world()).Query(); q.Next(); {
		if st := g.mirror.find(store.Entity(q.Entity())); !r.world().Alive(q.Entity()) && st.left == 0 {
			ghosts++
		}
	}
	if t.Logf("%d entities, %d of them not known to be gone, at %.0f kbps", g.world().Len(), ghosts, kbps); !g.world().Alive(chest) || ghosts > 50 || g.world().Len() < 30 || kbps > 68 {
		t.Errorf("it has the chest: %t", g.world().Alive(chest))
	}
}

func TestAWideValueCostsAboutItsSizeUnderLossAndArrivesWhole(t *testing.T) {
	const charts, size = 40, 40 * 400 * 4
	r := newRig(t, foretick.Profile{BudgetKbps: 2000}, nil)
	g := r.join(channel{delay: 2, jitter: 1, loss: 0.1}, 1)
	r.run(5)
	idle := r.kbps(g, 1) * 125
	fill := func(c *foretick.Context) {
		dice := rng.New(uint64(c.Tick()))
		for q := ecs.NewFilter1[chart](c.World()).Query(); q.Next(); {
			for i := range q.Get().Cells {
				q.Get().Cells[i] = uint32(dice.Uint64())>>8<<8 | uint32(c.Tick()%256)
			}
		}
	}
	r.sent = func() {
		for q := ecs.NewFilter1[chart](g.world()).Query(); q.Next(); {
			if cells := q.Get().Cells; uint8(cells[0]) != uint8(cells[len(cells)-1]) {
				t.Fatal("a value is torn")
			}
		}
	}
	for round := range 2 {
		before := g.usage.Sent
		var last ecs.Entity
		r.do(func(c *foretick.Context) {
			for range charts * (1 - round) {
				ecs.Set(c.World(), c.Spawn(0), chart{})
			}
			fill(c)
			last = r.entities()[charts]
		})
		r.run(119)
		cost := (float64(g.usage.Sent-before) - 4*idle) / size
		if t.Logf("%.2f times its size", cost); cost > 1.3 || count[chart](g.world()) != charts || *ecs.Get[chart](g.world(), last) != *ecs.Get[chart](r.world(), last) {
			t.Errorf("it has %d of %d, after %d losses", count[chart](g.world()), charts, g.lost)
		}
	}
}

func TestAPredictedSetThatNeverFitsEndsItsClient(t *testing.T) {
	r := newRig(t, foretick.Profile{TickRate: 4, SendRate: 4}, nil)
	owner, other := r.join(channel{room: 200}, 1), r.join(channel{room: 200}, 2)
	r.do(func(c *foretick.Context) {
		for range 6000 {
			e := c.Spawn(1)
			ecs.Set(c.World(), e, heat{})
			ecs.Set(c.World(), e, foretick.OwnerOnly{})
		}
	})
	r.rules = stir
	if r.run(25); !errors.Is(owner.err, errOwnTooLarge) || other.err != nil {
		t.Errorf("got %v and %v", owner.err, other.err)
	}
}

func TestAChangeOfShapeCostsOnlyWhatIsNew(t *testing.T) {
	bytes := func(flip bool) int {
		r := newRig(t, foretick.Profile{}, nil)
		g := r.join(channel{delay: 1}, 1)
		var e ecs.Entity
		r.do(func(c *foretick.Context) {
			e = mover(c, 1234, 5678, 0.1)
			ecs.Set(c.World(), e, heat{0.1})
		})
		r.run(10)
		before := g.usage.Sent
		for range 10 {
			r.do(func(c *foretick.Context) {
				if flip {
					toggle(c.World(), e, marked{})
				}
			})
			r.run(9)
		}
		return g.usage.Sent - before
	}
	// Each change is in three records, until it is acked. A whole one takes 20 bytes.
	if extra := float64(bytes(true)-bytes(false)) / 30; extra > 4 || extra <= 0 {
		t.Errorf("a record with a new tag takes %.1f bytes more", extra)
	}
}

func TestTheServerKnowsWhereAClientDrewWhatIsSlow(t *testing.T) {
	r := newRig(t, foretick.Profile{InterestRadius: 400}, nil)
	g := r.join(channel{delay: 1, loss: 0.02}, 1)
	r.do(func(c *foretick.Context) { place(c, 1, 0, 0) })
	r.run(5)
	r.do(func(c *foretick.Context) {
		for _, x := range []float64{20, 100, 170, 250} {
			mover(c, x, 0, 0.1)
		}
	})
	r.rules = func(c *foretick.Context) {
		for q := ecs.NewFilter1[motion](c.World()).Query(); q.Next(); {
			q.Get().Vel.Y, _ = geom.SinCos(float64(c.Tick()) / 20)
			q.Get().Vel.Y /= 8
		}
	}
	r.run(40)
	compared, wrong := 0, 0
	for range 300 {
		view, drew := g.mirror.View, map[ecs.Entity]geom.Vec3{}
		for _, e := range r.entities() {
			if at, ok := foretick.Drawn[foretick.Transform]((*foretick.Context)(g.loop.Context()), e); ok {
				drew[e] = at.Pos
			}
		}
		r.run(2)
		g.feed.Drawn(view, func(s engine.Sight) {
			if compared++; s.Pos != drew[ecs.Entity(s.Entity)] {
				wrong++
			}
		})
	}
	// After a loss the client may have run out of samples, and the server cannot tell.
	if compared < 1000 || wrong > compared/50 {
		t.Errorf("%d of %d were not where the client drew them", wrong, compared)
	}
}

func TestWorkersMakeTheSameBytesAsOne(t *testing.T) {
	run := func(workers int) (all [][]byte) {
		r := newRig(t, foretick.Profile{InterestRadius: 40, Tiers: foretick.Tiers{CriticalRadius: 12, ImportantRadius: 24}}, nil)
		h := &havoc{dice: rng.New(1), size: 200}
		r.do(h.begin)
		for i := range 12 {
			r.join(channel{delay: i % 4, loss: 0.05}, engine.PlayerID(1+i%havocPlayers))
		}
		r.rules = h.rules
		r.code = func(job func(*Worker, int)) {
			var crew sync.WaitGroup
			for len(r.source.workers) < workers {
				r.source.NewWorker()
			}
			for n, w := range r.source.workers {
				crew.Go(func() {
					w.Reset()
					for i := n; i < len(r.clients); i += workers {
						job(w, i)
					}
				})
			}
			crew.Wait()
		}
		r.sent = func() {
			for _, g := range r.clients {
				for _, part := range g.feed.parts {
					all = append(all, slices.Clone(part.Data))
				}
			}
		}
		r.run(60)
		return all
	}
	if one, three := run(1), run(3); len(slices.Concat(one...)) < 20000 || !slices.EqualFunc(one, three, slices.Equal) {
		t.Errorf("the %d bytes differ", len(slices.Concat(one...)))
	}
}

func TestSomethingStillForMonthsMoves(t *testing.T) {
	const month = 30 * 24 * 3600 * 60
	r := newRig(t, foretick.Profile{}, nil)
	g := r.join(channel{}, 1)
	var e ecs.Entity
	r.do(func(c *foretick.Context) { e = place(c, 0, 0, 0) })
	for i, tick := range []engine.Tick{month, 13 * month} {
		r.run(3)
		r.loop.Seek(tick)
		for step := range 4 {
			r.do(func(c *foretick.Context) { ecs.Get[foretick.Transform](c.World(), e).Pos.Z = float64(10*i + step + 1) })
			if got, want := *ecs.Get[foretick.Transform](g.world(), e), *ecs.Get[foretick.Transform](r.world(), e); got != want {
				t.Errorf("on tick %d it is at %v; want %v", r.loop.Tick, got, want)
			}
		}
	}
}

func TestNothingGrowsWhileThingsComeAndGo(t *testing.T) {
	r := newRig(t, foretick.Profile{InterestRadius: 40, Tiers: foretick.Tiers{CriticalRadius: 12, ImportantRadius: 24}}, nil)
	h := &havoc{dice: rng.New(1), size: 40}
	r.do(h.begin)
	g := r.join(channel{delay: 1, loss: 0.05}, 1)
	r.rules = h.rules
	sizes := func() []int {
		f, m := g.feed, g.mirror
		return []int{len(f.slots), cap(f.marks), len(f.freePins), len(r.source.free), len(r.source.kinds), len(m.bySlot), len(m.freeStays), len(m.heard) + len(m.free), m.held / 1000}
	}
	r.run(600)
	early := sizes()
	r.run(3000)
	for i, late := range sizes() {
		if late > 2*early[i]+30 {
			t.Errorf("the sizes went from %v to %v", early, sizes())
		}
	}
}

func TestAClientThatHasReadNothingForLongCatchesUp(t *testing.T) {
	for _, sends := range []int{200, 1<<ackBits - 3, 1 << ackBits} {
		r := newRig(t, foretick.Profile{}, nil)
		g := r.join(channel{delay: 1}, 1)
		var e ecs.Entity
		r.do(func(c *foretick.Context) { e = mover(c, 0, 0, 0.25) })
		r.run(10)
		// What it says on waking is what it last knew.
		g.loss, g.deaf = 1, true
		parts, sent := g.parts, g.usage.Sent
		r.run(sends)
		spared := (g.usage.Sent - sent - 60*(g.parts-parts)) / sends
		g.loss, g.deaf = 0, false
		r.run(10)
		if behind := ecs.Get[foretick.Transform](r.world(), e).Pos.X - ecs.Get[foretick.Transform](g.world(), e).Pos.X; behind > 0.5 || sends > 1000 && spared > 5 {
			t.Errorf("after %d sends of %d bytes it is %v m behind", sends, spared, behind)
		}
	}
}
