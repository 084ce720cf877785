package store

import (
	"fmt"
	"reflect"
	"unsafe"
)

// A Bundle is a struct type each of whose fields is a component. An entity is made from one
// in its final table, with no move for each component.
type Bundle struct {
	size   uintptr
	mask   Mask
	fields []bundleField
	parent int // the offset of its ChildOf, or -1

	table *Table
	wider map[*Component]*Bundle
}

type bundleField struct {
	component *Component
	offset    uintptr
}

// Bundle finds the bundle of t, which must be a struct of different simulation components.
func (w *World) Bundle(t reflect.Type) *Bundle {
	if b := w.bundles[typeKey(t)]; b != nil {
		return b
	}
	if t.Kind() != reflect.Struct {
		panic(fmt.Sprintf("ecs: %v cannot be a bundle; use a struct with a field for each component", t))
	}
	b := &Bundle{size: t.Size(), parent: -1}
	for field := range t.Fields() {
		c := w.Component(field.Type)
		c.mustSimulate()
		if b.mask.Has(c) {
			panic(fmt.Sprintf("ecs: %v cannot be a bundle: it has two of %s; use a struct with one field for each component", t, c.Name))
		}
		if c == w.childOf {
			b.parent = int(field.Offset)
		}
		b.mask.Set(c)
		b.fields = append(b.fields, bundleField{c, field.Offset})
	}
	w.bundles[typeKey(t)] = b
	return b
}

// With is the same bundle, whose entities also get a c. That is zero unless the struct has one.
func (b *Bundle) With(c *Component) *Bundle {
	if wider := b.wider[c]; wider != nil {
		return wider
	}
	wider := &Bundle{size: b.size, mask: b.mask, fields: b.fields, parent: b.parent}
	wider.mask.Set(c)
	if b.wider == nil {
		b.wider = map[*Component]*Bundle{}
	}
	b.wider[c] = wider
	return wider
}

// SpawnFrom is Spawn for an entity with the components of value, which is of the bundle's type.
func (w *World) SpawnFrom(b *Bundle, value unsafe.Pointer) Entity {
	if b.parent >= 0 {
		refuseLocalParent(0, *ref(value, uintptr(b.parent)))
	}
	switch {
	case w.scope.Only != nil:
		e := w.scope.Key()
		w.InsertFrom(e, b, value)
		return e
	case w.mirror:
		panic(spawnInMirror)
	case w.open > 0:
		return w.deferSpawn(b, w.values.keep(value, b.size))
	}
	e := w.simulation.take(spaceSimulation)
	w.placeBundle(e, b, value)
	if w.logsSpawns {
		w.logSpawn(e)
	}
	return e
}

// InsertFrom is Insert for a simulation entity with the components of value.
func (w *World) InsertFrom(e Entity, b *Bundle, value unsafe.Pointer) {
	if b.parent >= 0 {
		refuseLocalParent(e, *ref(value, uintptr(b.parent)))
	}
	if w.open > 0 {
		w.changes = append(w.changes, change{kind: changeInsert, entity: e, bundle: b, value: w.values.keep(value, b.size)})
		return
	}
	w.vacate(e)
	if w.scope.Only != nil {
		b = b.With(w.scope.Only)
	}
	w.placeBundle(e, b, value)
}

func (w *World) placeBundle(e Entity, b *Bundle, value unsafe.Pointer) {
	if b.table == nil || b.table.dropped {
		b.table = w.table(tableKey{mask: b.mask})
	}
	t := b.table
	row := t.push(e)
	if !t.simple || len(t.Columns) > len(b.fields) {
		t.fresh(row, w.version)
	}
	for _, f := range b.fields {
		c := f.component
		c.copyPlain(c.at(t.byID[c.ID].Data, row), unsafe.Add(value, f.offset))
	}
	w.bind(e, t, row)
}
