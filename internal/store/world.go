package store

import (
	"reflect"
	"unsafe"
)

// A World holds entities and their components.
type World struct {
	simulation, local allocator
	// keyed has the provisional entities, and those of a mirror whose slot another has taken.
	keyed map[Entity]*slot

	count int // of simulation entities

	components []*Component
	byType     map[unsafe.Pointer]*Component
	bundles    map[unsafe.Pointer]*Bundle
	sealed     bool

	tableSet
	family
	lookups []*Lookup

	statics, scratch, locals map[reflect.Type]any

	version, closed uint32 // the open version, and the last one closed
	restored        uint32 // the open version at the last restore
	structure       uint64
	mirror          bool
	epoch           uint64     // changes whenever pointers to components cease to be valid
	predicted       *Component // the last Scope.Only
	journal         *journal   // nil while it is off

	scope    Scope
	reversed bool
	cursors  []*Cursor
	open     int
	deferred
	spawnLog
	hashing []byte

	beforeDespawn func(Entity)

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

// New returns an empty world.
func New() *World {
	w := &World{
		keyed:    map[Entity]*slot{},
		byType:   map[unsafe.Pointer]*Component{},
		bundles:  map[unsafe.Pointer]*Bundle{},
		tableSet: tableSet{tables: []*Table{{}}, byKey: map[tableKey]*Table{}},
		statics:  map[reflect.Type]any{},
		scratch:  map[reflect.Type]any{},
		locals:   map[reflect.Type]any{},
		version:  2,
		closed:   1,
	}
	w.indexChildren()
	for c := range w.bare {
		w.bare[c] = w.table(tableKey{class: class(c)})
	}
	w.place(w.simulation.take(spaceSimulation), w.bare[classGlobals])
	return w
}

// SetScope replaces the scope and returns the old one.
func (w *World) SetScope(s Scope) Scope {
	if s.Only != nil {
		w.predicted = s.Only
	}
	s, w.scope = w.scope, s
	return s
}

// SetReversed makes queries run backwards, to expose rules that depend on order.
func (w *World) SetReversed(on bool) { w.reversed = on }

// Local reports whether the table holds local entities.
func (t *Table) Local() bool { return t.class == classLocal }

// Structure changes whenever a simulation entity appears, disappears or
// changes its set of components.
func (w *World) Structure() uint64 { return w.structure }

// restructured notes that e has entered t, or has left it for no other.
func (w *World) restructured(e Entity, t *Table) {
	t.used = true
	suspect(t.covers, e)
	// A resource may be added during a query, and moves no entity.
	if t.class != classGlobals {
		w.epoch++
	}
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
	if w.mirror {
		return w.keyed[e]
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
func (w *World) Len() int { return w.count }

// Statics holds the immutable resources.
func (w *World) Statics() map[reflect.Type]any { return w.statics }

// Scratch holds the resources that a restore throws away.
func (w *World) Scratch() map[reflect.Type]any { return w.scratch }

// Locals holds the resources that belong to this process alone.
func (w *World) Locals() map[reflect.Type]any { return w.locals }
