package ecs

import "github.com/foretick/foretick/internal/store"

// A Map reaches one component type by entity. It saves the type look-up that
// Get, Read, Has, Set and Remove make on each call, which matters in a hot loop.
type Map[T any] struct {
	world     *store.World
	component *store.Component
}

// NewMap returns the map of T in w.
func NewMap[T any](w *World) Map[T] { return Map[T]{w.raw(), store.ComponentOf[T](w.raw())} }

// Get returns e's component, or nil if e is not alive or has none.
func (m Map[T]) Get(e Entity) *T { return (*T)(m.world.Get(store.Entity(e), m.component)) }

// Read returns a copy of e's component, and false if e is not alive or has none.
func (m Map[T]) Read(e Entity) (value T, ok bool) {
	if p := m.world.Peek(store.Entity(e), m.component); p != nil {
		return *(*T)(p), true
	}
	return value, false
}

// Has reports whether e is alive and has the component.
func (m Map[T]) Has(e Entity) bool { return m.world.Peek(store.Entity(e), m.component) != nil }

// Set adds the component to e, or overwrites the one it has. It ignores an
// entity that is not alive.
func (m Map[T]) Set(e Entity, value T) {
	if p := m.world.Slot(store.Entity(e), m.component); p != nil {
		*(*T)(p) = value
		m.world.Written(store.Entity(e), m.component, p)
	}
}

// Remove takes the component from e, if it has one.
func (m Map[T]) Remove(e Entity) { m.world.Remove(store.Entity(e), m.component) }

// Get returns e's T, or nil if e is not alive or has none.
func Get[T any](w *World, e Entity) *T { return NewMap[T](w).Get(e) }

// Read returns a copy of e's T, and false if e is not alive or has none. Unlike Get, it
// leaves the world no write to look for when the tick ends.
func Read[T any](w *World, e Entity) (value T, ok bool) { return NewMap[T](w).Read(e) }

// Has reports whether e is alive and has a T.
func Has[T any](w *World, e Entity) bool { return NewMap[T](w).Has(e) }

// Set adds a component to e, or overwrites the one it has. It ignores an entity
// that is not alive.
func Set[T any](w *World, e Entity, value T) { NewMap[T](w).Set(e, value) }

// Remove takes T from e, if it has one.
func Remove[T any](w *World, e Entity) { NewMap[T](w).Remove(e) }
