// Package effects changes attributes and grants tags for a time: damage, heals, slows, stuns,
// poisons and items.
//
// A game lists its effects as data, and calls [Apply]. All that is under way is in components, and
// runs in the Simulate phase, so a client predicts its own effects' start, periodic ticks and end.
package effects

import (
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/clocks"
	"github.com/foretick/foretick/systems/combat"
)

// Clock is the gameplay clock that durations and periods run on.
const Clock clocks.Clock = "effects"

// The systems that Install adds. Each is the last of its phase.
const (
	// TickSystem (Simulate) runs periodic ticks, ends what is over, and then lands what the
	// phase has applied.
	TickSystem = "effects"
	// RulesSystem (Rules) lands what Rules have applied, and deals all of the tick's Damage.
	RulesSystem = "effects-rules"

	startSystem = "effects-start"
	endSystem   = "effects-end"
)

// Config is a game's effects.
type Config struct {
	// Effects has each under an ID of the game's choosing. A build with others is refused at the join.
	Effects map[ID]Effect
	// Tuned gives the effects in place of that, from values that can change as the match runs. Which
	// attributes they name must not depend on those.
	Tuned foretick.Tuned[map[ID]Effect]
	// Speed, if set, multiplies the speed of each walker and agent that has it.
	Speed attributes.Attribute
}

// Install adds effects to a game, with the sets of the attributes that they name. If any has
// Damage, call combat.InstallDamage or combat.Install too.
func Install(g *foretick.Game, c Config) {
	t, _ := foretick.Attached[table](g)
	if t.installed {
		panic("effects: Install was called twice; list all of the game's effects in one Config")
	}
	*t = table{installed: true, speed: c.Speed}
	if err := t.stock(g, c); err != nil {
		panic("effects: " + err.Error())
	}
	clocks.Declare(g, Clock)
	foretick.Replicate[Active](g)
	foretick.Replicate[Status](g)
	foretick.Replicate[components.Dead](g)
	foretick.OnSave(g, forgetPlayers)
	components.AddRestraint(g, t.restraint)
	g.OnLoad(func(c *foretick.Context) error { return checkDamage(c.Game(), t.effects[:]) })
	g.AddSystem(foretick.Start, startSystem, t.settle, foretick.Last())
	g.AddSystem(foretick.Simulate, TickSystem, t.tick, foretick.Last())
	g.AddSystem(foretick.Rules, RulesSystem, t.settle, foretick.Last())
	g.AddSystem(foretick.Publish, endSystem, endTick)
}

// effectTable names, in the error that a client with other effects gets, what differs.
type effectTable struct{}

func checkDamage(g *foretick.Game, effects []*Effect) error {
	for id, e := range effects {
		if e != nil && e.Damage > 0 && !g.HasSystem(combat.DamageSystem) {
			return fmt.Errorf("effects: effect %d (%s) has Damage, and the game has none; call combat.InstallDamage", id, e.Name)
		}
	}
	return nil
}

func (t *table) restraint(c *foretick.Context, e ecs.Entity) components.Restraint {
	tags := TagsOf(c.World(), e)
	r := components.Restraint{Pace: 1, Disarmed: tags.Has(Stunned)}
	if tags.Has(Stunned | Rooted) {
		r.Pace = 0
	} else if speed, ok := t.speed.Get(c.World(), e); ok {
		r.Pace = max(speed, 0)
	}
	return r
}

func forgetPlayers(_ *foretick.Context, _ ecs.Entity, a *Active) bool {
	for _, in := range a.Effects.All() {
		in.By = 0
	}
	return true
}
