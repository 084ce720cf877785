package store

// A Cause is the entities that the outermost and the innermost open query are visiting, or zeros.
type Cause struct{ Outer, Inner Entity }

// A Spawned is a simulation entity, and what was being visited when it was asked for.
type Spawned struct {
	Entity Entity
	Cause  Cause
}

// A spawnLog lists simulation entities as they are asked for, by any route.
type spawnLog struct {
	logsSpawns bool
	spawned    []Spawned
}

// LogSpawns empties the log that TakeSpawns reads, and turns it on or off.
func (w *World) LogSpawns(on bool) {
	w.logsSpawns = on
	w.spawned = w.spawned[:0]
}

// HasSpawns reports whether TakeSpawns would return any.
func (w *World) HasSpawns() bool { return len(w.spawned) > 0 }

// TakeSpawns returns what was spawned since the last call. No query may be open. The list is
// valid until the next spawn.
func (w *World) TakeSpawns() []Spawned {
	spawned := w.spawned
	w.spawned = spawned[:0]
	for i := range spawned {
		spawned[i].Entity = w.Resolve(spawned[i].Entity)
	}
	return spawned
}

func (w *World) logSpawn(e Entity) {
	w.spawned = append(w.spawned, Spawned{e, w.Cause()})
}

// Cause leaves out a query that has handed out a whole run, which is at no row in particular.
func (w *World) Cause() (cause Cause) {
	for _, c := range w.cursors {
		e := c.visiting()
		if e == 0 || c.Sliced {
			continue
		}
		if cause.Outer == 0 {
			cause.Outer = e
		}
		cause.Inner = e
	}
	return cause
}

// ShapeOf digests the names of e's components. It is zero for a dead entity.
func (w *World) ShapeOf(e Entity) uint64 {
	t, _ := w.Locate(e)
	if t == nil {
		return 0
	}
	return t.orderHash
}

// AppendValues appends the bytes of a simulation entity's components but one, with zeros for padding.
func (w *World) AppendValues(b []byte, e Entity, except *Component) []byte {
	t, row := w.Locate(e)
	if t == nil {
		return b
	}
	for i := range t.Columns {
		col := &t.Columns[i]
		if col.Component == except {
			continue
		}
		start := len(b)
		b = append(b, col.Component.Bytes(col.At(row), 1)...)
		for _, offset := range col.Component.padding {
			b[start+int(offset)] = 0
		}
	}
	return b
}
