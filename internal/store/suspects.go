package store

import (
	"bytes"
	"slices"
)

const (
	// A lookup follows this many loans one by one, and one more for each rowsPerLoan rows of the
	// table. Beyond that it is cheaper to compare the whole column with a copy.
	singleLoans = 8
	rowsPerLoan = 64
	// pendingSlack is how many entities may be pending beyond two for each that is filed. Past
	// that the lookup reads the world when it is next asked, so one that nobody asks stops growing.
	pendingSlack = 1024
)

// suspects are the rows that a Lookup may have filed wrongly.
//
// A row that is lent may be written at any moment, so it is read before every answer. Loans end
// with the world's epoch, as pointers do. The row is then pending: it is read once more.
type suspects struct {
	epoch         uint64 // of the loans
	lent, pending []Entity
	lentTables    []*cover
	pendingTables []*cover
	lost          bool // any row may be wrong
}

// A cover ties a lookup to one table that it covers.
type cover struct {
	lookup        *Lookup
	table         *Table
	lent, pending bool
	seen          []byte // while it is lent: the column as it was last read, or nothing
}

// cover starts to follow t, or is nil if t is none of the lookup's business.
func (x *Lookup) cover(t *Table) *cover {
	if !x.covers(t) {
		return nil
	}
	cv, col := &cover{lookup: x, table: t}, t.byID[x.component.ID]
	x.tables++
	t.covers = append(t.covers, cv)
	col.covers = append(col.covers, cv)
	col.closeShortcut()
	return cv
}

// lendRow notes that one row was handed out for writing.
func (cv *cover) lendRow(row int) {
	x, entities := cv.lookup, cv.table.Entities
	x.endOldLoans()
	switch {
	case cv.lent:
	case len(x.lent) < singleLoans+len(entities)/rowsPerLoan:
		x.lent = append(x.lent, entities[row])
	default:
		cv.lendAll()
	}
}

// lendAll notes that the whole column was.
func (cv *cover) lendAll() {
	x := cv.lookup
	x.endOldLoans()
	if !cv.lent {
		cv.lent = true
		cv.seen = cv.seen[:0]
		x.lentTables = append(x.lentTables, cv)
	}
}

// suspect has the lookups read e before they next answer.
func suspect(covers []*cover, e Entity) {
	for _, cv := range covers {
		cv.lookup.suspect(e)
	}
}

func (x *Lookup) suspect(e Entity) {
	switch {
	case x.lost:
	case len(x.pending) >= 2*x.filed.len()+pendingSlack:
		x.lost = true
	default:
		x.pending = append(x.pending, e)
	}
}

func (x *Lookup) endOldLoans() {
	if x.epoch == x.world.epoch {
		return
	}
	x.epoch = x.world.epoch
	for _, e := range x.lent {
		x.suspect(e)
	}
	for _, cv := range x.lentTables {
		if !cv.pending {
			x.pendingTables = append(x.pendingTables, cv)
		}
		cv.lent, cv.pending = false, true
	}
	clear(x.lentTables)
	x.lent, x.lentTables = x.lent[:0], x.lentTables[:0]
}

// catchUp makes the filing right.
func (x *Lookup) catchUp() {
	x.readPending()
	x.readLent()
}

func (x *Lookup) readPending() {
	x.endOldLoans()
	if x.lost {
		x.readWorld()
	} else {
		for _, e := range x.pending {
			x.read(e)
		}
	}
	for _, cv := range x.pendingTables {
		if !x.lost {
			x.readRows(cv.table, 0, len(cv.table.Entities))
		}
		cv.pending = false
	}
	clear(x.pendingTables)
	x.pending, x.pendingTables = x.pending[:0], x.pendingTables[:0]
	x.lost = false
}

func (x *Lookup) readLent() {
	for _, e := range x.lent {
		x.read(e)
	}
	for _, cv := range x.lentTables {
		cv.readChanged()
	}
}

// readChanged reads the rows of a lent table that differ from when it last did.
func (cv *cover) readChanged() {
	x, t := cv.lookup, cv.table
	rows, size := len(t.Entities), int(x.component.Size)
	now := x.component.Bytes(t.byID[x.component.ID].Data, rows)
	if len(cv.seen) != len(now) {
		x.readRows(t, 0, rows)
		cv.seen = append(cv.seen[:0], now...)
		return
	}
	if bytes.Equal(now, cv.seen) {
		return
	}
	for from := 0; from < rows; from += compareRows {
		to := min(from+compareRows, rows)
		if block, seen := now[from*size:to*size], cv.seen[from*size:to*size]; !bytes.Equal(block, seen) {
			x.readRows(t, from, to)
			copy(seen, block)
		}
	}
}

// forget stops following a table that is being dropped.
func (cv *cover) forget() {
	x := cv.lookup
	isThis := func(other *cover) bool { return other == cv }
	x.tables--
	if cv.lent {
		x.lentTables = slices.DeleteFunc(x.lentTables, isThis)
	}
	if cv.pending {
		x.pendingTables = slices.DeleteFunc(x.pendingTables, isThis)
	}
}
