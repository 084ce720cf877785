package store

import "unsafe"

// A class keeps the kinds of entity in separate tables.
type class uint8

const (
	classSimulation class = iota
	classGlobals
	classLocal
)

type tableKey struct {
	mask  Mask
	class class
}

// A Table holds the entities that have one exact set of components.
type Table struct {
	Entities []Entity
	Columns  []Column // sorted by component name

	tableKey
	id        uint32
	order     string // sorts tables by content, not by when they were made
	orderHash uint64
	covers    []*cover // the lookups that follow it
	simple    bool     // every column is plain and untracked
	used      bool     // an entity has come or gone since the last sweep
	dropped   bool
	byID      [MaxComponents]*Column
	edges     [MaxComponents]*Table // by component id: the table with that component toggled
}

// A Column holds one component for every row of a table.
type Column struct {
	Component *Component
	Data      unsafe.Pointer

	table  *Table
	covers []*cover // the lookups that read it

	// The rest is kept for tracked components only.
	shadow    unsafe.Pointer // values when the last version closed
	before    unsafe.Pointer // values before each row's latest change
	stamps    []uint32       // version of each row's latest change
	newest    uint32         // no stamp is higher
	touched   bool           // a writable pointer was handed out in this version
	added     bool           // a row gained the component in this version
	unguarded bool           // it had changed before World.Guard
}

// Column is nil when the table lacks c.
func (t *Table) Column(c *Component) *Column { return t.byID[c.ID] }

// At points at one row, for reading.
func (col *Column) At(row int) unsafe.Pointer { return col.Component.at(col.Data, row) }

// Mask is the table's set of components.
func (t *Table) Mask() Mask { return t.mask }

// shape is the table's class and the names of its columns.
func (t *Table) shape(omit func(*Column) bool) string {
	shape := string(rune('a' + t.class))
	for i := range t.Columns {
		if col := &t.Columns[i]; !omit(col) {
			shape += " " + col.Component.Name
		}
	}
	return shape
}

// reserve makes room for n rows.
func (t *Table) reserve(n int) {
	if n <= cap(t.Entities) {
		return
	}
	rows := len(t.Entities)
	n = max(n, 2*cap(t.Entities), 8)
	t.Entities = append(make([]Entity, 0, n), t.Entities...)
	for i := range t.Columns {
		col := &t.Columns[i]
		c := col.Component
		grow := func(old unsafe.Pointer) unsafe.Pointer {
			block := c.alloc(n)
			c.copy(block, old, rows)
			return block
		}
		col.Data = grow(col.Data)
		col.closeShortcut()
		if c.tracked {
			col.shadow, col.before = grow(col.shadow), grow(col.before)
			col.stamps = append(col.stamps, make([]uint32, n-len(col.stamps))...)
		}
	}
}

// push adds a row and leaves its values for the caller to fill.
func (t *Table) push(e Entity) int {
	row := len(t.Entities)
	if row == cap(t.Entities) {
		t.reserve(row + 1)
	}
	t.Entities = t.Entities[:row+1]
	t.Entities[row] = e
	return row
}

// fresh fills a new row.
func (t *Table) fresh(row int, version uint32) {
	for i := range t.Columns {
		t.Columns[i].fresh(row, version)
	}
}

// fresh fills a row that has just gained the component.
func (col *Column) fresh(row int, version uint32) {
	col.Component.zero(col.At(row))
	if col.Component.tracked {
		col.stamps[row], col.added, col.touched = version, true, true
	}
}

func (col *Column) take(row int, from *Column, fromRow int) {
	c := col.Component
	if c.copyOne(c.at(col.Data, row), c.at(from.Data, fromRow)); c.tracked {
		c.copyOne(c.at(col.shadow, row), c.at(from.shadow, fromRow))
		c.copyOne(c.at(col.before, row), c.at(from.before, fromRow))
		col.stamps[row] = from.stamps[fromRow]
		col.newest = max(col.newest, from.newest)
		col.touched = col.touched || from.touched
		col.added = col.added || from.added
	}
}

// drop removes a row by moving the last one into its place.
func (w *World) drop(t *Table, row int) {
	last := len(t.Entities) - 1
	for i := range t.Columns {
		col := &t.Columns[i]
		if t.simple {
			col.Component.copyOne(col.At(row), col.At(last))
			continue
		}
		if row != last {
			col.take(row, col, last)
		}
		if col.Component.notPlain != nil {
			col.Component.zero(col.At(last))
		}
	}
	if row != last {
		t.Entities[row] = t.Entities[last]
		w.slot(t.Entities[row]).row = uint32(row)
	}
	t.Entities = t.Entities[:last]
}

// move carries the entity in s to another table.
func (w *World) move(s *slot, to *Table) {
	from, fromRow := w.tables[s.table], int(s.row)
	row := to.push(from.Entities[fromRow])
	for i := range to.Columns {
		col := &to.Columns[i]
		switch old := from.byID[col.Component.ID]; {
		case old == nil:
			col.fresh(row, w.version)
		case to.simple:
			col.Component.copyOne(col.At(row), old.At(fromRow))
		default:
			col.take(row, old, fromRow)
		}
	}
	w.drop(from, fromRow)
	s.table, s.row = to.id, uint32(row)
	suspect(from.covers, to.Entities[row])
	w.restructured(to.Entities[row], to)
}
