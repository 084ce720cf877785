package motion

import (
	"encoding/binary"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/foretick/foretick/geom"
)

// between draws from [lo, hi).
func between(r *rand.Rand, lo, hi float64) float64 {
	return geom.Lerp(lo, hi, float64(r.Uint64()>>44)/(1<<20))
}

// yard is a pen of thin walls, 12 m square, cluttered with steps, cover, walls and beams.
func yard(r *rand.Rand) scene {
	var world scene
	for side := range 4 {
		yaw := float64(float64(side) * (math.Pi / 2))
		world = append(world, plank(geom.Vec2{X: -7, Y: 6}.Rotate(yaw), yaw, 14, 0, 50))
	}
	for range 12 {
		at := geom.Vec2{X: between(r, 2.5, 6)}.Rotate(between(r, 0, 7))
		span := [][2]float64{{0, 0.15}, {0, 0.33}, {0, 0.9}, {0, 3}, {0, 3}, {1.3, 2.1}}[r.Uint64()%6]
		switch r.Uint64() % 3 {
		case 0:
			world = append(world, plank(at, between(r, 0, 7), 2, span[0], span[1]))
		case 1:
			world = append(world, geom.Cylinder{Base: at.WithZ(span[0]), Radius: between(r, 0.05, 1), Height: span[1] - span[0]})
		default:
			world = append(world, geom.Box{Min: at.WithZ(span[0]), Max: at.Add(geom.Vec2{X: 1.3, Y: 0.7}).WithZ(span[1])})
		}
	}
	return world
}

func randomWish(r *rand.Rand) Wish {
	return Wish{
		Move: geom.Vec2{X: between(r, 0, 3)}.Rotate(between(r, 0, 7)),
		Jump: r.Uint64()%4 == 0, Sprint: r.Uint64()%2 == 0, Crouch: r.Uint64()%5 == 0,
	}
}

// overlaps tests a body against a shape by plain distances, without geom's sweeps.
func overlaps(s State, shape geom.Collider) bool {
	const tolerance = 1e-6
	p, at := DefaultParams(), s.Pos.XY()
	var distance, bottom, top float64
	switch c := shape.(type) {
	case geom.Cylinder:
		distance, bottom, top = at.Dist(c.Base.XY())-c.Radius, c.Base.Z, c.Base.Z+c.Height
	case geom.Box:
		distance = at.Dist(geom.Vec2{X: geom.Clamp(at.X, c.Min.X, c.Max.X), Y: geom.Clamp(at.Y, c.Min.Y, c.Max.Y)})
		bottom, top = c.Min.Z, c.Max.Z
	case geom.Prism:
		distance, bottom, top = math.Inf(1), c.Bottom, c.Top
		for i, a := range c.Points {
			b := c.Points[(i+1)%len(c.Points)]
			share := geom.Clamp(at.Sub(a).Dot(b.Sub(a))/b.Sub(a).LenSq(), 0, 1)
			distance = min(distance, at.Dist(a.Lerp(b, share)))
		}
	}
	if s.Crouched {
		p.Height = p.CrouchHeight
	}
	return distance < p.Radius-tolerance && s.Pos.Z < top-tolerance && s.Pos.Z+p.Height > bottom+tolerance
}

func canLeave(s State, world scene) bool {
	for yaw := 0.0; yaw < 2*math.Pi; yaw += 0.4 {
		if run(s, Wish{Move: east.Rotate(yaw), Crouch: true, Jump: yaw > 6}, world, 20).Pos.Dist(s.Pos) > 0.1 {
			return true
		}
	}
	return false
}

func TestNeverTunnelsSinksOrSticks(t *testing.T) {
	seeds := uint64(150)
	if testing.Short() {
		seeds = 20
	}
	var metres float64
	var perched, ducked int
	for seed := range seeds {
		r := rand.New(rand.NewPCG(seed, 0))
		world, s := yard(r), State{}
		for range 30 {
			w := randomWish(r)
			for range r.IntN(60) {
				next := tick(s, w, world)
				step := next.Pos.XY().Dist(s.Pos.XY())
				if next.Pos.Z < 0 || max(math.Abs(next.Pos.X), math.Abs(next.Pos.Y)) > 6 || step > 8*dt+3*skin {
					t.Fatalf("seed %d: from %+v to %+v", seed, s, next)
				}
				for _, shape := range world {
					if overlaps(next, shape) {
						t.Fatalf("seed %d: %+v is inside %+v", seed, next, shape)
					}
				}
				s, metres = next, metres+step
				if s.Grounded && s.Pos.Z > 0 {
					perched++
				}
				if s.Crouched && !w.Crouch {
					ducked++
				}
			}
		}
		s = run(s, Wish{}, world, 120)
		if next := tick(s, Wish{}, world); hash(next) != hash(s) || !s.Grounded {
			t.Fatalf("seed %d: at rest, %+v became %+v", seed, s, next)
		}
		if !canLeave(s, world) {
			t.Fatalf("seed %d: stuck at %+v", seed, s)
		}
	}
	if metres < float64(seeds)*20 || perched == 0 || ducked == 0 {
		t.Errorf("%v m walked, %d ticks on top of things, %d under them; want plenty of each", metres, perched, ducked)
	}
}

func hash(states ...State) uint64 {
	h := fnv.New64a()
	if err := binary.Write(h, binary.LittleEndian, states); err != nil {
		panic(err)
	}
	return h.Sum64()
}

func TestHashAcrossPlatforms(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var states []State
	for range 10 {
		world, s := yard(r), State{}
		for range 20 {
			w := randomWish(r)
			for range 30 {
				s = Move(DefaultParams(), s, w, world, dt)
				states = append(states, s)
			}
		}
	}
	if got, want := hash(states...), uint64(0xfddebdea34134da9); got != want {
		t.Errorf("hash %#x; want %#x", got, want)
	}
}
