package physics_test

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/physics"
)

func sensor(length, width float64) physics.Body {
	b := wall(length, width)
	b.Sensor = true
	return b
}

func (l *lab) touching(e ecs.Entity) []ecs.Entity { return physics.Touching(l.World(), e, nil) }

func (l *lab) wantCounts(when string, began, ended int) {
	l.t.Helper()
	if len(l.began) != began || len(l.ended) != ended {
		l.t.Fatalf("%s, these began: %+v, and these ended: %+v; want %d and %d", when, l.began, l.ended, began, ended)
	}
}

func TestAContactBeginsAndEndsOnce(t *testing.T) {
	l := newLab(t, fromSide)
	ground, box := l.ground(), l.add(crate(), place(3, -5.5))
	l.run(3)
	l.wantCounts("once it sleeps", 1, 0)
	k, has := l.began[0].Of(ground)
	if !has || k.B != box || k.Sensor || k.Normal != xy(0, -1) || k.Point.Dist(xy(3, 0)) > 0.001 || k.Speed < 9.8 || k.Speed > 10.1 {
		t.Errorf("got %+v", k)
	}
	if !slices.Equal(l.touching(ground), []ecs.Entity{box}) || !slices.Equal(l.touching(box), []ecs.Entity{ground}) {
		t.Errorf("the ground touches %v, and the box %v", l.touching(ground), l.touching(box))
	}
	ecs.Set(l.World(), box, physics.Velocity{Linear: xy(5, 0)})
	l.run(2)
	l.wantCounts("after a slide", 1, 0)
	ecs.Set(l.World(), box, physics.Velocity{Linear: xy(0, -5)})
	l.run(0.5)
	l.wantCounts("in the air", 1, 1)
	if len(l.touching(ground)) != 0 {
		t.Errorf("the ground touches %v", l.touching(ground))
	}
}

func TestTheLevelIsOneThingToTouch(t *testing.T) {
	l := newLab(t, fromSide, onMap(""))
	box := l.throw(physics.Body{Shape: physics.Box(1, 1), Mass: 1}, place(30, 19), xy(10, 0))
	l.run(2)
	l.wantCounts("in the corner", 1, 0)
	if k := l.began[0]; k.A != box || k.B != 0 || k.Normal != xy(0, 1) || !slices.Equal(l.touching(box), []ecs.Entity{0}) {
		t.Errorf("got %+v, and it touches %v", k, l.touching(box))
	}
	ecs.Set(l.World(), box, physics.Velocity{Linear: xy(-1, -9)})
	l.run(0.2)
	l.wantCounts("in the air", 1, 1)
}

func TestASensorReportsWhatPassesAndStopsNothing(t *testing.T) {
	for _, kind := range []physics.Kind{physics.Dynamic, physics.Kinematic} {
		for _, speed := range []float64{3, 399} {
			l := newLab(t, fromAbove)
			gate := l.add(sensor(0.02, 2), place(0, 0))
			l.add(sensor(1, 1), place(0, 1.4))
			b := ball(0.02)
			b.Kind = kind
			through := l.throw(b, place(-1.1, 0), xy(speed, 0))
			l.throw(b, place(-1.1, -1.03), xy(speed, 0))
			l.run(1)
			l.wantCounts("after the pass", 1, 1)
			for _, k := range []physics.Contact{l.began[0], l.ended[0]} {
				if k.A != gate || k.B != through || !k.Sensor || l.vel(through).Linear != xy(speed, 0) {
					t.Errorf("got %+v, and a speed of %+v", k, l.vel(through))
				}
			}
		}
	}
}

func TestASensorKnowsACrowdThatSleepsOrIsDespawned(t *testing.T) {
	l := newLab(t, fromAbove)
	var crowd []ecs.Entity
	for i := range 100 {
		crowd = append(crowd, l.add(ball(0.2), place(float64(i%10), float64(i/10))))
	}
	l.run(1)
	zone := l.add(sensor(30, 30), place(0, 0))
	l.run(2)
	l.wantCounts("once the zone is there", 100, 0)
	if !slices.Equal(l.touching(zone), crowd) || !l.asleep(crowd[0]) {
		t.Fatalf("it touches %d", len(l.touching(zone)))
	}
	l.World().Despawn(crowd[0])
	l.run(1)
	l.wantCounts("after a despawn", 100, 1)
	if k := l.ended[0]; k.A != zone || k.B != crowd[0] || !k.Sensor {
		t.Errorf("got %+v", k)
	}
	ecs.Get[foretick.Transform](l.World(), zone).Teleport(place(99, 0).Pos)
	l.run(1)
	l.wantCounts("after the zone has left", 100, 100)
}

func TestABodyWithManyNeighboursKeepsTrackOfAll(t *testing.T) {
	l := newLab(t, fromSide)
	ground := l.ground()
	tray := l.add(physics.Body{Shape: physics.Box(40, 1), Mass: 20, Friction: 1, Buoyancy: 0.99}, place(0, -0.6))
	for i := range 20 {
		l.add(crate(), place(float64(2*i-19), -1.6))
	}
	l.run(3)
	l.wantCounts("at rest", 21, 0)
	if got := l.touching(tray); len(got) != 21 || got[0] != ground || !l.asleep(tray) {
		t.Errorf("it touches %v", got)
	}
}

func TestLayersAndHeightsDecideWhatMeets(t *testing.T) {
	const red, blue physics.Layers = 2, 4
	for name, c := range map[string]struct {
		layer, ignore, wallIgnores physics.Layers
		z                          float64
		stops                      bool
	}{
		"by default":              {stops: true},
		"ignoring another layer":  {ignore: blue, stops: true},
		"ignoring the wall's":     {ignore: red},
		"ignored by the wall":     {layer: blue, wallIgnores: blue},
		"on the default, ignored": {wallIgnores: physics.DefaultLayer},
		"partly above":            {z: 0.9, stops: true},
		"wholly above":            {z: 1},
	} {
		l := newLab(t, fromAbove)
		barrier, b := wall(1, 5), ball(0.5)
		barrier.Layer, barrier.Ignore = red, c.wallIgnores
		b.Layer, b.Ignore = c.layer, c.ignore
		l.add(barrier, place(0, 0))
		e := l.throw(b, foretick.Transform{Pos: xy(-3, 0).WithZ(c.z)}, xy(100, 0))
		l.run(0.2)
		if stopped := l.pos(e).X < 0; stopped != c.stops {
			t.Errorf("%s, it ended at %v", name, l.at(e).Pos)
		}
	}
}

func TestAKinematicBodyCarriesAndPushes(t *testing.T) {
	l := newLab(t, fromSide)
	deck := wall(6, 1)
	deck.Kind = physics.Kinematic
	platform := l.throw(deck, place(0, 0.5), xy(1, -1))
	rider := l.add(crate(), place(0, -0.5))
	l.add(wall(1, 1), place(2, 0))
	l.run(4)
	l.near("the platform's error", l.pos(platform).Dist(xy(4, -3.5)), 0, 0.002)
	l.near("the rider's error", l.pos(rider).Dist(xy(4, -4.5)), 0, 0.05)
}

func TestReadingContactsBeforeTheStepIsNamed(t *testing.T) {
	l := newLab(t, fromAbove, func(g *foretick.Game) {
		g.AddSystem(foretick.Simulate, "early", func(c *foretick.Context) { physics.Began(c) }, foretick.Before(physics.StepSystem))
	})
	wantPanic(t, "After(physics.StepSystem)", l.tick)
}

func TestBeginningsAndEndsAgreeWithTouchingWhateverChanges(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 5))
	l := newLab(t, fromSide, onMap(""))
	var bodies []ecs.Entity
	for i := range 12 {
		bodies = append(bodies, l.add(crate(), place(float64(10+i%4), 19.5-float64(i/4))))
	}
	bodies = append(bodies, l.add(sensor(2, 2), place(11, 19)))
	open, seen := map[[2]ecs.Entity]bool{}, 0
	key := func(a, b ecs.Entity) [2]ecs.Entity { return [2]ecs.Entity{min(a, b), max(a, b)} }
	for tick := range 1500 {
		e := bodies[r.IntN(len(bodies))]
		switch b := ecs.Get[physics.Body](l.World(), e); {
		case tick%20 != 0:
		case b == nil:
			ecs.Set(l.World(), e, crate())
		case r.IntN(8) == 0:
			ecs.Remove[physics.Body](l.World(), e)
		default:
			b.Kind, b.Sensor, b.Mass = physics.Kind(r.IntN(3)), r.IntN(4) == 0, float64(min(1, r.IntN(8)))
			ecs.Set(l.World(), e, place(10+3*r.Float64(), 19.5-2*r.Float64()))
			ecs.Set(l.World(), e, physics.Velocity{})
		}
		l.began, l.ended = nil, nil
		l.tick()
		for _, k := range l.ended {
			if !open[key(k.A, k.B)] {
				t.Fatalf("on tick %d, %+v ended and had not begun", tick, k)
			}
			delete(open, key(k.A, k.B))
		}
		for _, k := range l.began {
			if open[key(k.A, k.B)] {
				t.Fatalf("on tick %d, %+v began again", tick, k)
			}
			open[key(k.A, k.B)] = true
		}
		seen += len(l.began)
		touching := map[[2]ecs.Entity]bool{}
		for _, e := range bodies {
			for _, other := range l.touching(e) {
				touching[key(e, other)] = true
				if other != 0 && !slices.Contains(l.touching(other), e) {
					t.Fatalf("on tick %d, %v touches %v and not the reverse", tick, e, other)
				}
			}
		}
		if !maps.Equal(touching, open) {
			t.Fatalf("on tick %d these touch: %v, and these are open: %v", tick, touching, open)
		}
	}
	if seen < 200 {
		t.Errorf("only %d contacts began", seen)
	}
}

func TestASensorReportsManyKinematicBodiesAndManyStaticOnes(t *testing.T) {
	for _, kind := range []physics.Kind{physics.Kinematic, physics.Static} {
		l := newLab(t, fromAbove)
		zone := sensor(1, 40)
		zone.Kind = physics.Kinematic
		l.throw(zone, place(-2, 0), xy(4, 0))
		for i := range 12 {
			l.add(physics.Body{Kind: kind, Shape: physics.Circle(0.3)}, place(0, float64(i)))
		}
		l.run(1)
		l.wantCounts("after the pass", 12, 12)
	}
}

func TestTheContactsOfARefusedBodyEnd(t *testing.T) {
	l := newLab(t, fromSide)
	l.ground()
	boxes := l.pyramid(2, 0, crate())
	l.run(1)
	open := len(l.began) - len(l.ended)
	before := len(l.touching(boxes[0]))
	ecs.Get[physics.Body](l.World(), boxes[0]).Mass = 0
	l.tick()
	if now := len(l.began) - len(l.ended); now != open-before || before != 3 {
		t.Errorf("%d contacts were open, of which it had %d, and now %d are", open, before, now)
	}
}

func TestAListThatWasFullIsWholeOnceItHasRoom(t *testing.T) {
	l := newLab(t, fromSide)
	l.ground()
	tray := l.add(physics.Body{Shape: physics.Box(40, 1), Mass: 20, Friction: 1}, place(0, -0.5))
	var crates []ecs.Entity
	for i := range 12 {
		crates = append(crates, l.add(crate(), place(float64(2*i-11), -1.5)))
	}
	l.run(1)
	for _, e := range crates[:7] {
		l.World().Despawn(e)
	}
	l.tick()
	if got := l.touching(tray); len(got) != 6 {
		t.Errorf("it touches %v; want the ground and five crates", got)
	}
}
