// Package store is the untyped storage under package ecs: archetype tables,
// change versions, deferred structural changes and snapshots. The loop and the
// network code reach components here by pointer, guided by a field table.
package store

import (
	"fmt"
	"reflect"

	"github.com/foretick/foretick/internal/layout"
)

// An Entity is the twin of ecs.Entity: an index in the low 32 bits and a generation in the high 32.
// The top two bits of the index choose one of four id spaces.
type Entity uint64

const (
	spaceShift = 30
	indexMask  = 1<<spaceShift - 1

	spaceSimulation = 0 // saved, hashed and sent
	spaceKey        = 1 // a spawn key, standing in until the authority's id is known
	spaceLocal      = 2 // this process only
	spacePending    = 3 // spawned during a query; gets its id when the query ends

	// MaxOrdinal is the highest ordinal that a spawn key holds.
	MaxOrdinal = 1<<14 - 1
)

// Globals is the hidden entity whose components are the simulation resources,
// which is how they are saved, hashed and replicated with no code of their own.
const Globals Entity = 1 << 32

// IsEntity reports whether t is Entity, or its twin ecs.Entity.
func IsEntity(t reflect.Type) bool {
	entity := reflect.TypeFor[Entity]()
	return t == entity || layout.Twin(t) == entity
}

// MakeEntity builds an id from its parts.
func MakeEntity(index, generation uint32) Entity { return Entity(generation)<<32 | Entity(index) }

// Index is the slot of e. Slots are reused, each time with a new generation.
func Index(e Entity) uint32 { return uint32(e) }

// Generation tells e from earlier entities in its slot.
func Generation(e Entity) uint32 { return uint32(e >> 32) }

// MakeKey packs a spawn key into an id. A resimulated spawn thereby gets the
// same provisional id as before.
func MakeKey(owner uint16, tick uint32, ordinal uint16) Entity {
	return MakeEntity(spaceKey<<spaceShift|uint32(owner)<<14|uint32(ordinal&MaxOrdinal), tick)
}

// SplitKey undoes MakeKey.
func SplitKey(e Entity) (owner uint16, tick uint32, ordinal uint16) {
	return uint16(Index(e) >> 14), Generation(e), uint16(Index(e) & MaxOrdinal)
}

// IsKey reports whether e is a spawn key.
func IsKey(e Entity) bool { return e.space() == spaceKey }

// IsLocal reports whether e is a local entity.
func IsLocal(e Entity) bool { return e.space() == spaceLocal }

func (e Entity) space() uint32 { return uint32(e) >> spaceShift }

// String prints the index and generation, as in "12v3".
func (e Entity) String() string {
	i, g := Index(e)&indexMask, Generation(e)
	switch {
	case e == 0:
		return "none"
	case e == Globals:
		return "resources"
	case e == Gone:
		return "gone"
	case e.space() == spaceKey:
		owner, tick, ordinal := SplitKey(e)
		return fmt.Sprintf("spawn %d of player %d on tick %d", ordinal, owner, tick)
	case e.space() == spaceLocal:
		return fmt.Sprintf("local %dv%d", i, g)
	case e.space() == spacePending:
		return fmt.Sprintf("pending %d", i)
	}
	return fmt.Sprintf("%dv%d", i, g)
}

// A slot says where an entity lives. Table 0 is empty for ever and marks a
// free slot.
type slot struct{ generation, table, row uint32 }

// An allocator hands out the ids of one space, most recently freed first.
type allocator struct {
	slots []slot
	free  []Entity
}

func (a *allocator) take(space uint32) Entity {
	if n := len(a.free) - 1; n >= 0 {
		e := a.free[n]
		a.free = a.free[:n]
		return e
	}
	a.slots = append(a.slots, slot{})
	return MakeEntity(space<<spaceShift|uint32(len(a.slots)-1), 1)
}

func (a *allocator) release(e Entity) {
	a.free = append(a.free, MakeEntity(Index(e), max(Generation(e)+1, 1)))
}
