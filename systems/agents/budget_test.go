package agents_test

import (
	"testing"

	"github.com/foretick/foretick/geom"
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
	allocs := func(minions int) float64 {
		l := looptest.New(clickToMove(minions, true)())
		l.Step(3000)
		return testing.AllocsPerRun(1, func() { l.Step(600) })
	}
	if with, without := allocs(40), allocs(0); with > without {
		t.Errorf("600 ticks allocate %v times with agents, and %v without", with, without)
	}
}
