package solo

import (
	"errors"
	"fmt"
	"log/slog"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/match"
)

// unheard are the options of an original's world, whose problems the trial's has too.
func unheard() match.Options { return match.Options{Log: slog.New(slog.DiscardHandler)} }

// A statesOriginal has every value of every tick.
type statesOriginal struct {
	frames  *replay.Fitting // for the trial's game
	showing *showing
	scrap   engine.Frame
	output  engine.Output
}

func trialOfStates(t *trial, newGame func() *engine.Game, path string, o match.Options) (Recording, error) {
	file, err := replay.OpenStates(path)
	if err != nil {
		return Recording{}, err
	}
	if err := t.beginStates(newGame, file, o); err != nil {
		return Recording{}, fmt.Errorf("%s: %w", path, err)
	}
	return recordingOf(file), nil
}

func (t *trial) beginStates(newGame func() *engine.Game, file *replay.States, o match.Options) error {
	if file.Drawn {
		return errors.New("a server's client recorded it, and had nobody else's inputs to run again; record on the server")
	}
	g := newGame()
	frames, err := fitStates(g, file, true, o)
	if err != nil {
		return err
	}
	shown, _, err := newShowing(newGame(), file, unheard())
	if err != nil {
		return err
	}
	t.original = &statesOriginal{frames: frames, showing: shown}
	if err := t.begin(g, blueprintOf(frames), file.Start, o); err != nil {
		return err
	}
	if file.Len > 0 && t.loop.Tick+1 != file.First {
		return fmt.Errorf("%w: it lacks the world that its frames start from", replay.ErrDamaged)
	}
	return nil
}

func (s *statesOriginal) frame(tick engine.Tick, f *engine.Frame) error {
	sample, err := s.frames.Sample(int(tick - s.frames.First))
	if err != nil {
		return err
	}
	return s.frames.Frame(sample, f)
}

func (s *statesOriginal) advance() (knowledge, error) {
	return knowsWorld, s.showing.step(&s.scrap, &s.output)
}

func (s *statesOriginal) world() *engine.Loop { return s.showing.stage.Loop }

func (s *statesOriginal) fields(def *engine.ComponentDef) ([]*schema.Field, bool) {
	return s.showing.file.Recorded(def)
}

// A replayOriginal runs the replay with its own tuning. For as long as the hashes hold, that gives
// every recorded value. From then on it has only the keyframes.
type replayOriginal struct {
	*rerun
	trial *engine.Definition
	tick  engine.Tick
	lost  bool
	all   [][]*schema.Field // by component
}

func trialOfReplay(t *trial, newGame func() *engine.Game, path string, o match.Options) (Recording, error) {
	file, err := replay.Open(path)
	if err != nil {
		return Recording{}, err
	}
	// A what-if is for other rules, and a world that once differed from this one is no part of it.
	file.AnyStatics, file.Witnesses = true, nil
	r, err := t.beginReplay(newGame, file, o)
	if err != nil {
		return Recording{}, fmt.Errorf("%s: %w", path, err)
	}
	return r.recording(), nil
}

func (t *trial) beginReplay(newGame func() *engine.Game, file *replay.Replay, o match.Options) (*rerun, error) {
	r, err := newRerun(newGame(), file, unheard())
	if err != nil {
		return nil, err
	}
	g := newGame()
	if err := file.Fit(g.Def()); err != nil {
		return nil, err
	}
	original := &replayOriginal{rerun: r, trial: g.Def(), tick: r.loop.Tick}
	for _, def := range r.loop.Def.Components {
		var fields []*schema.Field
		for i := range def.Fields {
			fields = append(fields, &def.Fields[i])
		}
		original.all = append(original.all, fields)
	}
	t.original = original
	var start *sim.Image
	if file.First > 1 {
		start = new(sim.Take(r.loop).Image())
	}
	return r, t.begin(g, blueprintOfReplay(g, file), start, o)
}

func (r *replayOriginal) frame(tick engine.Tick, f *engine.Frame) error {
	_, err := r.file.Frame(tick, r.trial, f)
	return err
}

func (r *replayOriginal) advance() (knowledge, error) {
	r.tick++
	if !r.lost {
		if err := r.follow(); !r.lost {
			return knowsWorld, err
		}
	}
	for _, k := range r.file.Keyframes {
		if k.Tick == r.tick {
			return knowsWorld, r.load(k)
		}
	}
	return knowsOtherHash, nil
}

// follow runs the next tick, and is lost if that has another hash. So it is after a panic, which
// the trial's own values may have spared it.
func (r *replayOriginal) follow() error {
	defer func() {
		if r.loop.Running != nil && recover() != nil {
			r.loop.Abandon()
			r.lost = true
		}
	}()
	err := r.step(&r.rerun.frame, &r.output)
	_, r.lost = errors.AsType[*foretick.Desync](err)
	return err
}

func (r *replayOriginal) world() *engine.Loop { return r.loop }

func (r *replayOriginal) fields(def *engine.ComponentDef) ([]*schema.Field, bool) {
	return r.all[def.Index], !def.Resource || !def.Unrecorded
}
