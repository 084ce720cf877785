package store

import "unsafe"

// Get points at e's component for writing, or is nil.
func (w *World) Get(e Entity, c *Component) unsafe.Pointer {
	return either(w, e, c, (*World).shortcut, (*World).lend)
}

type getter func(*World, Entity, *Component) unsafe.Pointer

// either is given its two paths as arguments, which is what lets the compiler inline it, and then the fast one.
func either(w *World, e Entity, c *Component, fast, slow getter) unsafe.Pointer {
	if p := fast(w, e, c); p != nil {
		return p
	}
	return slow(w, e, c)
}

// shortcut is nil whenever Get has bookkeeping to do.
func (w *World) shortcut(e Entity, c *Component) unsafe.Pointer {
	if slots, i := w.simulation.slots, uint(uint32(e)); i < uint(len(slots)) {
		if s := &slots[i]; s.generation == uint32(e>>32) {
			if data := c.shortcuts[s.table]; data != nil {
				return c.at(data, int(s.row))
			}
		}
	}
	return nil
}

// lend is Get with all of its bookkeeping.
func (w *World) lend(e Entity, c *Component) unsafe.Pointer {
	if c == w.lent {
		w.loans.add(e)
	}
	t, row := w.Locate(e)
	if t == nil || t.byID[c.ID] == nil {
		return nil
	}
	col := t.byID[c.ID]
	col.touched = true
	for _, cv := range col.covers {
		cv.lendRow(row)
	}
	if c != w.lent && col.covers == nil {
		c.shortcuts[t.id] = col.Data
	}
	return col.At(row)
}

// Peek points at e's component for reading, or is nil.
func (w *World) Peek(e Entity, c *Component) unsafe.Pointer {
	if t, row := w.Locate(e); t != nil && t.byID[c.ID] != nil {
		return t.byID[c.ID].At(row)
	}
	return nil
}

// Write returns the column's start and notes that it may be written.
func (col *Column) Write() unsafe.Pointer {
	col.touched = true
	for _, cv := range col.covers {
		cv.lendAll()
	}
	return col.Data
}

// closeShortcut makes the next Get of this column do its bookkeeping.
func (col *Column) closeShortcut() { col.Component.shortcuts[col.table.id] = nil }

// untouch notes that the column holds no write that is still to be looked for.
func (col *Column) untouch() {
	col.touched = false
	col.closeShortcut()
}
