package game

import (
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/agents"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/match"
)

const (
	waveEvery = 18 * time.Second
	// corpseLasts is how long a dead minion lies.
	corpseLasts = time.Second
	// lookEvery is how many ticks pass between a minion's or a tower's choices of target.
	lookEvery = 6
	// aggro is how far, in metres, a minion goes for an enemy.
	aggro = 6
	// fortifiedBy is how many towers keep a core from harm.
	fortifiedBy = 2
)

// siege is the resource that says when the round began.
type siege struct{ Began foretick.Tick }

// orders are those of a minion or a tower.
type orders struct {
	Target ecs.Entity
	// Lane and Stop are the place on the map that a minion marches to.
	Lane, Stop uint16
}

func installLanes(g *foretick.Game) {
	foretick.RegisterResource[siege](g)
	foretick.Register[orders](g)
	g.AddSystem(foretick.Start, "build", build)
	g.AddSystem(foretick.Rules, "waves", sendWaves, foretick.If(playing))
	g.AddSystem(foretick.Rules, "fight", fight)
	g.AddSystem(foretick.Rules, "ruins", clearTheFallen)
}

func playing(c *foretick.Context) bool { return match.State(c.World()).Phase == components.Playing }

func minutesPlayed(c *foretick.Context) int {
	return min(int((c.Tick()-ecs.ReadResource[siege](c.World()).Began)/c.Ticks(time.Minute)), 10)
}

// build replaces all minions and buildings with new buildings.
func build(c *foretick.Context) {
	w := c.World()
	ecs.Resource[siege](w).Began = c.Tick()
	for q := ecs.NewFilter1[orders](w).Read(); q.Next(); {
		w.Despawn(q.Entity())
	}
	for team := foretick.Team(1); team <= 2; team++ {
		base := BaseOf(w, team)
		for _, at := range base.Towers {
			enlist(c, Tower, team, at, orders{})
		}
		core := enlist(c, Core, team, base.Core, orders{})
		if len(base.Towers) >= fortifiedBy {
			effects.Apply(c, effects.Application{Effect: Fortified, Target: core})
		}
	}
}

// enlist makes a minion or a building, which is the stronger the later it comes.
func enlist(c *foretick.Context, kind Kind, team foretick.Team, at geom.Vec2, o orders) ecs.Entity {
	e := foretick.SpawnWith(c, 0, struct {
		foretick.Transform
		foretick.OnTeam
		orders
	}{foretick.Transform{Pos: at.WithZ(0)}, foretick.OnTeam{Team: team}, o})
	embody(c, e, kind, 1+float64(float64(minutesPlayed(c))/3))
	return e
}

func sendWaves(c *foretick.Context) {
	w := c.World()
	if c.Mode() == Practice || (c.Tick()-ecs.ReadResource[siege](w).Began)%c.Ticks(waveEvery) != 1 {
		return
	}
	for team := foretick.Team(1); team <= 2; team++ {
		// A team whose core is open to attack faces a longer wave.
		wave := []Kind{Slinger, Slinger, Soldier, Soldier, Slinger, Soldier}
		if towersOf(w, Rival(team)) >= fortifiedBy {
			wave = wave[:4]
		}
		for lane, stops := range BaseOf(w, team).Lanes {
			ahead := stops[1].Sub(stops[0]).Normalize()
			for i, kind := range wave {
				enlist(c, kind, team, stops[0].Add(ahead.Scale(float64(i))), orders{Lane: uint16(lane), Stop: 1})
			}
		}
	}
}

// watch keeps a list between ticks for its memory alone.
type watch struct{ near []combat.Touch }

// fight has each minion and tower attack its target, and has a minion with none march on.
func fight(c *foretick.Context) {
	w := c.World()
	if c.Tick()%lookEvery != 0 {
		return
	}
	field, _ := combat.Rewind(c, 0, 0)
	for q := ecs.NewFilter2[orders, Unit](w).Without(ecs.Type[components.Dead]()).Query(); q.Next(); {
		o, unit := q.Get()
		e, agent := q.Entity(), ecs.Get[agents.Agent](w, q.Entity())
		strike, armed := abilities.Of(c.Game(), unit.Kind.Stats().Slots[AttackSlot])
		if !armed {
			continue
		}
		o.Target = chooseTarget(c, field, e, o.Target, max(strike.Range, aggro))
		refusal := abilities.Start(c, e, AttackSlot, abilities.Aim{Entity: o.Target}) // it tries again soon
		switch {
		case agent == nil:
		case !playing(c):
			agent.Stop()
		case errors.Is(refusal, abilities.Obstructed):
			_ = agent.GoTo(placeOf(w, o.Target).XY())
		case o.Target != 0:
			_ = agent.Approach(placeOf(w, o.Target).XY(), reach(w, strike, o.Target)) // places in the world are finite
		default:
			_ = agent.GoTo(o.nextStop(c, e))
		}
	}
}

// reach is how near a target's middle an attacker must stand.
func reach(w *ecs.World, strike abilities.Ability, target ecs.Entity) float64 {
	return float64(0.9*strike.Range) + kindOf(w, target).Stats().Radius
}

// chooseTarget keeps the present one while it can, and otherwise takes the nearest, and a hero last.
func chooseTarget(c *foretick.Context, field combat.View, e, present ecs.Entity, within float64) (target ecs.Entity) {
	w, s := c.World(), ecs.Scratch[watch](c.World())
	s.near = field.Within(placeOf(w, e), within, s.near)
	s.near = slices.DeleteFunc(s.near, func(t combat.Touch) bool { return !playing(c) || !Attackable(c, e, t.Target) })
	for _, t := range s.near {
		if t.Target == present {
			return present
		}
		if target == 0 || kindOf(w, target).IsHero() && !kindOf(w, t.Target).IsHero() {
			target = t.Target
		}
	}
	return target
}

// Attackable reports whether target is a living enemy of a unit, which its team sees and can hurt.
func Attackable(c *foretick.Context, unit, target ecs.Entity) bool {
	w := c.World()
	return ecs.Has[Unit](w, target) && combat.Alive(w, target) && combat.Enemies.Includes(c, unit, target) &&
		c.EntitySees(unit, target) && !effects.TagsOf(w, target).Has(IsFortified)
}

// nextStop moves on from each stop that the minion is close to, or has passed in a fight.
func (o *orders) nextStop(c *foretick.Context, e ecs.Entity) geom.Vec2 {
	const closeEnough = 2 // metres
	stops, at := BaseOf(c.World(), c.TeamOf(e)).Lanes[o.Lane], placeOf(c.World(), e).XY()
	for int(o.Stop)+1 < len(stops) && at.Dist(stops[o.Stop+1]) < stops[o.Stop].Dist(stops[o.Stop+1])+closeEnough {
		o.Stop++
	}
	return stops[o.Stop]
}

// towersOf counts those that stand.
func towersOf(w *ecs.World, team foretick.Team) (n int) {
	for q := ecs.NewFilter2[Unit, foretick.OnTeam](w).With(ecs.Type[components.Obstacle]()).Without(ecs.Type[components.Dead]()).Read(); q.Next(); {
		if unit, on := q.Get(); unit.Kind == Tower && on.Team == team {
			n++
		}
	}
	return n
}

// clearTheFallen takes dead minions away, leaves a ruin of a building, and opens a core that has lost its towers.
func clearTheFallen(c *foretick.Context) {
	w := c.World()
	for q := ecs.NewFilter2[Unit, foretick.OnTeam](w).Read(); q.Next(); {
		unit, on := q.Get()
		e := q.Entity()
		dead, fallen := ecs.Read[components.Dead](w, e)
		switch {
		case fallen && unit.Kind.IsBuilding():
			ecs.Get[components.Obstacle](w, e).Open = true
		case fallen && c.Tick() >= dead.Tick+c.Ticks(corpseLasts):
			w.Despawn(e)
		case unit.Kind == Core && effects.TagsOf(w, e).Has(IsFortified) && towersOf(w, on.Team) < fortifiedBy:
			effects.Remove(c, e, Fortified)
		}
	}
}
