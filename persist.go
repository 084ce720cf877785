package foretick

import (
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/store"
)

// OnSave has fit adjust a copy of each T that package save exports, and report whether to keep
// it. It is the place to clear what means nothing in another match, such as a PlayerID. T is
// a registered component or resource, and a later call takes the place of an earlier one.
func OnSave[T any](g *Game, fit func(c *Context, e ecs.Entity, value *T) bool) {
	g.def().Change()
	engine.OnExport((*engine.Game)(g), func(c *engine.Context, e store.Entity, value *T) bool {
		return fit((*Context)(c), ecs.Entity(e), value)
	})
}

// NeverSave keeps the registered component or resource T out of saves. Replays and rollback
// still have it.
func NeverSave[T any](g *Game) {
	g.def().Change()
	engine.Unsaved[T]((*engine.Game)(g))
}

// NeverSaveEntitiesWith is NeverSave, and also keeps each entity that has a T out of a save of
// the whole world. It suits what means something only to the players of this match.
func NeverSaveEntitiesWith[T any](g *Game) {
	g.def().Change()
	engine.Bookkeeping[T]((*engine.Game)(g))
}

// NeverSaveEntities keeps those that list returns out of a save of the whole world. It is for
// what has no Owner and yet goes when a player does.
func (g *Game) NeverSaveEntities(list func(*Context) []ecs.Entity) {
	d := g.def()
	d.Change()
	d.Personal = append(d.Personal, func(c *engine.Context) []store.Entity {
		return layout.AsTwins[store.Entity](list((*Context)(c)))
	})
}

// OnImport calls f in Start or Rules with the entities that a save has just brought.
func (g *Game) OnImport(f func(c *Context, imported []ecs.Entity)) {
	d := g.def()
	d.Change()
	d.Imported = append(d.Imported, func(c *engine.Context, imported []store.Entity) {
		f((*Context)(c), layout.AsTwins[ecs.Entity](imported))
	})
}

// AddClock names a flow of time that fields tagged `clock=name` are read on, so that a save
// keeps their distance from now. clocks.Declare calls it for a clock that can be paused.
func (g *Game) AddClock(name string, now func(*Context) Tick) {
	d := g.def()
	d.Change()
	d.Clocks[name] = func(c *engine.Context) Tick { return now((*Context)(c)) }
}
