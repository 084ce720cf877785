package agents_test

import (
	"math"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/systems/agents"
	"github.com/foretick/foretick/systems/grid"
)

func TestWalksRoundAWallAndFacesItsWay(t *testing.T) {
	s := newScene(t, newGame(twoDoors, agents.Config{}))
	e := s.send(xy(10, 12), xy(26, 12))
	ticks := s.await(agents.Arrived, 6, e)
	s.requireAt(e, xy(26, 12), 0.01)
	const shortest = 19.9
	if s.walked[e] > shortest*1.06 || float64(ticks) > s.walked[e]/speed*60+6 {
		t.Errorf("it walked %.1f m in %d ticks; want about %v m at full speed", s.walked[e], ticks, shortest)
	}
	at, _ := ecs.Read[foretick.Transform](s.World(), e)
	if want := math.Pi / 4; math.Abs(at.Yaw-want) > 0.2 {
		t.Errorf("its yaw is %.2f; want about %.2f", at.Yaw, want)
	}
}

func TestAnUnreachableGoalLeadsToTheNearestPlace(t *testing.T) {
	for name, c := range map[string]struct{ goal, want geom.Vec2 }{
		"in a sealed room": {xy(32, 15), xy(29.6, 15)},
		"in a wall":        {xy(19.5, 15), xy(18.6, 15)},
		"off the map":      {xy(-1e6, 15), xy(0.4, 15)},
		"in a tower":       {xy(10, 22), xy(10, 20.1)},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, newGame(twoDoors, agents.Config{}))
			s.block(xy(10, 22), 1.5)
			e := s.send(xy(10, 12), c.goal)
			s.await(agents.NoWay, 10, e)
			s.requireAt(e, c.want, 1)
			before := s.World().Hash()
			s.InRules(func(ctx *foretick.Context) { must(ecs.Get[agents.Agent](ctx.World(), e).GoTo(c.goal)) })
			s.step(20)
			if s.World().Hash() != before {
				t.Error("the same order again changed the agent")
			}
		})
	}
}

func TestFindsAnotherWayWhenDoorsChange(t *testing.T) {
	s := newScene(t, newGame(twoDoors, agents.Config{}))
	e := s.send(xy(4, 8), xy(26, 8))
	s.step(30)
	north := s.block(northGap, 1.5)
	s.step(15)
	a, _ := ecs.Read[agents.Agent](s.World(), e)
	if path := a.Path(nil); len(path) < 2 || path[0].Y < 20 {
		t.Fatalf("with the north door shut its path is %v; want it to turn south at once", path)
	}
	south := s.block(southGap, 1.5)
	s.await(agents.NoWay, 10, e)
	s.requireAt(e, xy(18.6, 8), 0.6)

	s.InRules(func(c *foretick.Context) { c.World().Despawn(south) })
	s.await(agents.Moving, 1, e)
	s.step(30)
	s.InRules(func(c *foretick.Context) { ecs.Get[components.Obstacle](c.World(), north).Open = true })
	s.await(agents.Arrived, 4, e) // by the south it would take 7 s

	s.InRules(func(c *foretick.Context) {
		ecs.Get[components.Obstacle](c.World(), north).Open = false
		must(ecs.Get[agents.Agent](c.World(), e).GoTo(xy(16, 8)))
	})
	s.step(30)
	s.InRules(func(c *foretick.Context) { ecs.Get[foretick.Transform](c.World(), north).Pos = southGap.WithZ(0) })
	s.await(agents.Arrived, 4, e)
}

func TestATowerThatLandsOnAnAgentPushesItOut(t *testing.T) {
	s := newScene(t, newGame(nil, agents.Config{}))
	e := s.send(xy(0.5, 0.2), xy(-9, 0))
	s.block(xy(0, 0), 2)
	s.step(1)
	if p := s.pos(e); max(math.Abs(p.X), math.Abs(p.Y)) < 2+radius {
		t.Errorf("the agent is at %v, in the tower", p)
	}
	s.await(agents.Arrived, 5, e)
}

func TestWorksOnAnOpenFloorAtAnyScale(t *testing.T) {
	for _, scale := range []float64{0.01, 1, 32, 100} {
		g := foretick.NewGame("scaled")
		g.SetScale(scale)
		agents.Install(g, agents.Config{})
		s := newScene(t, g)
		s.block(xy(0, 0), 2*scale)
		e := s.send(xy(-6, 0.5).Scale(scale), xy(6, 0).Scale(scale))
		s.await(agents.Arrived, 4, e)
		s.requireAt(e, xy(6, 0).Scale(scale), 0.01*scale)
		if metres := s.walked[e] / scale; metres < 12.8 || metres > 14 {
			t.Errorf("at scale %v it walked %.2f m; want about 13.2, round the obstacle", scale, metres)
		}
	}
}

func TestWorksOnALevelAtAnyScale(t *testing.T) {
	for _, scale := range []float64{0.01, 32} {
		g := foretick.NewGame("scaled")
		g.SetScale(scale)
		level.Install(g, twoDoors)
		agents.Install(g, agents.Config{})
		s := newScene(t, g)
		e := s.send(xy(10, 12).Scale(scale), xy(26, 12).Scale(scale))
		s.await(agents.Arrived, 6, e)
		if metres := s.walked[e] / scale; metres < 19.8 || metres > 21 {
			t.Errorf("at scale %v it walked %.2f m; want about 20, round the wall", scale, metres)
		}
	}
}

// maze has 14 walls, each open at the other end from the last, which takes more corners than an agent holds.
func maze() (walls [][4]float64) {
	for i := range 14 {
		walls = append(walls, [4]float64{float64(3 + 2*i), float64(i % 2 * 2), 0.5, 6})
	}
	return append(walls, [4]float64{0, 8, 40, 1})
}

func TestALongWayIsSearchedInStages(t *testing.T) {
	s := newScene(t, newGame(walled(maze()...), agents.Config{}))
	e := s.send(xy(1, 1), xy(38, 4))
	s.await(agents.Arrived, 30, e)
	if s.walked[e] < 80 {
		t.Errorf("it walked %.0f m; want the whole maze", s.walked[e])
	}
}

func TestFollowsAGridThatIsDugAndFilled(t *testing.T) {
	g := foretick.NewGame("mine")
	grid.Install(g, grid.Config{Columns: 20, Rows: 20, Outside: 1, Fill: func(_ *foretick.Context, at grid.Point) grid.Cell {
		if at.X == 10 {
			return 1
		}
		return 0
	}})
	agents.Install(g, agents.Config{WorkPerTick: 200})
	s := newScene(t, g)
	e := s.send(xy(3, 3), xy(16, 3))
	s.await(agents.NoWay, 5, e)
	s.InRules(func(c *foretick.Context) { grid.Set(c, grid.Point{X: 10, Y: 15}, 0) })
	s.await(agents.Moving, 1, e)
	s.InRules(func(c *foretick.Context) {
		grid.Set(c, grid.Point{X: 10, Y: 15}, 1)
		grid.Set(c, grid.Point{X: 10, Y: 18}, 0)
	})
	s.await(agents.Arrived, 9, e)
}

func TestChasesAMovingGoalWithoutStopping(t *testing.T) {
	s := newScene(t, newGame(twoDoors, agents.Config{}))
	goal := xy(24, 22)
	e := s.send(xy(5, 10), goal)
	stood := 0
	for range 540 {
		goal.Y -= 2.0 / 60
		before := s.pos(e)
		s.InRules(func(c *foretick.Context) { must(ecs.Get[agents.Agent](c.World(), e).Approach(goal, 1)) })
		if s.pos(e) == before && before.Dist(goal) > 1.1 {
			stood++
		}
	}
	s.requireAt(e, goal, 1.2)
	if stood > 2 {
		t.Errorf("it stood for %d ticks while out of range", stood)
	}
}

func TestARepeatedOrderBringsBackAnAgentThatWasMoved(t *testing.T) {
	s := newScene(t, newGame(nil, agents.Config{}))
	e := s.send(xy(0, 0), xy(2, 0))
	s.await(agents.Arrived, 1, e)
	s.InRules(func(c *foretick.Context) { ecs.Get[foretick.Transform](c.World(), e).Teleport(geom.Vec3{Y: 4}) })
	s.step(30)
	s.requireAt(e, xy(0, 4), 0)
	s.InRules(func(c *foretick.Context) { must(ecs.Get[agents.Agent](c.World(), e).GoTo(xy(2, 0))) })
	s.step(60)
	s.requireAt(e, xy(2, 0), 0.01)
}

func TestEveryAgentComesToRestAmongRandomWalls(t *testing.T) {
	for _, seed := range []uint64{4, 24, 78, 82, 165, 304} { // each has a resting agent in another's only way
		r := rng.New(seed)
		anywhere := func() geom.Vec2 { return xy(r.Range(1, 39), r.Range(1, 29)) }
		var walls [][4]float64
		for range 25 {
			walls = append(walls, [4]float64{r.Range(0, 36), r.Range(3, 26), r.Range(0.1, 6), r.Range(0.1, 4)})
		}
		s := newScene(t, newGame(walled(walls...), agents.Config{}))
		for range 6 {
			tower := s.block(anywhere().Add(xy(0, 4)), 1)
			s.InRules(func(c *foretick.Context) { ecs.Get[foretick.Transform](c.World(), tower).Yaw = r.Range(0, 3) })
		}
		all := s.sendAll(30, func(i int) (from, to geom.Vec2) { return xy(float64(2+i), 1), anywhere() })
		s.step(30 * 60)
		arrived := countOf(s.World(), agents.Arrived)
		if resting := arrived + countOf(s.World(), agents.NoWay); resting != len(all) || arrived < 8 {
			t.Errorf("seed %d: %d of %d rest, and %d arrived", seed, resting, len(all), arrived)
		}
	}
}
