package physics_test

import (
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/physics"
)

func TestAnIslandSleepsAndWakesAsOne(t *testing.T) {
	l := newLab(t, fromSide)
	l.ground()
	struck, spared := l.pyramid(4, 0, crate()), l.pyramid(4, 20, crate())
	l.run(2)
	hash := l.World().Hash()
	l.run(1)
	if l.World().Hash() != hash || !l.asleep(struck[0]) {
		t.Fatal("the pyramids still change")
	}

	// This one passes within 3 cm of the top of both, which is not a touch.
	flyer := ball(0.2)
	flyer.Buoyancy = 1
	l.throw(flyer, place(-5, -4.23), xy(20, 0))
	top := l.at(struck[9])
	for range 120 {
		if l.tick(); !l.asleep(struck[9]) || l.at(struck[9]) != top {
			t.Fatal("a near miss disturbed it")
		}
	}

	l.throw(flyer, place(-3, -0.5), xy(10, 0))
	l.run(0.2)
	for i := range struck {
		if l.asleep(struck[i]) || !l.asleep(spared[i]) {
			t.Fatalf("of box %d, the struck one is asleep: %v, and the other: %v", i, l.asleep(struck[i]), l.asleep(spared[i]))
		}
	}
}

func TestWhateverChangesUnderASleeperWakesIt(t *testing.T) {
	type stack struct{ shelf, base, top ecs.Entity }
	for name, change := range map[string]func(w *ecs.World, s stack){
		"the shelf is despawned":    func(w *ecs.World, s stack) { w.Despawn(s.shelf) },
		"the shelf is moved":        func(w *ecs.World, s stack) { ecs.Get[foretick.Transform](w, s.shelf).Pos.Y += 3 },
		"the shelf turns sensor":    func(w *ecs.World, s stack) { ecs.Get[physics.Body](w, s.shelf).Sensor = true },
		"the shelf turns dynamic":   func(w *ecs.World, s stack) { ecs.Set(w, s.shelf, crate()) },
		"the shelf sinks slowly":    func(w *ecs.World, s stack) { ecs.Set(w, s.shelf, physics.Velocity{Linear: xy(0, 0.04)}) },
		"the base is despawned":     func(w *ecs.World, s stack) { w.Despawn(s.base) },
		"the base is teleported":    func(w *ecs.World, s stack) { ecs.Get[foretick.Transform](w, s.base).Teleport(place(50, 0).Pos) },
		"the base is no body":       func(w *ecs.World, s stack) { ecs.Remove[physics.Body](w, s.base) },
		"the base turns sensor":     func(w *ecs.World, s stack) { ecs.Get[physics.Body](w, s.base).Sensor = true },
		"the base shrinks":          func(w *ecs.World, s stack) { ecs.Get[physics.Body](w, s.base).Shape = physics.Box(1, 0.5) },
		"the base is shoved":        func(w *ecs.World, s stack) { ecs.Set(w, s.base, physics.Velocity{Linear: xy(40, 0)}) },
		"the base ignores the rest": func(w *ecs.World, s stack) { ecs.Get[physics.Body](w, s.base).Ignore = physics.AllLayers },
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, fromSide)
			shelf := wall(4, 1)
			shelf.Kind = physics.Kinematic
			s := stack{l.add(shelf, place(0, 0.5)), l.add(crate(), place(0, -0.5)), l.add(crate(), place(0, -1.5))}
			l.run(1)
			if !l.asleep(s.top) {
				t.Fatal("it did not fall asleep")
			}
			change(l.World(), s)
			l.run(5)
			if fall := l.pos(s.top).Y + 1.5; fall < 0.19 {
				t.Errorf("the top fell %v m", fall)
			}
		})
	}
}

func TestACrateThatWasSetDownFallsWhenItsSupportGoes(t *testing.T) {
	l := newLab(t, fromSide)
	l.ground()
	held := crate()
	held.Kind = physics.Kinematic
	base, top := l.add(crate(), place(0, -0.5)), l.add(held, place(0, -1.5))
	l.run(1)
	ecs.Get[physics.Body](l.World(), top).Kind = physics.Dynamic
	l.run(1)
	l.World().Despawn(base)
	l.run(1)
	l.near("its height", l.pos(top).Y, -0.5, 0.001)
}

func TestAHeapOfMixedShapesComesToSleep(t *testing.T) {
	l := newLab(t, fromSide)
	heap := l.heap(60, 1)
	l.run(15)
	for _, e := range heap {
		if at := l.pos(e); !l.asleep(e) || at.Y > 0 || at.X < -4 || at.X > 4 {
			t.Fatalf("one is at %v, with %+v", at, l.vel(e))
		}
	}
	if open := len(l.began) - len(l.ended); open < len(heap) || open > 3*len(heap) {
		t.Errorf("%d contacts began and %d ended", len(l.began), len(l.ended))
	}
}

// heap drops bodies of every shape into a bin. With a negative stride they are spawned in reverse.
func (l *lab) heap(count, stride int) []ecs.Entity {
	bodies := make([]ecs.Entity, count)
	for n := range count {
		i := ((n*stride)%count + count) % count
		shape := everyShape(0.4 + float64(i%3)/8)[[]string{"circle", "box", "capsule", "triangle"}[i%4]]
		b := physics.Body{Shape: shape, Mass: float64(1 + i%5), Friction: 0.5, Restitution: float64(i%2) / 4, SpinDamping: 0.5}
		bodies[i] = l.add(b, foretick.Transform{Pos: xy(float64(i%4*2-3), float64(-2-i/4*2)).WithZ(0), Yaw: float64(i)})
	}
	l.ground()
	l.add(wall(1, 100), place(-4.5, -50))
	l.add(wall(1, 100), place(4.5, -50))
	return bodies
}
