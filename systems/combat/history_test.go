package combat_test

import (
	"math"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/internal/looptest"
)

// shootAt has player 1 look at a place and fire at it, with a view lag.
func shootAt(l *looptest.Loop, at geom.Vec3, lag float64) combat.Outcome {
	r := nextRequest(l, 1)
	r.Yaw = at.XY().Angle()
	looptest.Hold(l, 1, players.MoveInput{Yaw: r.Yaw}, lag)
	return ask(l, 1, r, lag)
}

// runnerAt is the place, after a tick, of a target that moves more than its width in each.
func runnerAt(tick float64) geom.Vec3 { return geom.Vec3{X: 30, Y: tick - 70} }

func withRunner(g *foretick.Game) {
	type runner struct{}
	foretick.Replicate[runner](g)
	g.AddSystem(foretick.Start, "runner", func(c *foretick.Context) { ecs.Set(c.World(), addDummy(c, runnerAt(0)), runner{}) })
	g.AddSystem(foretick.Simulate, "run", func(c *foretick.Context) {
		for q := ecs.NewFilter1[foretick.Transform](c.World()).With(ecs.Type[runner]()).Query(); q.Next(); {
			q.Get().Pos = runnerAt(float64(c.Tick()))
		}
	}, foretick.Before(foretick.PredictedCommandsSystem))
}

func TestAShotIsJudgedAtItsViewTime(t *testing.T) {
	for _, lag := range []float64{0, 0.5, 1, 6.25, 12.5, 21} {
		for _, off := range []float64{-1, 0, 1} {
			l := setup{weapon: pistol, extra: withRunner}.start()
			l.Step(29)
			drawn := float64(l.Tick()+1) - lag
			if got := shootAt(l, runnerAt(drawn+off), lag); (got == combat.Hit) != (off == 0) || !got.Fired() {
				t.Errorf("lag %v, aiming %v ticks ahead: %v", lag, off, got)
			}
			if r, ok := combat.LastRewound(l.World(), 1); !ok || r.Hit != (off == 0) || r.Hitbox.Base != runnerAt(drawn) {
				t.Errorf("lag %v: rewound to %+v, want %v", lag, r, runnerAt(drawn))
			}
		}
	}
}

func TestATeleportLeavesNoHitboxOnTheWay(t *testing.T) {
	for y, want := range map[float64]combat.Outcome{4: combat.Hit, 6: combat.Missed, 8: combat.Missed} {
		l := setup{weapon: pistol}.start()
		l.InRules(func(c *foretick.Context) { pawnsOwn[foretick.Transform](c.World(), 2).Pos.Y = 4 })
		l.InRules(func(c *foretick.Context) { pawnsOwn[foretick.Transform](c.World(), 2).Teleport(geom.Vec3{X: 10, Y: 8}) })
		if got := shootAt(l, geom.Vec3{X: 10, Y: y}, 1.5); got != want {
			t.Errorf("at Y %v: %v, want %v", y, got, want)
		}
	}
}

func TestCoverIsRewoundToo(t *testing.T) {
	for name, clear := range map[string]func(*ecs.World, ecs.Entity){
		"opened": func(w *ecs.World, door ecs.Entity) { ecs.Get[components.Obstacle](w, door).Open = true },
		"slid":   func(w *ecs.World, door ecs.Entity) { ecs.Get[foretick.Transform](w, door).Pos.Y = 2 },
		"swung": func(w *ecs.World, door ecs.Entity) {
			at := ecs.Get[foretick.Transform](w, door)
			at.Pos.Y, at.Yaw = 0.5, math.Pi/2
		},
	} {
		for lag, want := range map[float64]combat.Outcome{0: combat.Hit, 5: combat.Hit, 6: combat.Missed} {
			l := setup{weapon: pistol}.start()
			var door ecs.Entity
			l.InRules(func(c *foretick.Context) { door = addDoor(c) })
			l.InRules(func(c *foretick.Context) { clear(c.World(), door) })
			l.Step(4)
			if got := shootAt(l, geom.Vec3{X: 10}, lag); got != want {
				t.Errorf("%s 5 ticks ago, lag %v: %v, want %v", name, lag, got, want)
			}
		}
	}
}

func TestWithNoSampleItCannotRewind(t *testing.T) {
	l := setup{weapon: pistol}.start()
	l.ForgetHistory()
	if got := shootAt(l, geom.Vec3{X: 10}, 12); got != combat.CannotRewind || spent(l.World(), 1) != 0 {
		t.Errorf("with no history: %v, %d spent", got, spent(l.World(), 1))
	}
	if got := shootAt(l, geom.Vec3{X: 10}, 12); got != combat.Hit {
		t.Errorf("with one sample inside the window: %v", got)
	}
}

func crowd() *looptest.Loop {
	l := setup{weapon: pistol}.start()
	l.InRules(func(c *foretick.Context) {
		for i := range 2000 {
			addDummy(c, geom.Vec3{X: float64(20 + i%50*10), Y: float64(i / 50 * 10)})
		}
	})
	l.Step(30)
	return l
}

// BenchmarkACrowdOf2000 reports the time to record one tick and to judge one rewound shot.
func BenchmarkACrowdOf2000(b *testing.B) {
	l := crowd()
	spent := l.TimeSystems()
	for b.Loop() {
		shooter(l.World(), 1).ReadyAt, shooter(l.World(), 1).Slots[0].Loaded = 0, 9
		ask(l, 1, nextRequest(l, 1), 6.5)
	}
	b.ReportMetric(float64(spent(combat.HistorySystem))/float64(b.N), "ns/record")
	b.ReportMetric(float64(spent(foretick.PredictedCommandsSystem))/float64(b.N), "ns/shot")
}
