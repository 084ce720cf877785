// Package record writes a session's replays and states, off the tick. A recording that fails ends
// there, is reported at once, and takes nothing else with it.
package record

import (
	"cmp"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/foretick/foretick/net/internal/background"
)

// maxUnwritten is the most bytes that may wait for the disk.
const maxUnwritten = 64 << 20

// NoHash is recorded for a tick that a panic cut short.
const NoHash = 0

// An Archive is where one session records: a file for each of its worlds. A nil one records nothing.
type Archive struct {
	log   *slog.Logger
	queue *background.Queue

	mu              sync.Mutex
	replays, states series
	err             error
}

// A series is the files of one kind. It has no path unless it was asked for.
type series struct {
	path  string
	parts int
}

// Paths say where to record each kind of file. Either may be empty.
type Paths struct{ Replay, States string }

// NewArchive is nil if there is no path.
func NewArchive(to Paths, run background.Runner, log *slog.Logger) *Archive {
	if to == (Paths{}) {
		return nil
	}
	return &Archive{replays: series{path: to.Replay}, states: series{path: to.States}, log: log, queue: background.NewQueue(run, maxUnwritten)}
}

// Replays reports whether it is to have any.
func (a *Archive) Replays() bool { return a != nil && a.replays.path != "" }

// Err is the first failure so far.
func (a *Archive) Err() error {
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.err
}

// Wait gives the disk some time to finish, and returns the first failure.
func (a *Archive) Wait(patience time.Duration) error {
	if a != nil && !a.queue.Wait(patience) {
		return fmt.Errorf("cannot record to %s: the disk had not finished after %v", cmp.Or(a.replays.path, a.states.path), patience)
	}
	return a.Err()
}
