package store

// Guard notes the simulation's values as they stand, for UndoWrites. A column that has
// changed already in this version is left unguarded, since nothing holds what it now is.
func (w *World) Guard() {
	w.touchedColumns(func(col *Column, rows int) {
		col.unguarded = col.added || !col.Component.equal(col.Data, col.shadow, rows)
		if !col.unguarded {
			col.untouch()
		}
	})
}

// UndoWrites puts back what was written to simulation entities and resources since Guard,
// and returns one of the components that were, or nil.
func (w *World) UndoWrites() (written *Component) {
	w.touchedColumns(func(col *Column, rows int) {
		if col.unguarded {
			col.unguarded = false
			return
		}
		if c := col.Component; !c.equal(col.Data, col.shadow, rows) {
			c.copy(col.Data, col.shadow, rows)
			written = c
			for _, cv := range col.covers {
				cv.lendAll()
			}
		}
		col.untouch()
	})
	return written
}

func (w *World) touchedColumns(visit func(col *Column, rows int)) {
	for _, t := range w.ordered {
		for i := range t.Columns {
			if col := &t.Columns[i]; col.touched && col.Component.tracked && t.class != classLocal {
				visit(col, len(t.Entities))
			}
		}
	}
}
