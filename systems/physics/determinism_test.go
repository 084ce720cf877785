package physics_test

import (
	"encoding/binary"
	"testing"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/grid"
	"github.com/foretick/foretick/systems/physics"
)

// course digests where some bodies are, and how they move, on every tick of a run.
func (l *lab) course(bodies []ecs.Entity, ticks int) uint64 {
	h := xxh3.New()
	for range ticks {
		l.tick()
		for _, e := range bodies {
			if err := binary.Write(h, binary.LittleEndian, []float64{l.pos(e).X, l.pos(e).Y, l.at(e).Yaw, l.vel(e).Linear.X, l.vel(e).Spin}); err != nil {
				l.t.Fatal(err)
			}
		}
	}
	return h.Sum64()
}

func TestTheOrderOfSpawningChangesNothing(t *testing.T) {
	var want uint64
	for _, stride := range []int{1, -1, 7} {
		l := newLab(t, fromSide)
		got := l.course(l.heap(40, stride), 240)
		if stride == 1 {
			want = got
		}
		if got != want || len(l.began) < 100 {
			t.Errorf("with a stride of %d, got %#x after %d contacts; want %#x", stride, got, len(l.began), want)
		}
	}
}

func TestBodiesOnOneSpotPartTheSameWhicheverCameFirst(t *testing.T) {
	var ends [2]geom.Vec2
	for first := range ends {
		l := newLab(t, fromAbove)
		var bodies [2]ecs.Entity
		for _, i := range []int{first, 1 - first} {
			bodies[i] = l.add(physics.Body{Shape: physics.Circle(0.5), Mass: float64(1 + i)}, place(0, 0))
		}
		l.run(1)
		ends[first] = l.pos(bodies[0])
	}
	if ends[0] != ends[1] || ends[0].Len() < 0.5 {
		t.Errorf("the light one ended at %v", ends)
	}
}

// A client has only part of the world, and must still get the server's result.
func TestWhatDoesNotTouchChangesNothing(t *testing.T) {
	alone, among := newLab(t, fromSide), newLab(t, fromSide)
	heap := among.heap(20, 1)
	among.pyramid(5, 8, crate())
	among.add(sensor(3, 3), place(0, -1))
	for i := range 20 {
		// These fly past, just beyond the bin's wall.
		among.throw(ball(0.2), place(-5.25, float64(-10*i-5)), xy(0, 40))
	}
	if got, want := among.course(heap, 600), alone.course(alone.heap(20, 1), 600); got != want || !among.asleep(heap[0]) {
		t.Errorf("got %#x among others, and %#x alone", got, want)
	}
}

// A large world is solved in batches. The idlers come first, so the first batch ends at one place after
// another in the heap.
func TestBatchesChangeNothing(t *testing.T) {
	var want uint64
	for _, idlers := range []int{0, 170, 180, 190} {
		l := newLab(t, fromSide)
		heap := l.heap(30, 1)
		l.join(heap[0], physics.Joint{To: heap[29]})
		l.join(heap[1], physics.Joint{ToWorld: true, ToAnchor: xy(0, -9)})
		ecs.Set(l.World(), l.add(physics.Body{Kind: physics.Kinematic, Shape: physics.Box(6, 0.2)}, place(0, -3)), physics.Velocity{Spin: 2})
		for i := range idlers {
			e := l.add(restless(ball(0.2)), place(float64(-1000-i), -1000))
			l.join(e, physics.Joint{ToWorld: true, ToAnchor: xy(float64(-1000-i), -1001)})
		}
		got := l.course(heap, 180)
		if idlers == 0 {
			want = got
		}
		if got != want || len(l.began) < 50 {
			t.Errorf("among %d others, got %#x after %d contacts; want %#x", idlers, got, len(l.began), want)
		}
	}
}

func TestANearMissLeavesASleepersStateAsItWas(t *testing.T) {
	var hashes [2]uint64
	for i, height := range []float64{4.23, 40} {
		l := newLab(t, physics.Config{Gravity: xy(2, gravity), SubSteps: 2})
		l.ground()
		for i, e := range l.pyramid(4, 0, crate()) {
			ecs.Get[physics.Body](l.World(), e).Mass = float64(1 + i*i%7)
		}
		l.run(3)
		flyer := l.throw(physics.Body{Shape: physics.Circle(0.2), Mass: 1, Buoyancy: 1}, place(-5, -height), xy(20, 0))
		l.run(0.5)
		l.World().Despawn(flyer)
		l.tick()
		hashes[i] = l.World().Hash()
	}
	if hashes[0] != hashes[1] {
		t.Error("the worlds differ")
	}
}

func TestARestoredWorldRunsTheSameCourse(t *testing.T) {
	l := newLab(t, fromSide)
	heap := l.heap(40, 1)
	l.run(2)
	var saved ecs.Snapshot
	l.World().Save(&saved)
	want, contacts := l.course(heap, 120), len(l.began)
	l.World().Restore(&saved)
	if got := l.course(heap, 120); got != want || len(l.began) == contacts {
		t.Errorf("got %#x; want %#x", got, want)
	}
}

func TestHashAcrossPlatforms(t *testing.T) {
	l := newLab(t, fromSide, onMap(`<object class="wall" x="12" y="14" width="5" height="5"><ellipse/></object>`),
		onGrid(func(at grid.Point) bool { return at.Y > 17-at.X%3 }))
	var chain ecs.Entity
	for i := range 24 {
		shape := everyShape(0.75)[[]string{"circle", "box", "capsule", "triangle"}[i%4]]
		shape.Radius += float64(i%3) / 16
		b := physics.Body{Shape: shape, Mass: float64(1 + i%5), Friction: 0.5, Restitution: float64(i%3) / 4, Damping: 0.125}
		e := l.throw(b, place(float64(8+i%6*2), float64(2+i/6*2)), xy(float64(i*i%7*20-60), 0))
		if i >= 16 {
			j := physics.Joint{Kind: physics.JointKind(i % 4), To: chain, Anchor: xy(0.25, 0.5), Axis: xy(1, 2)}
			if i >= 20 && j.Kind != physics.Weld {
				j.Limit, j.Motor, j.Spring = physics.Limit{Min: -1, Max: 2}, physics.Motor{Speed: 1, MaxForce: 9}, physics.Spring{Hertz: 2}
			}
			l.join(e, j)
		}
		chain = e
	}
	l.walker(place(2, 12), xy(1, 0))
	l.run(5)
	hit, _ := physics.Gather(l.Context()).Cast(physics.Box(1, 1), xy(30, 2), 1, xy(-20, 15), physics.Filter{})
	ecs.Set(l.World(), l.World().Spawn(), place(hit.Point.X, hit.Fraction))
	if got, want := l.World().Hash(), uint64(0x770eb9db7d23e125); got != want || len(l.began) < 100 {
		t.Errorf("hash %#x after %d contacts; want %#x", got, len(l.began), want)
	}
}
