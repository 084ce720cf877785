// Package ecs is an archetype entity-component store made for rollback: it
// tracks changes, saves and restores a whole world as a few memory copies, and
// iterates in an order that depends on the saved state alone.
//
// A component is any Go type. On a simulation entity it must be plain data
// (bools, numbers, arrays and structs of them); on a local entity it can be
// anything. A pointer to a component is valid until the next structural change:
// a spawn, a despawn, or adding or removing a component. While a query is open
// those changes wait, so pointers stay valid to the end of it. Close a query that
// you leave early. No pointer is valid past the end of a tick.
//
// Get and Query hand out pointers, so the world must later compare all that they reached
// to find what changed. Read hands out copies, which spares it that.
//
// A World is not safe for concurrent use.
package ecs

import (
	"reflect"

	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/store"
)

// An Entity names one thing in a world. It is comparable and plain data, so
// components can refer to each other by it. The zero Entity is never alive, and
// a despawned entity's id is not given out again. A rollback may change the id of
// one that was spawned recently; see foretick.OnRenumber.
type Entity uint64

// String gives the entity's slot and generation, as in "12v3", or "none" for zero.
func (e Entity) String() string { return store.Entity(e).String() }

// ChildOf is the component that ties an entity to a parent.
// Despawning the parent despawns the child. A local entity can be the child of
// a simulation entity, but not the reverse. A child that is given to a parent who is
// gone already is despawned when the tick ends.
type ChildOf struct {
	// Parent is zero for no parent.
	Parent Entity
}

func init() {
	layout.DeclareTwins(reflect.TypeFor[Entity](), reflect.TypeFor[store.Entity]())
	layout.DeclareTwins(reflect.TypeFor[ChildOf](), reflect.TypeFor[store.ChildOf]())
}

// A World holds entities, their components and resources.
type World store.World

// NewWorld returns an empty world.
func NewWorld() *World { return (*World)(store.New()) }

func (w *World) raw() *store.World { return (*store.World)(w) }

// Spawn makes a simulation entity: one that is saved, hashed and replicated.
//
// During a query the entity comes to exist when the query ends, and takes its
// id in the order of the entities that were being visited. Until then the
// result is a stand-in, which can be given components and stored in other
// components; stored copies are rewritten.
func (w *World) Spawn() Entity { return Entity(w.raw().Spawn()) }

// SpawnLocal makes an entity that belongs to this process alone, such as a
// particle. No simulation entity may refer to it.
func (w *World) SpawnLocal() Entity { return Entity(w.raw().SpawnLocal()) }

// Despawn removes e and its descendants. It ignores an entity that is not alive.
func (w *World) Despawn(e Entity) { w.raw().Despawn(store.Entity(e)) }

// Alive reports whether e exists.
func (w *World) Alive(e Entity) bool { return w.raw().Alive(store.Entity(e)) }

// Resolve returns the lasting id of an entity that was spawned inside a query which has since
// ended, in this tick. Any other id is returned as it is. The id that such a spawn gives works
// until the tick ends, but is not equal to the lasting one, and its order means nothing.
func (w *World) Resolve(e Entity) Entity { return Entity(w.raw().Resolve(store.Entity(e))) }

// Len counts the simulation entities.
func (w *World) Len() int { return w.raw().Len() }

// Children appends the direct children of parent to list.
func (w *World) Children(parent Entity, list []Entity) []Entity {
	return layout.AsTwins[Entity](w.raw().Children(store.Entity(parent), layout.AsTwins[store.Entity](list)))
}

// Advance closes the current change version, so that change filters match what
// was written in it, and despawns children whose parent is gone. A game's loop does
// this after every tick; call it only on a world that you drive yourself.
func (w *World) Advance() { w.raw().Advance() }

// A Snapshot holds the simulation state of a world. The zero value is ready to
// save into, and saving into it again does not allocate.
type Snapshot struct{ raw store.Snapshot }

// Size is the snapshot's memory in bytes.
func (s *Snapshot) Size() int { return s.raw.Size() }

// Save copies the simulation entities, resources and id allocator into s.
func (w *World) Save(s *Snapshot) { w.raw().Save(&s.raw) }

// Restore puts back what this world saved in s. It drops scratch resources,
// and local children of entities that no longer exist.
func (w *World) Restore(s *Snapshot) { w.raw().Restore(&s.raw) }

// Hash digests the simulation state. It is the same on every 64-bit platform.
func (w *World) Hash() uint64 { return w.raw().Hash() }

// IsLocal reports whether e came from SpawnLocal.
func IsLocal(e Entity) bool { return store.IsLocal(store.Entity(e)) }
