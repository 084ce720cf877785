package store

// Rename gives a provisional entity its real id, and rewrites references to it.
func (w *World) Rename(key, e Entity) {
	if !w.Alive(key) {
		return
	}
	w.vacate(e)
	if t, row := w.Locate(key); t != nil {
		delete(w.keyed, key)
		w.count--
		w.restructured(key, t)
		t.Entities[row] = e
		w.bind(e, t, row)
	}
	w.children.catchUp()
	w.children.found = w.children.filed.under(uint64(key), w.children.found[:0])
	for _, child := range w.children.found {
		*ref(w.Get(child, w.childOf), 0) = e
	}
	for _, t := range w.ordered {
		if !w.mayNameKeys(t) {
			continue
		}
		for i := range t.Columns {
			if col := &t.Columns[i]; col.Component != w.childOf {
				col.rewrite(spaceKey, func(r Entity) Entity { return replaced(r, key, e) })
			}
		}
	}
}

func replaced(e, old, with Entity) Entity {
	if e == old {
		return with
	}
	return e
}

// mayNameKeys is false for the bulk of a mirror: what it does not predict holds only what the
// authority sent, which knows no provisional ids.
func (w *World) mayNameKeys(t *Table) bool {
	return t.class != classSimulation || w.predicted == nil || t.mask.Has(w.predicted)
}

// resolveReferences replaces the stand-ins of entities that were spawned during a query. They can
// only be where this version has written, which only a tracked row carries from table to table.
func (w *World) resolveReferences() {
	for _, t := range w.ordered {
		for i := range t.Columns {
			if col := &t.Columns[i]; col.touched || !col.Component.tracked {
				col.rewrite(spacePending, w.Resolve)
			}
		}
	}
}

// rewrite maps the column's references into one id space.
func (col *Column) rewrite(space uint32, to func(Entity) Entity) {
	for _, offset := range col.Component.refs {
		for row, holder := range col.table.Entities {
			r := ref(col.At(row), offset)
			if r.space() != space {
				continue
			}
			if e := to(*r); e != *r {
				*r = e
				col.touched = true
				suspect(col.covers, holder)
			}
		}
	}
}
