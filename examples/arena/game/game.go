// Package game is the rules of the arena, where two teams of three heroes push two lanes toward
// each other's core. Most of it is data: spells.go, tuning.go, units.go and shop.go. It draws nothing, and
// does not know which network model runs it.
package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/assets"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/level"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/agents"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/match"
	"github.com/foretick/foretick/systems/projectiles"
	"github.com/foretick/foretick/systems/vision"
)

// The modes.
const (
	Battle = "battle"
	// Practice has no minions and no end.
	Practice = "practice"
)

// Settings are what a host can choose. PickSeconds is the most time before a round in which to choose a hero.
type Settings struct{ PickSeconds, RoundSeconds uint16 }

var builtinMap = level.Builtin(assets.ArenaFS, assets.ArenaMap)

// New builds the game.
func New() *foretick.Game {
	g := foretick.NewGame("arena")
	profile := foretick.Profile{Name: "arena", Players: 6}
	g.AddMode(foretick.Mode{Name: Battle, Profile: profile, Bots: 5, Teams: 2})
	g.AddMode(foretick.Mode{Name: Practice, Profile: profile})
	foretick.UseSettings(g, Settings{PickSeconds: 25, RoundSeconds: 300})
	foretick.UseTuning(g, defaultTuning())
	foretick.UseInput[Input](g)
	foretick.Replicate[Unit](g)
	level.Install(g, builtinMap)
	g.OnLoad(survey)
	players.Install(g, players.Config{Bare: true, Teams: 2, OnJoin: welcome, OnSpawn: equip})
	agents.Install(g, agents.Config{})
	vision.Install(g, vision.Config{SpectatorsSeeAll: true}) // a host lets none in unless it is asked to
	effects.Install(g, effects.Config{Tuned: foretick.Tune(allEffects), Speed: moveSpeed})
	projectiles.Install(g, projectiles.Config{Kinds: allProjectiles()})
	abilities.Install(g, abilities.Config{Tuned: foretick.Tune(allAbilities)})
	combat.InstallDamage(g, combat.DamageConfig{Health: presets.CombatHealth, Absorb: AfterArmour, OnKill: payBounty})
	installHeroes(g)
	installShop(g)
	installLanes(g)
	installChat(g)
	match.Install(g, match.Config{
		Rules: match.Rules{Intermission: 12 * time.Second, WinsNeeded: 1, Rematch: true},
		Tune:  applySettings, Decide: decide, OnPhase: reset,
	})
	g.SetBot(newBot)
	return g
}

func applySettings(c *foretick.Context, r *match.Rules) {
	r.RespawnDelay = 6*time.Second + time.Duration(minutesPlayed(c))*2*time.Second
	if c.Mode() == Battle {
		s := foretick.SettingsOf[Settings](c)
		r.Warmup, r.Round = time.Duration(s.PickSeconds)*time.Second, time.Duration(s.RoundSeconds)*time.Second
	}
}

// AfterArmour is how much of some damage reaches a unit's health: half of it, at 100 armour.
func AfterArmour(c *foretick.Context, target ecs.Entity, damage float64) float64 {
	set, _ := ecs.Read[presets.Combat](c.World(), target)
	return damage * 100 / (100 + set.Armour)
}

// decide gives the round to the team that breaks the other's core or, when time is up, whose buildings have more health.
func decide(c *foretick.Context) (components.Winner, bool) {
	var standing [3]float64
	var cores [3]bool
	for q := ecs.NewFilter3[Unit, foretick.OnTeam, presets.Combat](c.World()).With(ecs.Type[components.Obstacle]()).Read(); q.Next(); {
		unit, on, set := q.Get()
		standing[on.Team] += set.Health
		cores[on.Team] = cores[on.Team] || unit.Kind == Core && set.Health > 0
	}
	ends := match.State(c.World()).EndsAt
	switch {
	case c.Mode() == Practice, cores[1] && cores[2] && (ends == 0 || c.Tick() < ends):
		return components.Winner{}, false
	case cores[1] && (!cores[2] || standing[1] > standing[2]):
		return components.Winner{Team: 1}, true
	case cores[2] && (!cores[1] || standing[2] > standing[1]):
		return components.Winner{Team: 2}, true
	}
	return components.Winner{}, true
}

// reset clears the field for each pick and each round. What was bought during the pick is kept.
func reset(c *foretick.Context, phase components.MatchPhase) {
	if phase > components.Playing {
		return
	}
	build(c)
	if phase == components.Warmup {
		reopenPicks(c)
	}
	if phase == components.Warmup || match.State(c.World()).Round > 1 {
		emptyPurses(c)
	}
}

// Rival is the other team.
func Rival(team foretick.Team) foretick.Team { return 3 - team }
