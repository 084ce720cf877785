package engine

import (
	"unsafe"

	"github.com/foretick/foretick/internal/store"
)

// Set writes a component, now or when the open queries end.
func Set[T any](w *store.World, e store.Entity, c *store.Component, value T) {
	if p := w.Slot(e, c); p != nil {
		*(*T)(p) = value
		w.Written(e, c, p)
	}
}

func (l *Loop) nextKey(owner PlayerID) SpawnKey {
	key := SpawnKey{Owner: owner, Tick: l.Now, Ordinal: l.spawns[owner]}
	l.spawns[owner]++
	if l.Predicting && l.remote(owner) {
		l.remoteSpawns = append(l.remoteSpawns, key.Entity())
	}
	return key
}

// Spawn makes an entity for a player. In the Simulate phase it gets a spawn
// key, which client and server derive alike.
func (l *Loop) Spawn(owner PlayerID) store.Entity {
	l.Need(l.Stepping(), "Spawn", "in the Simulate or Rules phase")
	var e store.Entity
	if l.Phase != Simulate || owner == 0 {
		e = l.World.Spawn()
	} else {
		key := l.nextKey(owner)
		if e = key.Entity(); l.Predicting {
			l.World.Insert(e)
		} else {
			e = l.World.Spawn()
		}
		Set(l.World, e, l.SpawnKey, key)
	}
	if owner != 0 {
		Set(l.World, e, l.Owner, Owner{owner})
	}
	return e
}

// SpawnFrom is Spawn for an entity with the components of value, which is of the bundle's type.
func (l *Loop) SpawnFrom(owner PlayerID, b *store.Bundle, value unsafe.Pointer) store.Entity {
	l.Need(l.Stepping(), "SpawnWith", "in the Simulate or Rules phase")
	if owner == 0 {
		return l.World.SpawnFrom(b, value)
	}
	b = b.With(l.Owner)
	var e store.Entity
	if l.Phase == Simulate {
		e = l.spawnKeyed(l.nextKey(owner), b.With(l.SpawnKey), value)
	} else {
		e = l.World.SpawnFrom(b, value)
	}
	Set(l.World, e, l.Owner, Owner{owner})
	return e
}

func (l *Loop) spawnKeyed(key SpawnKey, b *store.Bundle, value unsafe.Pointer) store.Entity {
	e := key.Entity()
	if l.Predicting {
		l.World.InsertFrom(e, b, value)
	} else {
		e = l.World.SpawnFrom(b, value)
	}
	Set(l.World, e, l.SpawnKey, key)
	return e
}

// OwnerOf is zero for an entity with no owner.
func (l *Loop) OwnerOf(e store.Entity) PlayerID {
	if o := (*Owner)(l.World.Peek(e, l.Owner)); o != nil {
		return o.Player
	}
	return 0
}

// Stable returns a name for e that a rewind cannot change: its spawn key if it
// has one that this world may see, else its id.
func (l *Loop) Stable(e store.Entity) store.Entity {
	if key := (*SpawnKey)(l.World.Peek(e, l.SpawnKey)); key != nil && key.Owner != 0 {
		return key.Entity()
	}
	return e
}

// Find undoes Stable. It returns the key itself if nothing has it.
func (l *Loop) Find(name store.Entity) store.Entity {
	if !store.IsKey(name) || l.World.Alive(name) {
		return name
	}
	byKey := l.World.Lookup(l.SpawnKey, nil, func(key unsafe.Pointer) uint64 { return uint64((*SpawnKey)(key).Entity()) })
	if e := byKey.One(uint64(name)); e != 0 && !store.IsLocal(e) {
		return e
	}
	return name
}
