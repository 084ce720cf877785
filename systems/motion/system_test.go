package motion_test

import (
	"math"
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/internal/looptest"
	"github.com/foretick/foretick/systems/motion"
)

func TestAWalkerObeysItsIntentDoorsAndHitstops(t *testing.T) {
	g := foretick.NewGame("walk")
	motion.Install(g)
	motion.Install(g)
	l := looptest.New(g)
	w := l.World()
	var npc, door ecs.Entity
	l.InRules(func(c *foretick.Context) {
		npc, door = c.Spawn(0), c.Spawn(0)
		motion.AddWalker(w, npc, motion.DefaultParams(), foretick.Transform{})
		*ecs.Get[components.Intent](w, npc) = components.Intent{Move: geom.Vec2{X: 1}, Yaw: 1}
		ecs.Set(w, door, foretick.Transform{Pos: geom.Vec3{X: 3}, Yaw: math.Pi / 2})
		ecs.Set(w, door, components.Obstacle{Box: geom.Box{Min: geom.Vec3{X: -1, Y: -0.125}, Max: geom.Vec3{X: 1, Y: 0.125, Z: 3}}})
	})
	l.Step(120)
	shut := *ecs.Get[foretick.Transform](w, npc)
	if math.Abs(shut.Pos.X-2.475) > 0.01 || math.Abs(shut.Yaw-1) > 0.001 {
		t.Fatalf("at a shut door it stands at %+v", shut)
	}
	l.InRules(func(c *foretick.Context) {
		ecs.Get[components.Obstacle](w, door).Open = true
		clocks.Hitstop(c, time.Second, clocks.Motion)
	})
	if l.Step(60); *ecs.Get[foretick.Transform](w, npc) != shut {
		t.Error("it moved during a hitstop")
	}
	if l.Step(60); ecs.Get[foretick.Transform](w, npc).Pos.X < 7 {
		t.Errorf("a second after the door opened it is at %v", ecs.Get[foretick.Transform](w, npc).Pos)
	}
}

func TestASlowWalkerKeepsItsSpeed(t *testing.T) {
	g := foretick.NewGame("walk")
	motion.Install(g)
	l := looptest.New(g)
	var npc ecs.Entity
	l.InRules(func(c *foretick.Context) {
		npc = c.Spawn(0)
		motion.AddWalker(c.World(), npc, motion.DefaultParams(), foretick.Transform{})
		ecs.Get[components.Intent](c.World(), npc).Move.X = 0.005
	})
	l.Step(600)
	if got := ecs.Get[foretick.Transform](l.World(), npc).Pos.X; math.Abs(got/0.25-1) > 0.03 {
		t.Errorf("10 s at 0.025 m/s came to %v m", got)
	}
}

func TestALiftCarriesAWalkerOnlyAsFarAsThereIsRoom(t *testing.T) {
	const ceiling = 4
	for _, step := range []float64{1.0 / 64, 1.0 / 16, 3.0 / 32} {
		g := foretick.NewGame("lift")
		motion.Install(g)
		l := looptest.New(g)
		w, p := l.World(), motion.DefaultParams()
		var rider, lift ecs.Entity
		l.InRules(func(c *foretick.Context) {
			slab := func(bottom, top float64) ecs.Entity {
				e := c.Spawn(0)
				ecs.Set(w, e, foretick.Transform{})
				ecs.Set(w, e, components.Obstacle{Box: geom.Box{Min: geom.Vec3{X: -2, Y: -2, Z: bottom}, Max: geom.Vec3{X: 2, Y: 2, Z: top}}})
				return e
			}
			slab(ceiling, ceiling+0.5)
			rider, lift = c.Spawn(0), slab(-0.25, 0)
			motion.AddWalker(w, rider, p, foretick.Transform{})
		})
		highest := 0.0
		for range 400 {
			l.InRules(func(*foretick.Context) {
				at := ecs.Get[foretick.Transform](w, lift)
				at.Pos.Z = min(at.Pos.Z+step, ceiling)
			})
			highest = max(highest, ecs.Get[foretick.Transform](w, rider).Pos.Z+p.Height)
		}
		if feet := ecs.Get[foretick.Transform](w, rider).Pos.Z; highest > ceiling || highest < ceiling-2*step || feet != 0 {
			t.Errorf("at %v m a tick its head reached %v, and its feet ended at %v", step, highest, feet)
		}
	}
}
