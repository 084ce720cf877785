package store

import (
	"fmt"
	"math/bits"
	"unsafe"
)

// Changes are found by comparison, not by bookkeeping at each write: when a
// version closes, every column that was handed out for writing is compared
// with its shadow. Nobody can forget to mark a change, and writing the same
// value again is not one.

// compareRows is how many rows are compared at once before looking closer.
const compareRows = 64

// Track makes the world record when c changes. Values that exist already count
// as changed in the last version.
func (w *World) Track(c *Component) {
	if c.tracked {
		return
	}
	if c.notPlain != nil {
		panic(fmt.Sprintf("ecs: cannot filter on changes to %s: %v", c.Name, c.notPlain))
	}
	c.tracked = true
	for _, t := range w.ordered {
		if col := t.byID[c.ID]; col != nil {
			t.simple = false
			n := cap(t.Entities)
			col.shadow, col.before, col.stamps = c.alloc(n), c.alloc(n), make([]uint32, n)
			col.rebase(len(t.Entities))
			col.stampAll(len(t.Entities), w.closed)
		}
	}
}

// rebase forgets what the column held before its present values.
func (col *Column) rebase(rows int) {
	col.Component.copy(col.shadow, col.Data, rows)
	col.Component.copy(col.before, col.Data, rows)
	col.added = false
	col.untouch()
}

func (col *Column) stampAll(rows int, version uint32) {
	for row := range rows {
		col.stamps[row] = version
	}
	col.newest = version
}

// Version is the last closed version. It is never zero.
func (w *World) Version() uint32 { return w.closed }

func (w *World) since() uint32 {
	switch {
	case w.scope.Since == 0:
		return w.closed - 1
	case w.scope.Since < w.restored:
		return 0
	}
	return w.scope.Since
}

// Restored reports whether the world was restored after the version closed, in
// which case stamps do not tell what changed since.
func (w *World) Restored(since uint32) bool { return since < w.restored }

// Advance closes the open version, stamping what changed in it. Writes to
// entities that the scope protects are undone, and children whose parent is gone are removed.
func (w *World) Advance() {
	w.Flush()
	if len(w.resolved) > 0 {
		w.resolveReferences()
		w.resolved = w.resolved[:0]
	}
	w.dropOrphans()
	for _, t := range w.ordered {
		for i := range t.Columns {
			col := &t.Columns[i]
			if !col.touched {
				continue
			}
			if col.Component.tracked {
				w.detect(t, col)
			}
			col.added = false
			col.untouch()
		}
	}
	w.closed = w.version
	w.version++
	w.epoch++
	if w.version-w.sweptAt >= sweepVersions {
		w.sweepTables()
	}
}

func (w *World) detect(t *Table, col *Column) {
	c, rows, protected := col.Component, len(t.Entities), w.protected(t)
	for start := 0; start < rows; start += compareRows {
		n := min(compareRows, rows-start)
		if !col.added && c.equal(col.At(start), c.at(col.shadow, start), n) {
			continue
		}
		differing := c.differing(col.At(start), c.at(col.shadow, start), n)
		for i := 0; col.added && i < n; i++ {
			if col.stamps[start+i] == w.version {
				differing |= 1 << i
			}
		}
		if !col.added && !protected && c.words == 1 && c.Settle == nil && len(c.padding)+len(col.covers) == 0 {
			w.stampWords(col, start, n, differing)
			continue
		}
		for ; differing != 0; differing &= differing - 1 {
			w.detectRow(t, col, start+bits.TrailingZeros64(differing), protected)
		}
	}
}

// stampWords is detectRow for some of n rows, where each is one word and needs nothing else done.
func (w *World) stampWords(col *Column, start, n int, rows uint64) {
	words := func(block unsafe.Pointer) [][8]byte { return unsafe.Slice((*[8]byte)(block), start+n)[start:] }
	values, shadow, before, stamps := words(col.Data), words(col.shadow)[:n], words(col.before)[:n], col.stamps[start:][:n]
	for ; rows != 0; rows &= rows - 1 {
		i := bits.TrailingZeros64(rows)
		before[i], shadow[i], stamps[i] = shadow[i], values[i], w.version
	}
	col.newest = w.version
}

// detectRow takes a row that is new, or is not as its shadow is.
func (w *World) detectRow(t *Table, col *Column, row int, protected bool) {
	c := col.Component
	value, old := col.At(row), c.at(col.shadow, row)
	switch {
	case col.stamps[row] == w.version:
		c.settle(value, nil)
		c.copyOne(old, value)
	case protected:
		c.copyOne(value, old)
		suspect(col.covers, t.Entities[row])
		return
	case c.Settle != nil || len(c.padding) > 0:
		c.settle(value, old)
		if c.same(value, old) {
			return
		}
	}
	c.copyOne(c.at(col.before, row), old)
	c.copyOne(old, value)
	col.stamps[row], col.newest = w.version, w.version
	// This mends a lookup even after a write through a pointer that was no longer valid.
	if len(col.covers) > 0 {
		suspect(col.covers, t.Entities[row])
	}
}

func (c *Component) settle(value, old unsafe.Pointer) {
	c.scrub(value, 1)
	if c.Settle != nil {
		c.Settle(value, old)
	}
}

// Stamps gives the version of each row's latest change, or nil if none is
// later than since.
func (col *Column) Stamps(since uint32) []uint32 {
	if col.newest <= since {
		return nil
	}
	return col.stamps
}

// Previous points at e's component as it was before the given version, if its
// latest change was in that one. Otherwise it points at the present value.
func (w *World) Previous(e Entity, c *Component, version uint32) unsafe.Pointer {
	t, row := w.Locate(e)
	if t == nil || t.byID[c.ID] == nil {
		return nil
	}
	col := t.byID[c.ID]
	if c.tracked && col.stamps[row] == version {
		return c.at(col.before, row)
	}
	return col.At(row)
}
