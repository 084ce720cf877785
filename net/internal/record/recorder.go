package record

import (
	"cmp"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/sim"
)

const (
	// keyframeSeconds is how far apart keyframes are, and so the most that a seek has to simulate.
	keyframeSeconds = 10
	// NoHash is recorded for a tick that a panic cut short.
	NoHash = 0
)

// A Recorder writes one world's confirmed ticks. A nil one does nothing.
type Recorder struct {
	part   *part
	writer *replay.Writer
	loop   *engine.Loop
	closed bool
}

// Start begins the replay of the session's next world. What was there is moved aside.
func (a *Archive) Start(model foretick.Model, l *engine.Loop) (*Recorder, error) {
	if a == nil {
		return nil, nil
	}
	p, err := a.nextPart()
	if err != nil {
		return nil, err
	}
	s := l.Setup
	w, err := replay.NewWriter(p, replay.Header{
		Model: string(model), Mode: s.Mode, Seed: s.Secret, TickRate: s.TickRate, MaxLag: s.MaxLag, Settings: s.Settings, Map: s.Map.Bytes, Save: s.Map.Save,
		Tuning: s.Tuning,
	}, l.Def)
	if err != nil {
		p.note(fmt.Errorf("its header cannot be written: %w", err))
	}
	return &Recorder{part: p, writer: w, loop: l}, nil
}

// Path is the file's.
func (r *Recorder) Path() string { return r.part.path }

func (r *Recorder) recording() bool { return r != nil && !r.closed && !r.part.failed.Load() }

// Record implements sim.Recorder.
func (r *Recorder) Record(t sim.Step) {
	r.Frame(t.Frame, t.Hash)
	switch {
	case !r.recording() || int(t.Frame.Tick)%(keyframeSeconds*r.loop.Setup.TickRate) != 0:
	case t.After == nil:
		r.Keyframe(sim.Take(r.loop))
	default:
		r.Keyframe(sim.At(r.loop, t.Frame.Tick, t.After))
	}
}

// Frame records a tick without the keyframe that may be due, for a world that can no longer be saved.
func (r *Recorder) Frame(f *engine.Frame, hash uint64) {
	if r.recording() {
		r.part.note(r.writer.Tick(f, hash))
	}
}

// Keyframe records a state from which playback can start.
func (r *Recorder) Keyframe(c sim.Checkpoint) {
	if r.recording() {
		r.part.note(r.writer.Keyframe(c.Image()))
	}
}

// Witness records a state that some machine had.
func (r *Recorder) Witness(w replay.Witness) {
	if r.recording() {
		r.part.note(r.writer.Witness(w))
	}
}

// Close finishes the file. It may be called again.
func (r *Recorder) Close(reason string) {
	if r == nil || r.closed {
		return
	}
	if r.recording() {
		r.part.note(r.writer.Close(cmp.Or(reason, "finished")))
	}
	r.closed = true
	r.part.archive.queue.Add(0, r.part.closeFile)
}
