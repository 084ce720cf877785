package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/physics"
)

func TestStacksStandForAMinute(t *testing.T) {
	for name, build := range map[string]func(*lab) []ecs.Entity{
		"column": func(l *lab) (boxes []ecs.Entity) {
			for i := range 10 {
				// Each is a little off the last, as in a real stack.
				boxes = append(boxes, l.add(restless(crate()), place(float64(i%3)*0.02, -0.5-float64(i))))
			}
			return boxes
		},
		"pyramid": func(l *lab) []ecs.Entity { return l.pyramid(20, 0, restless(crate())) },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, fromSide)
			l.ground()
			boxes := build(l)
			var start []geom.Vec2
			for _, e := range boxes {
				start = append(start, l.pos(e))
			}
			l.run(60)
			var sink, creep float64
			for i, e := range boxes {
				moved := l.pos(e).Sub(start[i])
				sink, creep = max(sink, moved.Y), max(creep, math.Abs(moved.X))
			}
			t.Logf("%d boxes sank %.1f mm and crept %.1f mm", len(boxes), sink*1000, creep*1000)
			if sink <= 0 || sink > 0.012 || creep > 0.012 || l.asleep(boxes[0]) {
				t.Errorf("they sank %v m and crept %v; want them awake, under load, and within 12 mm", sink, creep)
			}
		})
	}
}

func TestAPendulumKeepsItsPeriod(t *testing.T) {
	const length, swing, radius = 2.0, 0.2, 0.1
	for _, kind := range []physics.JointKind{physics.Distance, physics.Revolute} {
		l := newLab(t, fromSide)
		start := xy(0, length).Rotate(swing)
		bob := l.add(ball(radius), place(start.X, start.Y))
		joint, effective := physics.Joint{Kind: kind, ToWorld: true}, length
		if kind == physics.Revolute {
			// The bob turns with the arm, which adds its own inertia.
			joint.Anchor = start.Scale(-1)
			effective += radius * radius / 2 / length
		}
		l.join(bob, joint)
		var crossings []float64
		var lastSwing float64
		for tick := range 60 * 60 {
			before := l.pos(bob).X
			l.tick()
			after := l.pos(bob).X
			if before < 0 && after >= 0 {
				crossings = append(crossings, (float64(tick)-before/(after-before))/60)
				lastSwing = 0
			}
			lastSwing = max(lastSwing, after)
		}
		want := 2 * math.Pi * math.Sqrt(effective/gravity) * (1 + swing*swing/16)
		last := len(crossings) - 1
		l.near("the first period", crossings[1]-crossings[0], want, want*0.002)
		l.near("the last period", crossings[last]-crossings[last-1], want, want*0.002)
		l.near("the length", l.pos(bob).Len(), length, 0.001)
		energy := l.vel(bob).Linear.LenSq()/2 + gravity*(length-l.pos(bob).Y)
		l.near("the share of energy that is left", energy/(gravity*(length-start.Y)), 1, 0.1)
	}
}

func TestAnElasticCollisionKeepsMomentumAndEnergy(t *testing.T) {
	type thing struct {
		shape    physics.Shape
		gyration float64
	}
	disc, box := thing{physics.Circle(0.5), 0.125}, thing{physics.Box(1, 1), 1.0 / 6}
	for name, c := range map[string]struct {
		a, b          thing
		offset, speed float64
		yaw           float64
	}{
		"head on":          {disc, disc, 0, 5, 0},
		"glancing":         {disc, disc, 0.6, 5, 0},
		"fast":             {disc, disc, 0.3, 90, 0},
		"boxes face on":    {box, box, 0, 5, 0},
		"boxes off centre": {box, box, 0.4, 5, 0.3},
		"ball on a box":    {disc, box, 0.3, 8, 0},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, fromAbove)
			masses, things := []float64{1, 3}, []thing{c.a, c.b}
			a := l.throw(physics.Body{Shape: c.a.shape, Mass: masses[0], Restitution: 1}, place(-3, c.offset), xy(c.speed, 0))
			b := l.throw(physics.Body{Shape: c.b.shape, Mass: masses[1], Restitution: 1}, foretick.Transform{Yaw: c.yaw}, xy(-1, 0))
			sums := func() (momentum geom.Vec2, angular, energy float64) {
				for i, e := range []ecs.Entity{a, b} {
					v, m := l.vel(e), masses[i]
					momentum = momentum.Add(v.Linear.Scale(m))
					angular += m * (l.pos(e).Cross(v.Linear) + things[i].gyration*v.Spin)
					energy += m * (v.Linear.LenSq() + things[i].gyration*v.Spin*v.Spin) / 2
				}
				return momentum, angular, energy
			}
			momentum, angular, energy := sums()
			l.run(1.5)
			momentumAfter, angularAfter, energyAfter := sums()
			if len(l.began) == 0 || l.vel(a).Linear.X > c.speed*0.9 {
				t.Fatalf("they did not collide: %+v", l.vel(a))
			}
			l.near("the change of momentum", momentumAfter.Dist(momentum), 0, 0.001)
			l.near("the angular momentum", angularAfter, angular, 0.01*c.speed)
			l.near("the energy", energyAfter, energy, energy*0.001)
		})
	}
}

func TestABlowPassesDownARowOfBalls(t *testing.T) {
	for _, gap := range []float64{0, 0.05} {
		l := newLab(t, fromAbove)
		b := physics.Body{Shape: physics.Circle(0.03), Mass: 0.17, Restitution: 1}
		row := []ecs.Entity{l.throw(b, place(-0.5, 0), xy(12, 0))}
		for i := range 4 {
			row = append(row, l.add(b, place(float64(i)*(0.06+gap), 0)))
		}
		l.run(0.3)
		for i, e := range row[:4] {
			l.near(fmt.Sprint("with gaps of ", gap, ", the speed of ball ", i), l.vel(e).Linear.X, 0, 0.01)
		}
		l.near("the speed of the last", l.vel(row[4]).Linear.X, 12, 0.01)
	}
}

func TestABallReboundsToTheHeightThatItsRestitutionSays(t *testing.T) {
	for _, restitution := range []float64{0, 0.5, 1} {
		l := newLab(t, fromSide)
		l.ground()
		b := ball(0.25)
		b.Restitution = restitution
		e := l.add(b, place(0, -5.25))
		l.run(1.05)
		peak := 0.0
		for range 90 {
			l.tick()
			peak = max(peak, -l.pos(e).Y-0.25)
		}
		l.near("the height", peak, 5*restitution*restitution, 0.03)
	}
}

func TestABoxSlidesAtTheAngleThatItsFrictionSays(t *testing.T) {
	for _, friction := range []float64{0.2, 0.6} {
		for _, beyond := range []float64{-0.01, 0.01, 0.2} {
			l := newLab(t, fromSide)
			slope := math.Atan(friction) + beyond
			ramp, box := wall(100, 2), physics.Body{Shape: physics.Box(1, 0.5), Mass: 7, Friction: friction}
			ramp.Friction = friction
			l.add(ramp, foretick.Transform{Yaw: slope})
			start := xy(0, -1.25).Rotate(slope)
			e := l.add(box, foretick.Transform{Pos: start.WithZ(0), Yaw: slope})
			l.run(3)
			acceleration := max(0, gravity*(math.Sin(slope)-friction*math.Cos(slope)))
			want := acceleration * 3 * 3 / 2
			l.near(fmt.Sprintf("with friction %v, %v radians beyond its angle, the slide", friction, beyond), l.pos(e).Dist(start), want, 0.002+want*0.06)
		}
	}
}

func TestADiscRollsDownARampAtTwoThirdsOfTheRate(t *testing.T) {
	const slope = 0.3
	l := newLab(t, fromSide)
	l.add(wall(100, 2), foretick.Transform{Yaw: slope})
	b := ball(0.5)
	b.Friction = 0.6
	e := l.add(b, foretick.Transform{Pos: xy(0, -1.5).Rotate(slope).WithZ(0)})
	l.run(3)
	speed := gravity * math.Sin(slope) * 3 * 2 / 3
	l.near("the speed", l.vel(e).Linear.Len(), speed, speed*0.01)
	l.near("the spin", l.vel(e).Spin, speed/0.5, speed*0.02)
}

func TestDampingBringsABodyToRestAndToSleep(t *testing.T) {
	l := newLab(t, fromAbove)
	b := ball(1)
	b.Damping, b.SpinDamping = 0.5, 0.01
	e := l.add(b, place(0, 0))
	ecs.Set(l.World(), e, physics.Velocity{Linear: xy(3, 4), Spin: 0.2})
	l.run(2)
	l.near("the speed", l.vel(e).Linear.Len(), 5/math.E, 0.02)
	l.run(12)
	if !l.asleep(e) {
		t.Errorf("it still moves at %+v", l.vel(e))
	}
}

func TestBuoyancyCancelsGravity(t *testing.T) {
	l := newLab(t, fromSide)
	for i, buoyancy := range []float64{0, 1, 1.5} {
		b := ball(0.5)
		b.Buoyancy = buoyancy
		e := l.add(b, place(float64(5*i), 0))
		l.run(1)
		l.near("the fall", l.pos(e).Y, gravity*(1-buoyancy)/2, 0.02)
	}
}

func TestAnImpulseOffCentreTurnsABody(t *testing.T) {
	l := newLab(t, fromAbove)
	// Its centre of mass is at 2, 0.
	rod := physics.Body{Shape: physics.Polygon(xy(0, -0.5), xy(4, -0.5), xy(4, 0.5), xy(0, 0.5)), Mass: 2}
	e := l.add(rod, place(0, 0))
	physics.ApplyImpulse(l.Context(), e, xy(0, 4), xy(3, 0))
	l.run(1)
	spin := 4 / (2 * 17.0 / 12)
	l.near("the spin", l.vel(e).Spin, spin, 0.001)
	l.near("the centre's error", l.pos(e).Add(xy(2, 0).Rotate(l.at(e).Yaw)).Dist(xy(2, 2)), 0, 0.001)
}

func BenchmarkPyramids(b *testing.B) {
	for _, count := range []int{1, 10} {
		b.Run(fmt.Sprint(count*210), func(b *testing.B) {
			l := newLab(b, fromSide)
			l.add(wall(4000, 2), place(0, 1))
			for i := range count {
				l.pyramid(20, float64(25*i), restless(crate()))
			}
			l.run(2)
			b.ReportAllocs()
			for b.Loop() {
				l.StepUnseen(1)
			}
		})
	}
}
