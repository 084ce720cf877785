package ecs

// The four arities differ only in how many columns they fetch.

// Filter1 selects the entities that have an A. A filter is a small
// value that costs no allocation, so a system can build one on each run.
type Filter1[A any] struct{ filter }

// NewFilter1 returns a filter over w.
func NewFilter1[A any](w *World) Filter1[A] {
	return Filter1[A]{newFilter(w, Type[A]())}
}

// With also demands these components, without fetching them.
func (f Filter1[A]) With(c ...Comp) Filter1[A] { f.with(c); return f }

// Without leaves out entities that have any of these components.
func (f Filter1[A]) Without(c ...Comp) Filter1[A] { f.without(c); return f }

// Changed keeps the entities whose c was added, or took a different value, in
// the previous tick. Every system therefore sees each change once, whatever
// their order. In the Present phase it covers all ticks since the last update.
func (f Filter1[A]) Changed(c Comp) Filter1[A] { f.changed(c); return f }

// WithUnpredicted includes what a predicting client does not predict, which the Simulate
// phase otherwise skips. Those entities hold their newest authoritative state,
// and writes to them do not last.
func (f Filter1[A]) WithUnpredicted() Filter1[A] { f.spec.Unscoped = true; return f }

// Query starts visiting the selected entities.
func (f Filter1[A]) Query() Query1[A] { return Query1[A]{f.open()} }

// Query1 visits entities, one at a time with Next and Get, or in runs with
// NextRun and Columns.
type Query1[A any] struct{ query }

// Get returns the current entity's component.
func (q Query1[A]) Get() *A {
	return row[A](q.cursor.Data[0], q.cursor.Row)
}

// Columns returns the current run's component, in the order of Entities.
func (q Query1[A]) Columns() []A {
	return column[A](q.cursor, 0)
}

// Filter2 selects the entities that have an A and a B.
type Filter2[A, B any] struct{ filter }

// NewFilter2 returns a filter over w.
func NewFilter2[A, B any](w *World) Filter2[A, B] {
	return Filter2[A, B]{newFilter(w, Type[A](), Type[B]())}
}

// With also demands these components, without fetching them.
func (f Filter2[A, B]) With(c ...Comp) Filter2[A, B] { f.with(c); return f }

// Without leaves out entities that have any of these components.
func (f Filter2[A, B]) Without(c ...Comp) Filter2[A, B] { f.without(c); return f }

// Changed is as for Filter1.
func (f Filter2[A, B]) Changed(c Comp) Filter2[A, B] { f.changed(c); return f }

// WithUnpredicted is as for Filter1.
func (f Filter2[A, B]) WithUnpredicted() Filter2[A, B] { f.spec.Unscoped = true; return f }

// Query starts visiting the selected entities.
func (f Filter2[A, B]) Query() Query2[A, B] { return Query2[A, B]{f.open()} }

// Query2 visits entities, one at a time with Next and Get, or in runs with
// NextRun and Columns.
type Query2[A, B any] struct{ query }

// Get returns the current entity's components.
func (q Query2[A, B]) Get() (*A, *B) {
	return row[A](q.cursor.Data[0], q.cursor.Row), row[B](q.cursor.Data[1], q.cursor.Row)
}

// Columns returns the current run's components, in the order of Entities.
func (q Query2[A, B]) Columns() ([]A, []B) {
	return column[A](q.cursor, 0), column[B](q.cursor, 1)
}

// Filter3 selects the entities that have an A, a B and a C.
type Filter3[A, B, C any] struct{ filter }

// NewFilter3 returns a filter over w.
func NewFilter3[A, B, C any](w *World) Filter3[A, B, C] {
	return Filter3[A, B, C]{newFilter(w, Type[A](), Type[B](), Type[C]())}
}

// With also demands these components, without fetching them.
func (f Filter3[A, B, C]) With(c ...Comp) Filter3[A, B, C] { f.with(c); return f }

// Without leaves out entities that have any of these components.
func (f Filter3[A, B, C]) Without(c ...Comp) Filter3[A, B, C] { f.without(c); return f }

// Changed is as for Filter1.
func (f Filter3[A, B, C]) Changed(c Comp) Filter3[A, B, C] { f.changed(c); return f }

// WithUnpredicted is as for Filter1.
func (f Filter3[A, B, C]) WithUnpredicted() Filter3[A, B, C] { f.spec.Unscoped = true; return f }

// Query starts visiting the selected entities.
func (f Filter3[A, B, C]) Query() Query3[A, B, C] { return Query3[A, B, C]{f.open()} }

// Query3 visits entities, one at a time with Next and Get, or in runs with
// NextRun and Columns.
type Query3[A, B, C any] struct{ query }

// Get returns the current entity's components.
func (q Query3[A, B, C]) Get() (*A, *B, *C) {
	return row[A](q.cursor.Data[0], q.cursor.Row), row[B](q.cursor.Data[1], q.cursor.Row), row[C](q.cursor.Data[2], q.cursor.Row)
}

// Columns returns the current run's components, in the order of Entities.
func (q Query3[A, B, C]) Columns() ([]A, []B, []C) {
	return column[A](q.cursor, 0), column[B](q.cursor, 1), column[C](q.cursor, 2)
}

// Filter4 selects the entities that have an A, a B, a C and a D.
type Filter4[A, B, C, D any] struct{ filter }

// NewFilter4 returns a filter over w.
func NewFilter4[A, B, C, D any](w *World) Filter4[A, B, C, D] {
	return Filter4[A, B, C, D]{newFilter(w, Type[A](), Type[B](), Type[C](), Type[D]())}
}

// With also demands these components, without fetching them.
func (f Filter4[A, B, C, D]) With(c ...Comp) Filter4[A, B, C, D] { f.with(c); return f }

// Without leaves out entities that have any of these components.
func (f Filter4[A, B, C, D]) Without(c ...Comp) Filter4[A, B, C, D] { f.without(c); return f }

// Changed is as for Filter1.
func (f Filter4[A, B, C, D]) Changed(c Comp) Filter4[A, B, C, D] { f.changed(c); return f }

// WithUnpredicted is as for Filter1.
func (f Filter4[A, B, C, D]) WithUnpredicted() Filter4[A, B, C, D] { f.spec.Unscoped = true; return f }

// Query starts visiting the selected entities.
func (f Filter4[A, B, C, D]) Query() Query4[A, B, C, D] { return Query4[A, B, C, D]{f.open()} }

// Query4 visits entities, one at a time with Next and Get, or in runs with
// NextRun and Columns.
type Query4[A, B, C, D any] struct{ query }

// Get returns the current entity's components.
func (q Query4[A, B, C, D]) Get() (*A, *B, *C, *D) {
	return row[A](q.cursor.Data[0], q.cursor.Row), row[B](q.cursor.Data[1], q.cursor.Row), row[C](q.cursor.Data[2], q.cursor.Row), row[D](q.cursor.Data[3], q.cursor.Row)
}

// Columns returns the current run's components, in the order of Entities.
func (q Query4[A, B, C, D]) Columns() ([]A, []B, []C, []D) {
	return column[A](q.cursor, 0), column[B](q.cursor, 1), column[C](q.cursor, 2), column[D](q.cursor, 3)
}
