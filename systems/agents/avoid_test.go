package agents_test

import (
	"math"
	"testing"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/agents"
)

// sendAll orders a crowd on one tick.
func (s *scene) sendAll(n int, way func(i int) (from, to geom.Vec2)) (all []ecs.Entity) {
	s.InRules(func(c *foretick.Context) {
		for i := range n {
			from, to := way(i)
			all = append(all, spawn(c, 0, from))
			must(ecs.Get[agents.Agent](c.World(), all[i]).GoTo(to))
		}
	})
	return all
}

func TestTwoThatMeetHeadOnPassWithoutTouching(t *testing.T) {
	s := newScene(t, newGame(nil, agents.Config{}))
	all := s.sendAll(2, func(i int) (from, to geom.Vec2) { return xy(float64(10*i), 0), xy(float64(10-10*i), 0) })
	least := math.Inf(1)
	for range 140 {
		s.step(1)
		least = min(least, s.closest(all))
	}
	s.await(agents.Arrived, 0, all...)
	if least < 2*radius*0.95 {
		t.Errorf("they came within %.2f m", least)
	}
}

func TestARingSwapsPlaces(t *testing.T) {
	s := newScene(t, newGame(nil, agents.Config{}))
	place := func(i int) geom.Vec2 { return xy(8, 0).Rotate(float64(i) * math.Pi / 12) }
	all := s.sendAll(24, func(i int) (from, to geom.Vec2) { return place(i), place(i + 12) })
	t.Log(s.await(agents.Arrived, 8, all...), "ticks")
	for i, e := range all {
		s.requireAt(e, place(i+12), 0.5)
	}
}

func TestACrowdSentToOnePointGathersAndRests(t *testing.T) {
	for name, c := range map[string]struct {
		goal   geom.Vec2
		want   agents.Status
		spread float64
	}{
		"through a gap": {xy(27, 6), agents.Arrived, 5},
		"into a wall":   {xy(19.5, 15), agents.NoWay, 7},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, newGame(twoDoors, agents.Config{}))
			all := s.sendAll(60, func(i int) (from, to geom.Vec2) { return xy(float64(3+i%8), float64(3+i/8)), c.goal })
			t.Log(s.await(c.want, 15, all...), "ticks")
			s.step(120)
			clear(s.walked)
			s.step(60)
			for _, e := range all {
				s.requireAt(e, c.goal, c.spread)
				if s.walked[e] > 0.05 {
					t.Errorf("one still fidgets by %.2f m a second", s.walked[e])
				}
			}
			if least := s.closest(all); least < 2*radius*0.9 {
				t.Errorf("two rest %.2f m apart", least)
			}
		})
	}
}

func TestTwoCrowdsCrossInOneGap(t *testing.T) {
	s := newScene(t, newGame(twoDoors, agents.Config{}))
	place := func(i int) geom.Vec2 { return xy(float64(10+i%2*16+i/2%4), float64(3+i/8%5)) }
	all := s.sendAll(40, func(i int) (from, to geom.Vec2) { return place(i), place(i ^ 1) })
	t.Log(s.await(agents.Arrived, 20, all...), "ticks")
	for i, e := range all {
		s.requireAt(e, place(i^1), 3)
	}
}

func TestAgentsOnOneSpotPart(t *testing.T) {
	s := newScene(t, newGame(nil, agents.Config{}))
	all := s.sendAll(10, func(int) (from, to geom.Vec2) { return xy(1, 1), xy(1, 1) })
	s.step(120)
	if least := s.closest(all); least < 2*radius*0.9 {
		t.Errorf("two rest %.2f m apart", least)
	}
}

func TestTheFrozenAreGoneRoundAndTheDeadWalkedOver(t *testing.T) {
	for _, dead := range []bool{false, true} {
		s := newScene(t, newGame(nil, agents.Config{}))
		all := s.sendAll(2, func(i int) (from, to geom.Vec2) { return xy(float64(4*i), 0), xy(8, 0) })
		walker, still := all[0], all[1]
		s.InRules(func(c *foretick.Context) {
			if dead {
				ecs.Set(c.World(), still, components.Dead{})
			} else {
				ecs.Set(c.World(), still, components.Frozen{})
			}
		})
		s.await(agents.Arrived, 3, walker)
		if straight := s.walked[walker] < 7.92; straight != dead || s.walked[still] != 0 {
			t.Errorf("dead=%v: the walker went %.2f m, and the other %.2f m", dead, s.walked[walker], s.walked[still])
		}
	}
}

func TestACrowdThatIsWalledOutHasNotArrived(t *testing.T) {
	s := newScene(t, newGame(nil, agents.Config{}))
	var ring, creeps []ecs.Entity
	s.InRules(func(c *foretick.Context) {
		for along := -10.0; along < 10; along += 2 {
			ring = append(ring, block(c, xy(along, -10), 1), block(c, xy(10, along), 1), block(c, xy(-along, 10), 1), block(c, xy(-10, -along), 1))
		}
		for i := range 3 {
			creeps = append(creeps, spawn(c, 0, xy(-16-float64(i), 0)))
			must(ecs.Get[agents.Agent](c.World(), creeps[i]).GoTo(xy(0, 0)))
		}
	})
	expect := func(want agents.Status, within float64) {
		s.Step(20 * 60)
		for _, e := range creeps {
			if a, _ := ecs.Read[agents.Agent](s.World(), e); a.Status() != want || posOf(s.World(), e).Len() > within {
				t.Errorf("one is %v at %v; want %v", a.Status(), posOf(s.World(), e), want)
			}
		}
	}
	expect(agents.NoWay, 15)
	s.InRules(func(c *foretick.Context) {
		for _, e := range ring {
			c.World().Despawn(e)
		}
	})
	expect(agents.Arrived, 2)
}
