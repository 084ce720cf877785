package physics_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/motion"
	"github.com/foretick/foretick/systems/physics"
)

func (l *lab) walker(at foretick.Transform, move geom.Vec2) ecs.Entity {
	e := l.World().Spawn()
	motion.AddWalker(l.World(), e, motion.DefaultParams(), at)
	ecs.Set(l.World(), e, components.Intent{Move: move})
	return e
}

func cargo(shape physics.Shape, mass float64) physics.Body {
	return physics.Body{Shape: shape, Mass: mass, Damping: 4, SpinDamping: 4, FixedRotation: true}
}

func TestAWalkerPushesABodySmoothlyAndAHeavyOneSlowly(t *testing.T) {
	for _, scale := range []float64{1, 32} {
		for _, shape := range []physics.Shape{physics.Box(scale, scale), physics.Circle(scale / 2)} {
			// It pushes with its mass times its acceleration, 4,800 N, against 4 N for each kg and m/s.
			for mass, speed := range map[float64]float64{20: 4.9, 600: 2.1, 40000: 0.03} {
				l := newLab(t, fromAbove, func(g *foretick.Game) { g.SetScale(scale) })
				load := l.add(cargo(shape, mass), place(2*scale, 0))
				l.run(1)
				pusher := l.walker(place(0, 0), xy(1, 0))
				l.run(3)
				for range 60 {
					before := l.pos(pusher).X
					l.tick()
					l.near("the walker's speed", (l.pos(pusher).X-before)*60/scale, speed, 0.02+speed*0.1)
					l.near("the gap", (l.pos(load).X-l.pos(pusher).X)/scale, 0.9, 0.01)
					if t.Failed() {
						t.Fatalf("with %v kg at scale %v", mass, scale)
					}
				}
				if !slices.Equal(l.touching(pusher), []ecs.Entity{load}) {
					t.Errorf("the walker touches %v", l.touching(pusher))
				}
			}
		}
	}
}

func TestAWalkerStopsAtAPinnedBodyAndAtAStaticOne(t *testing.T) {
	l := newLab(t, fromAbove, onMap(""))
	load, pusher := l.add(cargo(physics.Box(1, 1), 10), place(36, 5)), l.walker(place(34, 5), xy(1, 0))
	post := physics.Body{Kind: physics.Static, Shape: physics.Capsule(xy(0, -1), xy(0, 1), 0.25)}
	l.add(post, place(36, 10))
	blocked := l.walker(place(34, 10), xy(1, 0))
	post.Ignore = physics.WalkerLayer
	l.add(post, place(36, 15))
	passing := l.walker(place(34, 15), xy(1, 0))
	l.run(3)
	l.near("the load", l.pos(load).X, 39.5, 0.01)
	l.near("the pusher", l.pos(pusher).X, 38.6, 0.01)
	l.near("the one at the post", l.pos(blocked).X, 35.35, 0.01)
	l.near("the one whom the post ignores", l.pos(passing).X, 39.6, 0.01)
}

func TestAWalkerStandsOnABodyAndRidesIt(t *testing.T) {
	for _, kind := range []physics.Kind{physics.Dynamic, physics.Kinematic} {
		l := newLab(t, fromAbove)
		raft := l.add(physics.Body{Kind: kind, Shape: physics.Circle(3), Mass: 100, Height: 0.75}, place(0, 0))
		rider := l.walker(foretick.Transform{Pos: geom.Vec3{X: 2, Z: 2}}, geom.Vec2{})
		l.run(1)
		ecs.Set(l.World(), raft, physics.Velocity{Linear: xy(2, 0), Spin: math.Pi / 4})
		l.run(2)
		l.near("the rider's error", l.at(rider).Pos.Dist(geom.Vec3{X: 4, Y: 2, Z: 0.75}), 0, 0.005)
		l.near("the raft's error", l.pos(raft).Dist(xy(4, 0)), 0, 0.002)
	}
}

func TestAWalkerStepsOntoALowBody(t *testing.T) {
	l := newLab(t, fromAbove)
	low := cargo(physics.Box(2, 2), 1)
	low.Height = 0.25
	pallet, e := l.add(low, place(3, 0)), l.walker(place(0, 0), xy(1, 0))
	l.run(0.65)
	if l.at(e).Pos.Z != 0.25 || l.pos(pallet) != xy(3, 0) {
		t.Errorf("the walker is at %v, and the pallet at %v", l.at(e).Pos, l.pos(pallet))
	}
}

func TestABodyBouncesOffAWalkerOrKnocksItBack(t *testing.T) {
	l := newLab(t, fromAbove, onMap(""))
	light, heavy := ball(0.3), ball(1)
	light.Restitution, heavy.Mass = 1, 2000
	tapped, struck := l.walker(place(10, 5), geom.Vec2{}), l.walker(place(36, 15), geom.Vec2{})
	bouncer, boulder := l.throw(light, place(5, 5), xy(10, 0)), l.throw(heavy, place(30, 15), xy(10, 0))
	l.run(0.6)
	l.near("the light ball's speed", l.vel(bouncer).Linear.X, -10*79.0/81, 0.01)
	l.near("the walker that it struck", l.pos(tapped).X, 10, 0.01)
	l.run(2)
	if at := l.pos(struck); at.X < 39 || at.X > 39.61 || at.Dist(l.pos(boulder)) < 1.35 {
		t.Errorf("the walker is at %v, and the boulder at %v", at, l.pos(boulder))
	}
}

func TestASensorReportsAWalker(t *testing.T) {
	l := newLab(t, fromAbove)
	flat := sensor(2, 2)
	flat.Height = 0.05
	plate, e := l.add(flat, place(3, 0)), l.walker(place(0, 0), xy(1, 0))
	l.run(0.6)
	l.wantCounts("on the plate", 1, 0)
	if k := l.began[0]; k.A != plate || k.B != e {
		t.Errorf("got %+v", k)
	}
	l.run(1)
	l.wantCounts("beyond it", 1, 1)
}

func TestALightBodyGetsOutOfAWalkerAndAHeavyOnePushesItOut(t *testing.T) {
	for mass, moves := range map[float64]bool{0.4: false, 400: true} {
		l := newLab(t, fromAbove)
		e, inside := l.walker(place(0, 0), geom.Vec2{}), l.add(physics.Body{Shape: physics.Circle(0.1), Mass: mass}, place(0.1, 0))
		l.run(0.5)
		if moved := l.pos(e).Len() > 0.01; moved != moves || l.pos(inside).Dist(l.pos(e)) < 0.49 {
			t.Errorf("with %v kg the walker is at %v, and the body at %v", mass, l.pos(e), l.pos(inside))
		}
	}
}

func TestABlastFindsAWalkerInTheAirAndKnocksItBack(t *testing.T) {
	l := newLab(t, fromAbove)
	e := l.walker(foretick.Transform{Pos: geom.Vec3{X: 1, Z: 1.3}}, geom.Vec2{})
	for _, caught := range physics.Gather(l.Context()).Overlap(physics.Circle(3), xy(0, 0), 0, physics.Filter{}, nil) {
		physics.ApplyImpulse(l.Context(), caught, xy(800, 0), l.pos(caught))
	}
	l.run(0.1)
	l.near("the walker", l.pos(e).X, 2, 0.1)
}

func TestABodyPassesThroughADeadWalker(t *testing.T) {
	l := newLab(t, fromAbove, foretick.Replicate[components.Dead])
	ecs.Set(l.World(), l.walker(place(0, 0), geom.Vec2{}), components.Dead{})
	e := l.throw(ball(0.3), place(-2, 0), xy(4, 0))
	l.run(1)
	l.near("the ball", l.pos(e).X, 2, 0.001)
}

func TestAWalkerCannotBeABody(t *testing.T) {
	l := newLab(t, fromAbove)
	e := l.walker(place(0, 0), xy(1, 0))
	if err := physics.Add(l.Context(), e, crate(), place(0, 0)); err == nil || !strings.Contains(err.Error(), "Config.Bare") {
		t.Errorf("Add gave %v", err)
	}
	ecs.Set(l.World(), e, crate())
	l.run(1)
	if len(l.problems) != 1 || !strings.Contains(l.problems[0].Error(), "walker") || l.pos(e).X < 4 {
		t.Errorf("got %d reports, and the walker at %v", len(l.problems), l.pos(e))
	}
}

func TestWalkersMoveTheSameAmongManyBodiesAsAmongFew(t *testing.T) {
	var want foretick.Transform
	for _, far := range []int{0, 100} {
		l := newLab(t, fromAbove)
		for i := range 12 {
			l.add(cargo(everyShape(1)[[]string{"circle", "box", "capsule"}[i%3]], 30), place(float64(2+i/2*3), float64(i%2)*1.2-0.5))
		}
		for i := range far {
			l.add(wall(1, 1), place(float64(2*i), 30))
		}
		e := l.walker(place(0, 0), xy(1, 0))
		l.run(4)
		if far == 0 {
			want = l.at(e)
		}
		if l.at(e) != want || len(l.began) < 5 {
			t.Errorf("with %d more it came to %v after %d contacts; want %v", far, l.pos(e), len(l.began), want.Pos)
		}
	}
}
