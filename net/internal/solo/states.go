package solo

import (
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/tape"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/probe"
)

// A showing puts recorded states in a world, and simulates nothing.
type showing struct {
	file  *replay.Fitting
	stage *tape.Stage
	next  int // the index of the sample after the one that is shown
	// framed is set for an inspector, which shows the frames too.
	framed bool
}

func playStates(g *engine.Game, path string, o match.Options) (*Playback, error) {
	file, err := replay.OpenStates(path)
	if err != nil {
		return nil, err
	}
	s, world, err := newShowing(g, file, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return newPlayback(recordingOf(file), world, s), nil
}

func newShowing(g *engine.Game, file *replay.States, o match.Options) (*showing, *sim.Sim, error) {
	fitted, err := fitStates(g, file, false, o)
	if err != nil {
		return nil, nil, err
	}
	from := blueprintOf(fitted)
	from.save = nil // what it brought is in the states
	world, err := from.build(g, o)
	if err != nil {
		return nil, nil, err
	}
	// The Start phase has run, so a resource that the recording lacks is as a match starts with it.
	stage := tape.NewStage(world.Loop, file.Layouts(), fitted.Places)
	world.Loop.Predicting = file.Drawn // a server has ruled on what is seen
	return &showing{file: fitted, stage: stage, framed: probe.Of(world) != nil && !file.Drawn}, world, nil
}

func recordingOf(f *replay.States) Recording {
	return Recording{f.Model, f.Mode, f.TickRate, f.First, f.Last, f.Cut, f.Reason, f.Player}
}

func fitStates(g *engine.Game, file *replay.States, withFrames bool, o match.Options) (*replay.Fitting, error) {
	fitted, err := file.Fit(g.Def(), withFrames)
	if err != nil {
		return nil, err
	}
	if dropped := fitted.Dropped(); len(dropped) > 0 {
		o.Log.Warn("not all of the recording was kept", "dropped", dropped)
	}
	return fitted, nil
}

func blueprintOf(f *replay.Fitting) blueprint {
	setup := engine.Setup{Seed: f.Seed, Secret: f.Secret, Mode: f.Mode, TickRate: f.TickRate, MaxLag: f.MaxLag, Settings: f.Settings, Tuning: f.Tuning}
	return blueprint{setup, f.Map, f.Save}
}

func (s *showing) step(f *engine.Frame, out *engine.Output) error {
	sample, err := s.file.Read(&s.stage.Scene, s.next, s.next)
	if err != nil {
		return err
	}
	s.next++
	// A frame whose types have changed is left out, since nothing runs on it.
	if !s.framed || s.file.Frame(sample, f) != nil {
		f.Reset(sample.Tick)
	}
	if out.Events, err = s.file.Events(sample, out.Events[:0]); err != nil {
		return err
	}
	return s.stage.Show(&sample.Sample)
}

func (s *showing) seek(tick engine.Tick) error {
	if s.file.Len == 0 {
		return nil
	}
	from, to, err := s.file.Find(tick)
	if err != nil {
		return err
	}
	if s.next > from && s.next <= to {
		from = s.next
	}
	sample, err := s.file.Read(&s.stage.Scene, from, to)
	if err != nil {
		return err
	}
	s.next = to + 1
	return s.stage.Jump(&sample.Sample)
}

func (s *showing) due(clock float64) bool      { return s.stage.Due(clock) }
func (s *showing) alpha(clock float64) float64 { return s.stage.Alpha(clock) }

// report has no hash to give, since a world that is only shown numbers and orders its rows otherwise.
func (s *showing) report(*foretick.Report) {}
