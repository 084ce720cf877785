package match

import (
	"errors"
	"slices"
	"sync"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// maxSubmitted bounds the host's commands that wait for a tick.
const maxSubmitted = 4096

// Outside joins a match to the process that hosts it. A nil one does nothing.
type Outside struct {
	// Wanted says, by kind, which events to Deliver. Deliver must not block.
	Wanted  []bool
	Deliver func(engine.Event)

	mu        sync.Mutex
	submitted []engine.Command
	seq       uint32
}

// Submit queues a command of the host's, from any goroutine.
func (o *Outside) Submit(kind int, data []byte) error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.submitted) >= maxSubmitted {
		return errors.New("too many commands are waiting for a tick")
	}
	o.seq += 2
	o.submitted = append(o.submitted, engine.Command{Kind: kind, Seq: o.seq, Data: data})
	return nil
}

// Take appends up to most of those, stamped with a tick.
func (o *Outside) Take(to []engine.Command, tick engine.Tick, most int) []engine.Command {
	if o == nil {
		return to
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	n := max(0, min(most, len(o.submitted)))
	for _, cmd := range o.submitted[:n] {
		cmd.Tick = tick
		to = append(to, cmd)
	}
	o.submitted = slices.Delete(o.submitted, 0, n)
	return to
}

// Confirmed delivers the events of a tick that is certain.
func (o *Outside) Confirmed(out *engine.Output) {
	if o == nil || o.Deliver == nil {
		return
	}
	for _, ev := range out.Events {
		if o.Wanted[ev.Kind] {
			ev.Data, ev.Players = slices.Clone(ev.Data), nil
			o.Deliver(ev)
		}
	}
}

// Farewell delivers what the rules say when those still in a world leave it with
// its end. That tick follows the given state, and is neither kept nor recorded.
func (o *Outside) Farewell(l *engine.Loop, s *State, tick engine.Tick, after *store.Snapshot, present []engine.PlayerID) {
	if o == nil || o.Deliver == nil || len(present) == 0 || !s.Over() {
		return
	}
	l.Visit(tick, after, func() {
		var out engine.Output
		l.StepOnce(&engine.Frame{Tick: tick + 1, Leaves: slices.Sorted(slices.Values(present))}, &out)
		o.Confirmed(&out)
		l.ReportProblems(out.Problems...)
	})
}
