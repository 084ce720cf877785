package store

import "unsafe"

const spawnInMirror = "foretick: a client cannot spawn a simulation entity outside the Simulate phase; use SpawnLocal, or send a command"

// Spawn makes a simulation entity.
func (w *World) Spawn() Entity {
	switch {
	case w.scope.Only != nil:
		e := w.scope.Key()
		w.Insert(e)
		return e
	case w.mirror:
		panic(spawnInMirror)
	case w.open > 0:
		return w.deferSpawn(nil, nil)
	}
	e := w.simulation.take(spaceSimulation)
	w.place(e, w.bare[classSimulation])
	if w.logsSpawns {
		w.logSpawn(e)
	}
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

// Insert makes an entity with a given id, replacing whatever holds its slot. A mirror keeps
// that too, since it may be drawing it in the past.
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

// InsertWith is Insert for a simulation entity that has a zero value of each component in the
// set. It takes one move. No query may be open.
func (w *World) InsertWith(e Entity, set Mask) {
	w.mustBeIdle("insert an entity")
	w.vacate(e)
	if w.scope.Only != nil {
		set.Set(w.scope.Only)
	}
	w.place(e, w.table(tableKey{mask: set}))
}

// Reshape takes from e the components in remove, and gives it a zero value of each in add that it
// lacks, in one move. One that is in both sets stays as it is. It ignores a dead or protected
// entity. No query may be open.
func (w *World) Reshape(e Entity, add, remove Mask) {
	w.mustBeIdle("reshape an entity")
	s := w.slot(e)
	if s == nil {
		return
	}
	from := w.tables[s.table]
	key := from.tableKey
	for i := range key.mask {
		key.mask[i] = key.mask[i]&^remove[i] | add[i]
	}
	if key != from.tableKey && !w.protected(from) {
		w.move(s, w.table(key))
	}
}

// vacate makes e's slot exist and be free.
func (w *World) vacate(e Entity) {
	if !IsKey(e) {
		i := Index(e)
		w.simulation.slots = lengthened(w.simulation.slots, int(i)+1)
		s := &w.simulation.slots[i]
		holder := MakeEntity(i, s.generation)
		if w.mirror && holder != e && s.table != 0 {
			w.keyed[holder] = new(*s)
			s.table = 0
		} else {
			w.destroy(holder)
		}
	}
	w.destroy(e)
}

func (w *World) place(e Entity, t *Table) {
	row := t.push(e)
	t.fresh(row, w.version)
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
	if t.class == classSimulation {
		w.count++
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
	s := w.slot(e)
	if s == nil {
		return
	}
	if t := w.tables[s.table]; t.class != classGlobals && !w.protected(t) {
		w.destroyIn(t, s)
	}
}

// BeforeDespawn has f hear of each simulation entity while it is still whole. f must only read.
func (w *World) BeforeDespawn(f func(Entity)) { w.beforeDespawn = f }

// destroy removes e, then its children.
func (w *World) destroy(e Entity) {
	if s := w.slot(e); s != nil {
		w.destroyIn(w.tables[s.table], s)
	}
}

func (w *World) destroyIn(t *Table, s *slot) {
	e := t.Entities[s.row]
	if w.beforeDespawn != nil && !IsLocal(e) {
		// A query that it closes must not apply what is deferred, which may be under way.
		w.open++
		w.beforeDespawn(e)
		w.open--
	}
	w.drop(t, int(s.row))
	s.table = 0
	if t.class == classSimulation {
		w.count--
	}
	w.restructured(e, t)
	switch {
	case IsLocal(e):
		w.local.release(e)
	case IsKey(e) || w.mirror:
		delete(w.keyed, e)
	default:
		w.simulation.release(e)
	}
	if w.children.tables > 0 {
		w.destroyChildren(e)
	}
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
	w.changes = append(w.changes, change{kind: changeSet, entity: e, component: c, value: p})
	return p
}

// Written completes a write to the place that Slot gave.
func (w *World) Written(e Entity, c *Component, value unsafe.Pointer) {
	if c == w.childOf {
		refuseLocalParent(e, *ref(value, 0))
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
	if data := c.shortcuts[s.table]; data != nil {
		return c.at(data, int(s.row))
	}
	return w.lend(e, c)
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
