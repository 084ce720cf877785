package store

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick/internal/seldom"
)

// A table that stays empty from one sweep to the next is dropped, so that mixes of components
// which come and go cost neither memory nor time for ever. Nothing that a game can see depends
// on when: tables are ordered by their content, and an empty one is in no query, hash or snapshot.
const (
	// A sweep is due after this many new tables, or this many versions.
	sweepTables   = 64
	sweepVersions = 1024
	// keptTables is how many idle tables are not worth dropping, and perhaps making again.
	keptTables = 32
)

// A tableSet is the tables of one world.
type tableSet struct {
	tables  []*Table // by id; a dropped table's id is nil until it is given out again
	ordered []*Table // in iteration order
	byKey   map[tableKey]*Table
	bare    [3]*Table // by class: the table with no components
	freeIDs []uint32

	madeSinceSweep int
	sweptAt        uint32 // a version
}

// Tables lists every table in iteration order.
func (w *World) Tables() []*Table { return w.ordered }

// Dropped reports whether the world has let go of t, which is then empty for ever.
// A cache that is keyed by tables should forget it.
func (t *Table) Dropped() bool { return t.dropped }

// table finds or makes a table. Making one may drop others that are empty.
func (w *World) table(key tableKey) *Table {
	if t := w.byKey[key]; t != nil {
		return t
	}
	t := w.newTable(key)
	w.madeSinceSweep++
	if w.madeSinceSweep >= sweepTables && w.open == 0 {
		w.sweepTables()
	}
	w.enrol(t)
	return t
}

func (w *World) newTable(key tableKey) *Table {
	t := &Table{tableKey: key, used: true, simple: true}
	for _, c := range w.components {
		if !key.mask.Has(c) {
			continue
		}
		if key.class != classLocal {
			c.mustSimulate()
		}
		t.Columns = append(t.Columns, Column{Component: c, table: t})
		t.simple = t.simple && !c.tracked && c.notPlain == nil
	}
	seldom.Sort(t.Columns, func(a, b Column) int { return strings.Compare(a.Component.Name, b.Component.Name) })
	for i := range t.Columns {
		col := &t.Columns[i]
		t.byID[col.Component.ID] = col
	}
	t.order = t.shape(func(*Column) bool { return false })
	t.orderHash = xxh3.HashString(t.order)
	return t
}

// enrol gives a new table its id and its place in the order.
func (w *World) enrol(t *Table) {
	t.id = w.takeTableID()
	w.tables[t.id] = t
	w.byKey[t.tableKey] = t
	for _, x := range w.lookups {
		x.cover(t)
	}
	at, _ := slices.BinarySearchFunc(w.ordered, t, func(a, b *Table) int { return strings.Compare(a.order, b.order) })
	w.ordered = slices.Insert(w.ordered, at, t)
	// A new resource makes a table at once, perhaps behind an open query.
	for _, c := range w.cursors {
		if !c.reversed && at < c.table || c.reversed && len(w.ordered)-1-at < c.table {
			c.table++
		}
	}
}

func (w *World) takeTableID() uint32 {
	if last := len(w.freeIDs) - 1; last >= 0 {
		id := w.freeIDs[last]
		w.freeIDs = w.freeIDs[:last]
		return id
	}
	w.tables = append(w.tables, nil)
	for _, c := range w.components {
		c.shortcuts = lengthened(c.shortcuts, len(w.tables))
	}
	return uint32(len(w.tables) - 1)
}

// toggled is the table that differs from t by c alone.
func (w *World) toggled(t *Table, c *Component) *Table {
	if next := t.edges[c.ID]; next != nil {
		return next
	}
	return w.connect(t, c)
}

// connect makes an edge both ways, so that a table knows all that lead to it.
func (w *World) connect(t *Table, c *Component) *Table {
	key := t.tableKey
	key.mask.flip(c)
	t.used = true
	next := w.table(key)
	t.edges[c.ID] = next
	next.edges[c.ID] = t
	return next
}

func (t *Table) idle() bool { return !t.used && len(t.Entities) == 0 && len(t.Columns) > 0 }

// sweepTables drops the idle tables. No query may be open.
func (w *World) sweepTables() {
	w.madeSinceSweep = 0
	w.sweptAt = w.version
	idle := 0
	for _, t := range w.ordered {
		if t.idle() {
			idle++
		}
	}
	for _, t := range w.ordered {
		if idle > keptTables && t.idle() {
			w.dropTable(t)
		}
		t.used = false
	}
	w.ordered = slices.DeleteFunc(w.ordered, (*Table).Dropped)
}

// dropTable leaves t with its key and the components of its columns, which snapshots may yet read.
func (w *World) dropTable(t *Table) {
	for id, neighbour := range &t.edges {
		if neighbour != nil {
			neighbour.edges[id] = nil
			t.edges[id] = nil
		}
	}
	for _, cv := range t.covers {
		cv.forget()
	}
	for i := range t.Columns {
		t.Columns[i].release()
	}
	delete(w.byKey, t.tableKey)
	w.tables[t.id] = nil
	w.freeIDs = append(w.freeIDs, t.id)
	t.Entities, t.covers = nil, nil
	t.dropped = true
}

func (col *Column) release() {
	col.closeShortcut()
	col.Data, col.shadow, col.before = nil, nil, nil
	col.stamps, col.covers = nil, nil
}
