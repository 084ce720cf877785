package foretick

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/store"
)

// Elapsed is the seconds since the previous update. It belongs to Present.
func (c *Context) Elapsed() float64 {
	l := c.loop()
	l.Need(!l.Stepping(), "Elapsed", "in the Present phase; the simulation uses Dt")
	return l.Elapsed
}

// TimeJumps counts how often this world's time has jumped, to a saved moment or within a replay.
// The same ticks may then come again, so presentation that remembers ticks, or what it has
// shown, starts afresh when the count changes. The simulation may not ask.
func (c *Context) TimeJumps() int {
	l := c.loop()
	l.Need(!l.Stepping(), "TimeJumps", "in the Input or Present phase")
	return l.Jumps
}

// A Timing places an update on the match's clock, in ticks and their fractions.
type Timing struct {
	// Local is this world's own time. It stops in a stall, and follows a replay's speed.
	Local float64
	// Authority estimates the server's time at this instant, taking the link to be
	// as quick each way. Among peers it is the hub's time, and
	// otherwise Local.
	Authority float64
	// Latency is how long a server's news takes to come. Without one it is zero.
	Latency float64
}

// Timing is for presentation that must agree between machines. The simulation may not ask.
func (c *Context) Timing() Timing {
	l := c.loop()
	l.Need(!l.Stepping(), "Timing", "in the Input or Present phase")
	local := float64(l.Tick) + l.Alpha
	return Timing{Local: local, Authority: max(local-l.Ahead, 0), Latency: l.Latency}
}

// Drawn returns e's T as it should appear in this update, and whether e has one.
// What this world simulates lies between its last two ticks. What a server sends
// lies a little in the past, between two of its reports.
func Drawn[T any](c *Context, e ecs.Entity) (T, bool) {
	return read[T](c, e, "Drawn", (*engine.Loop).Drawn)
}

// Authoritative returns e's T as the server last reported it, before any
// prediction. Without a server it is the present value.
func Authoritative[T any](c *Context, e ecs.Entity) (T, bool) {
	return read[T](c, e, "Authoritative", (*engine.Loop).Authoritative)
}

func read[T any](c *Context, e ecs.Entity, call string, from func(*engine.Loop, store.Entity, *engine.ComponentDef) bool) (value T, ok bool) {
	l := c.loop()
	l.Need(!l.Stepping(), call, "in the Input or Present phase")
	def := l.Def.MustComponent(reflect.TypeFor[T]())
	if ok = from(l, store.Entity(e), def); ok {
		value = *(*T)(def.Scratch)
	}
	return value, ok
}

// A Correction is how far a rollback moved an entity.
type Correction struct {
	// Entity is the one that moved.
	Entity ecs.Entity
	// Offset leads from where it now is to where it was thought to be.
	Offset geom.Vec3
	// Yaw does the same for the way that it faces, in radians.
	Yaw float64
}

// Reconcile applies news from elsewhere: if a guess was wrong it rolls back,
// resimulates to the present, and returns what moved. It belongs to the Receive
// phase, and is for a system that replaces ReconcileSystem. Give the result to
// smoothing.Absorb, or each correction shows as a jump.
func (c *Context) Reconcile() []Correction { return layout.AsTwins[Correction](c.loop().Reconcile()) }

// A ChangeKind says what happened to a component.
type ChangeKind uint8

// The kinds of change.
const (
	Added ChangeKind = iota
	Changed
	Removed
)

// A Change is a difference in one component between two updates.
type Change[T any] struct {
	Kind     ChangeKind
	Entity   ecs.Entity
	Old, New T // Old is zero when it was added, and New when it was removed
}

// OnChange calls f in the Present phase for each T that appeared, changed or
// went since the last update, whatever the cause: the simulation, the server or
// a rollback. For a resource, the first call is its addition. A predicted spawn that
// takes its real id is removed under the old one and added under the new.
//
// Under the Rollback model it follows the entity and not its id, and says nothing of one that
// was only renumbered; see OnRenumber. One whose spawn was undone is removed, before any is
// added. That is under its last id or, if another entity now has that, one that is never alive.
func OnChange[T comparable](g *Game, f func(*Context, Change[T])) {
	def := g.def().MustComponent(reflect.TypeFor[T]())
	name := "watch " + def.Name
	for n := 2; g.HasSystem(name); n++ {
		name = fmt.Sprintf("watch %s %d", def.Name, n)
	}
	w := &watcher[T]{known: map[ecs.Entity]T{}}
	OnRenumber(g, func(_ *Context, r Renumbering) { w.renumber(r.ids, def.Store) })
	g.AddSystem(Present, name, func(c *Context) {
		for _, change := range w.changes(c.World(), def.Resource) {
			f(c, change)
		}
	})
}

type watcher[T comparable] struct {
	known     map[ecs.Entity]T
	order     []ecs.Entity // the keys of known, oldest first
	structure uint64
	found     []Change[T]
	undone    []Change[T] // removals of entities whose spawn a rollback has undone since the last frame
	values    []T         // scratch, like order
}

func (w *watcher[T]) renumber(ids store.Renumbering, c *store.Component) {
	w.values = w.values[:0]
	for i, e := range w.order {
		w.values = append(w.values, w.known[e])
		ids.Rewrite(c, unsafe.Pointer(&w.values[i]))
	}
	clear(w.known)
	kept := w.order[:0]
	for i, old := range w.order {
		now := ids.Of(store.Entity(old))
		if now == store.Gone {
			w.undone = append(w.undone, Change[T]{Kind: Removed, Entity: old, Old: w.values[i]})
			continue
		}
		kept = append(kept, ecs.Entity(now))
		w.known[ecs.Entity(now)] = w.values[i]
	}
	w.order = kept
}

func (w *watcher[T]) changes(world *ecs.World, resource bool) []Change[T] {
	w.found = w.found[:0]
	for _, removal := range w.undone {
		if world.Alive(removal.Entity) {
			removal.Entity = ecs.Entity(store.Gone)
		}
		w.found = append(w.found, removal)
	}
	w.undone = w.undone[:0]
	values := ecs.NewMap[T](world)
	all := ecs.NewFilter1[T](world)
	filter := all.Changed(ecs.Type[T]())
	if now := (*store.World)(world).Structure(); now != w.structure {
		w.structure = now
		w.order = slices.DeleteFunc(w.order, func(e ecs.Entity) bool {
			gone := !values.Has(e)
			if gone {
				w.found = append(w.found, Change[T]{Kind: Removed, Entity: e, Old: w.known[e]})
				delete(w.known, e)
			}
			if gone && store.IsKey(store.Entity(e)) {
				filter = all // a predicted spawn takes its real id with no change of value
			}
			return gone
		})
	}
	if resource {
		w.compare(ecs.Entity(store.Globals), ecs.ReadResource[T](world))
	}
	for q := filter.Read(); q.Next(); {
		if !ecs.IsLocal(q.Entity()) {
			w.compare(q.Entity(), q.Get())
		}
	}
	return w.found
}

func (w *watcher[T]) compare(e ecs.Entity, value T) {
	switch old, known := w.known[e]; {
	case !known:
		w.order, w.found = append(w.order, e), append(w.found, Change[T]{Added, e, old, value})
	case !layout.Same(&old, &value):
		w.found = append(w.found, Change[T]{Changed, e, old, value})
	}
	w.known[e] = value
}
