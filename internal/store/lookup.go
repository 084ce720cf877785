package store

import (
	"cmp"
	"slices"
	"strings"
	"unsafe"
)

// A Lookup is an index: it finds the entities whose component holds a given key, without
// walking the world. It is derived data, and in no snapshot or hash.
//
// Games write components through pointers, so a lookup is never told of a write. It is told
// what was handed out for writing and what was restructured, and reads those rows again
// before it answers. suspects.go keeps that account.
type Lookup struct {
	world           *World
	component, with *Component
	key             func(value unsafe.Pointer) uint64
	onFiled         func(e Entity, key uint64) // if set, hears of each entity that takes a new key

	filed  filing
	tables int // how many tables it covers
	found  []Entity
	reads  int // rows read so far, by which tests measure its work
	suspects
}

// Lookup returns the index of c by key, over the entities that also have with, unless that is
// nil. The first call for a pair of components makes it, and later ones ignore key.
func (w *World) Lookup(c, with *Component, key func(value unsafe.Pointer) uint64) *Lookup {
	for _, x := range w.lookups {
		if x.component == c && x.with == with {
			return x
		}
	}
	x := &Lookup{world: w, component: c, with: with, key: key, filed: newFiling()}
	w.lookups = append(w.lookups, x)
	for _, t := range w.ordered {
		if cv := x.cover(t); cv != nil {
			// Pointers into it may be out already.
			cv.lendAll()
		}
	}
	return x
}

func (x *Lookup) covers(t *Table) bool {
	return t.class != classGlobals && t.byID[x.component.ID] != nil && (x.with == nil || t.byID[x.with.ID] != nil)
}

// All appends the entities that have the key, as a query would visit them if it ignored Scope.Only.
func (x *Lookup) All(key uint64, list []Entity) []Entity {
	x.catchUp()
	found := x.visible(key)
	if x.world.reversed {
		slices.Reverse(found)
	}
	return append(list, found...)
}

// Lowest returns the lowest id among All, or zero.
func (x *Lookup) Lowest(key uint64) Entity {
	x.catchUp()
	if found := x.visible(key); len(found) > 0 {
		return slices.Min(found)
	}
	return 0
}

// One returns the entity that has a key which no two should share, or zero. If it knows of one,
// it need not look through what is out on loan for a second.
func (x *Lookup) One(key uint64) Entity {
	x.readPending()
	found := x.visible(key)
	if len(found) != 1 || x.key(x.world.Peek(found[0], x.component)) != key {
		x.readLent()
		found = x.visible(key)
	}
	if len(found) == 0 {
		return 0
	}
	return found[0]
}

// visible lists what is filed under key and in scope, in iteration order, until the next call.
func (x *Lookup) visible(key uint64) []Entity {
	w := x.world
	x.found = x.filed.under(key, x.found[:0])
	if w.scope.Simulation {
		x.found = slices.DeleteFunc(x.found, IsLocal)
	}
	if len(x.found) > 1 {
		slices.SortFunc(x.found, w.compareOrder)
	}
	return x.found
}

func (w *World) compareOrder(a, b Entity) int {
	tableA, rowA := w.Locate(a)
	tableB, rowB := w.Locate(b)
	if tableA == tableB {
		return cmp.Compare(rowA, rowB)
	}
	return strings.Compare(tableA.order, tableB.order)
}

// read files e as it now is.
func (x *Lookup) read(e Entity) {
	t, row := x.world.Locate(e)
	if t == nil || !x.covers(t) {
		x.filed.remove(e)
		return
	}
	x.readRows(t, row, row+1)
}

func (x *Lookup) readRows(t *Table, from, to int) {
	col := t.byID[x.component.ID]
	x.reads += to - from
	for row := from; row < to; row++ {
		e, key := t.Entities[row], x.key(col.At(row))
		if x.filed.put(x.world, e, key) && x.onFiled != nil {
			x.onFiled(e, key)
		}
	}
}

// readWorld files everything as it now is. What a restore left unchanged costs one comparison.
func (x *Lookup) readWorld() {
	rows := 0
	for _, t := range x.world.ordered {
		if x.covers(t) {
			x.readRows(t, 0, len(t.Entities))
			rows += len(t.Entities)
		}
	}
	for n := 1; x.filed.len() > rows; n++ {
		if e := x.filed.nodes[n].entity; e != 0 {
			x.read(e)
		}
	}
}
