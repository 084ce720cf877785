package foretick

import (
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// SeenBy is the component that says which teams see an entity through the fog, its own among
// them. It is never sent or saved. See Game.UseFog.
type SeenBy engine.SeenBy

// Add has a team see the entity.
func (s *SeenBy) Add(t Team) { (*engine.SeenBy)(s).Add(t) }

// Has reports whether a team sees the entity.
func (s *SeenBy) Has(t Team) bool { return (*engine.SeenBy)(s).Has(t) }

// A Fog is what Game.UseFog needs to know.
type Fog struct {
	// SeesPlace reports whether a team would see an enemy that stood at a place. A server asks it
	// between ticks, for an event whose source came and went within one. It must only read the world.
	SeesPlace func(c *Context, team Team, at geom.Vec3) bool
	// SpectatorsSeeAll lifts the fog for spectators. Otherwise they see what every team that has a player does.
	SpectatorsSeeAll bool
}

// UseFog hides each entity that has a Transform and a team, and is not AlwaysRelevant, from the
// other teams. Those in its SeenBy, which Rules must keep up, see it at any distance. Reveal
// counts over the fog, and whatever else hides an entity still does.
//
// vision.Install calls it. Call it yourself only to write other rules of sight.
func (g *Game) UseFog(f Fog) {
	if f.SeesPlace == nil {
		panic("foretick: UseFog needs a SeesPlace function")
	}
	engine.UseFog((*engine.Game)(g), engine.Fog{
		SeesPlace:        func(c *engine.Context, team Team, at geom.Vec3) bool { return f.SeesPlace((*Context)(c), team, at) },
		SpectatorsSeeAll: f.SpectatorsSeeAll,
	})
}

// PlayerSees reports whether e is alive, and not kept from a player by the fog, Hide, OwnerOnly or
// TeamOnly, on itself or on a parent. It leaves out the InterestRadius and the interest filter.
// A server's client sees all that it has, whoever is asked about.
func (c *Context) PlayerSees(p PlayerID, e ecs.Entity) bool {
	return c.loop().PlayerSees(p, store.Entity(e))
}

// TeamSees is PlayerSees for any player of a team. It also answers for a team that has none.
func (c *Context) TeamSees(team Team, e ecs.Entity) bool {
	return c.loop().TeamSees(team, store.Entity(e))
}
