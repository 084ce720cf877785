package foretick

import (
	"reflect"
	"unsafe"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A Team is a number from 1 that players and entities share. It is a uint8, and zero is none.
type Team = engine.Team

// OnTeam puts an entity on a team, as for a tower or a minion. Any other
// entity is on its owner's team.
type OnTeam struct {
	// Team counts over the owner's, even if it is zero.
	Team Team `net:"snap"`
}

// TeamOnly is a tag that keeps a whole entity from all but its owner and its team. Like all
// secrecy it holds under the server model alone.
type TeamOnly = engine.TeamOnly

// UseTeams says where the world keeps each player's team: on an entity for each player, in
// the registered component T. players.Install calls it for components.PlayerState, and a
// later call takes the place of that one.
func UseTeams[T any](g *Game, read func(*T) (PlayerID, Team)) {
	d := g.def()
	d.Change()
	d.Teams = &engine.Roster{
		Component: d.MustComponent(reflect.TypeFor[T]()),
		Read:      func(value unsafe.Pointer) (PlayerID, Team) { return read((*T)(value)) },
	}
}

// TeamOf is an entity's team: that of its OnTeam, or else its owner's. Zero is none.
func (c *Context) TeamOf(e ecs.Entity) Team { return c.loop().TeamOfEntity(store.Entity(e)) }

// TeamOfPlayer is a player's team, or zero if they have none or the game has not called UseTeams.
func (c *Context) TeamOfPlayer(p PlayerID) Team { return c.loop().TeamOf(p) }

// EntitySees is PlayerSees for the owner of viewer, or TeamSees for its team if it has no owner. It
// is for rules, such as whom a unit may aim at, so for an owner it asks the interest filter too.
// That must then depend on the world alone, as a system does.
func (c *Context) EntitySees(viewer, e ecs.Entity) bool {
	l, owner := c.loop(), c.OwnerOf(viewer)
	switch {
	case owner == 0:
		return viewer == e || c.TeamSees(c.TeamOf(viewer), e)
	case !c.PlayerSees(owner, e):
		return false
	}
	return l.Def.Visible == nil || l.Predicting || c.OwnerOf(e) == owner || l.Def.Visible(l.Context(), owner, store.Entity(e))
}
