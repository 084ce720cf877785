// Package record writes a session's replays, off the tick. A recording that fails ends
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
	path  string
	log   *slog.Logger
	queue *background.Queue

	mu    sync.Mutex
	parts int
	err   error
}

// NewArchive is nil if path is empty.
func NewArchive(path string, run background.Runner, log *slog.Logger) *Archive {
	if path == "" {
		return nil
	}
	return &Archive{path: path, log: log, queue: background.NewQueue(run, maxUnwritten)}
}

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
		return fmt.Errorf("cannot record to %s: the disk had not finished after %v", a.path, patience)
	}
	return a.Err()
}

// A part is one file. Its file is the queue's alone.
type part struct {
	archive *Archive
	path    string
	file    *os.File
	failed  atomic.Bool
}

// nextPart opens the first file at once, so that a bad path keeps the match from starting.
func (a *Archive) nextPart() (*part, error) {
	a.mu.Lock()
	a.parts++
	p := &part{archive: a, path: partPath(a.path, a.parts)}
	first := a.parts == 1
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
