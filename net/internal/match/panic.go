package match

import (
	"fmt"
	"time"

	"github.com/foretick/foretick/internal/engine"
)

// NoHash is recorded for a tick that a panic cut short.
const NoHash = 0

// A Simulator is a node that can get the tick that it is in the middle of recorded.
type Simulator interface {
	// RecordFatal must be the last that it does before Close.
	RecordFatal(now time.Time)
}

// Panicked leaves the tick that a panic has cut short in n's world, and names the
// system. It is nil if no system was running there.
func Panicked(now time.Time, n Node, cause any) error {
	if n == nil || n.Loop() == nil || n.Loop().Running == nil {
		return nil
	}
	l := n.Loop()
	err := PublicError{fmt.Sprintf("system %q panicked on tick %d", l.Running.Name, l.Now), fmt.Errorf("%v", cause)}
	if s, ok := n.(Simulator); ok && l.Stepping() {
		s.RecordFatal(now)
	}
	l.Abandon()
	return err
}

// Frame records a tick without the keyframe that may be due, for a world that can no longer be saved.
func (r *Recorder) Frame(f *engine.Frame, hash uint64) {
	if r != nil {
		r.note(r.writer.Tick(f, hash))
	}
}
