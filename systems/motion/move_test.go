package motion

import (
	"fmt"
	"math"
	"testing"

	"github.com/foretick/foretick/geom"
)

const dt = 1.0 / 60

var east = geom.Vec2{X: 1}

// scene is a floor and some shapes.
type scene []geom.Collider

func (s scene) Ray(from, delta geom.Vec3) (geom.Hit, bool) {
	return s.Sweep(geom.Cylinder{Base: from}, delta)
}

func (s scene) Sweep(body geom.Cylinder, delta geom.Vec3) (geom.Hit, bool) {
	first, found := geom.Floor{}.Sweep(body, delta)
	for _, c := range s {
		if hit, ok := c.Sweep(body, delta); ok && (!found || hit.Fraction < first.Fraction) {
			first, found = hit, true
		}
	}
	return first, found
}

// slab crosses the X axis from x0 to x1.
func slab(x0, x1, bottom, top float64) geom.Box {
	return geom.Box{Min: geom.Vec3{X: x0, Y: -50, Z: bottom}, Max: geom.Vec3{X: x1, Y: 50, Z: top}}
}

// tick moves, then rounds as the network does.
func tick(s State, w Wish, world geom.Collider) State {
	round := func(v geom.Vec3, n float64) geom.Vec3 {
		return geom.Vec3{X: math.Round(v.X*n) / n, Y: math.Round(v.Y*n) / n, Z: math.Round(v.Z*n) / n}
	}
	s = Move(DefaultParams(), s, w, world, dt)
	s.Pos, s.Vel = round(s.Pos, 1024), round(s.Vel, 256)
	return s
}

func run(s State, w Wish, world geom.Collider, ticks int) State {
	for range ticks {
		s = tick(s, w, world)
	}
	return s
}

func TestReachesEachSpeedAndStops(t *testing.T) {
	for w, speed := range map[Wish]float64{
		{Move: east}:                             5,
		{Move: geom.Vec2{X: 30, Y: -40}}:         5,
		{Move: geom.Vec2{Y: 0.5}}:                2.5,
		{Move: east, Sprint: true}:               8,
		{Move: east, Sprint: true, Crouch: true}: 2.5,
		{Move: geom.Vec2{X: math.NaN()}}:         0,
		{Move: geom.Vec2{X: math.Inf(1)}}:        0,
	} {
		s := run(State{}, w, nil, 30)
		if !(math.Abs(s.Vel.Len()-speed) < 0.01) || !s.Grounded || s.Pos.Z != 0 {
			t.Errorf("%+v: got %+v; want %v m/s on the ground", w, s, speed)
		}
		if s = run(s, Wish{}, nil, 12); s.Vel != (geom.Vec3{}) {
			t.Errorf("%+v: still moving at %v after 0.2 s", w, s.Vel)
		}
	}
}

func TestJumpsOntoCoverAndOver(t *testing.T) {
	world := scene{slab(2, 3, 0, 1)}
	s := run(State{}, Wish{Move: east}, world, 60)
	if s.Pos.X > 1.6 || s.Pos.X < 1.59 || s.Pos.Z != 0 {
		t.Fatalf("walked to %v; want to stop at the cover", s.Pos)
	}
	s = run(tick(s, Wish{Move: east, Jump: true}, world), Wish{Move: east}, world, 35)
	if !s.Grounded || s.Pos.Z != 1 {
		t.Fatalf("got %+v; want to stand on the cover", s)
	}
	if s = run(s, Wish{Move: east}, world, 60); !s.Grounded || s.Pos.Z != 0 || s.Pos.X < 5 {
		t.Errorf("got %+v; want to be down on the far side", s)
	}
}

func TestJumpHeightIgnoresTickRate(t *testing.T) {
	for _, rate := range []float64{20, 60, 128} {
		s := Move(DefaultParams(), State{Grounded: true}, Wish{Jump: true}, nil, 1/rate)
		peak := 0.0
		for !s.Grounded {
			s = Move(DefaultParams(), s, Wish{Jump: true}, nil, 1/rate)
			peak = max(peak, s.Pos.Z)
		}
		if math.Abs(peak-1.314) > 0.01 {
			t.Errorf("%v Hz: peak %v m; want 1.314", rate, peak)
		}
	}
}

func TestTakesStairsWithoutLeavingTheGround(t *testing.T) {
	world := scene{slab(2, 8, 0, 0.3), slab(3, 7, 0, 0.6), slab(4, 6, 0, 0.9)}
	s, peak := run(State{}, Wish{Move: east}, world, 10), 0.0
	for range 120 {
		s = tick(s, Wish{Move: east}, world)
		if peak = max(peak, s.Pos.Z); !s.Grounded || s.Vel.X != 5 {
			t.Fatalf("stumbled: %+v", s)
		}
	}
	if peak < 0.9 || peak > 0.901 || s.Pos.Z != 0 {
		t.Errorf("peak %v, end %v; want up to 0.9 and down again", peak, s.Pos)
	}
}

func TestCeilings(t *testing.T) {
	world := scene{slab(2, 4, 1.2, 3)}
	s := run(State{}, Wish{Move: east}, world, 60)
	if s.Pos.X > 1.6 {
		t.Fatalf("walked upright to %v", s.Pos)
	}
	s = run(s, Wish{Move: east, Crouch: true}, world, 30)
	for range 30 {
		if s = tick(s, Wish{Jump: true}, world); !s.Crouched || s.Pos.Z > 0.25 {
			t.Fatalf("got %+v; want to stay crouched under the ceiling", s)
		}
	}
	if s = run(s, Wish{Move: east}, world, 90); s.Crouched || s.Pos.X < 5 {
		t.Errorf("got %+v; want to stand up beyond it", s)
	}
}

func TestWalksOutOfWhatClosedOnIt(t *testing.T) {
	world := scene{slab(0.2, 0.4, 0, 3)}
	if s := run(State{}, Wish{Move: east}, world, 30); s.Pos.X > 0 {
		t.Errorf("went further in, to %v", s.Pos)
	}
	if s := run(State{}, Wish{Move: geom.Vec2{X: -1}}, world, 30); s.Pos.X > -2 {
		t.Errorf("stuck at %v", s.Pos)
	}
}

func TestFastBodyDoesNotTunnel(t *testing.T) {
	s := tick(State{Pos: geom.Vec3{Z: 0.5}, Vel: geom.Vec3{X: 900, Z: -900}}, Wish{}, scene{slab(5, 5.01, 0, 3)})
	if s.Pos.X < 4.5 || s.Pos.X > 4.6 || s.Pos.Z != 0 {
		t.Errorf("got %v; want the foot of the wall", s.Pos)
	}
}

func TestMoveDoesNotAllocate(t *testing.T) {
	for _, world := range []geom.Collider{nil, scene{slab(0.41, 1, 0, 3)}} {
		if n := testing.AllocsPerRun(10, func() { run(State{}, Wish{Move: east}, world, 5) }); n != 0 {
			t.Errorf("%v allocations", n)
		}
	}
}

func BenchmarkMove(b *testing.B) {
	p, s := DefaultParams(), State{}
	for b.Loop() {
		s = Move(p, s, Wish{Move: east}, nil, dt)
	}
}

func ExampleMove() {
	s := State{Grounded: true}
	for range 60 {
		s = Move(DefaultParams(), s, Wish{Move: geom.Vec2{X: 1}}, nil, 1.0/60)
	}
	fmt.Printf("%.1f m at %.0f m/s\n", s.Pos.X, s.Vel.Len())
	// Output: 4.8 m at 5 m/s
}
