package sim

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick/internal/engine"
)

// A Cursor is a place in a world's events.
type Cursor struct {
	Tick  engine.Tick
	Index int // within the tick
}

// CursorOf is the place just after an event.
func CursorOf(ev *engine.Event) Cursor { return Cursor{ev.Tick, ev.Index + 1} }

// After is the place after all the events of a tick.
func After(tick engine.Tick) Cursor { return Cursor{Tick: tick + 1} }

// Compare orders two cursors as cmp.Compare does.
func (c Cursor) Compare(other Cursor) int {
	return cmp.Or(cmp.Compare(c.Tick, other.Tick), cmp.Compare(c.Index, other.Index))
}

// A Journal is reliable events, oldest first, that are kept for someone who may have missed them.
type Journal struct {
	Events []engine.Event
	// Size is about the bytes that they take.
	Size int
}

func sizeOf(ev *engine.Event) int {
	const overhead = 128
	return len(ev.Data) + 2*len(ev.Players) + overhead
}

// Add keeps a copy of an event.
func (j *Journal) Add(ev *engine.Event) {
	kept := *ev
	kept.Data, kept.Players = slices.Clone(ev.Data), slices.Clone(ev.Players)
	j.Events = append(j.Events, kept)
	j.Size += sizeOf(&kept)
}

// Drop forgets the oldest n.
func (j *Journal) Drop(n int) {
	for i := range n {
		j.Size -= sizeOf(&j.Events[i])
	}
	j.Events = j.Events[n:]
}

// Before counts those that someone has had whose cursor is c.
func (j *Journal) Before(c Cursor) int {
	n := 0
	for n < len(j.Events) && CursorOf(&j.Events[n]).Compare(c) <= 0 {
		n++
	}
	return n
}
