package view

import (
	"fmt"
	"iter"
	"reflect"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// fewLooks is how many looks may be kept before any is checked for having lost its entity.
const fewLooks = 64

// looks is a local resource, so a new world starts with none.
type looks[L any] struct {
	of map[ecs.Entity]*L
	// children has a local child for each entity that might be a predicted spawn. Nothing else
	// tells of the id that the server gives one.
	children map[ecs.Entity]ecs.Entity
	// reported is set once the game calls Departed, which then does all the forgetting.
	reported bool
	// sweepAt is the count at which AddLook next forgets those of entities that have gone.
	sweepAt int
	jumps   int
}

// looksOf forgets them all, and reports none as departed, if time has jumped. Their ids may now be others'.
func looksOf[L any](c *foretick.Context) *looks[L] {
	l := ecs.Local[looks[L]](c.World())
	if jumps := c.TimeJumps(); jumps != l.jumps {
		for _, child := range l.children {
			c.World().Despawn(child)
		}
		*l = looks[L]{reported: l.reported, jumps: jumps}
	}
	return l
}

type usesLooks[L any] struct{ yes bool }

// UseLooks lets a window keep an L for any entity: what it remembers between updates, such as a
// stride or the time of the last hit. A look stays with its entity when a rollback or the server
// gives that a new id, and goes when the entity or the world does, or time jumps.
//
// Call it where the game is made, as with OnEvent.
func UseLooks[L any](g *foretick.Game) {
	used, _ := foretick.Attached[usesLooks[L]](g)
	if used.yes {
		return
	}
	used.yes = true
	foretick.OnRenumber(g, func(c *foretick.Context, r foretick.Renumbering) {
		l := ecs.Local[looks[L]](c.World())
		l.of = renumbered(l.of, r)
		l.children = renumbered(l.children, r)
	})
}

func renumbered[V any](byEntity map[ecs.Entity]V, r foretick.Renumbering) map[ecs.Entity]V {
	fresh := make(map[ecs.Entity]V, len(byEntity))
	for old, value := range byEntity {
		if now := r.Of(old); now != 0 {
			fresh[now] = value
		}
	}
	return fresh
}

// find returns an entity's look, or nil.
func (l *looks[L]) find(w *ecs.World, e ecs.Entity) *L {
	if l.of[e] == nil {
		l.followSpawns(w)
	}
	return l.of[e]
}

// followSpawns moves the looks of predicted spawns that have taken the server's id.
func (l *looks[L]) followSpawns(w *ecs.World) {
	for e, child := range l.children {
		if w.Alive(e) {
			continue
		}
		delete(l.children, e)
		if of, renamed := ecs.Read[ecs.ChildOf](w, child); renamed {
			l.of[of.Parent] = l.of[e]
			delete(l.of, e)
			w.Despawn(child)
		}
	}
}

// LookOf returns an entity's look, or nil if it has been given none or has gone.
func LookOf[L any](c *foretick.Context, e ecs.Entity) *L {
	if !c.World().Alive(e) {
		return nil
	}
	return looksOf[L](c).find(c.World(), e)
}

// AddLook returns an entity's look, having given it first if it had none. It may be called inside a query.
func AddLook[L any](c *foretick.Context, e ecs.Entity, first L) *L {
	l := looksOf[L](c)
	if look := l.find(c.World(), e); look != nil {
		return look
	}
	if used, _ := foretick.Attached[usesLooks[L]](c.Game()); !used.yes {
		panic(fmt.Sprintf("view: a %v would not follow its entity through a rollback; call view.UseLooks for it where the game is made", reflect.TypeFor[L]()))
	}
	if l.of == nil {
		l.of = map[ecs.Entity]*L{}
		l.children = map[ecs.Entity]ecs.Entity{}
	}
	if !l.reported && len(l.of) >= l.sweepAt {
		l.sweep(c.World(), func(L) bool { return true })
		l.sweepAt = 2*len(l.of) + fewLooks
	}
	look := new(L)
	*look = first
	l.of[e] = look
	if ecs.Has[foretick.Predicted](c.World(), e) && c.IsLocal(c.OwnerOf(e)) {
		l.children[e] = spawnChild(c.World(), e)
	}
	return look
}

// Departed yields, once each and in no order, the looks of entities that have gone: despawned, or out
// of this client's sight. One whose spawn a rollback undid is not among them. A game that calls it
// must do so in every update.
func Departed[L any](c *foretick.Context) iter.Seq[L] {
	return func(yield func(L) bool) {
		l := looksOf[L](c)
		l.reported = true
		l.sweep(c.World(), yield)
	}
}

func (l *looks[L]) sweep(w *ecs.World, yield func(L) bool) {
	l.followSpawns(w)
	for e, look := range l.of {
		if w.Alive(e) {
			continue
		}
		delete(l.of, e)
		if more := yield(*look); !more {
			return
		}
	}
}
