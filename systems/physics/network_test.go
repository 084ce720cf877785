package physics_test

import (
	"context"
	"path/filepath"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/save"
	"github.com/foretick/foretick/systems/grid"
	"github.com/foretick/foretick/systems/physics"
)

var (
	steady = nettest.Link{RTT: 150 * time.Millisecond}
	lossy  = nettest.Link{RTT: 100 * time.Millisecond, Jitter: 10 * time.Millisecond, Loss: 0.03}
)

// A stone is thrown by a player, and lasts for two seconds.
type stone struct{ Until foretick.Tick }

// heard is what a machine has played.
type heard struct {
	begins []foretick.Event[physics.BeginEvent]
	ends   int
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func put(c *foretick.Context, b physics.Body, at foretick.Transform) ecs.Entity {
	e := c.Spawn(0)
	must(physics.Add(c, e, b, at))
	return e
}

func putShared(c *foretick.Context, b physics.Body, at foretick.Transform) ecs.Entity {
	e := put(c, b, at)
	ecs.Set(c.World(), e, foretick.PredictedByViewers{})
	return e
}

// yard has walkers on a map, who predict each other and throw stones, among what furnish puts there.
func yard(furnish func(*foretick.Context)) func() *foretick.Game {
	install := onMap(`<object class="wall" x="14" y="2" width="2" height="5" rotation="20"/>`)
	return func() *foretick.Game {
		g := foretick.NewGame("yard")
		install(g)
		players.Install(g, players.Config{
			Place: func(_ *foretick.Context, p foretick.PlayerID) foretick.Transform { return place(3, float64(8+2*p%10)) },
			OnSpawn: func(c *foretick.Context, _ foretick.PlayerID, pawn ecs.Entity) {
				ecs.Set(c.World(), pawn, foretick.PredictedByViewers{})
			},
		})
		physics.Install(g, fromAbove)
		foretick.Replicate[stone](g)
		g.AddSystem(foretick.Start, "furnish", furnish)
		g.AddSystem(foretick.Simulate, "throw", throwStones, foretick.After(players.IntentSystem), foretick.Before(physics.StepSystem))
		foretick.OnEvent(g, func(c *foretick.Context, e foretick.Event[physics.BeginEvent]) {
			h := ecs.Local[heard](c.World())
			h.begins = append(h.begins, e)
		})
		foretick.OnEvent(g, func(c *foretick.Context, _ foretick.Event[physics.EndEvent]) { ecs.Local[heard](c.World()).ends++ })
		g.SetBot(func(uint64, foretick.Behaviour) foretick.Controls { return players.Control(rummage) })
		return g
	}
}

func clearStones(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter1[stone](w).Read(); q.Next(); {
		if c.Tick() >= q.Get().Until {
			w.Despawn(q.Entity())
		}
	}
}

func throwStones(c *foretick.Context) {
	w := c.World()
	clearStones(c)
	for q := ecs.NewFilter3[foretick.Transform, components.Intent, foretick.Owner](w).Read(); q.Next(); {
		at, in, owner := q.Get()
		if !in.Pressed.Has(components.Fire) {
			continue
		}
		e, ahead := c.Spawn(owner.Player), xy(1, 0).Rotate(in.Yaw)
		at.Pos = at.Pos.Add(ahead.WithZ(0))
		must(physics.Add(c, e, physics.Body{Shape: physics.Box(0.3, 0.2), Mass: 5, Restitution: 0.4, Friction: 0.5}, at))
		ecs.Set(w, e, physics.Velocity{Linear: ahead.Scale(25), Spin: 9})
		ecs.Set(w, e, stone{c.Tick() + 120})
	}
}

// rummage walks at one body after another, jumping and throwing.
func rummage(c *foretick.Context, p foretick.PlayerID) (in players.MoveIntent) {
	w, tick := c.World(), int(c.Tick())+37*int(p)
	me, _ := ecs.Read[foretick.Transform](w, players.LocalPawn(c, p))
	var goals []geom.Vec3
	for q := ecs.NewFilter2[foretick.Transform, physics.Body](w).Without(ecs.Type[stone]()).Read(); q.Next(); {
		at, _ := q.Get()
		goals = append(goals, at.Pos)
	}
	if len(goals) > 0 {
		in.Move = goals[tick/120%len(goals)].Sub(me.Pos).XY().Normalize()
		in.Yaw = in.Move.Angle()
	}
	if tick%170 < 3 {
		in.Buttons |= components.Jump
	}
	if tick%50 == 0 {
		in.Buttons |= components.Fire
	}
	return in
}

// clutter has one of everything. Its static bodies lie between the steps that onlookers get.
func clutter(c *foretick.Context) {
	for i := range 8 {
		b := physics.Body{Shape: everyShape(1)[[]string{"circle", "box", "capsule", "triangle"}[i%4]], Mass: 20, Friction: 0.4, Damping: 3, SpinDamping: 3}
		e := putShared(c, b, place(float64(7+i%4*2), float64(9+i/4*2)))
		ecs.Set(c.World(), e, physics.ContactEvents{LeastSpeed: 1, Ends: true})
	}
	post := put(c, wall(3, 0.3), foretick.Transform{Pos: geom.Vec3{X: 10.0031, Y: 13.507}, Yaw: 0.2049})
	gate := putShared(c, physics.Body{Shape: physics.Box(2, 0.2), Mass: 30, SpinDamping: 1}, place(12.5, 13.8))
	_, err := physics.Join(c, gate, physics.Joint{Kind: physics.Revolute, To: post, Anchor: xy(-1, 0), Spring: physics.Spring{Hertz: 0.5, DampingRatio: 0.7}})
	must(err)
	put(c, sensor(3, 3), place(6.004, 12.003))
}

func heardBy(c *nettest.Client) *heard { return ecs.Local[heard](c.World()) }

func TestAPlayerAloneIsPredictedExactly(t *testing.T) {
	nettest.Run(t, yard(clutter), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		us := m.Join(steady)
		m.Ready()
		m.Run(time.Second)
		joined := us.Report()
		us.Bot(foretick.Fight)
		m.Run(30 * time.Second)
		r := us.Report()
		if r.Resimulations != joined.Resimulations || r.EventsCancelled != joined.EventsCancelled || r.MetresMoved < 50 || len(heardBy(us).begins) < 40 || heardBy(us).ends < 40 {
			t.Errorf("got %+v after %d contacts; wrong: %v", r, len(heardBy(us).begins), us.Mispredictions())
		}
	})
}

func TestStandingOnASleeperThatIsNotPredictedIsExact(t *testing.T) {
	var block ecs.Entity
	furnish := func(c *foretick.Context) {
		low := cargo(physics.Box(4, 4), 50)
		low.Height = 0.303
		block = put(c, low, foretick.Transform{Pos: geom.Vec3{X: 8.0047, Y: 10.3}, Yaw: 0.7049})
	}
	nettest.Run(t, yard(furnish), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		us := m.Join(steady)
		m.Ready()
		m.Run(time.Second)
		nettest.Hold(us, players.MoveInput{Move: xy(1, 0)})
		m.Run(time.Second)
		at, _ := ecs.Read[foretick.Transform](us.World(), players.PawnOf(us.World(), us.Player()))
		m.Run(time.Second)
		if at.Pos.Z < 0.3 || us.Report().Resimulations != 0 || ecs.Has[foretick.Predicted](us.World(), block) {
			t.Errorf("the pawn was at %v; wrong: %v", at.Pos, us.Mispredictions())
		}
	})
}

func TestPushingWhatIsNotPredictedIsCorrectedAndConverges(t *testing.T) {
	var box ecs.Entity
	furnish := func(c *foretick.Context) { box = put(c, cargo(physics.Box(1, 3), 20), place(8, 10)) }
	nettest.Run(t, yard(furnish), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		us := m.Join(lossy)
		m.Ready()
		nettest.Hold(us, players.MoveInput{Move: xy(1, 0)})
		m.Run(3 * time.Second)
		nettest.Hold(us, players.MoveInput{})
		m.Run(3 * time.Second)
		m.RequireConverged()
		before := us.Report().Corrections
		m.Run(time.Second)
		at, _ := ecs.Read[foretick.Transform](us.World(), box)
		if r := us.Report(); before == 0 || r.Corrections != before || at.Pos.X < 15 {
			t.Errorf("the box is at %v after %d corrections, and then %d", at.Pos, before, r.Corrections)
		}
	})
}

// Another player strikes a ball. They slow down just before, so that the strike is first guessed too early.
func TestAContactPlaysOnceWhenACorrectionMovesIt(t *testing.T) {
	nettest.EveryModel(t, yard(func(*foretick.Context) {}), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		watcher, kicker := m.Join(lossy), m.Join(lossy)
		m.Ready()
		const kicks = 8
		for i := range kicks {
			m.InRules(func(c *foretick.Context) {
				for q := ecs.NewFilter1[physics.Body](c.World()).Read(); q.Next(); {
					c.World().Despawn(q.Entity())
				}
				ecs.Get[foretick.Transform](c.World(), players.PawnOf(c.World(), kicker.Player())).Teleport(geom.Vec3{X: 3, Y: 15})
				e := putShared(c, physics.Body{Shape: physics.Circle(0.5), Mass: 1, Restitution: 1}, place(5.9+float64(i)/25, 15))
				ecs.Set(c.World(), e, physics.ContactEvents{})
			})
			m.Run(300 * time.Millisecond)
			nettest.Script(kicker, func(c *foretick.Context, p foretick.PlayerID) players.MoveInput {
				if at, _ := ecs.Read[foretick.Transform](c.World(), players.LocalPawn(c, p)); at.Pos.X > 4.8 {
					return players.MoveInput{Move: xy(0.4, 0)}
				}
				return players.MoveInput{Move: xy(1, 0)}
			})
			m.Run(800 * time.Millisecond)
			nettest.Hold(kicker, players.MoveInput{})
			m.Run(300 * time.Millisecond)
		}
		m.RequireConverged()
		for _, c := range []*nettest.Client{watcher, kicker} {
			begins := heardBy(c).begins
			if len(begins) != kicks || begins[0].Value.Other != players.PawnOf(c.World(), kicker.Player()) || begins[0].Value.Speed < 1 {
				t.Errorf("player %d heard %d of %d: %+v", c.Player(), len(begins), kicks, begins)
			}
		}
	})
}

func TestAContactDoesNotNameWhatIsHidden(t *testing.T) {
	nettest.Run(t, yard(func(*foretick.Context) {}), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		us := m.Join(steady)
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			ecs.Set(c.World(), put(c, cargo(physics.Circle(1), 5), place(30, 15)), physics.ContactEvents{})
			ghost := put(c, ball(1), place(25, 15))
			ecs.Set(c.World(), ghost, physics.Velocity{Linear: xy(5, 0)})
			must(c.Hide(ghost, foretick.ToAll()))
		})
		m.Run(1500 * time.Millisecond)
		if begins := heardBy(us).begins; len(begins) != 1 || begins[0].Value.Other != 0 {
			t.Errorf("got %+v", begins)
		}
	})
}

func TestAContactWithWhatIsHiddenDoesNotSeemToEnd(t *testing.T) {
	nettest.Run(t, yard(func(*foretick.Context) {}), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		viewer, ghost := m.Join(steady), m.Join(steady)
		m.Ready()
		m.InRules(func(c *foretick.Context) {
			ecs.Set(c.World(), putShared(c, cargo(physics.Circle(0.5), 50000), place(5, 12)), physics.ContactEvents{Ends: true})
			must(c.Hide(players.PawnOf(c.World(), ghost.Player()), foretick.ToAll()))
		})
		m.Run(time.Second)
		nettest.Hold(ghost, players.MoveInput{Move: xy(1, 0)})
		m.Run(2 * time.Second)
		if heard := heardBy(viewer); len(heard.begins) != 1 || heard.begins[0].Value.Other != 0 || heard.ends != 0 {
			t.Errorf("the viewer heard %+v", heard)
		}
	})
}

func brawl(t *testing.T, m *nettest.Match) {
	clients := []*nettest.Client{m.Join(lossy), m.Join(lossy), m.Join(lossy)}
	m.Ready()
	for _, c := range clients {
		c.Bot(foretick.Fight)
	}
	m.Run(6 * time.Second)
	m.RequireConverged()
	if n := len(heardBy(clients[0]).begins); n < 10 {
		t.Errorf("only %d contacts were heard", n)
	}
}

func TestABrawlConvergesUnderEveryModel(t *testing.T) {
	nettest.EveryModel(t, yard(clutter), nettest.Config{}, brawl)
}

func TestNoStateIsKeptOutsideTheWorld(t *testing.T) {
	nettest.SyncTest(t, yard(clutter), nettest.Config{}, brawl)
}

func TestTheOrderOfQueriesChangesNothing(t *testing.T) {
	nettest.OrderTest(t, yard(clutter), nettest.Config{}, brawl)
}

func TestAReplayPlaysTheSame(t *testing.T) {
	file := filepath.Join(t.TempDir(), "brawl.replay")
	nettest.Run(t, yard(clutter), nettest.Config{Record: file}, brawl)
	s, err := play.Replay(yard(clutter), file, play.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if err := s.Run(context.Background()); err != nil || s.Report().Ticks < 360 {
		t.Errorf("got %v after %d ticks", err, s.Report().Ticks)
	}
}

func TestGauntlet(t *testing.T) {
	if counts := nettest.Gauntlet(t, yard(clutter), nettest.GauntletConfig{Sample: 3}); counts.Survived == 0 {
		t.Errorf("got %+v", counts)
	}
}

func TestASavedWorldGoesOnAsItWouldHave(t *testing.T) {
	l := newLab(t, fromSide)
	heap := l.heap(30, 1)
	l.join(heap[0], physics.Joint{To: heap[1]})
	l.run(2.5)
	var file *save.File
	l.InRules(func(c *foretick.Context) { file = save.ExportWorld(c) })
	l.began = nil

	loaded := newLab(t, fromSide)
	loaded.World().Spawn() // so that the ids differ
	loaded.InRules(func(c *foretick.Context) {
		_, err := save.Import(c, file)
		must(err)
	})
	l.run(3)
	loaded.run(3)
	space := physics.Gather(loaded.Context())
	for _, e := range heap {
		found := space.Overlap(physics.Circle(0), l.pos(e), 0, physics.Filter{}, nil)
		if len(found) != 1 || loaded.at(found[0]) != l.at(e) {
			t.Fatalf("at %v the loaded world has %v", l.pos(e), found)
		}
	}
	if len(loaded.began) != len(l.began) || len(l.began) == 0 {
		t.Errorf("%d contacts began in the loaded world, and %d in the first", len(loaded.began), len(l.began))
	}
}

func TestWhatAClientLacksOrDoesNotTouchCostsNoCorrection(t *testing.T) {
	beside := func(c *foretick.Context, b physics.Body) ecs.Entity {
		b.Shape = physics.Circle(4)
		putShared(c, ball(0.3), place(18.9, 17.9)) // within its bounds, and over a metre clear
		return put(c, b, place(15, 14))
	}
	for name, furnish := range map[string]func(*foretick.Context){
		"a sleeper near a spinning disc": func(c *foretick.Context) {
			ecs.Set(c.World(), beside(c, physics.Body{Kind: physics.Kinematic}), physics.Velocity{Spin: 1})
		},
		"a sleeper near a hidden sensor": func(c *foretick.Context) {
			must(c.Hide(beside(c, physics.Body{Kind: physics.Static, Sensor: true}), foretick.ToAll()))
		},
		"a predicted lift with a load that is not": func(c *foretick.Context) {
			lift := putShared(c, physics.Body{Kind: physics.Kinematic, Shape: physics.Box(1, 4)}, place(12, 16))
			ecs.Set(c.World(), lift, physics.Velocity{Linear: xy(1, 0)})
			put(c, cargo(physics.Box(1, 1), 5), place(14.3, 16))
		},
		"a predicted sensor with a visitor that is not": func(c *foretick.Context) {
			putShared(c, physics.Body{Kind: physics.Kinematic, Shape: physics.Box(4, 4), Sensor: true}, place(14, 16))
			ecs.Set(c.World(), put(c, ball(0.3), place(9, 16)), physics.Velocity{Linear: xy(2, 0)})
		},
		"a predicted lift that passes a sensor": func(c *foretick.Context) {
			lift := putShared(c, physics.Body{Kind: physics.Kinematic, Shape: physics.Box(1, 1)}, place(9, 16))
			ecs.Set(c.World(), lift, physics.Velocity{Linear: xy(3, 0)})
			ecs.Set(c.World(), lift, physics.ContactEvents{})
			put(c, sensor(1, 1), place(14.5, 16))
		},
		"a wall whose middle is out of sight": func(c *foretick.Context) { put(c, wall(1, 60), place(6, 38)) },
		"a gate that a kinematic post holds": func(c *foretick.Context) {
			post := put(c, physics.Body{Kind: physics.Kinematic, Shape: physics.Box(0.2, 0.2)}, place(6, 11.5))
			gate := putShared(c, physics.Body{Shape: physics.Box(0.2, 2), Mass: 30}, place(6, 10.5))
			_, err := physics.Join(c, post, physics.Joint{Kind: physics.Revolute, To: gate, Spring: physics.Spring{Hertz: 0.5}})
			must(err)
		},
	} {
		config := nettest.Config{Tune: func(p *foretick.Profile) { p.InterestRadius = 20 }}
		nettest.Run(t, yard(furnish), config, func(t *testing.T, m *nettest.Match) {
			us := m.Join(steady)
			m.Ready()
			m.Run(time.Second)
			joined := us.Report()
			nettest.Hold(us, players.MoveInput{Move: xy(1, 0)})
			m.Run(1200 * time.Millisecond)
			if r := us.Report(); r.Resimulations != joined.Resimulations || r.MetresMoved < 2 {
				t.Errorf("with %s, it moved %v m; wrong: %v", name, r.MetresMoved, us.Mispredictions())
			}
		})
	}
}

func TestABodyOnAChunkThatAClientLacksStaysPut(t *testing.T) {
	var box ecs.Entity
	game := func() *foretick.Game {
		g := foretick.NewGame("ledge")
		onGrid(func(at grid.Point) bool { return at.Y >= 10 })(g)
		players.Install(g, players.Config{Bare: true, Place: func(*foretick.Context, foretick.PlayerID) foretick.Transform { return place(3, 9) }})
		physics.Install(g, fromSide)
		g.AddSystem(foretick.Start, "furnish", func(c *foretick.Context) { box = putShared(c, crate(), place(17, 9.5)) })
		return g
	}
	nettest.Run(t, game, nettest.Config{Tune: func(p *foretick.Profile) { p.InterestRadius = 15 }}, func(t *testing.T, m *nettest.Match) {
		m.Run(time.Second)
		us := m.Join(steady)
		m.Run(3 * time.Second)
		lacks := !grid.Of(us.World()).Known(grid.Point{X: 17, Y: 10})
		if r := us.Report(); !lacks || !ecs.Has[foretick.Predicted](us.World(), box) || r.Corrections != 0 || r.SnapshotsCompared < 50 {
			t.Errorf("it lacks the chunk: %v; wrong: %v", lacks, us.Mispredictions())
		}
	})
}
