package engine

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick/internal/store"
)

// An id depends on every spawn and despawn before it, so a rollback can give the same entity
// another. A rollback peer therefore names each entity at birth by what made it: the tick, the
// system, the entities being visited, the owner and the set of components. In a command's
// handler the command takes the place of the tick, since a late one is moved to another.
// No name reaches the simulation.

// A name is a hash that stands for an entity, an event or a command in any resimulation.
type name uint64

func makeName(parts ...name) name {
	var words [4]uint64
	for i, part := range parts {
		words[i] = uint64(part)
	}
	return name(makeID(words[:]...))
}

// namesKept is for how many times MaxRollback a name is kept: a tick is run again that far
// back, a command in it was meant for a tick that much earlier, and it may name a birth that
// much earlier still.
const namesKept = 3

// An origin is where in the simulation something was spawned or emitted.
type origin struct {
	system  *System
	command name // zero outside a handler
	tick    Tick // in a handler, the one that the command was meant for
	cause   store.Cause
}

// when is the command, or else the tick.
func (o *origin) when() name {
	if o.command != 0 {
		return o.command
	}
	return name(o.tick)
}

type birth struct {
	entity store.Entity
	name   name
	tick   Tick
}

// A namer is what a rollback peer knows of recent spawns and events.
type namer struct {
	births   []birth // of the present timeline, oldest first
	byEntity map[store.Entity]birth
	equals   equals
	swept    Tick

	handling *Command // whose handler is running
	origins  []origin // of this tick's events
	// despawned has what went while births were waiting to be named, since it may be one of them.
	despawned map[store.Entity]traits
	batch     []candidate
	values    []byte
}

func (l *Loop) keepsNames() bool { return l.MaxRollback > 0 }

// beginNaming starts a tick, and drops the births of any earlier run of it and of later ones.
func (l *Loop) beginNaming(tick Tick) {
	n := &l.namer
	if n.byEntity == nil {
		n.byEntity = map[store.Entity]birth{}
	}
	kept := n.bornBefore(tick)
	l.noteUndone(tick, n.births[kept:])
	n.dropBirths(kept, len(n.births))
	if tick >= n.swept+l.MaxRollback {
		oldest := tick - min(tick, namesKept*l.MaxRollback)
		n.dropBirths(0, n.bornBefore(oldest))
		n.equals.forgetBefore(oldest)
		n.swept = tick
	}
	n.equals.begin(tick)
	n.origins = n.origins[:0]
	l.unpinGuesses(tick)
	l.World.LogSpawns(true)
}

// bornBefore counts the births before a tick.
func (n *namer) bornBefore(tick Tick) int {
	count, _ := slices.BinarySearchFunc(n.births, tick, func(b birth, tick Tick) int { return int(b.tick) - int(tick) })
	return count
}

func (n *namer) dropBirths(from, to int) {
	for _, b := range n.births[from:to] {
		delete(n.byEntity, b.entity)
	}
	n.births = slices.Delete(n.births, from, to)
}

// inherit takes the names that another copy of the world had given, for a world loaded at a tick.
func (n *namer) inherit(old *namer, tick Tick) {
	n.births = slices.Clone(old.births[:old.bornBefore(tick+1)])
	n.byEntity = map[store.Entity]birth{}
	for _, b := range n.births {
		n.byEntity[b.entity] = b
	}
	n.equals = old.equals.clone()
}

// nameCommand includes the tick that it was meant for, since a rebuilt world numbers its commands afresh.
func nameCommand(cmd *Command) name {
	return makeName(name(cmd.Conn), name(cmd.Player), name(cmd.Seq), name(cmd.Tick))
}

func (l *Loop) origin(cause store.Cause) origin {
	o := origin{system: l.Running, tick: l.Now, cause: cause}
	if cmd := l.namer.handling; cmd != nil {
		o.command = nameCommand(cmd)
		o.tick = min(cmd.Tick, l.Now)
	}
	return o
}

// nameOf is e's birth name, or its id once no rollback can change that. Age is counted at the
// origin's tick and not at the present, so every run of a tick chooses alike.
func (l *Loop) nameOf(e store.Entity, at *origin) name {
	b, recent := l.namer.byEntity[e]
	if recent && at.tick <= b.tick+l.MaxRollback {
		return b.name
	}
	return name(e)
}

// nameCause digests the system and what it was visiting.
func (l *Loop) nameCause(o *origin) name {
	return makeName(name(xxh3.HashString(o.system.Name)), l.nameOf(o.cause.Outer, o), l.nameOf(o.cause.Inner, o))
}

// The traits of an entity are what it was spawned as.
type traits struct {
	owner  PlayerID
	shape  uint64
	sketch sketch
}

func (l *Loop) traitsOf(e store.Entity) traits {
	n := &l.namer
	if !l.World.Alive(e) {
		return n.despawned[e]
	}
	// A spawn key counts the owner's other spawns, so it says nothing of this one.
	n.values = l.World.AppendValues(n.values[:0], e, l.SpawnKey)
	return traits{l.OwnerOf(e), l.World.ShapeOf(e), sketchOf(n.values)}
}

// keepTraits is for an entity that is about to be despawned.
func (l *Loop) keepTraits(e store.Entity) {
	if l.namer.despawned == nil {
		l.namer.despawned = map[store.Entity]traits{}
	}
	l.namer.despawned[e] = l.traitsOf(e)
}

// nameBirths names what a system or a handler has just spawned. By now each has its id and
// its components, and no other system has touched it.
func (l *Loop) nameBirths() {
	n := &l.namer
	spawned := l.World.TakeSpawns()
	n.batch = n.batch[:0]
	for i, s := range spawned {
		o, t := l.origin(s.Cause), l.traitsOf(s.Entity)
		group := makeName(o.when(), l.nameCause(&o), name(t.owner), name(t.shape))
		n.batch = append(n.batch, candidate{group: group, order: i, sketch: t.sketch})
		// It may be the cause of a later one in this batch, for which its group has to do.
		n.byEntity[s.Entity] = birth{s.Entity, group, l.Now}
	}
	clear(n.despawned)
	n.equals.assign(n.batch)
	for i, s := range spawned {
		b := birth{s.Entity, n.batch[i].name, l.Now}
		n.births = append(n.births, b)
		n.byEntity[b.entity] = b
	}
}
