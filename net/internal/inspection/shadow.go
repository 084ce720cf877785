package inspection

import (
	"fmt"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/internal/store"
)

// A shadow is a second world, which simulates a reel's ticks again.
type shadow struct {
	tape    *Tape
	newGame func() *engine.Game
	// loop is nil until it is needed. It has come from the checkpoint origin, unless that is zero.
	loop   *engine.Loop
	origin mileage

	// checked is the last segment that was compared with the next, and drifted what came of that.
	checked mileage
	drifted string

	reader frameReader
	output engine.Output
}

// A mileage names a checkpoint.
type mileage struct {
	take int
	tick engine.Tick
}

// An excerpt is what a shadow needs of a reel.
type excerpt struct {
	origin mileage
	// world is nil if the shadow can go on from where it is.
	world   *state.Image
	history []byte
	frames  [][]byte
}

func (s *shadow) picture(tick engine.Tick) (picture *Picture, err error) {
	t := s.tape
	err = t.inTurn(func() {
		if tick >= t.last {
			picture = copyOf(t.newest(), t.last)
		}
	})
	if err != nil || picture != nil {
		return picture, err
	}
	if err := s.rerun(rerun{from: tick, to: tick}); err != nil {
		return nil, err
	}
	return pictureOf(s.loop, tick), nil
}

// newest is the world after the last confirmed tick. Call it in the world's turn.
func (t *Tape) newest() *store.Snapshot {
	if t.reel.newest != nil {
		return t.reel.newest
	}
	world := new(store.Snapshot)
	t.loop.World.Glimpse(world)
	return world
}

func (s *shadow) discard() { s.loop, s.origin = nil, mileage{} }

func (s *shadow) rerun(r rerun) (err error) {
	defer contain(&err, s.discard)
	if s.loop == nil {
		if s.loop, err = engine.NewLoop(s.newGame(), s.tape.Setup, false); err != nil {
			return err
		}
	}
	frames, err := s.ready(r)
	if err != nil {
		return err
	}
	l, before := s.loop, int(r.from-s.loop.Tick)
	for _, frame := range frames[:before] {
		s.step(frame, nil)
	}
	if r.amend != nil {
		s.origin = mileage{}
	}
	defer func() { l.Watcher = nil }()
	if r.begin != nil {
		r.begin(l)
	}
	for _, frame := range frames[before:] {
		step := s.step(frame, r.amend)
		if r.after != nil {
			r.after(l, step)
		}
	}
	return nil
}

// ready brings the world to r.from or before, and returns the frames from there to r.to.
func (s *shadow) ready(r rerun) ([][]byte, error) {
	var e excerpt
	whole := false
	if err := s.tape.inTurn(func() { e, whole = s.excerpt(r) }); err != nil {
		return nil, err
	}
	if !whole {
		return nil, errNoRerun
	}
	start := r.start
	if e.world != nil {
		start = &sim.Image{Tick: e.origin.tick, State: e.world.Bytes(), History: e.history}
	}
	s.origin = mileage{}
	if start != nil {
		if err := start.Load(s.loop); err != nil {
			return nil, err
		}
	}
	s.origin = e.origin
	return e.frames, nil
}

func (s *shadow) excerpt(r rerun) (e excerpt, whole bool) {
	reel := &s.tape.reel
	if r.start != nil {
		e.frames, whole = reel.frames(r.from, r.to)
		return e, whole
	}
	i := reel.find(r.from)
	if i < 0 {
		return e, false
	}
	segment, from := reel.segments[i], s.loop.Tick
	e.origin = mileage{reel.take, segment.Tick}
	if e.origin != s.origin || from > r.from {
		e.world, e.history, from = state.Capture(segment.World), append([]byte(nil), segment.History...), segment.Tick
	}
	e.frames, whole = reel.frames(from, r.to)
	return e, whole
}

func (s *shadow) step(frame []byte, amend func(*engine.Definition, *engine.Frame)) sim.Step {
	l := s.loop
	f := s.reader.read(frame, l.Tick+1, l.Def.Input)
	if amend != nil {
		amend(l.Def, f)
	}
	l.StepOnce(f, &s.output)
	return sim.Step{Frame: f, Output: &s.output}
}

// drift simulates all of a tick's segment, and compares its end with the world that there really was.
func (s *shadow) drift(tick engine.Tick) (string, error) {
	var segment mileage
	var end engine.Tick
	var actual *state.Image
	closed := false
	err := s.tape.inTurn(func() {
		t := s.tape
		i := max(t.reel.find(tick-1), 0)
		segment, closed = mileage{t.reel.take, t.reel.segments[i].Tick}, i+1 < len(t.reel.segments)
		switch {
		case segment == s.checked:
		case closed:
			end, actual = t.reel.segments[i+1].Tick, state.Capture(t.reel.segments[i+1].World)
		default:
			end, actual = t.last, state.Capture(t.newest())
		}
	})
	if err != nil || actual == nil {
		return s.drifted, err
	}
	if err := s.rerun(rerun{from: segment.tick, to: end}); err != nil {
		return "", err
	}
	drifted := ""
	if diffs := state.Diff(actual, state.Capture(sim.Take(s.loop).World)); len(diffs) > 0 {
		drifted = fmt.Sprintf("Ticks %d to %d came out otherwise when they were simulated again (%v), so what is shown of them may not be what happened. "+
			"Some system depends on more than the world and the frame; nettest.SyncTest names it.", segment.tick+1, end, diffs[0])
	}
	if closed {
		s.checked, s.drifted = segment, drifted
	}
	return drifted, nil
}
