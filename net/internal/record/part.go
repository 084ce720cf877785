//go:build !js

package record

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync/atomic"
)

var errBacklog = errors.New("the disk has fallen 64 MiB behind")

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
