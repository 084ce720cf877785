package smoothing_test

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/net/nettest"
	"github.com/foretick/foretick/systems/internal/looptest"
	"github.com/foretick/foretick/systems/smoothing"
)

func Example() {
	g := foretick.NewGame("ships")
	smoothing.Install(g, smoothing.Config{HalfLife: 60 * time.Millisecond})
	g.AddSystem(foretick.Start, "ship", func(c *foretick.Context) {
		ecs.Set(c.World(), c.Spawn(0), foretick.Transform{Pos: geom.Vec3{X: 3}})
	})
	g.AddSystem(foretick.Present, "draw", func(c *foretick.Context) {
		for q := ecs.NewFilter1[smoothing.Visual](c.World()).Query(); q.Next(); {
			fmt.Println("a ship at", q.Get().Pos)
		}
	}, foretick.After(smoothing.VisualSystem))

	looptest.New(g).Step(1) // in a game, a session runs the ticks
	// Output: a ship at {3 0 0}
}

type stick struct {
	Y float64 `net:"step=1/64,min=-1,max=1"`
}

// A frame is where one world had and drew one player's puck.
type frame struct {
	world       *ecs.World
	body, drawn geom.Vec3
}

// newGame has no players package: each joiner gets a puck that drifts along X.
func newGame(config smoothing.Config, watched foretick.PlayerID, frames *[]frame, beforeInstall ...func(*foretick.Game)) func() *foretick.Game {
	return func() *foretick.Game {
		g := foretick.NewGame("pucks")
		for _, prepare := range beforeInstall {
			prepare(g)
		}
		foretick.UseInput[stick](g)
		smoothing.Install(g, config)
		g.AddSystem(foretick.Rules, "join", func(c *foretick.Context) {
			for _, j := range c.Joins() {
				ecs.Set(c.World(), c.Spawn(j.Player), foretick.Transform{})
			}
		})
		g.AddSystem(foretick.Simulate, "drift", func(c *foretick.Context) {
			for q := ecs.NewFilter1[foretick.Transform](c.World()).Query(); q.Next(); {
				q.Get().Pos = q.Get().Pos.Add(geom.Vec3{X: 1, Y: foretick.InputOf[stick](c, c.OwnerOf(q.Entity())).Y}.Scale(1.0 / 8))
			}
		})
		g.AddSystem(foretick.Present, "watch", func(c *foretick.Context) {
			for q := ecs.NewFilter2[smoothing.Visual, ecs.ChildOf](c.World()).Query(); q.Next(); {
				if v, of := q.Get(); c.OwnerOf(of.Parent) == watched {
					*frames = append(*frames, frame{c.World(), ecs.Get[foretick.Transform](c.World(), of.Parent).Pos, v.Pos})
				}
			}
		})
		return g
	}
}

func alter(m *nettest.Match, change func(*foretick.Transform)) {
	m.InRules(func(c *foretick.Context) {
		for q := ecs.NewFilter1[foretick.Transform](c.World()).Query(); q.Next(); {
			change(q.Get())
		}
	})
}

// between counts the frames drawn strictly between 0 and y.
func between(frames []frame, y float64) (n int) {
	for _, f := range frames {
		if f.drawn.Y > 0 && f.drawn.Y < y {
			n++
		}
	}
	return n
}

func TestACorrectionIsSmoothedUnlessItIsLargeOrTheGameSnaps(t *testing.T) {
	for _, c := range []struct {
		config smoothing.Config
		shove  float64
		smooth bool
	}{{smoothing.Config{}, 2, true}, {smoothing.Config{}, 4, false}, {smoothing.Config{SnapDistance: 5}, 4, true}, {smoothing.Config{Snap: true}, 2, false}} {
		var frames []frame
		nettest.Run(t, newGame(c.config, 1, &frames), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
			m.Join(nettest.Link{RTT: 100 * time.Millisecond})
			m.Ready()
			m.Run(time.Second)
			alter(m, func(at *foretick.Transform) { at.Pos.Y = c.shove })
			m.Run(time.Second)
		})
		if n := between(frames, c.shove); n > 20 || c.smooth != (n > 0) || frames[len(frames)-1].drawn.Y != c.shove {
			t.Errorf("%+v: %d frames on the way, ending at %v", c, n, frames[len(frames)-1].drawn)
		}
		for _, f := range frames {
			if f.body.Y != 0 && f.body.Y != c.shove {
				t.Fatalf("%+v: the body was at %v", c, f.body)
			}
		}
	}
}

func TestATeleportIsNeverDrawnOnTheWay(t *testing.T) {
	var frames []frame
	nettest.EveryModel(t, newGame(smoothing.Config{}, 1, &frames), nettest.Config{}, func(t *testing.T, m *nettest.Match) {
		link := nettest.Link{RTT: 100 * time.Millisecond, Jitter: 20 * time.Millisecond, Loss: 0.05}
		a, b := m.Join(link), m.Join(link)
		m.Ready()
		m.Run(time.Second)
		frames = nil
		for i := range 8 {
			alter(m, func(at *foretick.Transform) { at.Teleport(geom.Vec3{X: at.Pos.X, Y: float64(2 - 2*(i%2))}) })
			m.Run(time.Duration(300+17*i) * time.Millisecond)
		}
		arrived := map[*ecs.World]bool{}
		for _, f := range frames {
			arrived[f.world] = arrived[f.world] || f.drawn.Y == 2
		}
		if n := between(frames, 2); n != 0 || !arrived[a.World()] || !arrived[b.World()] {
			t.Errorf("%d of %d frames were on the way; arrived: %v", n, len(frames), arrived)
		}
	})
}

func TestARollbackIsSmoothedToo(t *testing.T) {
	largestStep := func(config smoothing.Config) (step float64) {
		var frames []frame
		nettest.Run(t, newGame(config, 1, &frames), nettest.Config{Model: foretick.Rollback, InputDelay: -1}, func(t *testing.T, m *nettest.Match) {
			link := nettest.Link{RTT: 90 * time.Millisecond}
			a, b := m.Join(link), m.Join(link)
			if m.Ready(); a.Player() != 1 {
				a, b = b, a
			}
			nettest.Script(a, func(c *foretick.Context, _ foretick.PlayerID) stick { return stick{float64(c.Tick()/40%2*2) - 1} })
			frames = nil
			m.Run(5 * time.Second)
			var last *frame
			for i, f := range frames {
				if f.world == b.World() {
					if last != nil {
						step = max(step, math.Abs(f.drawn.Y-last.drawn.Y))
					}
					last = &frames[i]
				}
			}
		})
		return step
	}
	snapped, smoothed := largestStep(smoothing.Config{Snap: true}), largestStep(smoothing.Config{})
	if t.Logf("largest step in a frame: %.2f m snapped, %.2f m smoothed", snapped, smoothed); snapped < 0.5 || smoothed > snapped*0.6 {
		t.Error("want a jump that smoothing spreads out")
	}
}

func TestAVisualGoesWithItsParentAndLocalsGetNone(t *testing.T) {
	l := looptest.New(newGame(smoothing.Config{}, 0, nil)())
	w := l.World()
	ecs.Set(w, w.SpawnLocal(), foretick.Transform{})
	l.Join(1, 2, 3)
	var pucks []ecs.Entity
	for q := ecs.NewFilter1[foretick.Owner](w).Query(); q.Next(); {
		pucks = append(pucks, q.Entity())
	}
	kept := smoothing.Of(w, pucks[2])
	l.InRules(func(*foretick.Context) {
		w.Despawn(pucks[0])
		ecs.Remove[foretick.Transform](w, pucks[1])
	})
	if n := ecs.NewFilter1[smoothing.Visual](w).Count(); n != 1 || !w.Alive(kept) || smoothing.Of(w, pucks[2]) != kept {
		t.Errorf("%d visuals, want only %v", n, kept)
	}
}

func TestAGamesOwnReconcileSurvivesInstallAndIsSmoothed(t *testing.T) {
	for _, when := range []string{"before", "after"} {
		var frames []frame
		corrected, gated := 0, 0
		customise := func(g *foretick.Game) {
			g.Replace(foretick.ReconcileSystem, func(c *foretick.Context) {
				corrections := c.Reconcile()
				smoothing.Absorb(c, corrections)
				corrected += len(corrections)
			})
			g.Configure(foretick.ReconcileSystem, foretick.If(func(*foretick.Context) bool {
				gated++
				return true
			}))
		}
		game := newGame(smoothing.Config{}, 1, &frames, customise)
		if when == "after" {
			game = func() *foretick.Game {
				g := newGame(smoothing.Config{}, 1, &frames)()
				customise(g)
				smoothing.Install(g, smoothing.Config{}) // as players.Install would, a second time
				return g
			}
		}
		nettest.Run(t, game, nettest.Config{}, func(_ *testing.T, m *nettest.Match) {
			m.Join(nettest.Link{RTT: 100 * time.Millisecond})
			m.Ready()
			m.Run(time.Second)
			alter(m, func(at *foretick.Transform) { at.Pos.Y = 2 })
			m.Run(time.Second)
		})
		if smoothed := between(frames, 2); corrected == 0 || gated == 0 || smoothed == 0 {
			t.Errorf("replaced %s Install: %d corrections seen, %d calls of the condition and %d frames smoothed", when, corrected, gated, smoothed)
		}
	}
}
