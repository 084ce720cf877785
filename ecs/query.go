package ecs

import (
	"reflect"
	"unsafe"

	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/store"
)

// A Comp names a component type to a filter.
type Comp struct{ typ reflect.Type }

// Type names the component type T.
func Type[T any]() Comp { return Comp{reflect.TypeFor[T]()} }

type filter struct {
	world *store.World
	spec  store.Filter
}

func newFilter(w *World, fetch ...Comp) filter {
	f := filter{world: w.raw()}
	for i, c := range fetch {
		f.spec.Fetch[i] = f.world.Component(c.typ)
		f.spec.With.Set(f.spec.Fetch[i])
	}
	return f
}

func (f *filter) with(list []Comp) {
	for _, c := range list {
		f.spec.With.Set(f.world.Component(c.typ))
	}
}

func (f *filter) without(list []Comp) {
	for _, c := range list {
		f.spec.Without.Set(f.world.Component(c.typ))
	}
}

func (f *filter) changed(c Comp) {
	f.spec.Changed = f.world.Component(c.typ)
	f.spec.With.Set(f.spec.Changed)
}

func (f *filter) open() query {
	c := f.world.Open(&f.spec)
	return query{c, c.Serial}
}

func (f *filter) openToRead() query {
	f.spec.ReadOnly = true
	return f.open()
}

// Count is how many entities the filter selects.
func (f filter) Count() int {
	n := 0
	for q := f.openToRead(); q.NextRun(); {
		n += len(q.Entities())
	}
	return n
}

type query struct {
	cursor *store.Cursor
	serial uint32 // the cursor is ours while its serial is this
}

// Next moves to the next entity. It closes the query when there is none, and a closed
// query has none.
func (q query) Next() bool { return q.next((*store.Cursor).Overran) }

// next is given its slow path as an argument, which is what lets the compiler inline it.
func (q query) next(overran func(*store.Cursor, uint32) bool) bool {
	c := q.cursor
	c.Row++
	return c.Row < c.End && c.Serial == q.serial || overran(c, q.serial)
}

// NextRun moves to the next run of entities that lie side by side in memory.
// It closes the query when there is none.
func (q query) NextRun() bool { return q.cursor.NextRun(q.serial) }

// Entity is the current entity.
func (q query) Entity() Entity { return Entity(q.cursor.Entities[q.cursor.Row]) }

// Entities lists the current run. Do not change it.
func (q query) Entities() []Entity {
	return layout.AsTwins[Entity](q.cursor.Entities[q.cursor.Row:q.cursor.End])
}

// Close ends a query early and applies the structural changes made during it.
// Call it before a break or a return from the query's loop, or later changes wait
// too. A game's loop closes what a system leaves open.
func (q query) Close() {
	if q.cursor.Serial == q.serial {
		q.cursor.Close()
	}
}

// Invariant: Cursor.Data[i] is the start of a column of the query's i-th type,
// with at least Cursor.End rows.

func row[T any](column unsafe.Pointer, i int) *T {
	return (*T)(unsafe.Add(column, uintptr(i)*unsafe.Sizeof(*(*T)(nil))))
}

func column[T any](c *store.Cursor, i int) []T {
	c.Sliced = true
	return unsafe.Slice((*T)(c.Data[i]), c.End)[c.Row:]
}
