package store

import (
	"fmt"
	"slices"
	"unsafe"
)

// Spawn makes a simulation entity.
func (w *World) Spawn() Entity {
	switch {
	case w.scope.Only != nil:
		e := w.scope.Key()
		w.Insert(e)
		return e
	case w.mirror:
		panic("foretick: a client cannot spawn a simulation entity outside the Simulate phase; use SpawnLocal, or send a command")
	case w.open > 0:
		return w.deferSpawn()
	}
	e := w.simulation.take(spaceSimulation)
	w.place(e, w.bare[classSimulation])
	return e
}

// SpawnLocal makes a local entity.
func (w *World) SpawnLocal() Entity {
	e := w.local.take(spaceLocal)
	w.Insert(e)
	return e
}

// Mirror declares that this world's simulation ids come from elsewhere,
// through Insert.
func (w *World) Mirror() { w.mirror = true }

// Insert makes an entity with a given id, replacing whatever holds its slot.
func (w *World) Insert(e Entity) {
	if w.open > 0 {
		w.changes = append(w.changes, change{kind: changeInsert, entity: e})
		return
	}
	if IsLocal(e) {
		w.place(e, w.bare[classLocal])
		return
	}
	w.vacate(e)
	t := w.bare[classSimulation]
	if w.scope.Only != nil {
		t = w.toggled(t, w.scope.Only)
	}
	w.place(e, t)
}

// vacate makes e's slot exist and be free.
func (w *World) vacate(e Entity) {
	if !IsKey(e) {
		i := Index(e)
		if missing := int(i) + 1 - len(w.simulation.slots); missing > 0 {
			w.simulation.slots = append(w.simulation.slots, make([]slot, missing)...)
		}
		e = MakeEntity(i, w.simulation.slots[i].generation)
	}
	w.destroy(e)
}

func (w *World) place(e Entity, t *Table) {
	row := t.push(e)
	for i := range t.Columns {
		t.Columns[i].fresh(row, w.version)
	}
	w.bind(e, t, row)
}

func (w *World) bind(e Entity, t *Table, row int) {
	s := slot{Generation(e), t.id, uint32(row)}
	switch e.space() {
	case spaceKey:
		w.keyed[e] = new(s)
	case spaceLocal:
		w.local.slots[Index(e)&indexMask] = s
	default:
		w.simulation.slots[Index(e)] = s
	}
	w.restructured(e, t)
}

func (w *World) protected(t *Table) bool {
	return w.scope.Only != nil && t.class != classLocal && t.byID[w.scope.Only.ID] == nil
}

// Despawn removes e and its descendants. It ignores a dead entity.
func (w *World) Despawn(e Entity) {
	if w.open > 0 {
		w.changes = append(w.changes, change{kind: changeDespawn, entity: e})
		return
	}
	if t, row := w.Locate(e); t != nil && t.class != classGlobals && !w.protected(t) {
		w.destroy(t.Entities[row])
	}
}

// destroy removes e, then its children in order of id. In a mirror the
// authority decides the fate of simulation children.
func (w *World) destroy(e Entity) {
	s := w.slot(e)
	if s == nil {
		return
	}
	t := w.tables[s.table]
	w.drop(t, int(s.row))
	s.table = 0
	w.restructured(e, t)
	switch {
	case IsKey(e):
		delete(w.keyed, e)
	case IsLocal(e):
		w.local.release(e)
	case !w.mirror:
		w.simulation.release(e)
	}
	if len(w.childOf.columns) == 0 {
		return
	}
	w.destroyChildren(func(t *Table, parent Entity) bool {
		if t.class == classLocal {
			return parent == e && (!w.keepOrphans || IsLocal(e))
		}
		return parent == e && (!w.mirror || w.scope.Only != nil && !w.protected(t))
	})
}

func (w *World) destroyChildren(doomed func(t *Table, parent Entity) bool) {
	start := len(w.doomed)
	for _, t := range w.ordered {
		col := t.byID[w.childOf.ID]
		if col == nil {
			continue
		}
		for row, child := range t.Entities {
			if doomed(t, w.Resolve(*ref(col.At(row), 0))) {
				w.doomed = append(w.doomed, child)
			}
		}
	}
	end := len(w.doomed)
	slices.Sort(w.doomed[start:end])
	for i := start; i < end; i++ {
		w.destroy(w.doomed[i])
	}
	w.doomed = w.doomed[:start]
}

// Slot returns where to write e's component, adding it now or when the open
// queries end. Written must follow. It is nil for a dead entity, which another
// system may have despawned earlier in the tick.
func (w *World) Slot(e Entity, c *Component) unsafe.Pointer {
	if w.open == 0 {
		return w.Add(e, c)
	}
	if p := w.Get(e, c); p != nil {
		return p
	}
	p := w.values.alloc(c)
	w.changes = append(w.changes, change{changeSet, e, c, p})
	return p
}

// Written completes a write to the place that Slot gave.
func (w *World) Written(e Entity, c *Component, value unsafe.Pointer) {
	if c == w.childOf && !IsLocal(e) && IsLocal(*ref(value, 0)) {
		panic(fmt.Sprintf("ecs: simulation entity %v cannot be the child of a local one; make the child local too", e))
	}
	if w.removals > 0 && w.Peek(e, c) != nil {
		// A removal deferred earlier must not take this value with it.
		w.changes = append(w.changes, change{kind: changeKeep, entity: e, component: c})
	}
}

// Add returns e's component, adding a zero one if need be. It is nil for a
// dead or protected entity. No query may be open.
func (w *World) Add(e Entity, c *Component) unsafe.Pointer {
	s := w.slot(e)
	if s == nil {
		return nil
	}
	if t := w.tables[s.table]; t.byID[c.ID] == nil && !w.protected(t) {
		w.move(s, w.toggled(t, c))
	}
	if c == w.lent {
		w.loans.add(e)
	}
	return c.of(s)
}

// Resource returns a component of Globals, adding a zero one if need be. No
// query visits that table, so this need not wait for one.
func (w *World) Resource(c *Component) unsafe.Pointer {
	if p := w.Get(Globals, c); p != nil {
		return p
	}
	w.declareResource(c)
	s := w.slot(Globals)
	w.move(s, w.toggled(w.tables[s.table], c))
	return w.Get(Globals, c)
}

// Remove takes the component from e, if it has one.
func (w *World) Remove(e Entity, c *Component) {
	if w.open > 0 {
		w.changes = append(w.changes, change{kind: changeRemove, entity: e, component: c})
		w.removals++
		return
	}
	if s := w.slot(e); s != nil {
		if t := w.tables[s.table]; t.byID[c.ID] != nil && !w.protected(t) {
			w.move(s, w.toggled(t, c))
		}
	}
}

// Rename gives a provisional entity its real id, and rewrites references to it.
func (w *World) Rename(key, e Entity) {
	if !w.Alive(key) {
		return
	}
	w.vacate(e)
	if t, row := w.Locate(key); t != nil {
		delete(w.keyed, key)
		w.restructured(key, t)
		t.Entities[row] = e
		w.bind(e, t, row)
	}
	w.rewrite(true, func(r Entity) Entity {
		if r == key {
			return e
		}
		return r
	})
}

// rewrite maps the references in every column, or only in those that may have been
// written in this version. Only a tracked row carries that from table to table.
func (w *World) rewrite(all bool, to func(Entity) Entity) {
	for _, t := range w.ordered {
		for i := range t.Columns {
			col := &t.Columns[i]
			if !all && !col.touched && col.Component.tracked {
				continue
			}
			for _, offset := range col.Component.refs {
				for row := range t.Entities {
					r := ref(col.At(row), offset)
					if e := to(*r); e != *r {
						*r, col.touched = e, true
					}
				}
			}
		}
	}
}
