package inspection

import (
	"bytes"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A Write is one change that a system made.
type Write struct {
	Tick   engine.Tick
	System string
	Phase  engine.Phase
	Entity store.Entity
	// With no Field, the component was added or removed. With no Component either, the entity was.
	Component, Field string
	From, To         string
}

// presence is what From and To, and both values of a misprediction, say of a component or an entity.
var presence = [...]string{"absent", "present"}

// A tracer finds which system writes what, by comparing some entities on either side of each.
type tracer struct {
	loop     *engine.Loop
	subjects func(*engine.Loop) []store.Entity
	before   map[store.Entity]sample
	writes   []Write
	// ran is set once a system has.
	ran bool
}

// A sample is an entity's components, by their place in the definition. It is nil for one that does not exist.
type sample [][]byte

func newTracer(subjects func(*engine.Loop) []store.Entity) *tracer {
	return &tracer{subjects: subjects, before: map[store.Entity]sample{}}
}

func (t *tracer) follow(l *engine.Loop) { t.loop, l.Watcher = l, t }

func (t *tracer) sample(e store.Entity) sample {
	w := t.loop.World
	if !w.Alive(e) {
		return nil
	}
	s := make(sample, len(t.loop.Def.Components))
	for i, c := range t.loop.Def.Components {
		if value := w.Peek(e, c.Store); value != nil {
			s[i] = append(make([]byte, 0, aligned(c)), c.Bytes(value)...)
		}
	}
	return s
}

// aligned is a size for which the allocator gives memory that can hold c.
func aligned(c *engine.ComponentDef) uintptr { return c.Go.Size()/16*16 + 16 }

// Before implements engine.Watcher.
func (t *tracer) Before(*engine.System) {
	clear(t.before)
	for _, e := range t.subjects(t.loop) {
		t.before[e] = t.sample(e)
	}
}

// After implements engine.Watcher.
func (t *tracer) After(s *engine.System) {
	t.ran = true
	subjects := t.subjects(t.loop)
	for e := range t.before {
		subjects = append(subjects, e)
	}
	slices.Sort(subjects)
	for _, e := range slices.Compact(subjects) {
		t.compare(Write{Tick: t.loop.Now, System: s.Name, Phase: s.Phase, Entity: e}, t.before[e], t.sample(e))
	}
}

func (t *tracer) compare(w Write, before, after sample) {
	if before == nil || after == nil {
		t.notePresence(w, before != nil, after != nil)
		return
	}
	for i, c := range t.loop.Def.Components {
		w.Component = c.Name
		switch {
		case before[i] == nil || after[i] == nil:
			t.notePresence(w, before[i] != nil, after[i] != nil)
		case !bytes.Equal(before[i], after[i]):
			t.noteFields(w, c, unsafe.Pointer(&before[i][0]), unsafe.Pointer(&after[i][0]))
		}
	}
}

func (t *tracer) notePresence(w Write, was, is bool) {
	if was == is {
		return
	}
	w.From, w.To = presence[0], presence[1]
	if was {
		w.From, w.To = w.To, w.From
	}
	t.writes = append(t.writes, w)
}

func (t *tracer) noteFields(w Write, c *engine.ComponentDef, before, after unsafe.Pointer) {
	for i := range c.Fields {
		f := &c.Fields[i]
		if from, to := f.Lane(before), f.Lane(after); from != to {
			w.Field, w.From, w.To = f.Name, f.Format(from), f.Format(to)
			t.writes = append(t.writes, w)
		}
	}
}
