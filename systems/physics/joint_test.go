package physics_test

import (
	"math"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/physics"
)

func plank() physics.Body { return physics.Body{Shape: physics.Box(2, 0.2), Mass: 3} }

func (l *lab) joint(e ecs.Entity, slot int) *physics.Joint {
	return ecs.Get[physics.Joints](l.World(), e).At(slot)
}

func TestAHingeStopsAtItsLimits(t *testing.T) {
	// The second range reaches past the half turn at which a yaw wraps.
	for _, limit := range []physics.Limit{{Min: -0.5, Max: 1}, {Min: -0.2, Max: 5}} {
		l := newLab(t, fromAbove)
		door := l.add(plank(), place(1, 0))
		slot := l.join(door, physics.Joint{Kind: physics.Revolute, ToWorld: true, Anchor: xy(-1, 0), Limit: limit})
		for _, speed := range []float64{3, -3} {
			l.joint(door, slot).Motor = physics.Motor{Speed: speed, MaxForce: 500}
			l.run(0.1)
			l.near("the spin", l.vel(door).Spin, speed, 0.01)
			l.run(2.5)
			want := limit.Max
			if speed < 0 {
				want = limit.Min
			}
			l.near("the distance from the limit", l.pos(door).Dist(xy(1, 0).Rotate(want)), 0, 0.005)
		}
	}
}

func TestAMotorLiftsOnlyWhatItsForceAllows(t *testing.T) {
	const weight = 3 * gravity
	for force, want := range map[float64]float64{weight * 2: -1, weight / 2: gravity / 2} {
		l := newLab(t, fromSide)
		lift := l.add(plank(), place(0, 0))
		l.join(lift, physics.Joint{Kind: physics.Prismatic, ToWorld: true, Axis: xy(0, -2), Motor: physics.Motor{Speed: 1, MaxForce: force}})
		l.run(1)
		l.near("the speed", l.vel(lift).Linear.Y, want, 0.02)
	}
}

func TestASliderKeepsToItsAxisAndItsRange(t *testing.T) {
	l := newLab(t, fromSide)
	rail := l.add(wall(1, 1), foretick.Transform{Yaw: 0.5})
	cart := l.add(plank(), place(0, 0))
	l.join(cart, physics.Joint{Kind: physics.Prismatic, To: rail, Anchor: xy(1, 0), Axis: xy(1, 0), Limit: physics.Limit{Min: -1, Max: 3}})
	l.run(0.5)
	l.near("the slide", l.pos(cart).Len(), gravity*math.Sin(0.5)/8, 0.01)
	l.run(3)
	l.near("the distance from the end", l.pos(cart).Dist(xy(3, 0).Rotate(0.5)), 0, 0.002)
	l.near("the yaw", l.at(cart).Yaw, 0, 0.002)
	if !l.asleep(cart) {
		t.Error("it did not fall asleep")
	}
}

func TestWeldedBodiesMoveAsOne(t *testing.T) {
	l := newLab(t, fromSide)
	l.ground()
	head, handle := l.add(crate(), place(1.4, -4)), l.add(plank(), place(0, -4))
	l.join(head, physics.Joint{Kind: physics.Weld, To: handle})
	ecs.Set(l.World(), handle, physics.Velocity{Spin: 30})
	turned := 0.0
	for range 300 {
		l.tick()
		turned += math.Abs(l.vel(head).Spin) / 60
		offset := l.pos(head).Sub(l.pos(handle)).Rotate(-l.at(handle).Yaw)
		if offset.Dist(xy(1.4, 0)) > 0.03 || math.Abs(math.Sin(l.at(head).Yaw-l.at(handle).Yaw)) > 0.05 {
			t.Fatalf("on tick %d the head is at %v of the handle", l.Tick(), offset)
		}
	}
	if turned < 3 || len(l.began) == 0 {
		t.Errorf("it turned %v radians, and had %d contacts", turned, len(l.began))
	}
}

func TestARopeIsSlackUntilItsLength(t *testing.T) {
	l := newLab(t, fromSide)
	load := l.add(crate(), place(0, 1))
	l.join(load, physics.Joint{ToWorld: true, Limit: physics.Limit{Max: 6}})
	l.run(0.5)
	l.near("the fall", l.pos(load).Y, 1+gravity/8.0, 0.01)
	l.run(2)
	l.near("the length", l.pos(load).Y, 6, 0.001)
}

func TestAWinchReelsIn(t *testing.T) {
	l := newLab(t, fromSide)
	load := l.add(crate(), place(0, 6))
	l.join(load, physics.Joint{ToWorld: true, Motor: physics.Motor{Speed: -2, MaxForce: 1000}, Limit: physics.Limit{Min: 1, Max: 6}})
	l.run(1)
	l.near("the length after a second", l.pos(load).Y, 4, 0.02)
	l.run(3)
	l.near("the length at the end", l.pos(load).Y, 1, 0.005)
}

func TestASpringSwingsAtItsFrequency(t *testing.T) {
	l := newLab(t, fromAbove)
	load := l.add(crate(), place(3, 0))
	l.join(load, physics.Joint{ToWorld: true, Length: 2, Spring: physics.Spring{Hertz: 0.5}})
	l.run(1)
	l.near("the length after half a swing", l.pos(load).X, 1, 0.02)
	l.run(1)
	l.near("the length after a whole one", l.pos(load).X, 3, 0.04)
}

func TestABridgeBearsALoadAndFallsWhenItIsCut(t *testing.T) {
	l := newLab(t, fromSide)
	var planks []ecs.Entity
	for i := range 10 {
		b := plank()
		b.Friction, b.Damping = 0.6, 1
		planks = append(planks, l.add(b, place(float64(2*i+1), 0)))
		j := physics.Joint{Kind: physics.Revolute, Anchor: xy(-1, 0), ToWorld: i == 0}
		if i > 0 {
			j.To = planks[i-1]
		}
		l.join(planks[i], j)
	}
	l.join(planks[9], physics.Joint{Kind: physics.Revolute, Anchor: xy(1, 0), ToWorld: true})
	heavy := crate()
	heavy.Mass = 30
	load := l.add(heavy, place(9, -3))
	l.run(20)
	if y := l.pos(load).Y; y > 0.5 || !l.asleep(load) || !l.asleep(planks[0]) {
		t.Fatalf("the load is at height %v, and asleep: %v", -y, l.asleep(load))
	}
	l.World().Despawn(planks[7])
	l.run(3)
	if l.pos(load).Y < 10 || l.pos(planks[8]).Y < 1 {
		t.Errorf("the load is at %v, and the plank beyond the cut at %v", l.pos(load), l.pos(planks[8]))
	}
}

func TestJoinedBodiesTouchOnlyIfAsked(t *testing.T) {
	for _, collide := range []bool{false, true} {
		l := newLab(t, fromAbove)
		a, b := l.add(crate(), place(0, 0)), l.throw(crate(), place(2, 0), xy(-2, 0))
		l.join(a, physics.Joint{To: b, Limit: physics.Limit{Max: 5}, Collide: collide})
		l.run(2)
		if passed := l.pos(b).X < l.pos(a).X; passed == collide {
			t.Errorf("with Collide %v they are at %v and %v", collide, l.pos(a), l.pos(b))
		}
	}
}

func TestABadJointIsRefusedByName(t *testing.T) {
	l := newLab(t, fromSide)
	a, b, nothing := l.add(crate(), place(0, 0)), l.add(crate(), place(3, 0)), l.World().Spawn()
	for want, j := range map[string]physics.Joint{
		"not a body":  {To: nothing},
		"set ToWorld": {},
		"own holder":  {To: a, Kind: physics.Weld},
		"both set":    {To: b, ToWorld: true},
		"Anchor":      {To: b, Anchor: xy(math.NaN(), 0)},
		"Axis":        {To: b, Kind: physics.Prismatic},
		"Length":      {ToWorld: true},
		"at most Max": {To: b, Limit: physics.Limit{Min: 2, Max: 1}},
		"2π":          {To: b, Kind: physics.Revolute, Limit: physics.Limit{Min: -45, Max: 45}},
		"Motor is":    {To: b, Motor: physics.Motor{Speed: math.Inf(1), MaxForce: 1}},
		"no MaxForce": {To: b, Motor: physics.Motor{Speed: 1}},
		"ToAnchor":    {To: b, Kind: physics.Revolute, ToAnchor: xy(1, 0)},
		"Spring":      {To: b, Spring: physics.Spring{Hertz: -1}},
		"Weld":        {To: b, Kind: physics.Weld, Spring: physics.Spring{Hertz: 1}},
	} {
		if _, err := physics.Join(l.Context(), a, j); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v; want an error with %q", err, want)
		}
	}
	if _, err := physics.Join(l.Context(), l.add(wall(1, 1), place(9, 0)), physics.Joint{To: a}); err == nil || !strings.Contains(err.Error(), "Static") {
		t.Errorf("a static holder gave %v", err)
	}
	for range physics.MaxJoints {
		l.join(a, physics.Joint{To: b})
	}
	if _, err := physics.Join(l.Context(), a, physics.Joint{To: b}); err == nil {
		t.Error("a fifth joint was taken")
	}
	l.World().Despawn(b)
	slot := l.join(a, physics.Joint{ToWorld: true, ToAnchor: xy(0, -2)})

	l.joint(a, slot).Length = math.NaN()
	l.run(1)
	if len(l.problems) != 1 || !strings.Contains(l.problems[0].Error(), "Length is NaN") || !(l.vel(a).Linear.Y > 9) {
		t.Errorf("got %v, and the body at %v; want one report, and the body falling free", l.problems, l.pos(a))
	}
}

func TestSmallBodiesOnLongJointsStayCalm(t *testing.T) {
	for _, kind := range []physics.JointKind{physics.Revolute, physics.Prismatic, physics.Weld} {
		l := newLab(t, fromSide)
		l.ground()
		var chain []ecs.Entity
		for i := range 4 {
			b := physics.Body{Shape: physics.Box(0.05, 0.05), Mass: float64(1 + i%2*9), Friction: 0.5}
			chain = append(chain, l.add(b, place(float64(i)*1.5, -3-float64(i*i%3))))
			if i > 0 {
				l.join(chain[i], physics.Joint{Kind: kind, To: chain[i-1], Anchor: xy(-0.75, 0), Axis: xy(1, 0)})
			}
		}
		for range 300 {
			l.tick()
			for _, e := range chain {
				if speed := l.vel(e).Linear.Len(); speed > 25 {
					t.Fatalf("with joints of kind %d, one moves at %v m/s", kind, speed)
				}
			}
		}
	}
}

func TestABodyThatIsPutFarFromItsJointIsDrawnBackGently(t *testing.T) {
	l := newLab(t, fromAbove)
	chassis, wheel := l.add(plank(), place(0, 0)), l.add(ball(0.5), place(1, 0))
	l.join(wheel, physics.Joint{Kind: physics.Revolute, To: chassis})
	ecs.Get[foretick.Transform](l.World(), chassis).Teleport(place(-30, 0).Pos)
	l.run(0.5)
	l.near("the gap after half a second", l.pos(wheel).Dist(l.pos(chassis)), 21, 2)
	l.run(2)
	l.near("the gap at the end", l.pos(wheel).Dist(l.pos(chassis)), 1, 0.01)
	l.near("the wheel's speed", l.vel(wheel).Linear.Len(), 0, 1)
}

func TestNoJointIsLostInAQuery(t *testing.T) {
	l := newLab(t, fromAbove)
	fresh, hinged := l.add(crate(), place(0, 0)), l.add(crate(), place(5, 0))
	pin := physics.Joint{Kind: physics.Revolute, ToWorld: true}
	l.join(hinged, pin)
	for q := ecs.NewFilter1[physics.Joints](l.World()).Read(); q.Next(); {
		if _, err := physics.Join(l.Context(), fresh, pin); err == nil || !strings.Contains(err.Error(), "a query is open") {
			t.Errorf("a body's first joint gave %v", err)
		}
		l.join(hinged, pin)
		l.join(hinged, pin)
	}
	held, _ := ecs.Read[physics.Joints](l.World(), hinged)
	if held.Len() != 3 || ecs.Has[physics.Joints](l.World(), fresh) {
		t.Errorf("one holds %d joints; the other has the component: %t", held.Len(), ecs.Has[physics.Joints](l.World(), fresh))
	}
}
