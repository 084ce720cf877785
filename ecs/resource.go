package ecs

import (
	"reflect"

	"github.com/foretick/foretick/internal/store"
)

// Resource returns the world's one T, which starts as the zero value. It is
// simulation state: plain data that is saved and hashed. In a game, register T
// with foretick.ReplicateResource or foretick.RegisterResource. In a world from
// NewWorld, the pointer is valid until a resource of another type is first used.
func Resource[T any](w *World) *T {
	return (*T)(w.raw().Resource(store.ComponentOf[T](w.raw())))
}

// ReadResource returns a copy of the world's one T. Unlike Resource, it leaves the world no
// write to look for when the tick ends.
func ReadResource[T any](w *World) T {
	if p := w.raw().Peek(store.Globals, store.ComponentOf[T](w.raw())); p != nil {
		return *(*T)(p)
	}
	return *Resource[T](w)
}

// SetStatic gives the world an immutable resource of any type, such as a level.
// It is never saved or hashed, so it must be the same wherever the world runs.
func SetStatic[T any](w *World, value T) { w.raw().Statics()[reflect.TypeFor[T]()] = &value }

// Static returns what SetStatic stored, and whether there is any.
func Static[T any](w *World) (value T, ok bool) {
	if p, ok := w.raw().Statics()[reflect.TypeFor[T]()].(*T); ok {
		return *p, true
	}
	return value, false
}

// Scratch returns a resource that can be rebuilt from the simulation state, such
// as a spatial index. It may hold anything. A restore discards it, so be ready
// for the zero value on any tick.
func Scratch[T any](w *World) *T { return lazy[T](w.raw().Scratch()) }

// Local returns a resource that belongs to this process alone, such as a camera.
// It may hold anything, and the simulation must not read it.
func Local[T any](w *World) *T { return lazy[T](w.raw().Locals()) }

func lazy[T any](resources map[reflect.Type]any) *T {
	p, ok := resources[reflect.TypeFor[T]()].(*T)
	if !ok {
		p = new(T)
		resources[reflect.TypeFor[T]()] = p
	}
	return p
}
