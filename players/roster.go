package players

import (
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/store"
)

// Pawn is [components.Pawn], the tag on the one body that a player is in charge of.
type Pawn = components.Pawn

// A Controller stands for a player for as long as they are in the match. Its
// entity is sent to its owner alone, and is the place for whatever should
// outlive a pawn, such as a camera mode.
type Controller struct {
	// Pawn is the body that it is in charge of, or zero.
	Pawn ecs.Entity
	// Home is the body that the Spawner last made for it. It differs from Pawn
	// while the player possesses something else.
	Home ecs.Entity
	// Seat is the lowest number, from 0, that no other player had when this one joined.
	Seat uint16 `net:"snap"`
	// Yaw and Pitch are the player's view, from their MoveInput.
	Yaw, Pitch float64 `net:"-"`
}

// A bodyKind is what a game's pawns are made of, and how a player's input reaches them. It is all
// that the roster, which is joins, controllers, possession and respawns, knows of bodies.
type bodyKind interface {
	// install adds the kind's input, components and systems to the game.
	install(g *foretick.Game)
	// build completes a new pawn, which has only an Owner and a Transform.
	build(c *foretick.Context, pawn ecs.Entity, at foretick.Transform)
	// possess readies any body for a player's input.
	possess(c *foretick.Context, p foretick.PlayerID, body ecs.Entity)
}

// bare is the kind of body that the game builds and steers itself.
type bare struct{}

func (bare) install(*foretick.Game)                                   {}
func (bare) build(*foretick.Context, ecs.Entity, foretick.Transform)  {}
func (bare) possess(*foretick.Context, foretick.PlayerID, ecs.Entity) {}

func (s *Spawner) installRoster(g *foretick.Game) {
	foretick.Replicate[Pawn](g)
	foretick.Replicate[Controller](g)
	foretick.Register[parked](g)
	foretick.NeverSave[parked](g)
	foretick.Replicate[components.PlayerState](g)
	foretick.UseTeams(g, func(s *components.PlayerState) (foretick.PlayerID, foretick.Team) { return s.Player, s.Team })
	foretick.Replicate[components.Away](g)
	foretick.Replicate[components.Respawn](g)
	foretick.Replicate[components.Dead](g)
	foretick.Replicate[components.Frozen](g)
	g.AddSystem(foretick.Input, LocalPlayerSystem, s.bind, foretick.Before(foretick.SampleInputSystem))
	foretick.OnRenumber(g, renumberBindings)
	g.AddSystem(foretick.Present, LocalPlayerFrameSystem, s.bind, foretick.Before(foretick.EventsSystem))
	g.AddSystem(foretick.Rules, JoinSystem, s.admit, foretick.Before(foretick.CommandsSystem))
	g.AddSystem(foretick.Rules, RespawnSystem, s.respawnDue)
	keepOutOfSaves(g)
}

// PawnOf returns the body that a player is in charge of, or zero if they have
// none or this world cannot see it.
func PawnOf(w *ecs.World, p foretick.PlayerID) ecs.Entity { return ownedWith[Pawn](w, p) }

// ControllerOf returns the entity with a player's Controller, or zero. A client
// has only its own players'.
func ControllerOf(w *ecs.World, p foretick.PlayerID) ecs.Entity { return ownedWith[Controller](w, p) }

// ownedWith returns the lowest id, should a client see two for a moment.
func ownedWith[T any](world *ecs.World, p foretick.PlayerID) ecs.Entity {
	w := (*store.World)(world)
	return ecs.Entity(w.Lookup(store.ComponentOf[foretick.Owner](w), store.ComponentOf[T](w), ownerKey).Lowest(uint64(p)))
}

func ownerKey(owner unsafe.Pointer) uint64 { return uint64((*foretick.Owner)(owner).Player) }
