package engine

import "github.com/foretick/foretick/internal/store"

// Set writes a component, now or when the open queries end.
func Set[T any](w *store.World, e store.Entity, c *store.Component, value T) {
	if p := w.Slot(e, c); p != nil {
		*(*T)(p) = value
		w.Written(e, c, p)
	}
}

func (l *Loop) nextKey(owner PlayerID) SpawnKey {
	key := SpawnKey{Owner: owner, Tick: l.Now}
	for _, earlier := range l.spawns {
		if earlier == owner {
			key.Ordinal++
		}
	}
	l.spawns = append(l.spawns, owner)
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
	for _, t := range l.World.Tables() {
		if col := t.Column(l.SpawnKey); col != nil && !t.Local() {
			for row, e := range t.Entities {
				if (*SpawnKey)(col.At(row)).Entity() == name {
					return e
				}
			}
		}
	}
	return name
}
