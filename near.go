package foretick

import (
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/store"
)

// Near appends to list, in order of id, the simulation entities whose Transform
// is within radius of pos, in the game's units. A predicting client finds those
// that it has been sent.
//
// It finds each where the tick has put it so far. What is spawned while a query is open
// comes to exist when that ends. A system's first call indexes the world. Its later ones cost
// only what is near, what it has fetched in between, and a run that it is holding as Columns.
// So to move an entity by over 4 m, use one of the last 64 Transforms that were fetched.
func (c *Context) Near(pos geom.Vec3, radius float64, list []ecs.Entity) []ecs.Entity {
	return layout.AsTwins[ecs.Entity](ecs.Scratch[engine.NearIndex](c.World()).Near(c.loop(), pos, radius, layout.AsTwins[store.Entity](list)))
}
