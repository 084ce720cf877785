// Package record writes a session's replays and states, off the tick. A recording that fails ends
// there, is reported at once, and takes nothing else with it.
package record

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick/net/internal/background"
)

// maxUnwritten is the most bytes that may wait for the disk.
const maxUnwritten = 64 << 20

var errBacklog = errors.New("the disk has fallen 64 MiB behind")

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

// A part is one file. Its file is the queue's alone.
type part struct {
	archive *Archive
	path    string
	file    *os.File
	failed  atomic.Bool
	closed  bool
}

func (p *part) recording() bool { return p != nil && !p.closed && !p.failed.Load() }

// close follows the last write. It does nothing to a nil part, or to one that is closed.
func (p *part) close() {
	if p != nil && !p.closed {
		p.closed = true
		p.archive.queue.Add(0, p.closeFile)
	}
}

// nextPart opens the first file at once, so that a bad path keeps the match from starting.
// It is nil for a series that was not asked for.
func (a *Archive) nextPart(of *series) (*part, error) {
	if of.path == "" {
		return nil, nil
	}
	if sameName(a.replays.path, a.states.path) {
		return nil, fmt.Errorf("cannot record both a replay and states to %s; name two files", of.path)
	}
	a.mu.Lock()
	of.parts++
	p := &part{archive: a, path: partPath(of.path, of.parts)}
	first := of.parts == 1
	a.mu.Unlock()
	if !first {
		a.queue.Add(0, func() { p.note(p.open()) })
		return p, nil
	}
	if err := p.open(); err != nil {
		return nil, fmt.Errorf("cannot record to %s: %w", p.path, err)
	}
	return p, nil
}

func (p *part) open() error {
	aside, err := moveAside(p.path)
	if err != nil {
		return fmt.Errorf("the recording that is there cannot be moved aside: %w", err)
	}
	if aside != "" {
		p.archive.log.Warn("an earlier recording was moved aside", "from", p.path, "to", aside)
	}
	p.file, err = os.Create(p.path)
	return err
}

// note ends the part at its first error, and reports that.
func (p *part) note(err error) {
	if err == nil || p.failed.Swap(true) {
		return
	}
	a := p.archive
	err = fmt.Errorf("cannot record to %s: %w", p.path, err)
	a.log.Error("the recording has stopped, and the match goes on", "error", err)
	a.mu.Lock()
	defer a.mu.Unlock()
	a.err = cmp.Or(a.err, err)
}

// Write queues a chunk. After an error on the disk, those that follow are dropped.
func (p *part) Write(b []byte) (int, error) {
	chunk := slices.Clone(b)
	if !p.archive.queue.Add(len(chunk), func() { p.write(chunk) }) {
		return 0, errBacklog
	}
	return len(b), nil
}

func (p *part) write(chunk []byte) {
	if p.file == nil {
		return
	}
	if _, err := p.file.Write(chunk); err != nil {
		p.note(err)
		p.closeFile()
	}
}

func (p *part) closeFile() {
	if p.file != nil {
		p.note(p.file.Close())
		p.file = nil
	}
}
