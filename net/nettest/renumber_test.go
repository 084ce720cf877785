package nettest_test

import (
	"fmt"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/systems/smoothing"
)

// In the seedling game, players plant by several routes and pull up what they have planted.
// Each seedling carries a label that says which it is, whatever its id, and none ever moves.
type (
	gardening struct {
		// These are held in a guess, so they make seedlings that turn out never to have been.
		Owned, InQuery, Pull bool
		// At is the one tick on which to plant with neither an owner nor a query.
		At foretick.Tick
	}
	gardener struct{ Player foretick.PlayerID }
	seedling struct {
		Route  uint8
		Player foretick.PlayerID
		Tick   foretick.Tick
	}
	plantOrder struct{ Tick foretick.Tick }
	sprouted   struct{ Label seedling }
	tag        struct{ label seedling }
)

const (
	plantedOwned = iota + 1
	plantedInQuery
	plantedBare
	plantedByCommand
	plantedByParent
	gardeners = 4
)

func plant(c *foretick.Context, owner foretick.PlayerID, label seedling) {
	e := c.Spawn(owner)
	ecs.Set(c.World(), e, label)
	ecs.Set(c.World(), e, foretick.Transform{Pos: geom.Vec3{X: float64(label.Tick), Y: float64(label.Player), Z: float64(label.Route)}})
	foretick.Emit(c, e, foretick.ToAll(), sprouted{label})
}

func tendGarden(c *foretick.Context) {
	w, now := c.World(), c.Tick()
	for p := foretick.PlayerID(1); p <= gardeners; p++ {
		in := foretick.InputOf[gardening](c, p)
		if in.Owned {
			plant(c, p, seedling{plantedOwned, p, now})
		}
		if in.At == now {
			plant(c, 0, seedling{plantedBare, p, now})
			foretick.Emit(c, 0, foretick.ToAll(), sprouted{seedling{0, p, now}})
		}
	}
	for q := ecs.NewFilter1[gardener](w).Read(); q.Next(); {
		if p := q.Get().Player; foretick.InputOf[gardening](c, p).InQuery {
			plant(c, 0, seedling{plantedInQuery, p, now})
		}
	}
	for q := ecs.NewFilter1[seedling](w).Read(); q.Next(); {
		s := q.Get()
		if s.Route == plantedInQuery && now == s.Tick+2 {
			plant(c, 0, seedling{plantedByParent, s.Player, now})
		}
		if now > s.Tick+20 || foretick.InputOf[gardening](c, s.Player).Pull {
			w.Despawn(q.Entity())
		}
	}
}

// A gardenLog is what one machine's presentation has been told.
type gardenLog struct {
	played             map[seedling]bool
	known              map[seedling]bool
	byID               map[ecs.Entity]seedling
	renumbered, undone int
}

func gardenLogOf(w *ecs.World) *gardenLog {
	l := ecs.Local[gardenLog](w)
	if l.played == nil {
		*l = gardenLog{played: map[seedling]bool{}, known: map[seedling]bool{}, byID: map[ecs.Entity]seedling{}}
	}
	return l
}

func newGarden(fail func(format string, args ...any)) *foretick.Game {
	g := foretick.NewGame("garden")
	foretick.UseInput[gardening](g)
	foretick.Replicate[gardener](g)
	foretick.Replicate[seedling](g)
	foretick.DeclareEvent[sprouted](g, foretick.EventOptions{})
	smoothing.Install(g, smoothing.Config{})
	g.AddSystem(foretick.Start, "gardeners", func(c *foretick.Context) {
		for p := foretick.PlayerID(1); p <= gardeners; p++ {
			ecs.Set(c.World(), c.Spawn(0), gardener{p})
		}
	})
	g.AddSystem(foretick.Simulate, "tend", tendGarden)
	foretick.HandleCommand(g, foretick.CommandOptions{PerSecond: 60}, func(c *foretick.Context, from foretick.Caller, o plantOrder) (foretick.None, error) {
		plant(c, 0, seedling{plantedByCommand, from.Player, o.Tick})
		return foretick.None{}, nil
	})
	watchGarden(g, fail)
	return g
}

func watchGarden(g *foretick.Game, fail func(format string, args ...any)) {
	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[sprouted]) {
		l, label := gardenLogOf(c.World()), e.Value.Label
		if l.played[label] {
			fail("the event of %v played twice", label)
		}
		l.played[label] = true
		if source, alive := ecs.Read[seedling](c.World(), e.Source); alive && source != label {
			fail("the event of %v played on %v", label, source)
		}
	})
	// An addition is told after the removals of its frame, so this finds a seedling that did both.
	removedAt := map[seedling]foretick.Timing{}
	foretick.OnChange(g, func(c *foretick.Context, change foretick.Change[seedling]) {
		w, l := c.World(), gardenLogOf(c.World())
		switch change.Kind {
		case foretick.Changed:
			fail("%v changed into %v", change.Old, change.New)
		case foretick.Removed:
			removedAt[change.Old] = c.Timing()
			delete(l.known, change.Old)
			delete(l.byID, change.Entity)
		case foretick.Added:
			if l.known[change.New] || removedAt[change.New] == c.Timing() {
				fail("%v was added, and was there in the last frame", change.New)
			}
			l.known[change.New], l.byID[change.Entity] = true, change.New
			child := w.SpawnLocal()
			ecs.Set(w, child, ecs.ChildOf{Parent: change.Entity})
			ecs.Set(w, child, tag{change.New})
		}
	})
	foretick.OnRenumber(g, func(c *foretick.Context, r foretick.Renumbering) {
		l, byID := gardenLogOf(c.World()), map[ecs.Entity]seedling{}
		for old, label := range l.byID {
			now := r.Of(old)
			if now == 0 {
				l.undone++
				continue
			}
			if now != old {
				l.renumbered++
			}
			byID[now] = label
		}
		l.byID = byID
	})
	g.AddSystem(foretick.Present, "inspect", func(c *foretick.Context) {
		w, l := c.World(), gardenLogOf(c.World())
		for q := ecs.NewFilter2[tag, ecs.ChildOf](w).Read(); q.Next(); {
			child, of := q.Get()
			if parent, _ := ecs.Read[seedling](w, of.Parent); parent != child.label || l.byID[of.Parent] != parent {
				fail("the tag of %v is on %v, which the game's map has as %v", child.label, parent, l.byID[of.Parent])
			}
		}
		if n := count[seedling](w); count[tag](w) > n || len(l.byID) != n {
			fail("%d seedlings have %d tags and %d entries", n, count[tag](w), len(l.byID))
		}
	})
}

func gardenAtRandom(seed uint64, until foretick.Tick) func(*foretick.Context, foretick.PlayerID) gardening {
	return func(c *foretick.Context, p foretick.PlayerID) gardening {
		if c.Tick() > until {
			return gardening{}
		}
		r := rng.Keyed(seed, "garden", uint64(p), uint64(c.Tick()))
		in := gardening{Owned: r.Chance(0.1), InQuery: r.Chance(0.1), Pull: r.Chance(0.05)}
		if r.Chance(0.2) {
			in.At = c.Tick()
		}
		if r.Chance(0.05) {
			_, _ = foretick.SendCommand(c, p, plantOrder{c.Tick()}) // one that is refused plants nothing
		}
		return in
	}
}

func TestIdentitySurvivesRollbacksUnderLoss(t *testing.T) {
	const ticks = 300
	for seed := uint64(1); seed <= 3; seed++ {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			var faults []string
			fail := func(format string, args ...any) { faults = append(faults, fmt.Sprintf(format, args...)) }
			config := nettest.Config{Model: foretick.Rollback, Seed: seed, Seats: gardeners}
			nettest.Run(t, func() *foretick.Game { return newGarden(fail) }, config, func(t *testing.T, m *nettest.Match) {
				clients := []*nettest.Client{m.Join(near), m.Join(far), m.Join(lossy), m.Join(awful)}
				for _, c := range clients {
					nettest.Script(c, gardenAtRandom(seed, ticks))
				}
				m.RunUntil(60*sec, func() bool { return m.Tick() > ticks+60 })
				m.RequireConverged()
				for _, c := range clients {
					l, r := gardenLogOf(c.World()), c.Report()
					if l.renumbered < 50 || l.undone < 10 || r.EventsConfirmed < 500 {
						t.Errorf("player %d saw only %d renumbered, %d undone and %d events", c.Player(), l.renumbered, l.undone, r.EventsConfirmed)
					}
					if r.MaxCorrectionMetres > 0 {
						t.Errorf("player %d reports a correction of %v m, and nothing ever moved", c.Player(), r.MaxCorrectionMetres)
					}
				}
			})
			if len(faults) > 0 {
				t.Errorf("%d faults, of which the first is: %s", len(faults), faults[0])
			}
		})
	}
}
