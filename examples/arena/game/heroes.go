package game

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/agents"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/match"
)

// Input is what each player sends on every tick: where their hero is to walk. Casts are commands.
type Input struct {
	Going bool
	Goal  geom.Vec2 `net:"step=1/8,min=-512,max=512"`
}

// A Choice is the hero that a player plays. It is beside their components.PlayerState, so all can read it.
type Choice struct {
	Hero Kind `net:"snap,enum=3"`
	// Made is false while the hero is only the default.
	Made bool
}

// Pick is the command that chooses a hero: before a round, or once for a player who joins during one.
type Pick struct {
	Hero Kind `net:"enum=3"`
}

func installHeroes(g *foretick.Game) {
	foretick.Replicate[Choice](g)
	foretick.HandleCommand(g, foretick.CommandOptions{}, pick)
	g.AddSystem(foretick.Rules, "picks", startOncePicked)
	g.AddSystem(foretick.Simulate, "heroes", obey, foretick.Before(agents.MoveSystem, foretick.PredictedCommandsSystem))
}

// ChoiceOf returns a player's choice.
func ChoiceOf(w *ecs.World, p foretick.PlayerID) Choice {
	choice, _ := ecs.Read[Choice](w, stateHolder(w, p))
	return choice
}

func stateHolder(w *ecs.World, p foretick.PlayerID) (holder ecs.Entity) {
	for q := ecs.NewFilter1[components.PlayerState](w).Read(); q.Next(); {
		if q.Get().Player == p {
			holder = q.Entity()
		}
	}
	return holder
}

// welcome gives a joiner a purse, and a hero that their team has the fewest of.
func welcome(c *foretick.Context, j foretick.Join, controller ecs.Entity) {
	w := c.World()
	var taken [Heroes]int
	for q := ecs.NewFilter2[components.PlayerState, Choice](w).Read(); q.Next(); {
		if state, choice := q.Get(); state.Team == c.TeamOfPlayer(j.Player) {
			taken[choice.Hero]++
		}
	}
	rarest := Mage
	for hero := range Heroes {
		if taken[hero] < taken[rarest] {
			rarest = hero
		}
	}
	ecs.Set(w, stateHolder(w, j.Player), Choice{Hero: rarest})
	ecs.Set(w, controller, Purse{Gold: startingGold})
}

// CanPick reports whether a player may choose a hero now.
func CanPick(c *foretick.Context, p foretick.PlayerID) bool {
	w := c.World()
	if match.State(w).Phase == components.Warmup {
		return true
	}
	// A new hero has full health, so in a round there is one change, made at home.
	hero := players.PawnOf(w, p)
	return AtHome(c, hero) && !ecs.Has[components.Dead](w, hero) && (!ChoiceOf(w, p).Made || c.Mode() == Practice)
}

func pick(c *foretick.Context, from foretick.Caller, p Pick) (foretick.None, error) {
	if !CanPick(c, from.Player) {
		return foretick.None{}, foretick.Rejection("heroes are chosen before the round")
	}
	ecs.Set(c.World(), stateHolder(c.World(), from.Player), Choice{Hero: p.Hero, Made: true})
	players.SpawnerOf(c.Game()).Respawn(c, from.Player)
	return foretick.None{}, nil
}

// startOncePicked cuts the wait short when everyone has chosen.
func startOncePicked(c *foretick.Context) {
	const lastCall = 5 * time.Second
	w := c.World()
	if match.State(w).Phase != components.Warmup {
		return
	}
	undecided := false
	for q := ecs.NewFilter1[Choice](w).Read(); q.Next(); {
		undecided = undecided || !q.Get().Made
	}
	if state := ecs.Resource[components.MatchState](w); !undecided {
		state.EndsAt = min(state.EndsAt, c.Tick()+c.Ticks(lastCall))
	}
}

func reopenPicks(c *foretick.Context) {
	for q := ecs.NewFilter1[Choice](c.World()).Query(); q.Next(); {
		q.Get().Made = false
	}
}

func equip(c *foretick.Context, p foretick.PlayerID, hero ecs.Entity) {
	embody(c, hero, ChoiceOf(c.World(), p).Hero, 1)
	effects.Apply(c, effects.Application{Effect: vitality, Target: hero})
	wearItems(c, p, hero)
}

// obey walks each hero where its player says, and heals one that is at home.
func obey(c *foretick.Context) {
	for q := ecs.NewFilter2[agents.Agent, abilities.Caster](c.World()).With(ecs.Type[players.Pawn]()).Query(); q.Next(); {
		agent, caster := q.Get()
		hero, in := q.Entity(), foretick.InputOf[Input](c, c.OwnerOf(q.Entity()))
		if AtHome(c, hero) {
			effects.Apply(c, effects.Application{Effect: fountain, Target: hero})
		}
		if !in.Going {
			agent.Stop()
			continue
		}
		_ = agent.GoTo(in.Goal) // an input's range keeps it finite
		casting, channelling, _ := caster.Casting(c)
		if a, _ := abilities.Of(c.Game(), casting); channelling && !a.Mobile {
			abilities.Interrupt(c, hero)
		}
	}
}
