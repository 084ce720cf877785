package ecs

// The four arities differ only in how many columns they fetch.

// Read starts visiting the selected entities, like Query, but gives copies of their
// components. That leaves the world no write to look for when the tick ends.
func (f Filter1[A]) Read() Reader1[A] { return Reader1[A]{f.openToRead()} }

// Reader1 visits entities with Next and Get, and cannot write to them.
type Reader1[A any] struct{ query }

// Get returns a copy of the current entity's component.
func (q Reader1[A]) Get() A {
	return *row[A](q.cursor.Data[0], q.cursor.Row)
}

// Read is as for Filter1.
func (f Filter2[A, B]) Read() Reader2[A, B] { return Reader2[A, B]{f.openToRead()} }

// Reader2 visits entities with Next and Get, and cannot write to them.
type Reader2[A, B any] struct{ query }

// Get returns copies of the current entity's components.
func (q Reader2[A, B]) Get() (A, B) {
	return *row[A](q.cursor.Data[0], q.cursor.Row), *row[B](q.cursor.Data[1], q.cursor.Row)
}

// Read is as for Filter1.
func (f Filter3[A, B, C]) Read() Reader3[A, B, C] { return Reader3[A, B, C]{f.openToRead()} }

// Reader3 visits entities with Next and Get, and cannot write to them.
type Reader3[A, B, C any] struct{ query }

// Get returns copies of the current entity's components.
func (q Reader3[A, B, C]) Get() (A, B, C) {
	return *row[A](q.cursor.Data[0], q.cursor.Row), *row[B](q.cursor.Data[1], q.cursor.Row), *row[C](q.cursor.Data[2], q.cursor.Row)
}

// Read is as for Filter1.
func (f Filter4[A, B, C, D]) Read() Reader4[A, B, C, D] { return Reader4[A, B, C, D]{f.openToRead()} }

// Reader4 visits entities with Next and Get, and cannot write to them.
type Reader4[A, B, C, D any] struct{ query }

// Get returns copies of the current entity's components.
func (q Reader4[A, B, C, D]) Get() (A, B, C, D) {
	return *row[A](q.cursor.Data[0], q.cursor.Row), *row[B](q.cursor.Data[1], q.cursor.Row), *row[C](q.cursor.Data[2], q.cursor.Row), *row[D](q.cursor.Data[3], q.cursor.Row)
}
