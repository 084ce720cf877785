package physics_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/systems/grid"
	"github.com/foretick/foretick/systems/physics"
)

func everyShape(size float64) map[string]physics.Shape {
	return map[string]physics.Shape{
		"circle":   physics.Circle(size / 2),
		"box":      physics.Box(size, size),
		"capsule":  physics.Capsule(xy(-size, 0), xy(size, 0), size/2),
		"triangle": physics.Polygon(xy(-size, size/2), xy(0, -size/2), xy(size, size/2)),
	}
}

// onMap is 40 m by 20, at one pixel to the metre.
func onMap(objects string) func(*foretick.Game) {
	tmx := `<map orientation="orthogonal" width="40" height="20" tilewidth="1" tileheight="1"><objectgroup name="things">` +
		`<object class="spawn" x="1" y="1"><point/></object>` + objects + `</objectgroup></map>`
	load := level.Builtin(fstest.MapFS{"lab.tmx": {Data: []byte(tmx)}}, "lab.tmx")
	return func(g *foretick.Game) { level.Install(g, load) }
}

// onGrid is 40 cells by 20, with a wall around it.
func onGrid(solid func(at grid.Point) bool) func(*foretick.Game) {
	fill := func(_ *foretick.Context, at grid.Point) grid.Cell {
		if solid(at) {
			return 1
		}
		return 0
	}
	return func(g *foretick.Game) { grid.Install(g, grid.Config{Columns: 40, Rows: 20, Outside: 1, Fill: fill}) }
}

func TestNoFastBodyLeavesARoomWithThinWalls(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, size := range []float64{0.02, 0.3} {
		for _, name := range []string{"circle", "box", "capsule", "triangle"} {
			l := newLab(t, fromAbove)
			for side := range 4 {
				yaw := 0.3 + float64(side)*math.Pi/2
				l.add(wall(0.01, 8), foretick.Transform{Pos: xy(3, 0).Rotate(yaw).WithZ(0), Yaw: yaw})
			}
			var bodies []ecs.Entity
			for i := range 6 {
				b := physics.Body{Shape: everyShape(size)[name], Mass: math.Pow(10, float64(i%4)), Restitution: float64(i % 2), Friction: 0.3}
				bodies = append(bodies, l.add(b, place(float64(i%3)-1, float64(i/3))))
			}
			for tick := range 240 {
				for _, e := range bodies {
					if local := l.pos(e).Rotate(-0.3); max(math.Abs(local.X), math.Abs(local.Y)) > 3+size/6 {
						t.Fatalf("a %s of %v m is out, at %v, on tick %d", name, size, local, tick)
					}
					if tick%20 == 0 {
						ecs.Set(l.World(), e, physics.Velocity{Linear: xy(500*r.Float64(), 0).Rotate(7 * r.Float64()), Spin: 300 * (r.Float64() - 0.5)})
					}
				}
				l.tick()
			}
			if len(l.began) < 50 {
				t.Errorf("there were only %d contacts", len(l.began))
			}
		}
	}
}

func TestAHeavyBodyCannotSqueezeALightOneThroughAWall(t *testing.T) {
	l := newLab(t, fromAbove)
	l.add(wall(0.02, 10), place(0, 0))
	light := l.add(physics.Body{Shape: physics.Box(0.2, 0.2), Mass: 0.001, FixedRotation: true}, place(-0.5, 0))
	heavy := l.add(physics.Body{Shape: physics.Box(2, 2), Mass: 1e4, FixedRotation: true}, place(-3, 0))
	for range 240 {
		ecs.Set(l.World(), heavy, physics.Velocity{Linear: xy(1.5, 0)})
		l.tick()
	}
	if x := l.pos(light).X; x > 0 || l.pos(heavy).X < -1.3 {
		t.Errorf("the light one is at %v, and the heavy one at %v", x, l.pos(heavy).X)
	}
}

func TestABulletStrikesABodyAndMissesOneThatItOnlyPasses(t *testing.T) {
	for offset, hits := range map[float64]bool{0: true, 0.5: true, 0.56: false} {
		for i := range 8 {
			l := newLab(t, fromAbove)
			target := l.add(physics.Body{Shape: physics.Box(0.05, 1), Mass: 1}, place(0, 0))
			bullet := l.throw(physics.Body{Shape: physics.Circle(0.02), Mass: 0.01}, place(-10-float64(i)*0.1, offset), xy(390, 0))
			l.run(0.1)
			if struck := l.vel(target).Linear.X > 0.1; struck != hits || !hits && l.vel(bullet).Linear != xy(390, 0) {
				t.Errorf("%v m off centre, the target moves at %+v and the bullet at %+v", offset, l.vel(target), l.vel(bullet))
			}
		}
	}
}

func TestABodySlidesOverSeams(t *testing.T) {
	var tiles strings.Builder
	for x := range 40 {
		fmt.Fprintf(&tiles, `<object class="wall" x="%d" y="10" width="1" height="1"/>`, x)
	}
	floors := map[string]func() *lab{
		"level": func() *lab { return newLab(t, fromSide, onMap(tiles.String())) },
		"grid":  func() *lab { return newLab(t, fromSide, onGrid(func(at grid.Point) bool { return at.Y >= 10 })) },
		"bodies": func() *lab {
			l := newLab(t, fromSide)
			for x := range 40 {
				l.add(wall(1, 1), place(float64(x)+0.5, 10.5))
			}
			return l
		},
	}
	for floor, build := range floors {
		for name, shape := range everyShape(0.8) {
			for _, speed := range []float64{1, 30} {
				l := build()
				e := l.throw(physics.Body{Shape: shape, Mass: 1}, place(14, 9.6), xy(speed, 0))
				for range int(min(180, 20*60/speed)) {
					l.tick()
					if v := l.vel(e); v.Linear.Dist(xy(speed, 0)) > 0.02 || math.Abs(v.Spin) > 0.02 {
						t.Fatalf("on the %s, a %s at %v m/s tripped at %v: %+v", floor, name, speed, l.pos(e), v)
					}
				}
			}
		}
	}
}

func TestABoxSlidesDownAWallOfCells(t *testing.T) {
	l := newLab(t, physics.Config{Gravity: xy(-10, 3)}, onGrid(func(at grid.Point) bool { return at.X < 3 }))
	e := l.add(physics.Body{Shape: physics.Box(1, 1), Mass: 1}, place(3.5, 1))
	l.run(3)
	l.near("the distance from where it should be", l.pos(e).Dist(xy(3.5, 1+3*9/2.0)), 0, 0.03)
}

func TestBodiesMeetEveryKindOfSolidOnALevel(t *testing.T) {
	objects := `<object class="wall" x="10" y="1" width="2" height="2"/>` +
		`<object class="wall" x="10" y="4" width="2" height="2"><ellipse/></object>` +
		`<object class="wall" x="8" y="7"><polygon points="0,0 4,0 4,3 0,3 0,2.5 2,2.5 2,0.5 0,0.5"/></object>` +
		`<object class="step" x="10" y="11" width="2" height="2"/>` +
		`<object class="wall" x="10" y="14" width="2" height="2"><properties><property name="elevation" value="2"/></properties></object>`
	for _, scale := range []float64{1, 32} {
		l := newLab(t, fromAbove, func(g *foretick.Game) { g.SetScale(scale) }, onMap(objects))
		door := l.World().Spawn()
		ecs.Set(l.World(), door, place(10*scale, 18*scale))
		ecs.Set(l.World(), door, components.Obstacle{Box: geom.Box{Min: geom.Vec3{Y: -scale}, Max: geom.Vec3{Y: scale, Z: 2 * scale}}})
		// The one at 15 passes under a bridge, and stops at the map's edge.
		stops := map[float64]float64{2: 9.5, 5: 9.5, 8.5: 9.5, 12: 9.5, 15: 39.5, 18: 9.495}
		balls := map[float64]ecs.Entity{}
		for y := range stops {
			balls[y] = l.throw(ball(scale/2), place(3*scale, y*scale), xy(50*scale, 0))
		}
		l.run(1)
		for y, x := range stops {
			l.near(fmt.Sprint("at scale ", scale, ", the error in lane ", y), l.pos(balls[y]).Scale(1/scale).Dist(xy(x, y)), 0, 0.002)
		}
		ecs.Get[components.Obstacle](l.World(), door).Open = true
		ecs.Set(l.World(), balls[18], physics.Velocity{Linear: xy(50*scale, 0)})
		l.run(1)
		l.near("the ball beyond the open door", l.pos(balls[18]).X/scale, 39.5, 0.002)
	}
}

func TestASleeperFallsWhenTheCellUnderItIsDug(t *testing.T) {
	l := newLab(t, fromSide, onGrid(func(at grid.Point) bool { return at.Y == 5 }))
	small := crate()
	small.Shape = physics.Box(0.8, 0.8)
	under, over := l.add(small, place(20.5, 4.6)), l.add(small, place(20.5, 3.8))
	l.run(1)
	if !l.asleep(over) {
		t.Fatal("it did not fall asleep")
	}
	l.InRules(func(c *foretick.Context) { grid.Set(c, grid.Point{X: 20, Y: 5}, 0) })
	l.run(4)
	l.near("the lower one's depth", l.pos(under).Y, 19.6, 0.005)
	l.near("the upper one's depth", l.pos(over).Y, 18.8, 0.005)
}

type opaque struct{ geom.Collider }

func TestAColliderWithNoOutlineIsNamed(t *testing.T) {
	l := newLab(t, fromAbove)
	components.SetCollider(l.World(), opaque{geom.Floor{}})
	l.add(crate(), place(0, 0))
	wantPanic(t, "physics_test.opaque", l.tick)
}

func wantPanic(t *testing.T, text string, f func()) {
	t.Helper()
	defer func() {
		t.Helper()
		if got := fmt.Sprint(recover()); !strings.Contains(got, text) {
			t.Errorf("got the panic %q; want one with %q", got, text)
		}
	}()
	f()
}

func TestABoxReboundsFromASeamAsFromOneWall(t *testing.T) {
	for i := range 10 {
		l := newLab(t, fromAbove, onGrid(func(at grid.Point) bool { return at.X < 3 }))
		e := l.throw(physics.Body{Shape: physics.Box(0.8, 0.8), Mass: 1, Restitution: 0.8}, place(4, 3+float64(i)/10), xy(-10, 10))
		l.run(0.2)
		if got := l.vel(e); got != (physics.Velocity{Linear: xy(8, 10)}) {
			t.Errorf("in place %d it left with %+v", i, got)
		}
	}
}

func TestABlowThatIsPassedOnDoesNotTunnel(t *testing.T) {
	for _, speed := range []float64{20, 50} {
		l := newLab(t, fromAbove)
		b := ball(0.05)
		b.Restitution = 1
		row := []ecs.Entity{l.throw(b, place(-1.03, 0), xy(speed, 0))}
		for i := range 12 {
			row = append(row, l.add(b, place(float64(i)*0.15, 0)))
		}
		l.run(0.5)
		l.near("the speed of the last", l.vel(row[12]).Linear.X, speed, 0.01)
	}
}
