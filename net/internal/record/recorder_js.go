package record

import (
	"errors"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/sim"
)

// A Recorder is always nil in a browser, which keeps both formats out of a page's download.
type Recorder struct{}

// Start fails, unless nothing is to be recorded.
func (a *Archive) Start(foretick.Model, *engine.Loop) (*Recorder, error) {
	if a == nil {
		return nil, nil
	}
	return nil, errors.New("cannot record: a browser has no files")
}

// Path is empty.
func (*Recorder) Path() string { return "" }

// TakeStates does nothing.
func (*Recorder) TakeStates(*Recorder) {}

// Record does nothing.
func (*Recorder) Record(sim.Step) {}

// Drawn does nothing.
func (*Recorder) Drawn() {}

// Frame does nothing.
func (*Recorder) Frame(*engine.Frame, uint64) {}

// Keyframe does nothing.
func (*Recorder) Keyframe(sim.Checkpoint) {}

// Witness does nothing.
func (*Recorder) Witness(replay.Witness) {}

// Close does nothing.
func (*Recorder) Close(string) {}
