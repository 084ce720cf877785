package game

import (
	"errors"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/abilities"
)

// A Pilot turns a player's clicks, or a bot's wishes, into input and casts. It chases on this
// machine and not in the simulation, so all that a hero does follows from its input, and is predicted.
// The zero value stands still.
type Pilot struct {
	input Input
	// Target is the enemy that it attacks, or zero. Pass it through foretick.OnRenumber to keep it through a rollback.
	Target ecs.Entity
	hero   ecs.Entity
}

// Move sends the hero to a place.
func (p *Pilot) Move(to geom.Vec2) { p.input, p.Target = Input{Going: true, Goal: to}, 0 }

// Stop has the hero stand.
func (p *Pilot) Stop() { p.input, p.Target = Input{}, 0 }

// Cast asks for the ability in a slot, at a place and at the unit there, which may be zero. A place
// that is out of range is brought within it, and an ability for an ally falls back on the hero.
func (p *Pilot) Cast(c *foretick.Context, player foretick.PlayerID, slot int, at geom.Vec2, unit ecs.Entity) error {
	hero := players.LocalPawn(c, player)
	aim, a := AimOf(c, hero, slot, at, unit)
	_, err := abilities.Ask(c, hero, slot, aim)
	if err == nil && (a.Leap || a.Channel > 0 && !a.Mobile) {
		p.input.Going = false // to walk would undo the one, and interrupt the other
	}
	return err
}

// AimOf returns the aim that Cast would give, and the ability.
func AimOf(c *foretick.Context, hero ecs.Entity, slot int, at geom.Vec2, unit ecs.Entity) (abilities.Aim, abilities.Ability) {
	w := c.World()
	a, _ := abilities.Of(c.Game(), kindOf(w, hero).Stats().Slots[slot])
	from := placeOf(w, hero)
	if a.Target == abilities.Entity && a.Affects.Includes(c, hero, hero) && !isAlliedHero(c, hero, unit) {
		unit = hero
	}
	return abilities.AimAt(from, from.Add(at.Sub(from.XY()).ClampLen(a.Range).WithZ(0)), unit), a
}

func isAlliedHero(c *foretick.Context, hero, unit ecs.Entity) bool {
	return ecs.Has[players.Pawn](c.World(), unit) && c.TeamOf(unit) == c.TeamOf(hero)
}

// Next returns the input for one tick, and attacks if the time has come.
func (p *Pilot) Next(c *foretick.Context, player foretick.PlayerID) Input {
	w, hero := c.World(), players.LocalPawn(c, player)
	if hero != p.hero {
		p.Stop()
		p.hero = hero
	}
	if p.Target == 0 {
		return p.input
	}
	if !Attackable(c, hero, p.Target) {
		p.Stop()
		return p.input
	}
	caster, _ := ecs.Read[abilities.Caster](w, hero)
	strike, _ := abilities.Of(c.Game(), caster.Slots[AttackSlot].Ability)
	at, _ := foretick.Drawn[foretick.Transform](c, p.Target)
	aim := abilities.Aim{Entity: p.Target}
	refusal := abilities.Check(c, hero, AttackSlot, aim)
	if refusal == nil {
		_, _ = abilities.Ask(c, hero, AttackSlot, aim) // abilities.OnRefused hears of a failure
	}
	tooFar := at.Pos.Dist(placeOf(w, hero)) > reach(w, strike, p.Target) || errors.Is(refusal, abilities.Obstructed)
	casting, _, _ := caster.Casting(c)
	a, _ := abilities.Of(c.Game(), casting)
	p.input = Input{Going: tooFar && (casting == 0 || a.Mobile), Goal: at.Pos.XY()}
	return p.input
}
