package store

import "encoding/binary"

// Rows are one table of a snapshot. They share its memory, which is not aligned.
type Rows struct {
	Count   int
	Columns []RawColumn

	entities []byte
}

// A RawColumn is the values of one component, as they lie in memory.
type RawColumn struct {
	Component *Component
	Data      []byte
}

// Entity is that of a row.
func (r *Rows) Entity(row int) Entity { return Entity(binary.NativeEndian.Uint64(r.entities[8*row:])) }

// EachTable calls visit with rows filled in for each table. Unlike Dump, it allocates nothing.
func (s *Snapshot) EachTable(rows *Rows, visit func()) {
	data := s.data
	take := func(n int) (taken []byte) {
		taken, data = data[:n], data[n:]
		return taken
	}
	for k := range s.tables {
		saved := &s.tables[k]
		rows.Count, rows.entities, rows.Columns = saved.rows, take(8*saved.rows), rows.Columns[:0]
		for i := range saved.table.Columns {
			c := saved.table.Columns[i].Component
			rows.Columns = append(rows.Columns, RawColumn{c, take(saved.rows * int(c.Size))})
			if saved.hasStamps(c) {
				take(4 * saved.rows)
			}
		}
		visit()
	}
}
