// Package players puts people in a game: it gives each a controller and a pawn,
// turns their input into the pawn's intent, and predicts its movement.
//
// Ownership is the only source of truth. A client predicts what its players own
// and finds its pawn by looking in the replicated world; no message tells it.
package players

import (
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/systems/motion"
	"github.com/foretick/foretick/systems/smoothing"
)

// The systems that Install adds.
const (
	// LocalPlayerSystem (Input, before sampling) binds each local player to their pawn.
	LocalPlayerSystem = "local-player"
	// LocalPlayerFrameSystem (Present, before events) does so again for each update.
	LocalPlayerFrameSystem = "local-player-frame"
	// TriggerSystem (Input, after sampling) passes the Fire button to the pawn's weapon.
	TriggerSystem = "trigger"
	// RetuneSystem (Simulate, before intents) gives walkers the Params of a new Config.Tuned.
	RetuneSystem = "retune-walkers"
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
	// Params describes the walker, in metres at any scale. Zero means motion.DefaultParams.
	Params motion.Params
	// Tuned gives those in place of Params, from values that can change as the match runs. A change
	// reaches every walker that still has the old Params, all of them, so not one that the game has altered.
	Tuned foretick.Tuned[motion.Params]
	// Movement steps and reconciles walking pawns. The default is PredictedMovement.
	Movement Movement
	// Bare leaves out MoveInput and the walker, for a game with its own input and
	// motion. A pawn then starts with only a Transform, an Owner and the Pawn tag.
	Bare bool
	// Teams, from 2 to components.MaxTeams, puts each joiner on their Join.Team, or else on the smallest team.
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
	if c.Place == nil {
		c.Place = match.ChooseSpawn
	}
	s.config = c
	s.kind = c.bodyKind()
	s.installRoster(g)
	s.kind.install(g)
	smoothing.Install(g, c.Smoothing)
	return s
}

func (c Config) bodyKind() bodyKind {
	switch {
	case !c.Bare:
		return newWalkers(c)
	case !c.Tuned.IsZero():
		panic("players: Bare leaves out the walker that Tuned describes; set only one of them")
	case c.Movement != nil:
		panic("players: Bare leaves out the walker that Movement would move; set only one of them")
	}
	return bare{}
}
