package agents_test

import (
	"math"
	"testing"
	"testing/fstest"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/systems/agents"
	"github.com/foretick/foretick/systems/internal/looptest"
)

func TestASearchTakesAsManyTicksAsItsWork(t *testing.T) {
	wait := func(work int) int {
		s := newScene(t, newGame(twoDoors, agents.Config{WorkPerTick: work}))
		return s.await(agents.Moving, 10, s.send(xy(10, 15), xy(32, 15)))
	}
	if slow, fast := wait(100), wait(1000); fast < 3 || slow < 8*fast || slow > 14*fast {
		t.Errorf("a search of the whole map took %d ticks at 100 nodes a tick, and %d at 1,000", slow, fast)
	}
}

func TestAShortSearchDoesNotWaitBehindLongOnes(t *testing.T) {
	s := newScene(t, newGame(twoDoors, agents.Config{}))
	floods := s.sendAll(30, func(i int) (from, to geom.Vec2) { return xy(3, 0.5+0.9*float64(i)), xy(32, 15) })
	s.step(15)
	if ticks := s.await(agents.Moving, 5, s.send(xy(17, 9), xy(23, 9))); ticks > 2 || countOf(s.World(), agents.Searching) < 15 {
		t.Errorf("it waited %d ticks, with %d others searching", ticks, countOf(s.World(), agents.Searching))
	}
	s.await(agents.NoWay, 20, floods...)
}

// Each search floods 98 by 60 m, which is some 12 ticks of one budget.
func TestAnOwnedArmySharesABudgetAndDelaysNoOtherPlayer(t *testing.T) {
	const walledOff = `<map orientation="orthogonal" width="128" height="60" tilewidth="1" tileheight="1"><objectgroup>
<object id="1" class="spawn" x="2" y="2"><point/></object><object id="2" class="wall" x="98" y="0" width="2" height="60"/></objectgroup></map>`
	s := newScene(t, newGame(level.Builtin(fstest.MapFS{"map.tmx": {Data: []byte(walledOff)}}, "map.tmx"), agents.Config{}))
	s.Join(1, 2)
	s.InRules(func(c *foretick.Context) {
		for i := range 101 {
			e := spawn(c, foretick.PlayerID(1+i/100), xy(10+float64(i%10), 10+float64(i/10)))
			must(ecs.Get[agents.Agent](c.World(), e).GoTo(xy(120, 30)))
		}
	})
	s.Step(40)
	var found [3]int
	for q := ecs.NewFilter2[agents.Agent, foretick.Owner](s.World()).Read(); q.Next(); {
		if agent, owner := q.Get(); agent.Status() == agents.Moving {
			found[owner.Player]++
		}
	}
	if found[1] > 3 || found[2] != 1 {
		t.Errorf("%d of the army have a path, and %d of the other player's", found[1], found[2])
	}
}

func TestASearchThatGivesUpGoesOnFromNearer(t *testing.T) {
	s := newScene(t, newGame(nil, agents.Config{WorkPerSearch: 100}))
	s.block(xy(90, 0), 1)
	s.await(agents.Arrived, 25, s.send(xy(0, 0), xy(100, 0)))
}

func TestCachesChangeNoResult(t *testing.T) {
	warm, cold := looptest.New(clickToMove(20, true)()), looptest.New(clickToMove(20, true)())
	warm.Join(1)
	cold.Join(1)
	searching := 0
	for tick := range 600 {
		in := click{true, tour[tick/60%len(tour)]}
		looptest.Hold(warm, 1, in, 0)
		looptest.Hold(cold, 1, in, 0)
		if tick%3 == 0 {
			agents.Forget(cold.Context())
		}
		warm.Step(1)
		cold.Step(1)
		if warm.World().Hash() != cold.World().Hash() {
			t.Fatalf("the worlds differ after tick %d", warm.Tick())
		}
		searching += countOf(warm.World(), agents.Searching)
	}
	if searching < 200 {
		t.Errorf("agents spent only %d ticks searching", searching)
	}
}

func TestASteadyTickAllocatesNothing(t *testing.T) {
	g := newGame(twoDoors, agents.Config{})
	g.AddSystem(foretick.Rules, "doors", workDoors)
	turns := 0
	g.AddSystem(foretick.Rules, "patrol", func(c *foretick.Context) {
		for q := ecs.NewFilter2[foretick.Transform, agents.Agent](c.World()).Query(); q.Next(); {
			if at, a := q.Get(); a.Status() == agents.Arrived {
				must(a.GoTo(xy(40-at.Pos.X, at.Pos.Y)))
				turns++
			}
		}
	})
	s := newScene(t, g)
	s.block(northGap, 1.5)
	s.sendAll(12, func(i int) (from, to geom.Vec2) { return xy(14, float64(4+2*i)), xy(26, float64(4+2*i)) })
	s.Step(12000) // until its buffers have grown
	turns = 0
	if allocs := testing.AllocsPerRun(1, func() { s.Step(600) }); allocs != 0 || turns < 12 {
		t.Errorf("600 ticks allocate %v times, and agents turned back %d times", allocs, turns)
	}
}

func TestACrowdWalksTheSameAcrossPlatforms(t *testing.T) {
	l := looptest.New(clickToMove(30, true)())
	l.Step(400)
	var sum geom.Vec3
	for q := ecs.NewFilter1[foretick.Transform](l.World()).Read(); q.Next(); {
		sum = sum.Add(q.Get().Pos.XY().WithZ(math.Round(q.Get().Yaw * 1e6)))
	}
	if want := (geom.Vec3{X: 564.6910095214844, Y: 351.57862854003906, Z: 2.325779e+06}); sum != want {
		t.Errorf("their places and yaws sum to %#v; want %#v", sum, want)
	}
}
