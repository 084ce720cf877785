package physics_test

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/physics"
)

// clacks is what a machine has played of the balls that players throw.
type clacks struct {
	// own counts the contacts between two balls of each player, and stray any other.
	own        [4]int
	stray      int
	renumbered int
}

// clackers has each press of Fire throw two balls on a rope, which meet on the third tick.
func clackers() *foretick.Game {
	g := foretick.NewGame("clackers")
	players.Install(g, players.Config{
		Place: func(_ *foretick.Context, p foretick.PlayerID) foretick.Transform { return place(0, 5*float64(p)) },
		OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
			ecs.Set(c.World(), pawn, foretick.PredictedByViewers{})
		},
	})
	physics.Install(g, fromAbove)
	foretick.Replicate[stone](g)
	g.AddSystem(foretick.Simulate, "throw", throwClackers, foretick.After(players.IntentSystem), foretick.Before(physics.StepSystem))
	foretick.OnRenumber(g, func(c *foretick.Context, _ foretick.Renumbering) { ecs.Local[clacks](c.World()).renumbered++ })
	foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[physics.BeginEvent]) {
		heard, thrower := ecs.Local[clacks](c.World()), c.OwnerOf(e.Source)
		if thrower != 0 && thrower == c.OwnerOf(e.Value.Other) && e.Source != e.Value.Other {
			heard.own[thrower]++
		} else {
			heard.stray++
		}
	})
	return g
}

func throwClackers(c *foretick.Context) {
	w := c.World()
	clearStones(c)
	// Join needs bodies that exist, so the query must end first.
	var throwers []ecs.Entity
	for q := ecs.NewFilter1[components.Intent](w).Read(); q.Next(); {
		if q.Get().Pressed.Has(components.Fire) {
			throwers = append(throwers, q.Entity())
		}
	}
	for _, pawn := range throwers {
		at, _ := ecs.Read[foretick.Transform](w, pawn)
		throwPair(c, c.OwnerOf(pawn), at.Pos)
	}
}

func throwPair(c *foretick.Context, by foretick.PlayerID, from geom.Vec3) {
	w := c.World()
	var balls [2]ecs.Entity
	for i, side := range [...]float64{-1, 1} {
		balls[i] = c.Spawn(by)
		must(physics.Add(c, balls[i], physics.Body{Shape: physics.Circle(0.2), Mass: 1, Restitution: 0.5}, place(from.X+1, from.Y+0.4*side)))
		ecs.Set(w, balls[i], physics.Velocity{Linear: xy(12, -5*side)})
		ecs.Set(w, balls[i], stone{c.Tick() + 40})
		ecs.Set(w, balls[i], foretick.PredictedByViewers{})
	}
	ecs.Set(w, balls[0], physics.ContactEvents{})
	_, err := physics.Join(c, balls[0], physics.Joint{To: balls[1], Limit: physics.Limit{Max: 1}, Collide: true})
	must(err)
}

// The balls meet while a client has them under provisional ids, or a peer under ids that a late input changes.
func TestAContactBetweenNewSpawnsPlaysOnceThoughTheirIDsChange(t *testing.T) {
	nettest.EveryModel(t, clackers, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		const throws, every = 10, 30
		clients := []*nettest.Client{m.Join(steady), m.Join(steady), m.Join(lossy)}
		m.Ready()
		m.Run(2 * time.Second)
		first := m.Tick() + 30
		for _, client := range clients {
			nettest.Script(client, func(c *foretick.Context, p foretick.PlayerID) (in players.MoveInput) {
				if since := int(c.Tick()-first) - int(p); since >= 0 && since < throws*every && since%every < 4 {
					in.Buttons = components.Fire
				}
				return in
			})
		}
		m.Run(7 * time.Second)
		m.RequireConverged()
		renumbered := 0
		for _, c := range clients {
			heard := ecs.Local[clacks](c.World())
			renumbered += heard.renumbered
			if heard.own != [...]int{0, throws, throws, throws} || heard.stray != 0 {
				t.Errorf("player %d heard %+v", c.Player(), *heard)
			}
		}
		if m.Model() == foretick.Rollback && renumbered < throws {
			t.Errorf("only %d rollbacks changed an id", renumbered)
		}
	})
}

// brittle is an empty yard, in which a stone breaks on whatever it touches.
func brittle() *foretick.Game {
	g := yard(func(*foretick.Context) {})()
	g.AddSystem(foretick.Simulate, "break", func(c *foretick.Context) {
		for _, k := range physics.Began(c) {
			for _, e := range [...]ecs.Entity{k.A, k.B} {
				if ecs.Has[stone](c.World(), e) {
					c.World().Despawn(e)
				}
			}
		}
	}, foretick.After(physics.StepSystem))
	return g
}

// The stone lasts from one tick, in which no snapshot has it, to over a round trip.
func TestAStoneThatBreaksPlaysOnceHoweverSoon(t *testing.T) {
	nettest.EveryModel(t, brittle, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		thrower, watcher := m.Join(steady), m.Join(steady)
		m.Ready()
		for i, x := range []float64{4.6, 5.4, 6, 7, 9, 11} {
			var target ecs.Entity
			m.InRules(func(c *foretick.Context) {
				target = putShared(c, cargo(physics.Circle(0.5), 500), place(x, 10))
				ecs.Set(c.World(), target, physics.ContactEvents{Ends: true})
			})
			m.Run(time.Second)
			corrections := thrower.Report().Corrections
			shootEvery(thrower, m.Tick()+20, 2, 1)
			m.Run(1200 * time.Millisecond)
			for _, c := range []*nettest.Client{thrower, watcher} {
				if heard := heardBy(c); len(heard.begins) != i+1 || heard.ends != i+1 {
					t.Fatalf("after throw %d, player %d has heard %d begin and %d end", i+1, c.Player(), len(heard.begins), heard.ends)
				}
			}
			if m.Model() == foretick.Server && thrower.Report().Corrections != corrections {
				t.Errorf("throw %d was corrected: %v", i+1, thrower.Mispredictions())
			}
			m.InRules(func(c *foretick.Context) { c.World().Despawn(target) })
		}
	})
}

func TestAContactEndsThoughBothItsSidesAreDespawned(t *testing.T) {
	var visitor ecs.Entity
	game := func() *foretick.Game {
		g := yard(func(c *foretick.Context) {
			ecs.Set(c.World(), put(c, sensor(3, 3), place(20, 15)), physics.ContactEvents{Ends: true})
			visitor = put(c, ball(0.2), place(20, 15))
		})()
		g.AddSystem(foretick.Simulate, "use-up", func(c *foretick.Context) {
			for _, k := range physics.Ended(c) {
				c.World().Despawn(k.A)
			}
		}, foretick.After(physics.StepSystem))
		return g
	}
	nettest.Run(t, game, nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		us := m.Join(steady)
		m.Run(2 * time.Second)
		m.InRules(func(c *foretick.Context) { c.World().Despawn(visitor) })
		m.Run(time.Second)
		if left := ecs.NewFilter1[physics.Body](us.World()).Count(); heardBy(us).ends != 1 || left != 0 {
			t.Errorf("it heard %d end, and has %d bodies", heardBy(us).ends, left)
		}
	})
}
