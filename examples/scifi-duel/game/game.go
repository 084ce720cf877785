// Package game is the rules of Sci-Fi Duel: ships that fight each other among
// asteroids, in a duel or a melee, or raid a capital ship together. It draws nothing,
// and does not know which network model runs it.
package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/systems/sequence"
	"github.com/foretick/foretick/systems/smoothing"
)

// The modes.
const (
	Duel  = "duel"
	Raid  = "raid"
	Melee = "melee"
)

// The gameplay clocks. A hitstop pauses Flight and Guns, and never Power.
const (
	Flight clocks.Clock = "flight" // ships, shots and the capital ship's turn
	Guns   clocks.Clock = "guns"   // reloading
	Power  clocks.Clock = "power"  // reactors and shields recharging
)

// Opening sweeps over the arena as a round begins.
const Opening sequence.ID = 1

// OpeningFrames is about as long as ships take to close.
const OpeningFrames = 120

// WinsNeeded is how many rounds win a duel.
const WinsNeeded = 2

// Input is what each player sends on every tick.
type Input struct {
	// Thrust is in world space, and Aim is where the nose should turn to.
	Thrust geom.Vec2 `net:"step=1/15,min=-1,max=1"`
	Aim    float64   `net:"angle=10"`

	Fire, Torpedo, Boost, Brake bool
}

// New builds the game.
func New() *foretick.Game {
	g := foretick.NewGame("scifi-duel")
	g.AddMode(foretick.Mode{
		Name: Duel, Model: foretick.Rollback, Bots: 1, Profile: foretick.Profile{Players: 8, SnapshotBudget: 8 << 10},
		Crossplay: foretick.Crossplay{Fence: foretick.ByInput, Reason: "high-precision flight is fair only between like controls"},
	})
	g.AddMode(foretick.Mode{Name: Raid, Model: foretick.Server, Bots: 4, Profile: presets.CapitalRaid(presets.SciFi())})
	g.AddMode(meleeMode)
	foretick.UseTuning(g, defaultTuning())
	foretick.UseInput[Input](g)
	clocks.Declare(g, Flight, Guns, Power)
	g.OnLoad(scatterRocks)
	// A ship covers 3 m in four ticks, so the default distance would snap after most hitstops.
	players.Install(g, players.Config{Bare: true, Place: place, OnSpawn: equip, Smoothing: smoothing.Config{SnapDistance: 15, HalfLife: 50 * time.Millisecond}})
	installShips(g)
	installWeapons(g)
	installCapital(g)
	installHits(g)
	installMelee(g)
	installCounters(g)
	match.Install(g, match.Config{Tune: rulesOfMode, Decide: decide, OnPhase: resetArena})
	sequence.Install(g, sequence.Config{})
	g.SetBot(newBot)
	return g
}

func rulesOfMode(c *foretick.Context, r *match.Rules) {
	switch c.Mode() {
	case Melee:
		*r = match.Rules{
			MinPlayers: 2, Warmup: 3 * time.Second, Round: meleeRound, Intermission: 10 * time.Second, RespawnDelay: 2 * time.Second,
		}
	case Raid:
		*r = match.Rules{Round: 3 * time.Minute, Intermission: 8 * time.Second, WinsNeeded: 1, Rematch: true, RespawnDelay: 4 * time.Second}
	default:
		*r = match.Rules{
			MinPlayers: 2, Warmup: 3 * time.Second, Round: 90 * time.Second, Intermission: 4 * time.Second,
			WinsNeeded: WinsNeeded, Rematch: true, Elimination: true, RespawnDelay: time.Second,
		}
	}
}

func decide(c *foretick.Context) (components.Winner, bool) {
	timeUp := c.Tick() >= match.State(c.World()).EndsAt
	switch {
	case c.Mode() == Raid:
		return decideRaid(c, timeUp)
	case timeUp && c.Mode() == Melee:
		return topScorer(c.World()), true
	case timeUp:
		return soundestHull(c), true
	}
	return components.Winner{}, false
}

// soundestHull wins a duel that runs out of time. Equals draw.
func soundestHull(c *foretick.Context) (winner components.Winner) {
	best := 0.0
	for q := ecs.NewFilter1[presets.Ship](c.World()).Query(); q.Next(); {
		if hull := q.Get().Hull; hull > best {
			best, winner.Player = hull, c.OwnerOf(q.Entity())
		} else if hull == best {
			winner.Player = 0
		}
	}
	return winner
}

func resetArena(c *foretick.Context, phase components.MatchPhase) {
	if phase != components.Playing {
		return
	}
	_ = Opening.Play(c, sequence.Options{Length: OpeningFrames}) // these options are valid
	w := c.World()
	for q := ecs.NewFilter1[Torpedo](w).Query(); q.Next(); {
		w.Despawn(q.Entity())
	}
	if c.Mode() == Raid {
		buildCapital(c)
	}
}
