// Package players puts people in a game: it gives each a controller and a pawn,
// turns their input into the pawn's intent, and predicts its movement.
//
// Ownership is the only source of truth. A client predicts what its players own
// and finds its pawn by looking in the replicated world; no message tells it.
package players

import (
	"fmt"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/systems/motion"
	"github.com/foretick/foretick/systems/smoothing"
)

// The systems that Install adds.
const (
	// LocalPlayerSystem (Input, before sampling) binds each local player to their pawn.
	LocalPlayerSystem = "local-player"
	// LocalPlayerFrameSystem (Present, before events) does so again for each drawn frame.
	LocalPlayerFrameSystem = "local-player-frame"
	// TriggerSystem (Input, after sampling) passes the Fire button to the pawn's weapon.
	TriggerSystem = "trigger"
	// IntentSystem (Simulate, before motion) writes each pawn's components.Intent
	// from its player's input.
	IntentSystem = "intent"
	// JoinSystem (Rules, before commands) adds and removes those who join and leave.
	JoinSystem = "join"
	// RespawnSystem (Rules) grants each components.Respawn that is due.
	RespawnSystem = "respawn"
)

// Config says what a game's players are like. The zero value gives each a walker.
type Config struct {
	// Params describes the walker. Zero means motion.DefaultParams.
	Params motion.Params
	// Bare leaves out MoveInput and the walker, for a game with its own input and
	// motion. A pawn then starts with only a Transform, an Owner and the Pawn tag.
	Bare bool
	// Teams, from 2 to components.MaxTeams, puts each joiner on the smallest team.
	Teams int
	// Wait gives a joiner no pawn until the game calls Spawner.Respawn or Possess,
	// or a round of package match starts.
	Wait bool
	// Smoothing says how corrections look.
	Smoothing smoothing.Config

	// Place says where a pawn starts. The default is match.ChooseSpawn. A walker that would
	// be partly in a wall there starts beside it.
	Place func(c *foretick.Context, p foretick.PlayerID) foretick.Transform
	// OnJoin is called in Rules with a new controller, before it has a pawn. It is the
	// place to read foretick.PayloadOf.
	OnJoin func(c *foretick.Context, j foretick.Join, controller ecs.Entity)
	// OnSpawn is called in Rules with each new pawn, to add the game's components.
	OnSpawn func(c *foretick.Context, p foretick.PlayerID, pawn ecs.Entity)
	// OnLeave is called in Rules before what the player owns is removed.
	OnLeave func(c *foretick.Context, p foretick.PlayerID)
	// OnBind is called on a player's own machine, outside the simulation, when
	// their pawn changes. It is zero when they have none. A pawn that a rollback
	// only renumbers has not changed, so follow an id that you keep with foretick.OnRenumber.
	OnBind func(c *foretick.Context, p foretick.PlayerID, pawn ecs.Entity)
}

// Pawn is the tag on the one body that a player is in charge of.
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

// Install adds players to a game, with motion and smoothing, and returns the
// Spawner that its Rules can use.
func Install(g *foretick.Game, c Config) *Spawner {
	s, fresh := foretick.Attached[Spawner](g)
	if !fresh {
		panic("players: Install was called twice; use SpawnerOf to reach the spawner")
	}
	if c.Teams < 0 || c.Teams > components.MaxTeams {
		panic(fmt.Sprintf("players: Teams is %d; it must be from 0 to %d", c.Teams, components.MaxTeams))
	}
	if c.Params == (motion.Params{}) {
		c.Params = motion.DefaultParams()
	}
	if c.Place == nil {
		c.Place = match.ChooseSpawn
	}
	s.config = c
	foretick.Replicate[Pawn](g)
	foretick.Replicate[Controller](g)
	foretick.Replicate[components.PlayerState](g)
	foretick.UseTeams(g, func(s *components.PlayerState) (foretick.PlayerID, foretick.Team) { return s.Player, s.Team })
	foretick.Replicate[components.Respawn](g)
	foretick.Replicate[components.Dead](g)
	foretick.Replicate[components.Frozen](g)
	smoothing.Install(g, c.Smoothing)
	g.AddSystem(foretick.Input, LocalPlayerSystem, s.bind, foretick.Before(foretick.SampleInputSystem))
	foretick.OnRenumber(g, renumberBindings)
	g.AddSystem(foretick.Present, LocalPlayerFrameSystem, s.bind, foretick.Before(foretick.EventsSystem))
	g.AddSystem(foretick.Rules, JoinSystem, s.admit, foretick.Before(foretick.CommandsSystem))
	g.AddSystem(foretick.Rules, RespawnSystem, s.respawnDue)
	if !c.Bare {
		foretick.UseInput[MoveInput](g)
		motion.Install(g)
		g.AddSystem(foretick.Input, TriggerSystem, pullTriggers, foretick.After(foretick.SampleInputSystem))
		g.AddSystem(foretick.Simulate, IntentSystem, applyInputs, foretick.Before(motion.WalkSystem))
		if weaponry, _ := foretick.Attached[components.Weaponry](g); weaponry.System != "" {
			g.Configure(weaponry.System, foretick.After(motion.WalkSystem))
		}
	}
	keepOutOfSaves(g, c.Bare)
	return s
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
	return w.Lookup(store.ComponentOf[foretick.Owner](w), store.ComponentOf[T](w), ownerKey).Lowest(uint64(p))
}

func ownerKey(owner unsafe.Pointer) uint64 { return uint64((*foretick.Owner)(owner).Player) }
