package store

import (
	"slices"
	"unsafe"
)

// A Filter selects tables and rows.
type Filter struct {
	With, Without Mask
	Changed       *Component
	Unscoped      bool // ignore Scope.Only
	ReadOnly      bool // nothing is written through what is fetched
	Fetch         [4]*Component
}

// A Cursor walks the rows that a filter selects. The world owns its cursors,
// so that a deferred spawn can be keyed by the entity being visited.
//
// Rows are handed out in runs: while Row+1 < End the caller steps Row itself.
type Cursor struct {
	Row, End int
	Data     [4]unsafe.Pointer // the fetched columns of the current table
	Entities []Entity
	Serial   uint32 // changes when the cursor is closed
	Sliced   bool   // the whole run has been handed out

	world    *World
	filter   Filter
	open     bool
	table    int // how many tables were passed
	next     int // how many rows of the current one were passed
	stamps   []uint32
	since    uint32
	reversed bool
	lends    bool // it fetches the component whose loans are logged
	logged   int  // the first row of the run that is not
}

// Open starts a query. Structural changes wait until every query is closed.
func (w *World) Open(f *Filter) *Cursor {
	at := len(w.cursors)
	for at > 0 && !w.cursors[at-1].open {
		at--
	}
	if at == len(w.cursors) {
		w.cursors = append(w.cursors, &Cursor{world: w})
	}
	c := w.cursors[at]
	c.filter, c.open, c.table, c.next, c.reversed = *f, true, 0, 0, w.reversed
	c.lends = !f.ReadOnly && w.lent != nil && slices.Contains(f.Fetch[:], w.lent)
	if f.Changed != nil {
		w.Track(f.Changed)
		c.since = w.since()
	}
	w.open++
	return c
}

func (w *World) matches(t *Table, f *Filter) bool {
	switch {
	case len(t.Entities) == 0 || !t.mask.holds(&f.With) || t.mask.meets(&f.Without):
		return false
	case t.class == classLocal:
		return !w.scope.Simulation
	}
	return t.class == classSimulation && (f.Unscoped || !w.protected(t))
}

// Overran is NextRun for a caller that has stepped Row. It takes back the step of one with
// a stale serial, whose cursor may be another query's by now.
func (c *Cursor) Overran(serial uint32) bool {
	if serial != c.Serial {
		c.Row--
		return false
	}
	return c.NextRun(serial)
}

// NextRun moves to the next run of rows, Row to End. At the end it closes the
// cursor and returns false, as it does for a caller with a stale serial.
func (c *Cursor) NextRun(serial uint32) bool {
	if serial != c.Serial {
		return false
	}
	c.logRun()
	c.Sliced = false
	for {
		n := len(c.Entities)
		if c.stamps == nil && !c.reversed && c.next < n {
			c.Row, c.End, c.next, c.logged = 0, n, n, 0
			return true
		}
		for c.next < n {
			row := c.next
			if c.next++; c.reversed {
				row = n - c.next
			}
			if c.stamps == nil || c.stamps[row] > c.since && c.stamps[row] <= c.world.closed {
				c.Row, c.End, c.logged = row, row+1, row
				return true
			}
		}
		if !c.nextTable() {
			c.Close()
			return false
		}
	}
}

func (c *Cursor) nextTable() bool {
	w := c.world
	for c.table < len(w.ordered) {
		i := c.table
		if c.table++; c.reversed {
			i = len(w.ordered) - c.table
		}
		t := w.ordered[i]
		if !w.matches(t, &c.filter) {
			continue
		}
		if changed := c.filter.Changed; changed != nil {
			col := t.byID[changed.ID]
			if col.newest <= c.since {
				continue
			}
			c.stamps = col.stamps
		}
		for k, comp := range c.filter.Fetch {
			switch {
			case comp == nil:
			case c.filter.ReadOnly:
				c.Data[k] = t.byID[comp.ID].Data
			default:
				c.Data[k] = t.byID[comp.ID].Write()
			}
		}
		c.Entities, c.next = t.Entities, 0
		return true
	}
	return false
}

func (c *Cursor) visiting() Entity {
	if c.Row < c.End {
		return c.Entities[c.Row]
	}
	return 0
}

// Close ends the query, and applies deferred changes if it was the last open one.
func (c *Cursor) Close() {
	if !c.open {
		return
	}
	c.logRun()
	c.open, c.Row, c.End, c.Entities, c.stamps = false, 0, 0, nil, nil
	c.Serial++
	w := c.world
	if w.open--; w.open == 0 && len(w.changes)+len(w.spawns) > 0 {
		w.applyDeferred()
	}
}

// CloseQueries ends every open query, and drops the changes that they deferred.
func (w *World) CloseQueries() {
	w.deferred = deferred{}
	for _, c := range w.cursors {
		c.Close()
	}
}
