package store

import (
	"cmp"
	"slices"
	"unsafe"
)

// deferred holds the structural changes made while a query is open. They are
// applied in an order that depends on entity ids alone, so the result is the
// same whichever way the query ran.
type deferred struct {
	changes  []change
	removals int
	spawns   []pendingSpawn
	values   arena
	resolved []Entity // by pending index, until the version closes; 0 while unresolved
}

type changeKind uint8

const (
	changeInsert changeKind = iota
	changeSet
	changeKeep // the component was set in place, which calls off earlier removals
	changeAmend
	changeRemove
	changeDespawn
)

type change struct {
	kind      changeKind
	entity    Entity
	component *Component
	bundle    *Bundle        // of an insert, if it has one
	value     unsafe.Pointer // of the component or the bundle
	amend     func(unsafe.Pointer)
}

// A pendingSpawn is keyed by the entities that the outermost and the innermost
// query were visiting.
type pendingSpawn struct {
	outer, inner Entity
	index        int
	bundle       *Bundle // nil for a bare entity
	value        unsafe.Pointer
}

func (w *World) deferSpawn(b *Bundle, value unsafe.Pointer) Entity {
	s := pendingSpawn{index: len(w.resolved), bundle: b, value: value}
	for _, c := range w.cursors {
		if e := c.visiting(); e != 0 {
			s.outer, s.inner = cmp.Or(s.outer, e), e
		}
	}
	w.spawns = append(w.spawns, s)
	w.resolved = append(w.resolved, 0)
	e := MakeEntity(spacePending<<spaceShift|uint32(s.index), w.version)
	if w.logsSpawns {
		w.logSpawn(e)
	}
	return e
}

// AmendLater has amend change e's component, or a zero one, after all that is already deferred
// for it. It reports false, and does nothing, if there is no need to wait.
func (w *World) AmendLater(e Entity, c *Component, amend func(unsafe.Pointer)) bool {
	if w.open == 0 || w.removals == 0 && w.Peek(e, c) != nil {
		return false
	}
	w.changes = append(w.changes, change{kind: changeAmend, entity: e, component: c, amend: amend})
	return true
}

// Resolve returns the id that a spawn made during a query was given, once the
// query has ended. It returns any other id as it is.
func (w *World) Resolve(e Entity) Entity {
	if i := int(Index(e) & indexMask); e.space() == spacePending && Generation(e) == w.version && i < len(w.resolved) {
		return cmp.Or(w.resolved[i], e)
	}
	return e
}

// Flush closes any query that was left open and applies what was deferred.
func (w *World) Flush() {
	for _, c := range w.cursors {
		c.Close()
	}
}

func (w *World) applyDeferred() {
	slices.SortFunc(w.spawns, func(a, b pendingSpawn) int {
		return cmp.Or(cmp.Compare(a.outer, b.outer), cmp.Compare(a.inner, b.inner), cmp.Compare(a.index, b.index))
	})
	// These were logged when they were asked for.
	logs := w.logsSpawns
	w.logsSpawns = false
	for _, s := range w.spawns {
		if s.bundle == nil {
			w.resolved[s.index] = w.Spawn()
		} else {
			w.resolved[s.index] = w.SpawnFrom(s.bundle, s.value)
		}
	}
	w.logsSpawns = logs
	for i := range w.changes {
		w.changes[i].entity = w.Resolve(w.changes[i].entity)
	}
	// Despawns go last, so that a child attached in the same query goes with its parent.
	slices.SortStableFunc(w.changes, func(a, b change) int {
		return cmp.Or(cmp.Compare(a.kind/changeDespawn, b.kind/changeDespawn), cmp.Compare(a.entity, b.entity))
	})
	despawns := w.changes
	for len(despawns) > 0 && despawns[0].kind != changeDespawn {
		w.apply(&despawns[0], despawns[1:])
		despawns = despawns[1:]
	}
	if len(w.spawns) > 0 {
		w.resolveReferences()
	}
	for i := range despawns {
		w.Despawn(despawns[i].entity)
	}
	clear(w.changes)
	clear(w.spawns)
	w.changes, w.spawns, w.values.words, w.removals = w.changes[:0], w.spawns[:0], w.values.words[:0], 0
}

// apply makes any change but a despawn.
func (w *World) apply(c *change, later []change) {
	switch {
	case c.kind == changeInsert && c.bundle != nil:
		w.InsertFrom(c.entity, c.bundle, c.value)
	case c.kind == changeInsert:
		w.Insert(c.entity)
	case c.kind == changeSet:
		if p := w.Add(c.entity, c.component); p != nil {
			c.component.copy(p, c.value, 1)
		}
	case c.kind == changeAmend:
		if p := w.Add(c.entity, c.component); p != nil {
			c.amend(p)
		}
	case c.kind == changeRemove && !c.calledOff(later):
		w.Remove(c.entity, c.component)
	}
}

// calledOff looks through the later changes, of which the same entity's come first.
func (c *change) calledOff(later []change) bool {
	for i := 0; i < len(later) && later[i].entity == c.entity; i++ {
		if later[i].kind == changeKeep && later[i].component == c.component {
			return true
		}
	}
	return false
}

// SpawnedInQuery reports whether Resolve has anything to resolve in this version.
func (w *World) SpawnedInQuery() bool { return len(w.resolved) > 0 }
