package abilities

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/systems/attributes"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/projectiles"
)

// An ID names one of a game's abilities. Zero is none.
type ID uint8

// Targeting is what an ability is aimed at.
type Targeting uint8

// The kinds of target, and whom OnTargets then lands on.
const (
	Self      Targeting = iota // those within Radius of the caster
	Point                      // those within Radius of a place in Range
	Direction                  // those within Radius of a line as long as Range
	Entity                     // one in Range, and those within Radius of it
)

// A Cost is an amount of an attribute that a caster must have, and pays. One in health must leave some.
type Cost struct {
	Attribute attributes.Attribute
	Amount    float64
}

// An Ability is data. Lengths are in the game's units.
//
// A cast begins, waits for its CastTime, and is released. It is paid for, and starts its cooldown,
// on release, so one that is interrupted before then costs nothing.
type Ability struct {
	Name   string
	Target Targeting
	// Affects is whom it may be aimed at, and whom OnTargets land on.
	Affects       combat.Side
	Range, Radius float64
	// ThroughWalls lets it be aimed at, and reach, what is behind a wall. An entity must still be
	// seen by the caster's team.
	ThroughWalls bool

	Costs []Cost
	// Cooldown is how long a charge takes to come back. Charges come back one by one, and it holds 1.
	Cooldown time.Duration
	Charges  int
	CastTime time.Duration
	// Channel keeps it going for that long after its release, which is repeated every Pulse at no
	// further cost. It ends if an Entity target gets behind a wall, or 2 m out of Range.
	Channel, Pulse time.Duration
	// Mobile lets the caster walk during its CastTime and Channel.
	Mobile bool

	// Requires are tags that the caster must have all of, and BlockedBy must have none of. A cast
	// is interrupted as soon as either fails. Stunned and Silenced block it too, unless they are in Despite.
	Requires, BlockedBy, Despite effects.Tags

	// On release, these happen in this order.

	// Leap moves the caster to its Point, or by its Range in its Direction, as far as walls let it.
	// It is level, whatever the aim. Its Radius is then around where the caster lands.
	Leap bool
	// OnCaster are effects for the caster.
	OnCaster []effects.ID
	// Projectile leaves toward the target. One that is thrown at a Point ends there.
	Projectile projectiles.ID
	// OnTargets are effects for those whom it reaches, where the caster saw them.
	OnTargets []effects.ID
	// OnRelease, if set, is called in Simulate, outside any query. So it is predicted, and what it
	// makes with Context.Spawn is too.
	OnRelease func(c *foretick.Context, cast Cast)

	// Power, if set, is the caster's attribute that gives its effects their Power.
	Power attributes.Attribute
}

// maxCooldown keeps all of an ability's charges within the range of a tick.
const maxCooldown = 24 * time.Hour

func (a Ability) filled() Ability {
	a.Charges = cmp.Or(a.Charges, 1)
	a.Costs, a.OnCaster, a.OnTargets = slices.Clone(a.Costs), slices.Clone(a.OnCaster), slices.Clone(a.OnTargets)
	return a
}

func (a *Ability) check(g *foretick.Game, id ID) error {
	kind, known := projectiles.Of(g, a.Projectile)
	switch {
	case id == 0:
		return errors.New("ID 0 means none; count from 1")
	case a.Target > Entity || a.Affects > combat.Everyone:
		return errors.New("its Target must be Self, Point, Direction or Entity, and Affects Enemies, Allies or Everyone")
	case !sane(a.Range) || !sane(a.Radius):
		return errors.New("its Range and Radius must be finite and not negative")
	case a.Range == 0 && a.Target != Self && (a.Target != Direction || a.Leap || len(a.OnTargets) > 0):
		return errors.New("it needs a Range")
	case a.Radius == 0 && len(a.OnTargets) > 0 && (a.Target == Self || a.Target == Point || a.Leap):
		return errors.New("its OnTargets need a Radius; for the caster alone, use OnCaster")
	case min(a.Cooldown, a.CastTime, a.Channel, a.Pulse) < 0 || max(a.Cooldown, a.CastTime, a.Channel) > maxCooldown:
		return errors.New("its Cooldown, CastTime and Channel must be from 0 to 24 hours")
	case a.Charges < 1 || a.Charges > 100:
		return errors.New("its Charges must be from 1 to 100")
	case (a.Channel > 0) != (a.Pulse > 0):
		return errors.New("a Channel and a Pulse need each other; for one release, make them equal")
	case a.Leap && a.Target != Point && a.Target != Direction:
		return errors.New("a Leap needs a Point or a Direction")
	case a.Projectile != 0 && !known:
		return fmt.Errorf("the game has no projectile %d; list it in projectiles.Install, ahead of this", a.Projectile)
	case known && kind.Range < a.Range && (a.Target == Point || a.Target == Entity):
		return fmt.Errorf("its Range is %v, and its Projectile's only %v", a.Range, kind.Range)
	case kind.Homing && a.Target != Entity:
		return errors.New("its Projectile is Homing, which needs an Entity as the Target")
	case kind.Homing && kind.Hits != combat.Everyone && kind.Hits != a.Affects:
		return errors.New("its Projectile could not hit all whom it Affects; give that kind the same side in Hits")
	}
	return cmp.Or(a.checkCosts(), a.checkEffects(g))
}

func (a *Ability) checkCosts() error {
	for i, cost := range a.Costs {
		switch {
		case cost.Attribute == (attributes.Attribute{}) || !sane(cost.Amount):
			return errors.New("each Cost needs an Attribute, and an Amount that is finite and not negative")
		case slices.ContainsFunc(a.Costs[:i], func(earlier Cost) bool { return earlier.Attribute == cost.Attribute }):
			return fmt.Errorf("it has two Costs in %v; add them up", cost.Attribute)
		}
	}
	return nil
}

func (a *Ability) checkEffects(g *foretick.Game) error {
	for _, effect := range slices.Concat(a.OnCaster, a.OnTargets) {
		if _, ok := effects.Of(g, effect); !ok {
			return fmt.Errorf("the game has no effect %d; list it in effects.Install", effect)
		}
	}
	return nil
}

func sane(x float64) bool { return x >= 0 && !math.IsInf(x, 0) }

func (a *Ability) installAttributes(g *foretick.Game) {
	for _, cost := range a.Costs {
		cost.Attribute.Install(g)
	}
	if a.Power != (attributes.Attribute{}) {
		a.Power.Install(g)
	}
}

// describe appends the text whose hash is in every replay, so it must not change for an ability
// that uses nothing new.
func (a *Ability) describe(text []byte, id ID) []byte {
	text = fmt.Appendln(text, id, a.Target, a.Affects, a.Range, a.Radius, a.ThroughWalls, a.Cooldown, a.Charges, a.CastTime, a.Channel, a.Pulse, a.Mobile)
	text = fmt.Appendln(text, a.Requires, a.BlockedBy, a.Despite, a.Leap, a.OnCaster, a.Projectile, a.OnTargets, a.OnRelease != nil, a.Power)
	for _, cost := range a.Costs {
		text = fmt.Appendln(text, cost.Attribute, cost.Amount)
	}
	return text
}

// cooldown is in ticks. An ability with none can still be cast only once in a tick.
func (a *Ability) cooldown(c *foretick.Context) foretick.Tick { return max(c.Ticks(a.Cooldown), 1) }
