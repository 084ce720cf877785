package store

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"
)

// A Snapshot is the simulation state of one world, as raw memory. Saving into
// it again reuses its storage.
type Snapshot struct {
	world  *World
	ids    allocator
	tables []savedTable
	data   []byte // per table: entities, then each column followed by its stamps if it has them
	closed uint32
	count  int
}

type savedTable struct {
	table   *Table
	rows    int
	tracked Mask
}

// Size is the snapshot's memory in bytes.
func (s *Snapshot) Size() int {
	return len(s.data) + len(bytesOf(s.ids.slots)) + len(bytesOf(s.ids.free))
}

func (w *World) mustBeIdle(action string) {
	if w.open > 0 {
		panic("ecs: cannot " + action + " while a query is open; run it to its end or Close it")
	}
}

// Save copies the simulation state into s.
func (w *World) Save(s *Snapshot) {
	w.mustBeIdle("save")
	w.Glimpse(s)
}

// Glimpse is Save for a snapshot that is only to be looked at. A query may be open, and what that has deferred is left out.
func (w *World) Glimpse(s *Snapshot) {
	s.world, s.closed, s.count = w, w.closed, w.count
	s.ids.slots = append(s.ids.slots[:0], w.simulation.slots...)
	s.ids.free = append(s.ids.free[:0], w.simulation.free...)
	s.tables, s.data = s.tables[:0], s.data[:0]
	for _, t := range w.ordered {
		saved := savedTable{table: t, rows: len(t.Entities)}
		if saved.rows == 0 || t.class == classLocal {
			continue
		}
		s.data = append(s.data, bytesOf(t.Entities)...)
		for i := range t.Columns {
			col := &t.Columns[i]
			s.data = append(s.data, col.Component.Bytes(col.Data, saved.rows)...)
			if col.Component.tracked {
				saved.tracked.Set(col.Component)
				s.data = append(s.data, bytesOf(col.stamps[:saved.rows])...)
			}
		}
		s.tables = append(s.tables, saved)
	}
}

// Copy makes s the same as another, reusing its storage.
func (s *Snapshot) Copy(from *Snapshot) {
	s.world, s.closed, s.count = from.world, from.closed, from.count
	s.ids.slots = append(s.ids.slots[:0], from.ids.slots...)
	s.ids.free = append(s.ids.free[:0], from.ids.free...)
	s.tables = append(s.tables[:0], from.tables...)
	s.data = append(s.data[:0], from.data...)
}

func (t *savedTable) hasStamps(c *Component) bool { return t.tracked.Has(c) }

// Restore puts the world back as it was when s was saved.
func (w *World) Restore(s *Snapshot) {
	if s.world != w {
		panic("ecs: cannot restore a snapshot that this world did not save")
	}
	w.clearSimulation()
	w.closed, w.count = s.closed, s.count
	w.simulation.slots = append(w.simulation.slots[:0], s.ids.slots...)
	w.simulation.free = append(w.simulation.free[:0], s.ids.free...)
	data := s.data
	for k := range s.tables {
		saved := &s.tables[k]
		t, rows := saved.table, saved.rows
		if t.dropped {
			t = w.table(t.tableKey)
		}
		t.reserve(rows)
		t.Entities = t.Entities[:rows]
		data = data[copy(bytesOf(t.Entities), data):]
		if t != saved.table {
			for _, e := range t.Entities {
				w.slot(e).table = t.id
			}
		}
		for i := range t.Columns {
			col := &t.Columns[i]
			data = data[copy(col.Component.Bytes(col.Data, rows), data):]
			if !col.Component.tracked {
				continue
			}
			col.rebase(rows)
			if !saved.hasStamps(col.Component) {
				col.stampAll(rows, w.closed)
				continue
			}
			data = data[copy(bytesOf(col.stamps[:rows]), data):]
			col.newest = w.closed
			// Rows saved before their version closed belong to the open one again.
			for row, stamp := range col.stamps[:rows] {
				if stamp > w.closed {
					col.stamps[row], col.added, col.touched = w.version, true, true
				}
			}
		}
	}
	w.dropOrphansOf(classLocal)
}

func (w *World) clearSimulation() {
	w.mustBeIdle("restore")
	for _, t := range w.ordered {
		if t.class != classLocal && len(t.Entities) > 0 {
			t.Entities = t.Entities[:0]
			t.used = true
		}
	}
	for _, x := range w.lookups {
		x.lost = true
	}
	w.count = 0
	w.epoch++
	w.mayHaveOrphans = true
	clear(w.scratch)
	w.resolved = w.resolved[:0]
	w.restored = w.version
	w.structure++
	if w.journal != nil {
		w.journal.loseTrack()
	}
}

// Rewind restores s, unless it is nil, drops scratch resources, and calls resimulate.
// Local children survive if their parent exists when it returns.
func (w *World) Rewind(s *Snapshot, resimulate func()) {
	outer := w.rewinding
	w.rewinding = true
	if s != nil {
		w.Restore(s)
	}
	clear(w.scratch)
	resimulate()
	w.rewinding = outer
	w.dropOrphansOf(classLocal)
}

// Hash digests the simulation state. It ignores padding, local entities,
// change versions and the order in which tables were made.
func (w *World) Hash() uint64 {
	b := binary.LittleEndian.AppendUint64(w.hashing[:0], uint64(len(w.simulation.slots)))
	b = binary.LittleEndian.AppendUint64(b, xxh3.Hash(bytesOf(w.simulation.free)))
	for _, t := range w.ordered {
		rows := len(t.Entities)
		if rows == 0 || t.class == classLocal {
			continue
		}
		b = binary.LittleEndian.AppendUint64(b, t.shapeHash())
		b = binary.LittleEndian.AppendUint64(b, xxh3.Hash(bytesOf(t.Entities)))
		for i := range t.Columns {
			if col := &t.Columns[i]; col.Component.Size > 0 && !t.omits(col) {
				col.Component.scrub(col.Data, rows)
				b = binary.LittleEndian.AppendUint64(b, xxh3.Hash(col.Component.Bytes(col.Data, rows)))
			}
		}
	}
	w.hashing = b
	return xxh3.Hash(b)
}

func (t *Table) omits(col *Column) bool {
	return t.class == classGlobals && col.Component.Unused(col.Component.Bytes(col.Data, 1))
}

// shapeHash digests the names of the columns that the table does not omit.
func (t *Table) shapeHash() uint64 {
	if t.class != classGlobals || !slices.ContainsFunc(t.Columns, func(col Column) bool { return t.omits(&col) }) {
		return t.orderHash
	}
	return xxh3.HashString(t.shape(t.omits))
}
