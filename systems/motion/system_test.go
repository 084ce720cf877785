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

// A shaft is a walker at the origin, a ceiling, and a lift 4 m wide.
type shaft struct {
	*looptest.Loop
	rider, lift ecs.Entity
	thickness   float64
}

const ceiling = 4

func newShaft(top, thickness float64) *shaft {
	g := foretick.NewGame("lift")
	motion.Install(g)
	s := &shaft{Loop: looptest.New(g), thickness: thickness}
	s.InRules(func(c *foretick.Context) {
		slab := func(half, top, thickness float64) ecs.Entity {
			e := c.Spawn(0)
			ecs.Set(c.World(), e, foretick.Transform{Pos: geom.Vec3{Z: top}})
			ecs.Set(c.World(), e, components.Obstacle{Box: geom.Box{Min: geom.Vec3{X: -half, Y: -half, Z: -thickness}, Max: geom.Vec3{X: half, Y: half}}})
			return e
		}
		slab(9, ceiling+0.5, 0.5)
		s.rider, s.lift = c.Spawn(0), slab(2, top, thickness)
		motion.AddWalker(c.World(), s.rider, motion.DefaultParams(), foretick.Transform{})
	})
	return s
}

// ride moves the lift's top to a height, and returns how high the walker's head came.
func (s *shaft) ride(t *testing.T, to, step float64) (highest float64) {
	t.Helper()
	p := motion.DefaultParams()
	for range 400 {
		s.InRules(func(c *foretick.Context) {
			lift, at := ecs.Get[foretick.Transform](c.World(), s.lift), ecs.Get[foretick.Transform](c.World(), s.rider).Pos
			over := max(math.Abs(at.X), math.Abs(at.Y)) < 2+p.Radius-0.01
			if over && at.Z < lift.Pos.Z-0.01 && at.Z+p.Height > lift.Pos.Z-s.thickness+0.01 {
				t.Fatalf("at %v it is inside the lift, whose top is at %v", at, lift.Pos.Z)
			}
			lift.Pos.Z += geom.Clamp(to-lift.Pos.Z, -step, step)
			highest = max(highest, at.Z+p.Height)
		})
	}
	return highest
}

func TestALiftNeverPutsAWalkerInsideASolid(t *testing.T) {
	for _, step := range []float64{1.0 / 64, 1.0 / 16, 3.0 / 32} {
		for _, thickness := range []float64{0.25, 5} {
			if head := newShaft(0, thickness).ride(t, ceiling, step); head > ceiling || head < ceiling-2*step {
				t.Errorf("at %v m a tick, its rider's head reached %v", step, head)
			}
		}
		if head := newShaft(3, 1).ride(t, 1, step); head != motion.DefaultParams().Height {
			t.Errorf("under one that came down at %v m a tick, its head reached %v", step, head)
		}
	}
}
