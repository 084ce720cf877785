package inspection

import (
	"errors"
	"fmt"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/store"
)

// A past shows the ticks of a tape.
type past interface {
	// picture may be of an earlier tick, if there is none of that one.
	picture(engine.Tick) (*Picture, error)
	rerun(rerun) error
	// drift says how what is shown of a tick may differ from what happened. It is empty if it does not.
	drift(engine.Tick) (string, error)
}

// A rerun asks for some ticks to be simulated again.
type rerun struct {
	// from is the tick before the first, and to the last.
	from, to engine.Tick
	// start, if set, is the world after from.
	start *sim.Image
	// amend, if set, may change each frame after from.
	amend func(*engine.Definition, *engine.Frame)
	// begin is called with the world after from, and after with each tick that follows. Either may be nil.
	begin func(*engine.Loop)
	after func(*engine.Loop, sim.Step)
}

// errNoRerun is the error for ticks that cannot be simulated again.
var errNoRerun = errors.New("those ticks cannot be simulated again")

// A Gone is the error for a tick that a tape does not have.
type Gone struct{ Tick, First, Last engine.Tick }

func (g *Gone) Error() string {
	return fmt.Sprintf("there is no tick %d; the inspector has ticks %d to %d", g.Tick, g.First, g.Last)
}

// A Picture is a world after a tick. It never changes.
type Picture struct {
	Tick engine.Tick
	store.Dump
}

func pictureOf(l *engine.Loop, tick engine.Tick) *Picture {
	var s store.Snapshot
	l.World.Glimpse(&s)
	return &Picture{tick, s.Dump()}
}

func copyOf(world *store.Snapshot, tick engine.Tick) *Picture {
	var s store.Snapshot
	s.Copy(world)
	return &Picture{tick, s.Dump()}
}

// Picture shows the world after a tick, or with zero after the newest. A client's may be of an earlier tick.
func (t *Tape) Picture(tick engine.Tick) (*Picture, error) {
	if tick == 0 {
		return t.past.picture(engine.LastTick)
	}
	if err := t.check(tick); err != nil {
		return nil, err
	}
	return t.past.picture(tick)
}

func (t *Tape) check(tick engine.Tick) error {
	first, last, err := t.Span()
	if err == nil && (tick < first || tick > last) {
		return &Gone{tick, first, last}
	}
	return err
}

// A Story is what went into one tick, and what came of it.
type Story struct {
	// Frame has no Inputs: those are in Inputs, as they lie in memory.
	Frame  engine.Frame
	Inputs map[engine.PlayerID][]byte
	Events []engine.Event
	// Writes are to the entity that was asked about. Traced is false if they are not known.
	Writes []Write
	Traced bool
	// Drift is empty unless simulating it again does not give what happened.
	Drift string
}

// Story tells of a tick, and of the writes to one entity unless that is zero.
func (t *Tape) Story(tick engine.Tick, e store.Entity) (*Story, error) {
	if err := t.check(tick); err != nil {
		return nil, err
	}
	story := &Story{Inputs: map[engine.PlayerID][]byte{}}
	if client, ok := t.past.(stillPast); ok {
		return story, story.ofClient(client, tick, e)
	}
	var err error
	if story.Drift, err = t.past.drift(tick); err != nil {
		return nil, err
	}
	trace := newTracer(func(*engine.Loop) []store.Entity { return []store.Entity{e} })
	err = t.past.rerun(rerun{from: tick - 1, to: tick, begin: trace.follow, after: func(l *engine.Loop, s sim.Step) {
		story.take(l.Def, s.Frame, s.Output)
	}})
	if errors.Is(err, errNoRerun) {
		return story, nil
	}
	story.Writes, story.Traced = trace.writes, trace.ran
	return story, err
}

func (s *Story) ofClient(p stillPast, tick engine.Tick, e store.Entity) error {
	f, out, err := p.news(tick)
	if err != nil {
		return err
	}
	s.take(p.Def, f, out)
	err = p.inTurn(func() { s.Writes, s.Traced = p.watcher.writesIn(tick-1, tick) })
	s.Writes = slices.DeleteFunc(s.Writes, func(w Write) bool { return w.Entity != e })
	return err
}

func (s *Story) take(d *engine.Definition, f *engine.Frame, out *engine.Output) {
	s.Frame = engine.Frame{Tick: f.Tick, Joins: slices.Clone(f.Joins), Leaves: slices.Clone(f.Leaves), Away: slices.Clone(f.Away)}
	for _, cmd := range f.Commands {
		cmd.Data = slices.Clone(cmd.Data)
		s.Frame.Commands = append(s.Frame.Commands, cmd)
	}
	for _, in := range f.Inputs {
		s.Inputs[in.Player] = slices.Clone(d.Input.Bytes(in.Value))
	}
	for _, ev := range out.Events {
		ev.Data = slices.Clone(ev.Data)
		s.Events = append(s.Events, ev)
	}
}

// contain is deferred by whatever runs the game's systems for a question.
func contain(err *error, discard func()) {
	if cause := recover(); cause != nil {
		discard()
		*err = fmt.Errorf("the game panicked as it was simulated again: %v", cause)
	}
}
