package vision_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/net/play"
	"github.com/foretick/foretick/systems/internal/looptest"
	"github.com/foretick/foretick/systems/vision"
)

func TestWhatAnEyeSees(t *testing.T) {
	configured := [][]geom.Vec2{{xy(22, 16), xy(24, 16), xy(24, 17.5)}}
	for name, c := range map[string]struct {
		eye, target geom.Vec2
		want        bool
	}{
		"in the open":            {home, inTheOpen, true},
		"beyond its radius":      {home, xy(27.2, 27.2), false},
		"behind a wall":          {home, behindWall, false},
		"on a wall's face":       {home, xy(24.01, 20), true},
		"behind cover":           {home, xy(13, 20), true},
		"in a rectangle":         {home, inBrush, false},
		"beyond brush":           {home, xy(20, 28), true},
		"in an ellipse":          {home, xy(20, 14), false},
		"by an ellipse's corner": {home, xy(17.2, 15.8), true},
		"in a polygon":           {home, xy(13.5, 25), false},
		"in a polygon's notch":   {home, xy(15, 25), true},
		"in configured brush":    {home, xy(23.5, 16.5), false},
		"in the same patch":      {xy(21.5, 26.5), inBrush, true},
		"in another patch":       {xy(13.5, 25), inBrush, false},
		"out of brush":           {inBrush, home, true},
	} {
		l := looptest.New(newGame(vision.Config{Brush: configured}))
		var target ecs.Entity
		l.InRules(func(ctx *foretick.Context) {
			ward(ctx, blue, c.eye)
			target = minion(ctx, red, c.target)
		})
		ctx := l.Context()
		if entity, place := vision.Sees(ctx, blue, target), vision.SeesPlace(ctx, blue, c.target); entity != c.want || place != c.want {
			t.Errorf("%s: Sees is %v and SeesPlace %v; want %v", name, entity, place, c.want)
		}
		if !vision.Sees(ctx, red, target) || vision.Sees(ctx, 3, target) || vision.Sees(ctx, 0, target) {
			t.Errorf("%s: want its own team to see it, and none that has no eyes", name)
		}
		if !vision.InBrush(l.World(), inBrush) || vision.InBrush(l.World(), home) {
			t.Error("InBrush is wrong")
		}
	}
}

// A watch has a blue ward at home, and a red minion in the open.
type watch struct {
	*looptest.Loop
	t           *testing.T
	eye, target ecs.Entity
}

func newWatch(t *testing.T, g *foretick.Game) *watch {
	w := &watch{Loop: looptest.New(g), t: t}
	w.InRules(func(c *foretick.Context) {
		w.eye = ward(c, blue, home)
		w.target = minion(c, red, inTheOpen)
	})
	return w
}

func (w *watch) after(what string, want bool, change func(c *foretick.Context)) {
	w.t.Helper()
	w.InRules(change)
	if got := vision.Sees(w.Context(), blue, w.target); got != want {
		w.t.Errorf("after %s, Sees is %v", what, got)
	}
}

func TestObstaclesHideAllButThemselves(t *testing.T) {
	w := newWatch(t, foggy())
	w.after("both become towers", true, func(c *foretick.Context) {
		ecs.Set(c.World(), w.eye, pillar())
		ecs.Set(c.World(), w.target, pillar())
	})
	var door ecs.Entity
	w.after("a door comes between", false, func(c *foretick.Context) {
		door = minion(c, 0, xy(22.5, 22.5))
		ecs.Set(c.World(), door, pillar())
	})
	w.after("it opens", true, func(c *foretick.Context) { ecs.Get[components.Obstacle](c.World(), door).Open = true })
	w.after("the eye dies", false, func(c *foretick.Context) { ecs.Set(c.World(), w.eye, components.Dead{}) })
	w.after("it leaves its team", true, func(c *foretick.Context) { ecs.Remove[foretick.OnTeam](c.World(), w.target) })
	w.after("it joins again", false, func(c *foretick.Context) { ecs.Set(c.World(), w.target, foretick.OnTeam{Team: red}) })
	w.after("it is AlwaysRelevant", true, func(c *foretick.Context) { ecs.Set(c.World(), w.target, foretick.AlwaysRelevant{}) })
	w.after("it goes", false, func(c *foretick.Context) { c.World().Despawn(w.target) })
}

func TestWhatIsSeenLeavesALittleBeyondTheRadius(t *testing.T) {
	w := newWatch(t, foggy())
	for _, step := range []struct {
		distance float64
		want     bool
	}{{10.3, true}, {10.6, false}, {10.3, false}, {9.9, true}} {
		w.after(fmt.Sprint("a move to ", step.distance), step.want, func(c *foretick.Context) { put(c, w.target, xy(20, 20+step.distance)) })
	}
}

func TestSeesNeedsNoFog(t *testing.T) {
	w := newWatch(t, foretick.NewGame("plain"))
	w.after("a move far away", true, func(c *foretick.Context) { put(c, w.target, farAway) })
	w.after("TeamOnly", false, func(c *foretick.Context) { ecs.Set(c.World(), w.target, foretick.TeamOnly{}) })
	w.after("Reveal", true, func(c *foretick.Context) { must(c.Reveal(w.target, foretick.ToTeam(blue))) })
	w.after("Hide", false, func(c *foretick.Context) { must(c.Hide(w.target, foretick.ToAll())) })
	if !vision.SeesPlace(w.Context(), blue, farAway) || vision.InBrush(w.World(), inBrush) {
		t.Error("want every place seen, and no brush")
	}
}

func TestSightWorksAtAnyScale(t *testing.T) {
	for _, scale := range []float64{0.01, 32} {
		g := foretick.NewGame("scaled")
		g.SetScale(scale)
		level.Install(g, glade)
		vision.Install(g, vision.Config{})
		w := newWatch(t, g)
		for _, at := range []geom.Vec2{inTheOpen, behindWall, inBrush, farAway} {
			w.after(fmt.Sprint("a move to ", at, " at scale ", scale), at == inTheOpen, func(c *foretick.Context) {
				put(c, w.eye, home.Scale(scale))
				put(c, w.target, at.Scale(scale))
			})
		}
	}
}

func TestBadConfigurationIsNamed(t *testing.T) {
	for want, config := range map[string]vision.Config{
		"Config.Height is NaN":          {Height: math.NaN()},
		"Config.Brush[0] has 2 corners": {Brush: [][]geom.Vec2{{{}, {}}}},
		"Config.Brush[0][1] is":         {Brush: [][]geom.Vec2{{{}, {X: math.Inf(1)}, {}}}},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q; want %q", got, want)
				}
			}()
			newGame(config)
		}()
	}
	_, err := play.Offline(func() *foretick.Game {
		g := foretick.NewGame("bad")
		level.Install(g, mapOf(`<object id="7" class="brush" x="5" y="5"><point/></object>`))
		vision.Install(g, vision.Config{})
		return g
	}, play.Config{})
	if err == nil || !strings.Contains(err.Error(), "brush object 7 is a point") {
		t.Errorf("got %v; want the object named", err)
	}
}

// battle has units of two teams circling among walls and brush, on a square of ground.
func battle(units int, side float64) *looptest.Loop {
	objects := `<object id="1" class="spawn" x="1" y="1"><point/></object>`
	for y := 4.0; y+6 < side; y += 10 {
		for x := 4.0; x+6 < side; x += 10 {
			objects += fmt.Sprintf(`<object class="wall" x="%v" y="%v" width="4" height="1"/><object class="brush" x="%[1]v" y="%[3]v" width="3" height="2"/>`, x, y, y+4)
		}
	}
	g := foretick.NewGame("battle")
	level.Install(g, mapFrom(side, side, objects))
	vision.Install(g, vision.Config{})
	g.AddSystem(foretick.Simulate, "circle", func(c *foretick.Context) {
		for q := ecs.NewFilter1[foretick.Transform](c.World()).Query(); q.Next(); {
			at := q.Get()
			at.Yaw += 0.04
			at.Pos = at.Pos.Add(geom.Direction(at.Yaw, 0).Scale(0.08))
		}
	})
	l := looptest.New(g)
	l.InRules(func(c *foretick.Context) {
		r := c.Random("places", 0)
		for i := range units {
			ward(c, foretick.Team(1+i%2), xy(4, 4).Add(xy(r.Float(), r.Float()).Scale(side-8)))
		}
	})
	l.Step(200)
	return l
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	l := battle(60, 60)
	if allocs := testing.AllocsPerRun(100, func() { l.Step(1) }); allocs > emptyTickAllocs() {
		t.Errorf("a tick allocates %v times", allocs)
	}
}

// emptyTickAllocs is what stepping by hand costs a game with nothing in it.
func emptyTickAllocs() float64 {
	l := looptest.New(foretick.NewGame("empty"))
	return testing.AllocsPerRun(100, func() { l.Step(1) })
}

func BenchmarkLook(b *testing.B) {
	for _, c := range []struct {
		units int
		side  float64
	}{{60, 60}, {600, 173}, {600, 60}} {
		b.Run(fmt.Sprintf("%d units on %v m", c.units, c.side), func(b *testing.B) {
			l := battle(c.units, c.side)
			spent := l.TimeSystems()
			for b.Loop() {
				l.Step(1)
			}
			b.ReportMetric(float64(spent(vision.LookSystem))/float64(b.N*c.units), "ns/unit")
		})
	}
}
