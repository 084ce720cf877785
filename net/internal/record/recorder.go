//go:build !js

package record

import (
	"cmp"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/sim"
)

// keyframeSeconds is how far apart keyframes are, and so the most that a seek has to simulate.
const keyframeSeconds = 10

// A Recorder writes one world's replay, its states, or both. A nil one does nothing.
type Recorder struct {
	loop *engine.Loop

	// Either part is nil unless it was asked for.
	part      *part
	writer    *replay.Writer
	statePart *part
	states    *replay.StateWriter
}

// Start begins the files of the session's next world. What was there is moved aside.
func (a *Archive) Start(model foretick.Model, l *engine.Loop) (*Recorder, error) {
	if a == nil {
		return nil, nil
	}
	r := &Recorder{loop: l}
	var err error
	if r.part, err = a.nextPart(&a.replays); err != nil {
		return nil, err
	}
	if r.statePart, err = a.nextPart(&a.states); err != nil {
		r.part.close()
		return nil, err
	}
	if s := l.Setup; r.part != nil {
		r.writer, err = replay.NewWriter(r.part, replay.Header{
			Model: string(model), Mode: s.Mode, Seed: s.Secret, TickRate: s.TickRate, MaxLag: s.MaxLag, Settings: s.Settings, Map: s.Map.Bytes, Save: s.Map.Save,
			Tuning: s.Tuning,
		}, l.Def)
		r.part.noteHeader(err)
	}
	if r.statePart != nil {
		r.states, err = newStateWriter(r.statePart, model, l)
		r.statePart.noteHeader(err)
	}
	return r, nil
}

func (p *part) noteHeader(err error) {
	if err != nil {
		p.note(fmt.Errorf("its header cannot be written: %w", err))
	}
}

// Path is the replay's, or empty if there is none.
func (r *Recorder) Path() string {
	if r == nil || r.part == nil {
		return ""
	}
	return r.part.path
}

// TakeStates has r close the states of another recorder of its world, which may be nil.
func (r *Recorder) TakeStates(of *Recorder) {
	if of != nil {
		r.statePart, r.states = of.statePart, of.states
	}
}

func (r *Recorder) recording() bool       { return r != nil && r.part.recording() }
func (r *Recorder) recordingStates() bool { return r != nil && r.statePart.recording() }

// Record implements sim.Recorder.
func (r *Recorder) Record(t sim.Step) {
	if r.recordingStates() {
		r.statePart.note(r.states.Tick(t))
	}
	r.Frame(t.Frame, t.Hash)
	switch {
	case !r.recording() || int(t.Frame.Tick)%(keyframeSeconds*r.loop.Setup.TickRate) != 0:
	case t.After == nil:
		r.Keyframe(sim.Take(r.loop))
	default:
		r.Keyframe(sim.At(r.loop, t.Frame.Tick, t.After))
	}
}

// Drawn records what a server's client has just drawn. It has no ticks to record.
func (r *Recorder) Drawn() {
	if r.recordingStates() {
		r.statePart.note(r.states.Drawn())
	}
}

// Frame records a tick in the replay without the keyframe that may be due, for a world that can no longer be saved.
func (r *Recorder) Frame(f *engine.Frame, hash uint64) {
	if r.recording() {
		r.part.note(r.writer.Tick(f, hash))
	}
}

// Keyframe records a state from which the frames can be run.
func (r *Recorder) Keyframe(c sim.Checkpoint) {
	if r.recording() {
		r.part.note(r.writer.Keyframe(c.Image()))
	}
	if r.recordingStates() {
		r.statePart.note(r.states.Start(c))
	}
}

// Witness records a state that some machine had.
func (r *Recorder) Witness(w replay.Witness) {
	if r.recording() {
		r.part.note(r.writer.Witness(w))
	}
}

// Close finishes the files. It may be called again.
func (r *Recorder) Close(reason string) {
	if r == nil {
		return
	}
	reason = cmp.Or(reason, "finished")
	if r.recording() {
		r.part.note(r.writer.Close(reason))
	}
	if r.recordingStates() {
		r.statePart.note(r.states.Close(reason))
	}
	r.part.close()
	r.statePart.close()
}
