//go:build !js

package record

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
)

// newStateWriter leaves the compressing of each chunk to the queue.
func newStateWriter(p *part, model foretick.Model, l *engine.Loop) (*replay.StateWriter, error) {
	file := &replay.StateFile{Out: disk{p}}
	send := func(c replay.Chunk) error {
		if !p.archive.queue.Add(c.Size(), func() { p.note(file.Write(c)) }) {
			return errBacklog
		}
		return nil
	}
	return replay.NewStateWriter(send, string(model), l)
}

// A disk writes to a part at once, so it is for the queue's jobs alone. The part reports what fails.
type disk struct{ part *part }

func (d disk) Write(b []byte) (int, error) {
	d.part.write(b)
	return len(b), nil
}
