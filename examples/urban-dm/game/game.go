// Package game is the rules of Urban DM, a top-down deathmatch in a city block
// and a living city to roam.
// It draws nothing, and does not know which network model runs it.
package game

import (
	"fmt"
	"strings"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/systems/sequence"
	"github.com/foretick/foretick/systems/smoothing"
)

// Settings are what a host can choose. A round with no time or score limit is endless.
type Settings struct {
	WarmupSeconds, RoundSeconds, ScoreLimit uint16
	// Citizens is how many NPCs live in the city of Roam. Its cars and loot are in proportion.
	Citizens uint16 `net:"max=10000"`
	// Downtown is how many players start in its middle. The rest are spread out.
	Downtown uint8
}

// Input is what each player sends on every tick.
type Input struct {
	Walker players.MoveInput
	// Reach is how far to throw, in metres, while the Throw button is down.
	Reach float64 `net:"step=1/4,min=0,max=15"`
}

// Throw is the button that throws a grenade.
const Throw = components.Custom1

// Opening is the sequence that starts each round. Play goes on under it.
const Opening sequence.ID = 1

// OpeningFrames is its length.
const OpeningFrames = 140

// New builds the game.
func New() *foretick.Game {
	g := foretick.NewGame("urban-dm")
	g.AddMode(foretick.Mode{Name: "deathmatch", Profile: presets.Urban(), Bots: 7})
	g.AddMode(foretick.Mode{Name: Roam, Profile: presets.Urban(), Bots: 3})
	foretick.UseSettings(g, Settings{WarmupSeconds: 8, RoundSeconds: 180, ScoreLimit: 20, Citizens: 2000, Downtown: 4})
	foretick.UseTuning(g, defaultTuning())
	foretick.UseInput[Input](g)
	level.Install(g, builtinMap)
	players.Install(g, players.Config{
		Tuned: foretick.Tune(walker), Place: place, OnJoin: settleIn, OnSpawn: equip, OnLeave: writeCareer,
		Smoothing: smoothing.Config{Except: []ecs.Comp{ecs.Type[Citizen](), ecs.Type[Loot]()}},
	})
	attributes.Install[components.Health](g)
	combat.Install(g, combat.Config{Tuned: foretick.Tune(weapons), Health: healthOf, Absorb: absorb, OnHurt: witnessBlow, OnKill: witnessDeath})
	match.Install(g, match.Config{
		Rules:   match.Rules{MinPlayers: 2, Intermission: 8 * time.Second, RespawnDelay: 2500 * time.Millisecond},
		Tune:    applySettings,
		OnPhase: tidyUp,
	})
	installFitness(g)
	installDoors(g)
	installPickups(g)
	installGrenades(g)
	installChat(g)
	installRoam(g)
	installCareers(g)
	sequence.Install(g, sequence.Config{})
	g.SetBot(newBot)
	return g
}

func applySettings(c *foretick.Context, r *match.Rules) {
	if roaming(c) {
		r.MinPlayers = 1
		return
	}
	s := foretick.SettingsOf[Settings](c)
	r.Warmup, r.Round = time.Duration(s.WarmupSeconds)*time.Second, time.Duration(s.RoundSeconds)*time.Second
	r.ScoreLimit = int(s.ScoreLimit)
}

// tidyUp gives each round a fresh start.
func tidyUp(c *foretick.Context, phase components.MatchPhase) {
	w := c.World()
	for q := ecs.NewFilter1[Grenade](w).Query(); q.Next(); {
		w.Despawn(q.Entity())
	}
	if phase != components.Playing {
		return
	}
	opening := sequence.Options{Length: OpeningFrames}
	if roaming(c) {
		opening.Rate = 0.625 // the city takes its first second to load
	}
	_ = Opening.Play(c, opening) // constants cannot be rejected
	for q := ecs.NewFilter1[Pickup](w).Query(); q.Next(); {
		q.Get().BackAt = 0
	}
	for q := ecs.NewFilter1[Door](w).Query(); q.Next(); {
		q.Get().ShutsAt = 0
	}
}

// living selects the bodies that can act.
func living(w *ecs.World) ecs.Filter1[foretick.Transform] {
	return ecs.NewFilter1[foretick.Transform](w).With(ecs.Type[players.Pawn]()).Without(ecs.Type[components.Dead]())
}

// NameOf returns a player's name. A bot that was given only a number, and anyone
// who has left, goes by a call sign.
func NameOf(w *ecs.World, p foretick.PlayerID) string {
	if s := components.StateOf(w, p); s != nil && (!s.Bot || !strings.HasPrefix(s.Name.String(), "Bot ")) {
		return s.Name.String()
	}
	signs := [...]string{"Juno", "Ash", "Brick", "Cinder", "Dash", "Echo", "Flint", "Gull", "Hex", "Ivy", "Kite", "Lark", "Moth", "Nova", "Onyx", "Pike"}
	if lap := int(p) / len(signs); lap > 0 {
		return fmt.Sprint(signs[int(p)%len(signs)], " ", lap+1)
	}
	return signs[p]
}
