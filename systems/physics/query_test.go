package physics_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/grid"
	"github.com/foretick/foretick/systems/motion"
	"github.com/foretick/foretick/systems/physics"
)

func TestARayFindsTheFirstThingThatItsFilterAllows(t *testing.T) {
	l := newLab(t, fromAbove, onMap(`<object class="cover" x="30" y="0" width="1" height="20"/>`))
	red := ball(1)
	red.Layer = 2
	zone, first, second := l.add(sensor(2, 2), place(5, 10)), l.add(red, place(10, 10)), l.add(crate(), place(15, 10))
	walker := l.World().Spawn()
	motion.AddWalker(l.World(), walker, motion.DefaultParams(), place(20, 10))
	space := physics.Gather(l.Context())
	for name, c := range map[string]struct {
		filter physics.Filter
		entity ecs.Entity
		x      float64
	}{
		"by default":       {physics.Filter{}, first, 9},
		"with sensors":     {physics.Filter{Sensors: true}, zone, 4},
		"except one":       {physics.Filter{Except: first}, second, 14.5},
		"ignoring a layer": {physics.Filter{Ignore: 2}, second, 14.5},
		"above the bodies": {physics.Filter{Z: 1.5}, walker, 19.6},
		"the level alone":  {physics.Filter{Ignore: ^physics.LevelLayer}, 0, 30},
		"a low slice":      {physics.Filter{Z: -1, Height: 1, Ignore: ^physics.LevelLayer}, 0, 40},
		"above the cover":  {physics.Filter{Z: 2}, 0, 40},
	} {
		hit, ok := space.Ray(xy(1, 10), xy(100, 0), c.filter)
		if !ok || hit.Entity != c.entity || hit.Point.Dist(xy(c.x, 10)) > 1e-6 || hit.Normal.Dist(xy(-1, 0)) > 1e-6 || math.Abs(hit.Fraction-(c.x-1)/100) > 1e-6 {
			t.Errorf("%s, got %+v and %v", name, hit, ok)
		}
	}
	if hit, ok := space.Ray(xy(10, 10), xy(1, 0), physics.Filter{}); !ok || hit.Fraction != 0 || hit.Entity != first {
		t.Errorf("from inside, got %+v and %v", hit, ok)
	}
	for _, delta := range []geom.Vec2{xy(7.9, 0), xy(math.NaN(), 0), {}} {
		if hit, ok := space.Ray(xy(1, 10), delta, physics.Filter{}); ok {
			t.Errorf("a ray of %v got %+v", delta, hit)
		}
	}
}

func TestACastStopsWhereOverlapBegins(t *testing.T) {
	l := newLab(t, fromAbove, onMap(`<object class="wall" x="18" y="8" width="4" height="4" rotation="30"/>`))
	r, names := rand.New(rand.NewPCG(3, 4)), []string{"circle", "box", "capsule", "triangle"}
	somewhere := func() geom.Vec2 { return xy(2+36*r.Float64(), 2+16*r.Float64()) }
	for i := range 30 {
		l.add(physics.Body{Shape: everyShape(1)[names[i%4]], Mass: 1}, foretick.Transform{Pos: somewhere().WithZ(0), Yaw: float64(i)})
	}
	space, hits := physics.Gather(l.Context()), 0
	for i := range 1000 {
		shape, from, yaw := everyShape(0.7)[names[i%4]], somewhere(), 7*r.Float64()
		delta := xy(12, 0).Rotate(7 * r.Float64())
		overlap := func(share float64) []ecs.Entity {
			return space.Overlap(shape, from.Add(delta.Scale(share)), yaw, physics.Filter{}, nil)
		}
		if len(overlap(0)) > 0 {
			continue
		}
		hit, ok := space.Cast(shape, from, yaw, delta, physics.Filter{})
		free := 1.0
		if ok {
			hits, free = hits+1, hit.Fraction
		}
		for share := 0.0; share < free; share += 0.02 {
			if met := overlap(share); len(met) > 0 {
				t.Fatalf("cast %d gave %+v, and passes through %v at %v", i, hit, met, share)
			}
		}
		if ok && !slices.Contains(overlap(free+1e-6), hit.Entity) {
			t.Fatalf("cast %d gave %+v, where there is nothing", i, hit)
		}
	}
	if hits < 300 {
		t.Errorf("only %d hit", hits)
	}
}

func TestACastAlongTheGroundFindsTheWallAndOneDownFindsTheGround(t *testing.T) {
	l := newLab(t, fromSide)
	ground, ahead, box := l.ground(), l.add(wall(1, 4), place(5, -2)), l.add(crate(), place(0, 0-0.5))
	l.run(1)
	space, others := physics.Gather(l.Context()), physics.Filter{Except: box}
	if hit, _ := space.Cast(crate().Shape, l.pos(box), 0, xy(10, 0), others); hit.Entity != ahead || math.Abs(hit.Fraction-0.4) > 1e-4 {
		t.Errorf("along, got %+v", hit)
	}
	if hit, _ := space.Cast(crate().Shape, l.pos(box), 0, xy(0, 0.1), others); hit.Entity != ground || hit.Normal != xy(0, -1) {
		t.Errorf("down, got %+v", hit)
	}
	if got := space.Overlap(physics.Circle(0), xy(5, -1), 0, physics.Filter{}, nil); !slices.Equal(got, []ecs.Entity{ahead}) {
		t.Errorf("at a point, got %v", got)
	}
	wantPanic(t, "Shape is empty", func() { space.Overlap(physics.Shape{}, xy(0, 0), 0, others, nil) })
}

func TestACastDownAWallOfCellsFindsNoLedgeAtASeam(t *testing.T) {
	for _, shape := range []physics.Shape{physics.Box(0.8, 1.8), physics.Capsule(xy(0, -0.5), xy(0, 0.5), 0.4)} {
		l := newLab(t, fromSide, onGrid(func(at grid.Point) bool { return at.X < 3 }))
		e := l.add(physics.Body{Shape: shape, Mass: 70, FixedRotation: true}, place(3.6, 2))
		for range 150 {
			ecs.Get[physics.Velocity](l.World(), e).Linear.X -= 0.3
			l.tick()
			_, stands := physics.Gather(l.Context()).Cast(shape, l.pos(e), 0, xy(0, 0.1), physics.Filter{Except: e})
			if stands != (l.pos(e).Y > 19) {
				t.Fatalf("at %v it stands: %v", l.pos(e), stands)
			}
		}
		l.near("the distance from the corner", l.pos(e).Dist(xy(3.4, 19.1)), 0, 0.001)
	}
}

func TestAPointInASeamIsInTheWall(t *testing.T) {
	l := newLab(t, fromAbove, onGrid(func(at grid.Point) bool { return at.X < 10 }))
	space := physics.Gather(l.Context())
	hit, inside := space.Ray(xy(5.5, 5), xy(10, 0), physics.Filter{})
	if got := space.Overlap(physics.Circle(0), xy(5.5, 5), 0, physics.Filter{}, nil); len(got) != 1 || !inside || hit.Fraction != 0 {
		t.Errorf("it overlaps %v, and a ray from it gives %+v and %v", got, hit, inside)
	}
	if hit, ok := space.Ray(xy(10, 5), xy(5, 1), physics.Filter{}); ok {
		t.Errorf("a ray away from the wall's face gives %+v", hit)
	}
}
