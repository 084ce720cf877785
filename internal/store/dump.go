package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
)

// A Dump is a snapshot that any world with the same components can load.
type Dump struct {
	Slots  int
	Free   []Entity
	Tables []DumpTable
}

// A DumpTable is one table of a Dump.
type DumpTable struct {
	Entities []Entity
	Columns  []DumpColumn
}

// A DumpColumn is one column of a Dump.
type DumpColumn struct {
	Component *Component
	Data      []byte // as in memory
	Changed   []bool // per row: changed in the last closed version
}

// Dump describes the snapshot. The result shares its memory.
func (s *Snapshot) Dump() Dump {
	d := Dump{Slots: len(s.ids.slots), Free: s.ids.free}
	data := s.data
	for k := range s.tables {
		saved := &s.tables[k]
		t := DumpTable{Entities: make([]Entity, saved.rows)}
		data = data[copy(bytesOf(t.Entities), data):]
		for i := range saved.table.Columns {
			c := saved.table.Columns[i].Component
			size := saved.rows * int(c.Size)
			col := DumpColumn{c, data[:size], make([]bool, saved.rows)}
			data = data[size:]
			for row := 0; row < saved.rows && saved.hasStamps(c); row++ {
				col.Changed[row] = binary.NativeEndian.Uint32(data) >= s.closed
				data = data[4:]
			}
			if saved.table.class != classGlobals || !c.Unused(col.Data) {
				t.Columns = append(t.Columns, col)
			}
		}
		d.Tables = append(d.Tables, t)
	}
	return d
}

// Load replaces the simulation state with d, whose components must be this
// world's. If d is inconsistent the world is left as it was.
func (w *World) Load(d Dump) error {
	if err := d.check(); err != nil {
		return err
	}
	w.clearSimulation()
	w.closed = w.version + 1
	w.version += 2
	w.simulation = allocator{make([]slot, d.Slots), slices.Clone(d.Free)}
	for _, from := range d.Tables {
		var key tableKey
		if from.Entities[0] == Globals {
			key.class = classGlobals
		}
		for _, col := range from.Columns {
			key.mask.Set(col.Component)
		}
		t := w.table(key)
		first := len(t.Entities)
		for _, e := range from.Entities {
			w.bind(e, t, t.push(e))
		}
		for _, saved := range from.Columns {
			c := saved.Component
			col := t.byID[c.ID]
			copy(c.Bytes(col.At(first), len(from.Entities)), saved.Data)
			if !c.tracked {
				continue
			}
			col.rebase(len(t.Entities))
			col.newest = w.closed
			for row, changed := range saved.Changed {
				if col.stamps[first+row] = w.closed; !changed {
					col.stamps[first+row]--
				}
			}
		}
	}
	w.dropOrphansOf(classLocal)
	return nil
}

// check demands that every slot is either free or alive, once.
func (d Dump) check() error {
	ids := slices.Clone(d.Free)
	globals := false
	for _, t := range d.Tables {
		if len(t.Entities) == 0 || len(t.Entities) > 1 && slices.Contains(t.Entities, Globals) {
			return errors.New("a table is empty, or mixes entities with resources")
		}
		for _, col := range t.Columns {
			if c := col.Component; !c.declared || c.notPlain != nil {
				return fmt.Errorf("%s is not a simulation component", c.Name)
			}
		}
		globals = globals || t.Entities[0] == Globals
		ids = append(ids, t.Entities...)
	}
	if len(ids) != d.Slots || !globals {
		return fmt.Errorf("it has %d ids for %d slots, or no resources", len(ids), d.Slots)
	}
	seen := make([]bool, d.Slots)
	for _, e := range ids {
		i := Index(e)
		if uint64(i) >= uint64(d.Slots) || seen[i] || Generation(e) == 0 {
			return fmt.Errorf("entity %v is out of range or listed twice", e)
		}
		seen[i] = true
	}
	return nil
}
