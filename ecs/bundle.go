package ecs

import (
	"reflect"
	"unsafe"

	"github.com/foretick/foretick/internal/store"
)

// A Bundle spawns simulation entities with all of their components at once. T is a struct
// with a field for each component. Spawn and Set move an entity once for each of its
// components, and a Bundle puts it straight where it belongs.
//
// In a game's systems use foretick.SpawnWith, which also names an owner.
type Bundle[T any] struct {
	world  *store.World
	bundle *store.Bundle
}

// NewBundle returns the bundle of T in w. It panics unless T's fields are components of
// different types that a simulation entity may have.
func NewBundle[T any](w *World) Bundle[T] {
	return Bundle[T]{w.raw(), w.raw().Bundle(reflect.TypeFor[T]())}
}

// Spawn is World.Spawn for an entity that has each field of components.
func (b Bundle[T]) Spawn(components T) Entity {
	return Entity(b.world.SpawnFrom(b.bundle, unsafe.Pointer(&components)))
}
