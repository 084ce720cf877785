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
