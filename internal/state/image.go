// Package state holds an image of a world that describes itself, so that it can
// be stored, sent, compared and printed without the game's code.
package state

import (
	"encoding/binary"
	"fmt"
	"maps"
	"math/bits"
	"reflect"
	"slices"

	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/store"
)

// An Image is the simulation state of a world at one moment. It never changes.
type Image struct {
	components []*component // sorted by name
	slots      int
	free       []store.Entity
	tables     []table
}

type component struct {
	name   string
	fields []field
	size   int // bytes of one packed value
}

type field struct {
	name   string
	kind   reflect.Kind // never Int or Uint, whose width depends on the platform
	entity bool
	offset int // in a packed value
}

type table struct {
	entities []store.Entity
	columns  []column // sorted by component name
}

type column struct {
	*component
	changed []byte // a bit per row, so that change filters match after a load as they would have
	data    []byte
}

// width is the bytes in a value of kind k, or zero if an image cannot hold one.
func width(k reflect.Kind) int {
	switch k {
	case reflect.Bool, reflect.Int8, reflect.Uint8:
		return 1
	case reflect.Int16, reflect.Uint16:
		return 2
	case reflect.Int32, reflect.Uint32, reflect.Float32:
		return 4
	case reflect.Int64, reflect.Uint64, reflect.Float64:
		return 8
	}
	return 0
}

func fixedKind(l layout.Leaf) reflect.Kind {
	switch k := l.Type.Kind(); {
	case k == reflect.Int && bits.UintSize == 32:
		return reflect.Int32
	case k == reflect.Uint && bits.UintSize == 32:
		return reflect.Uint32
	case k == reflect.Int:
		return reflect.Int64
	case k == reflect.Uint:
		return reflect.Uint64
	default:
		return k
	}
}

func (c *component) add(name string, kind reflect.Kind, entity bool) {
	c.fields = append(c.fields, field{name, kind, entity, c.size})
	c.size += width(kind)
}

func describe(from *store.Component) *component {
	c := &component{name: from.Name}
	for _, l := range from.Leaves {
		c.add(l.Name, fixedKind(l), store.IsEntity(l.Type))
	}
	return c
}

func (f field) typeName() string {
	if f.entity {
		return "entity"
	}
	return f.kind.String()
}

// raw reads a field as schema.Raw would from memory.
func (col column) raw(row int, f field) int64 {
	var word [8]byte
	n := width(f.kind)
	copy(word[:n], col.data[row*col.size+f.offset:])
	v := int64(binary.LittleEndian.Uint64(word[:]))
	if f.kind >= reflect.Int8 && f.kind <= reflect.Int64 {
		return v << (64 - 8*n) >> (64 - 8*n)
	}
	return v
}

// copyScalar copies between memory and an image, in either direction.
func copyScalar(dst, src []byte, n int) {
	copy(dst[:n], src)
	if binary.NativeEndian.Uint16([]byte{0, 1}) == 1 {
		slices.Reverse(dst[:n])
	}
}

// Capture makes an image of s, and shares no memory with it.
func Capture(s *store.Snapshot) *Image {
	d := s.Dump()
	im := &Image{slots: d.Slots, free: slices.Clone(d.Free)}
	known := map[string]*component{}
	for _, from := range d.Tables {
		t := table{entities: slices.Clone(from.Entities)}
		for _, col := range from.Columns {
			name := col.Component.Name
			if known[name] == nil {
				known[name] = describe(col.Component)
			}
			t.columns = append(t.columns, pack(known[name], col))
		}
		im.tables = append(im.tables, t)
	}
	for _, name := range slices.Sorted(maps.Keys(known)) {
		im.components = append(im.components, known[name])
	}
	return im
}

func pack(c *component, from store.DumpColumn) column {
	rows := len(from.Changed)
	col := column{c, make([]byte, (rows+7)/8), make([]byte, rows*c.size)}
	for row, changed := range from.Changed {
		if changed {
			col.changed[row/8] |= 1 << (row % 8)
		}
		value := from.Data[row*int(from.Component.Size):]
		for i, f := range c.fields {
			copyScalar(col.data[row*c.size+f.offset:], value[from.Component.Leaves[i].Offset:], width(f.kind))
		}
	}
	return col
}

func (col column) unpack(to *store.Component, rows int) store.DumpColumn {
	out := store.DumpColumn{Component: to, Data: make([]byte, rows*int(to.Size)), Changed: make([]bool, rows)}
	for row := range rows {
		out.Changed[row] = col.changed[row/8]>>(row%8)&1 != 0
		value := out.Data[row*int(to.Size):]
		for i, f := range col.fields {
			copyScalar(value[to.Leaves[i].Offset:], col.data[row*col.size+f.offset:], width(f.kind))
		}
	}
	return out
}

// Load replaces the simulation state of w, which must know every component in
// the image. After an error w is as it was.
func (im *Image) Load(w *store.World) error {
	ours := map[*component]*store.Component{}
	for _, c := range im.components {
		if ours[c] = w.Named(c.name); ours[c] == nil {
			return fmt.Errorf("cannot load the state: it has component %s and this build does not; use the build that saved it", c.name)
		}
		if cause := c.mismatch(describe(ours[c])); cause != "" {
			return fmt.Errorf("cannot load the state: component %s, %s; use the build that saved it", c.name, cause)
		}
	}
	d := store.Dump{Slots: im.slots, Free: im.free}
	for _, t := range im.tables {
		to := store.DumpTable{Entities: t.entities}
		for _, col := range t.columns {
			to.Columns = append(to.Columns, col.unpack(ours[col.component], len(t.entities)))
		}
		d.Tables = append(d.Tables, to)
	}
	if err := w.Load(d); err != nil {
		return fmt.Errorf("cannot load the state: %w", err)
	}
	return nil
}

// mismatch explains the first difference between c and this build's component
// of that name, or is empty.
func (c *component) mismatch(ours *component) string {
	for i, f := range c.fields {
		if i < len(ours.fields) && f == ours.fields[i] {
			continue
		}
		for _, o := range ours.fields {
			if o.name == f.name && o.typeName() != f.typeName() {
				return fmt.Sprintf("field %s: the state has %s and this build has %s", f.name, f.typeName(), o.typeName())
			}
		}
		named := func(name string) func(field) bool { return func(o field) bool { return o.name == name } }
		if !slices.ContainsFunc(ours.fields, named(f.name)) {
			return fmt.Sprintf("field %s: the state has it and this build does not", f.name)
		}
		if i < len(ours.fields) && !slices.ContainsFunc(c.fields, named(ours.fields[i].name)) {
			return fmt.Sprintf("field %s: this build has it and the state does not", ours.fields[i].name)
		}
		return fmt.Sprintf("field %s: this build has it in another place", f.name)
	}
	if len(ours.fields) > len(c.fields) {
		return fmt.Sprintf("field %s: this build has it and the state does not", ours.fields[len(c.fields)].name)
	}
	return ""
}
