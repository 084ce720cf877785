package physics_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/physics"
)

func regular(corners, stride int) (points []geom.Vec2) {
	for i := range corners {
		points = append(points, xy(1, 0).Rotate(2*math.Pi*float64(i*stride)/float64(corners)))
	}
	return points
}

func TestABadBodyIsRefusedByName(t *testing.T) {
	nan := math.NaN()
	shaped := func(s physics.Shape) physics.Body { return physics.Body{Shape: s, Mass: 1} }
	round := physics.Circle(1)
	for _, c := range []struct {
		want string
		body physics.Body
	}{
		{"Mass is 0", physics.Body{Shape: round}},
		{"Mass is NaN", physics.Body{Shape: round, Mass: nan}},
		{"Mass is +Inf", physics.Body{Shape: round, Mass: math.Inf(1)}},
		{"Kind is 3", physics.Body{Shape: round, Kind: 3}},
		{"Friction is -1", physics.Body{Shape: round, Mass: 1, Friction: -1}},
		{"Restitution is 1.5", physics.Body{Shape: round, Mass: 1, Restitution: 1.5}},
		{"Damping is NaN", physics.Body{Shape: round, Mass: 1, Damping: nan}},
		{"SpinDamping is NaN", physics.Body{Shape: round, Mass: 1, SpinDamping: nan}},
		{"Buoyancy is NaN", physics.Body{Shape: round, Mass: 1, Buoyancy: nan}},
		{"Height is -1", physics.Body{Shape: round, Mass: 1, Height: -1}},
		{"Shape is empty", shaped(physics.Shape{})},
		{"Shape is empty", shaped(physics.Polygon())},
		{"Shape is too thin", shaped(physics.Circle(0))},
		{"Shape is too thin", shaped(physics.Box(1, 0.001))},
		{"Shape is too thin", shaped(physics.Polygon(xy(0, 0), xy(1, 1), xy(2, 2)))},
		{"Shape is too thin", shaped(physics.Capsule(xy(0, 0), xy(1, 1), 0))},
		{"Shape.Radius is NaN", shaped(physics.Circle(nan))},
		{"Shape.Points[0]", shaped(physics.Box(nan, 1))},
		{"flat or concave", shaped(physics.Box(0, 1))},
		{"flat or concave", shaped(physics.Polygon(xy(0, 0), xy(2, 0), xy(1, 0.5), xy(1, 2)))},
		{"flat or concave", shaped(physics.Polygon(regular(5, 2)...))},
		{"over 8 corners", shaped(physics.Polygon(regular(256+4, 1)...))},
	} {
		l := newLab(t, fromSide)
		e := l.World().Spawn()
		err := physics.Add(l.Context(), e, c.body, place(0, 0))
		if err == nil || !strings.Contains(err.Error(), c.want) || ecs.Has[physics.Body](l.World(), e) {
			t.Errorf("Add gave %v; want an error with %q", err, c.want)
			continue
		}

		// One that is set directly is reported once, and harms nothing.
		ecs.Set(l.World(), e, c.body)
		ecs.Set(l.World(), e, place(0, 0))
		neighbour := l.add(crate(), place(0, -1))
		l.run(1)
		if len(l.problems) != 1 || l.problems[0].Error() != err.Error() || l.pos(e) != xy(0, 0) || !(l.pos(neighbour).Y > 3.9) {
			t.Errorf("for %q the step reported %v, and left them at %v and %v", c.want, l.problems, l.pos(e), l.pos(neighbour))
		}
		ecs.Set(l.World(), e, crate())
		if l.tick(); l.pos(e).Y <= 0 {
			t.Errorf("once %q was mended, it did not move", c.want)
		}
	}
}

func TestANaNThatASystemWritesIsReportedAndDoesNotSpread(t *testing.T) {
	for want, spoil := range map[string]func(w *ecs.World, e ecs.Entity){
		"Velocity":             func(w *ecs.World, e ecs.Entity) { ecs.Get[physics.Velocity](w, e).Spin = math.NaN() },
		"Transform.Pos":        func(w *ecs.World, e ecs.Entity) { ecs.Get[foretick.Transform](w, e).Pos.X = math.NaN() },
		"Transform.Yaw":        func(w *ecs.World, e ecs.Entity) { ecs.Get[foretick.Transform](w, e).Yaw = math.Inf(1) },
		"Transform is missing": ecs.Remove[foretick.Transform],
	} {
		l := newLab(t, fromSide)
		l.ground()
		boxes := l.pyramid(2, 0, crate())
		l.tick()
		spoil(l.World(), boxes[2])
		l.run(1)
		refusals := slices.DeleteFunc(l.problems, func(err error) bool { return !strings.HasPrefix(err.Error(), "physics:") })
		if len(refusals) != 1 || !strings.Contains(refusals[0].Error(), want) {
			t.Errorf("got %v; want one report of %s", refusals, want)
		}
		l.near("a neighbour's height", l.pos(boxes[0]).Y, -0.5, 0.01)
	}
}

// The end of the tick rounds it away before the step can see it.
func TestANaNThatIsWrittenAfterTheStepIsReported(t *testing.T) {
	var box ecs.Entity
	l := newLab(t, fromSide, func(g *foretick.Game) {
		g.AddSystem(foretick.Rules, "kick", func(c *foretick.Context) {
			if c.Tick() == 5 {
				physics.ApplyImpulse(c, box, xy(math.NaN(), 0), geom.Vec2{})
			}
		})
	})
	box = l.add(crate(), place(0, 0))
	l.run(1)
	if len(l.problems) != 1 || !strings.Contains(l.problems[0].Error(), "physics.Velocity") || l.pos(box).Y < 4 {
		t.Errorf("got %v, and the box at %v", l.problems, l.pos(box))
	}
}

func TestPolygonTakesAnOutlineAsPeopleWriteIt(t *testing.T) {
	want := physics.Box(2, 2)
	for name, points := range map[string][]geom.Vec2{
		"reversed":       {xy(-1, 1), xy(1, 1), xy(1, -1), xy(-1, -1)},
		"closed":         {xy(-1, -1), xy(1, -1), xy(1, 1), xy(-1, 1), xy(-1, -1)},
		"with repeats":   {xy(-1, -1), xy(1, -1), xy(1, -1), xy(1, 1), xy(-1, 1)},
		"with midpoints": {xy(-1, -1), xy(0, -1), xy(1, -1), xy(1, 0), xy(1, 1), xy(0, 1), xy(-1, 1), xy(-1, 0.5), xy(-1, 0)},
	} {
		before := slices.Clone(points)
		if got := physics.Polygon(points...); got != want || !slices.Equal(points, before) {
			t.Errorf("%s gave %v", name, got.Corners())
		}
	}
}

// The inertia shows in the spin that a known blow gives. It is compared with a sum over a fine raster.
func TestEachShapeHasTheInertiaOfItsArea(t *testing.T) {
	shapes := everyShape(1)
	rounded := shapes["triangle"]
	rounded.Radius = 0.4
	shapes["rounded triangle"] = rounded
	for name, shape := range shapes {
		outline := geom.Convex{Points: shape.Corners(), Radius: shape.Radius}
		var count, second float64
		var first geom.Vec2
		for i := range 400 * 400 {
			p := xy(float64(i%400)+0.5, float64(i/400)+0.5).Scale(0.01).Sub(xy(2, 2))
			if gap, _ := outline.Gap(p); gap < 0 {
				count, first, second = count+1, first.Add(p), second+p.LenSq()
			}
		}
		centroid := first.Scale(1 / count)
		l := newLab(t, fromAbove)
		e := l.add(physics.Body{Shape: shape, Mass: 1}, place(0, 0))
		physics.ApplyImpulse(l.Context(), e, xy(1, 0), centroid.Sub(xy(0, 1)))
		l.near("the share of a "+name+"'s inertia", (second/count-centroid.LenSq())*l.vel(e).Spin, 1, 0.015)
	}
}

func TestABadConfigIsNamed(t *testing.T) {
	for want, c := range map[string]physics.Config{
		"Gravity": {Gravity: xy(0, math.NaN())}, "SubSteps": {SubSteps: 65}, "WalkerMass": {WalkerMass: -1},
	} {
		wantPanic(t, want, func() { physics.Install(foretick.NewGame("bad"), c) })
	}
}

func TestBodiesPauseWithTheClockOfMotion(t *testing.T) {
	l := newLab(t, fromSide)
	e := l.add(crate(), place(0, 0))
	l.InRules(func(c *foretick.Context) { clocks.Suspend(c, clocks.Motion) })
	paused := l.pos(e)
	l.run(1)
	if l.pos(e) != paused || paused.Y == 0 {
		t.Errorf("it went from %v to %v", paused, l.pos(e))
	}
}

func TestASteadyStepAllocatesNothing(t *testing.T) {
	l := newLab(t, fromSide, onMap(""))
	for _, e := range l.pyramid(5, 20, restless(crate())) {
		ecs.Get[foretick.Transform](l.World(), e).Pos.Y += 20
	}
	bouncer := ball(0.3)
	bouncer.Restitution = 1
	l.throw(bouncer, place(5, 5), xy(0, 60))
	bob := l.add(ball(0.2), place(30, 5))
	l.join(bob, physics.Joint{ToWorld: true, ToAnchor: xy(32, 5)})
	l.run(5)
	l.began, l.ended = slices.Grow(l.began, 1000), slices.Grow(l.ended, 1000)
	before := len(l.began)
	if n := testing.AllocsPerRun(1, func() { l.StepUnseen(100) }); n != 0 || len(l.began) == before {
		t.Errorf("got %v allocations, and %d contacts", n, len(l.began)-before)
	}
}
