package motion_test

import (
	"math"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/looptest"
	"github.com/foretick/foretick/systems/motion"
)

// A yard is a walker and an obstacle that Rules move. Its methods count in metres.
type yard struct {
	*looptest.Loop
	scale         float64
	walker, mover ecs.Entity
}

func box(x0, y0, z0, x1, y1, z1 float64) geom.Box {
	return geom.Box{Min: geom.Vec3{X: x0, Y: y0, Z: z0}, Max: geom.Vec3{X: x1, Y: y1, Z: z1}}
}

func newYard(scale float64, start geom.Vec3, mover geom.Box, walls ...geom.Box) *yard {
	g := foretick.NewGame("yard")
	g.SetScale(scale)
	motion.Install(g)
	y := &yard{Loop: looptest.New(g), scale: scale}
	y.InRules(func(c *foretick.Context) {
		for _, b := range append(walls, mover) {
			y.mover = c.Spawn(0)
			ecs.Set(c.World(), y.mover, foretick.Transform{})
			ecs.Set(c.World(), y.mover, components.Obstacle{Box: geom.Box{Min: b.Min.Scale(scale), Max: b.Max.Scale(scale)}})
		}
		y.walker = c.Spawn(0)
		motion.AddWalker(c.World(), y.walker, motion.DefaultParams(), foretick.Transform{Pos: start.Scale(scale)})
	})
	y.Step(2)
	return y
}

func (y *yard) pos() geom.Vec3 {
	at, _ := ecs.Read[foretick.Transform](y.World(), y.walker)
	return at.Pos.Scale(1 / y.scale)
}

func (y *yard) change(e ecs.Entity, f func(*foretick.Transform)) {
	y.InRules(func(c *foretick.Context) { f(ecs.Get[foretick.Transform](c.World(), e)) })
}

// drive moves the obstacle by a step on each of some ticks, and returns the walker's greatest X.
func (y *yard) drive(ticks int, step geom.Vec3) (furthest float64) {
	for range ticks {
		y.change(y.mover, func(at *foretick.Transform) { at.Pos = at.Pos.Add(step.Scale(y.scale)) })
		furthest = max(furthest, y.pos().X)
	}
	y.Step(1)
	return furthest
}

func (y *yard) require(t *testing.T, want geom.Vec3) {
	t.Helper()
	if y.pos().Dist(want) > 0.04 {
		t.Errorf("at scale %v the walker is at %v; want %v", y.scale, y.pos(), want)
	}
}

var (
	raft     = box(-2, -2, 0, 2, 2, 1)
	onRaft   = geom.Vec3{X: 1, Z: 1}
	eastward = geom.Vec3{X: 0.05}
)

func TestAPlatformCarriesItsRider(t *testing.T) {
	for _, scale := range []float64{1, 20} {
		y := newYard(scale, onRaft, raft)
		y.drive(100, geom.Vec3{X: 0.05, Z: 0.5})
		y.require(t, geom.Vec3{X: 6, Z: 51})
		y.drive(100, geom.Vec3{Y: 0.02, Z: -0.5})
		y.require(t, geom.Vec3{X: 6, Y: 2, Z: 1})
		for range 50 {
			y.change(y.mover, func(at *foretick.Transform) { at.Yaw += math.Pi / 50 })
		}
		y.Step(1)
		y.require(t, geom.Vec3{X: 4, Y: 2, Z: 1})
	}
}

func TestAWallWipesARiderOffItsPlatform(t *testing.T) {
	y := newYard(1, onRaft, raft, box(3, -9, 1.25, 3.125, 9, 4))
	if furthest := y.drive(200, eastward); furthest > 2.6 {
		t.Errorf("it was carried to %v, into the wall", furthest)
	}
	if y.pos().Z != 0 {
		t.Errorf("it ended at %v; want it on the floor", y.pos())
	}
}

func TestAJumpComesDownOnThePlatform(t *testing.T) {
	y := newYard(1, onRaft, raft)
	y.drive(10, eastward)
	hold := func(b components.Buttons) {
		y.InRules(func(c *foretick.Context) {
			ecs.Get[components.Intent](c.World(), y.walker).Held = b
			ecs.Get[foretick.Transform](c.World(), y.mover).Pos.X += eastward.X
		})
	}
	hold(components.Jump)
	hold(0)
	y.drive(20, eastward)
	if y.pos().Z < 2 {
		t.Fatalf("it did not jump: %v", y.pos())
	}
	y.drive(68, eastward)
	if got := y.pos(); got.Z != 1 || math.Abs(got.X-6) > 0.5 {
		t.Errorf("it came down at %v; want it near X 6", got)
	}
}

func TestATeleportEndsARide(t *testing.T) {
	y := newYard(1, onRaft, raft)
	y.change(y.mover, func(at *foretick.Transform) { at.Teleport(geom.Vec3{X: 50}) })
	y.Step(60)
	y.require(t, geom.Vec3{X: 1})

	y = newYard(1, onRaft, raft)
	y.InRules(func(c *foretick.Context) {
		ecs.Get[foretick.Transform](c.World(), y.mover).Yaw = 1
		ecs.Get[foretick.Transform](c.World(), y.walker).Pos = geom.Vec3{X: 50}
	})
	y.Step(2)
	y.require(t, geom.Vec3{X: 50})
}

func TestAFlushPlatformLeavesOneWhoStandsBesideIt(t *testing.T) {
	y := newYard(1, geom.Vec3{Y: 2.25}, box(-2, -2, -1, 2, 2, 0))
	y.drive(20, eastward)
	y.require(t, geom.Vec3{Y: 2.25})
}

func TestAnObstaclePushesAWalkerUpAStep(t *testing.T) {
	for _, scale := range []float64{1, 20} {
		y := newYard(scale, geom.Vec3{X: 1}, box(-1, -2, 0.5, 0, 2, 2), box(3, -9, 0, 9, 9, 0.25))
		y.drive(100, eastward)
		y.require(t, geom.Vec3{X: 5.4, Z: 0.25})
	}
}

func TestAPinnedWalkerIsNeverPushedThroughAWall(t *testing.T) {
	wall := box(3, -40, 0, 3.125, 40, 4)
	for _, scale := range []float64{1, 20} {
		for _, speed := range []float64{0.02, 0.3, 0.9} {
			for _, ram := range []geom.Box{box(-0.25, -2, 0, 0, 2, 2), box(-30, -2, 0, 0, 2, 2), box(-30, -30, 0, 0, 30, 2)} {
				y := newYard(scale, geom.Vec3{X: 1}, ram, wall)
				furthest := y.drive(int(3/speed), geom.Vec3{X: speed})
				if furthest > 2.601 || speed < 0.5 && furthest < 2.4 {
					t.Errorf("%v at %v m a tick pushed it to %v", ram, speed, furthest)
				}
			}
		}
	}
}

func TestAWalkerThatIsAnObstacleDoesNotPushItself(t *testing.T) {
	y := newYard(1, geom.Vec3{X: 9}, raft)
	y.InRules(func(c *foretick.Context) {
		ecs.Set(c.World(), y.walker, components.Obstacle{Box: box(-0.25, -0.25, 0, 0.25, 0.25, 2)})
	})
	y.Step(10)
	y.require(t, geom.Vec3{X: 9})
}

func TestAJumpComesDownWhereItLeftThePlatform(t *testing.T) {
	for _, velocity := range []geom.Vec3{{X: 5}, {X: 20}, {Z: 10}, {X: 8, Z: 8}} {
		y := newYard(1, geom.Vec3{Z: 1}, raft)
		y.InRules(func(c *foretick.Context) { ecs.Set(c.World(), y.mover, foretick.AlwaysPredicted{}) })
		highest := 0.0
		for tick := range 150 {
			y.InRules(func(c *foretick.Context) {
				platform, buttons := ecs.Get[foretick.Transform](c.World(), y.mover), components.Buttons(0)
				highest = max(highest, y.pos().Z-platform.Pos.Z-1)
				platform.Pos = platform.Pos.Add(velocity.Scale(c.Dt()))
				if tick == 30 {
					buttons = components.Jump
				}
				ecs.Get[components.Intent](c.World(), y.walker).Hold(buttons, c.Tick())
			})
		}
		y.Step(1)
		if want := velocity.Scale(2.5).Add(geom.Vec3{Z: 1}); y.pos().Dist(want) > 0.05 || highest < 1 {
			t.Errorf("at %v it jumped %v m, and is at %v; want %v", velocity, highest, y.pos(), want)
		}
	}
}
