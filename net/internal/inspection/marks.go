package inspection

import (
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
)

// A Mark counts what happened on some ticks.
type Mark struct {
	// Corrections includes desyncs.
	Corrections, Events, Commands, Lost int
	// Rollback is the most ticks that were simulated again at once.
	Rollback int
}

// Add takes in what happened on other ticks, or in another world.
func (m *Mark) Add(other Mark) {
	m.Corrections += other.Corrections
	m.Events += other.Events
	m.Commands += other.Commands
	m.Lost += other.Lost
	m.Rollback = max(m.Rollback, other.Rollback)
}

// marks is a ring of them, each for a run of step ticks.
type marks struct {
	ring []numberedMark
	step engine.Tick
}

type numberedMark struct {
	run engine.Tick
	Mark
}

func newMarks(ticks, step engine.Tick) marks { return marks{make([]numberedMark, ticks/step+2), step} }

func (m *marks) clear() { clear(m.ring) }

func (m *marks) clone() marks { return marks{slices.Clone(m.ring), m.step} }

func (m *marks) at(tick engine.Tick) *Mark {
	run := tick / m.step
	slot := &m.ring[int(run)%len(m.ring)]
	if slot.run != run {
		*slot = numberedMark{run: run}
	}
	return &slot.Mark
}

func (m *marks) noteStep(s sim.Step) {
	if len(s.Output.Events)+len(s.Frame.Commands) > 0 {
		m.at(s.Frame.Tick).Add(Mark{Events: len(s.Output.Events), Commands: len(s.Frame.Commands)})
	}
}

// Marks yields each tick on which something happened. In a long recording, a mark is for a run of ticks from there.
func (line *Timeline) Marks(yield func(engine.Tick, Mark) bool) {
	for _, slot := range line.marks.ring {
		first := slot.run * line.marks.step
		if slot.Mark == (Mark{}) || first+line.marks.step <= line.First {
			continue
		}
		if !yield(max(first, line.First), slot.Mark) {
			return
		}
	}
}
