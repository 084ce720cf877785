package physics_test

import (
	"math"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/looptest"
	"github.com/foretick/foretick/systems/physics"
)

const gravity = 10

var (
	fromAbove = physics.Config{}
	fromSide  = physics.Config{Gravity: xy(0, gravity)}
)

func xy(x, y float64) geom.Vec2 { return geom.Vec2{X: x, Y: y} }

func place(x, y float64) foretick.Transform { return foretick.Transform{Pos: geom.Vec3{X: x, Y: y}} }

func crate() physics.Body { return physics.Body{Shape: physics.Box(1, 1), Mass: 1, Friction: 0.6} }

func ball(radius float64) physics.Body { return physics.Body{Shape: physics.Circle(radius), Mass: 1} }

func wall(length, width float64) physics.Body {
	return physics.Body{Kind: physics.Static, Shape: physics.Box(length, width), Friction: 0.6}
}

// A lab is one world with physics, stepped by hand. It keeps every contact and problem.
type lab struct {
	*looptest.Loop
	t            testing.TB
	began, ended []physics.Contact
	problems     []error
}

func newLab(t testing.TB, config physics.Config, install ...func(*foretick.Game)) *lab {
	l, g := &lab{t: t}, foretick.NewGame("lab")
	for _, f := range install {
		f(g)
	}
	physics.Install(g, config)
	g.AddSystem(foretick.Rules, "watch", func(c *foretick.Context) {
		l.began = append(l.began, physics.Began(c)...)
		l.ended = append(l.ended, physics.Ended(c)...)
	})
	l.Loop = looptest.New(g)
	return l
}

func (l *lab) add(b physics.Body, at foretick.Transform) ecs.Entity {
	l.t.Helper()
	e := l.World().Spawn()
	if err := physics.Add(l.Context(), e, b, at); err != nil {
		l.t.Fatal(err)
	}
	return e
}

func (l *lab) throw(b physics.Body, at foretick.Transform, vel geom.Vec2) ecs.Entity {
	l.t.Helper()
	e := l.add(b, at)
	ecs.Set(l.World(), e, physics.Velocity{Linear: vel})
	return e
}

func (l *lab) join(e ecs.Entity, j physics.Joint) int {
	l.t.Helper()
	slot, err := physics.Join(l.Context(), e, j)
	if err != nil {
		l.t.Fatal(err)
	}
	return slot
}

// ground has its top at Y 0.
func (l *lab) ground() ecs.Entity { return l.add(wall(400, 2), place(0, 1)) }

func (l *lab) run(seconds float64) {
	for range int(math.Round(seconds * 60)) {
		l.tick()
	}
}

func (l *lab) tick() {
	l.StepUnseen(1)
	l.problems = append(l.problems, l.Out.Problems...)
}

func (l *lab) at(e ecs.Entity) foretick.Transform {
	at, _ := ecs.Read[foretick.Transform](l.World(), e)
	return at
}

func (l *lab) pos(e ecs.Entity) geom.Vec2 { return l.at(e).Pos.XY() }

func (l *lab) vel(e ecs.Entity) physics.Velocity {
	v, _ := ecs.Read[physics.Velocity](l.World(), e)
	return v
}

func (l *lab) asleep(e ecs.Entity) bool { return physics.Asleep(l.World(), e) }

func (l *lab) near(what string, got, want, tolerance float64) {
	l.t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		l.t.Errorf("%s is %.5g; want %.5g, give or take %.2g", what, got, want, tolerance)
	}
}

// pyramid stands boxes on the ground, side by side, with the top one last.
func (l *lab) pyramid(rows int, x float64, b physics.Body) (boxes []ecs.Entity) {
	for row := range rows {
		for i := range rows - row {
			boxes = append(boxes, l.add(b, place(x+float64(i)-float64(rows-row-1)/2, -0.5-float64(row))))
		}
	}
	return boxes
}

func restless(b physics.Body) physics.Body {
	b.NeverSleeps = true
	return b
}
