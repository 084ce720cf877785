package store

import (
	"reflect"
	"unsafe"
)

// A World holds entities and their components.
type World struct {
	simulation, local allocator
	keyed             map[Entity]*slot

	components []*Component
	byType     map[unsafe.Pointer]*Component
	childOf    *Component
	sealed     bool

	tables  []*Table // by id
	ordered []*Table // in iteration order
	byKey   map[tableKey]*Table
	bare    [3]*Table // by class: the table with no components

	statics, scratch, locals map[reflect.Type]any

	version, closed uint32 // the open version, and the last one closed
	restored        uint32 // the open version at the last restore
	structure       uint64
	mirror          bool
	keepOrphans     bool
	journal         *journal // nil while it is off

	scope    Scope
	reversed bool
	cursors  []*Cursor
	open     int
	deferred
	doomed  []Entity
	hashing []byte

	lent  *Component
	loans *Loans
}

// A Scope narrows what systems see and may change.
type Scope struct {
	// Simulation hides local entities from queries.
	Simulation bool
	// Watching refuses structural changes to all but local entities.
	Watching bool
	// Only, if set, hides simulation entities that lack this tag and protects
	// them from change. Entities spawned meanwhile get the tag, and an id from Key.
	Only *Component
	Key  func() Entity
	// Since, if not zero, makes change filters match all that changed after
	// this version, rather than in the last one.
	Since uint32
}

// ChildOf ties an entity to its parent, with which it is despawned.
type ChildOf struct{ Parent Entity }

// New returns an empty world.
func New() *World {
	w := &World{
		keyed:   map[Entity]*slot{},
		byType:  map[unsafe.Pointer]*Component{},
		byKey:   map[tableKey]*Table{},
		statics: map[reflect.Type]any{},
		scratch: map[reflect.Type]any{},
		locals:  map[reflect.Type]any{},
		tables:  []*Table{{}},
		version: 2,
		closed:  1,
	}
	w.childOf = ComponentOf[ChildOf](w)
	for c := range w.bare {
		w.bare[c] = w.table(tableKey{class: class(c)})
	}
	w.place(w.simulation.take(spaceSimulation), w.bare[classGlobals])
	return w
}

// SetScope replaces the scope and returns the old one.
func (w *World) SetScope(s Scope) Scope {
	s, w.scope = w.scope, s
	return s
}

// SetReversed makes queries run backwards, to expose rules that depend on order.
func (w *World) SetReversed(on bool) { w.reversed = on }

// Tables lists every table in iteration order.
func (w *World) Tables() []*Table { return w.ordered }

// Local reports whether the table holds local entities.
func (t *Table) Local() bool { return t.class == classLocal }

// Structure changes whenever a simulation entity appears, disappears or
// changes its set of components.
func (w *World) Structure() uint64 { return w.structure }

func (w *World) restructured(e Entity, t *Table) {
	if t.class == classLocal {
		return
	}
	w.structure++
	if w.journal != nil {
		w.journal.note(e, len(w.simulation.slots))
	}
	if w.scope.Watching {
		panic("foretick: the Input and Present phases cannot spawn, despawn or reshape a simulation entity; use SpawnLocal, or send a command")
	}
}

// slot is nil unless e is alive.
func (w *World) slot(e Entity) *slot {
	slots, i := w.simulation.slots, Index(e)
	switch e.space() {
	case spaceKey:
		return w.keyed[e]
	case spaceLocal:
		slots, i = w.local.slots, i&indexMask
	case spacePending:
		if final := w.Resolve(e); final != e {
			return w.slot(final)
		}
		return nil
	}
	if int(i) < len(slots) && slots[i].generation == Generation(e) && slots[i].table != 0 {
		return &slots[i]
	}
	return nil
}

// Locate returns where e lives, or a nil table.
func (w *World) Locate(e Entity) (*Table, int) {
	if s := w.slot(e); s != nil {
		return w.tables[s.table], int(s.row)
	}
	return nil, 0
}

// Alive reports whether e exists.
func (w *World) Alive(e Entity) bool { return w.slot(e) != nil }

// Len counts the simulation entities.
func (w *World) Len() int {
	n := 0
	for _, t := range w.ordered {
		if t.class == classSimulation {
			n += len(t.Entities)
		}
	}
	return n
}

// Get points at e's component for writing, or is nil.
func (w *World) Get(e Entity, c *Component) unsafe.Pointer {
	if c == w.lent {
		w.loans.add(e)
	}
	if slots, i := w.simulation.slots, uint(Index(e)); i < uint(len(slots)) {
		if s := &slots[i]; s.generation == Generation(e) {
			return c.of(s)
		}
		return nil
	}
	return w.getOther(e, c)
}

//go:noinline
func (w *World) getOther(e Entity, c *Component) unsafe.Pointer {
	if s := w.slot(e); s != nil {
		return c.of(s)
	}
	return nil
}

// of points at the component of the entity in s, for writing.
func (c *Component) of(s *slot) unsafe.Pointer {
	if uint(s.table) >= uint(len(c.columns)) || c.columns[s.table] == nil {
		return nil
	}
	col := c.columns[s.table]
	if !col.touched {
		col.touched = true
	}
	return c.at(col.Data, int(s.row))
}

// Peek points at e's component for reading, or is nil.
func (w *World) Peek(e Entity, c *Component) unsafe.Pointer {
	if t, row := w.Locate(e); t != nil && t.byID[c.ID] != nil {
		return t.byID[c.ID].At(row)
	}
	return nil
}

// Statics holds the immutable resources.
func (w *World) Statics() map[reflect.Type]any { return w.statics }

// Scratch holds the resources that a restore throws away.
func (w *World) Scratch() map[reflect.Type]any { return w.scratch }

// Locals holds the resources that belong to this process alone.
func (w *World) Locals() map[reflect.Type]any { return w.locals }
