package foretick

import (
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A Renumbering says which ids a rollback changed. It is valid during the call that it is passed to.
type Renumbering struct{ ids store.Renumbering }

// Of returns the id that an entity has now, given the one that it had before the rollback, or
// zero if the rollback undid its spawn. One that has been despawned still has an id, which is not
// alive. Two entities may have swapped ids, so ask once for each id that you hold, and put a
// map's entries into a new map.
func (r Renumbering) Of(old ecs.Entity) ecs.Entity {
	now := r.ids.Of(store.Entity(old))
	if now == store.Gone {
		return 0
	}
	return ecs.Entity(now)
}

// OnRenumber calls f straight after a rollback that changed the id of a recently spawned entity,
// or undid its spawn. That happens under the Rollback model alone, when a late input adds or
// removes an earlier spawn or despawn. Like Present, f may only read the simulation.
//
// Use it for ids that you keep across updates in variables, maps, slices or an ecs.Local.
// These have followed already: the Entity fields of local entities' components, ecs.ChildOf
// among them, events that have yet to play, and what OnChange remembers. Ids in inputs and
// commands that have left this machine do not follow, nor does an EventKey made from one.
func OnRenumber(g *Game, f func(c *Context, r Renumbering)) {
	g.def().OnRenumber(func(c *engine.Context, ids store.Renumbering) { f((*Context)(c), Renumbering{ids}) })
}
