package abilities

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
)

// A Refusal is why a cast did not begin. As an error, its text is fit to show to a player.
type Refusal uint8

const allowed Refusal = 0

// The refusals. Of several, the first is given.
const (
	NoAbility   Refusal = iota + 1 // the slot is empty, or the entity is no caster
	Incapable                      // the caster is dead or frozen, or Clock is paused
	Stunned                        // the caster is
	Silenced                       // likewise
	Blocked                        // the caster has a tag in BlockedBy
	Unprepared                     // the caster lacks a tag in Requires
	Busy                           // another cast is under way
	CoolingDown                    // it has no charge
	TooCostly                      // the caster cannot pay
	NoTarget                       // the target is missing, gone or dead, or the aim is not finite
	Unseen                         // the caster does not see the target, or the authority no longer has it
	WrongTarget                    // the target is not one that it Affects
	OutOfRange                     // the target is too far away
	Obstructed                     // a wall is in the way
)

// Error gives the reason in words.
func (r Refusal) Error() string {
	return [...]string{
		"not refused", "no such ability", "cannot act now", "stunned", "silenced", "cannot cast that now", "not ready for that",
		"already casting", "not ready yet", "cannot afford it", "no target", "cannot see the target", "not a valid target",
		"out of range", "something is in the way", "refused",
	}[min(r, Obstructed+1)]
}

func (r Refusal) asError() error {
	if r == allowed {
		return nil
	}
	return r
}

const (
	// slack is how far, in metres, beyond its Range the simulation takes a player's cast. The
	// caster has moved since the frame that they aimed in, and its client has newer word of the target.
	slack = 0.75
	// tether is how far, in metres, beyond its Range the target of a channel may go.
	tether = 2
	// rounding, in metres, covers what the wire does to a point at the very edge of the range.
	rounding = 1.0 / 32
)

// A trial is one cast being checked.
type trial struct {
	c       *foretick.Context
	table   *table
	entity  ecs.Entity
	caster  *Caster
	ability *Ability
	// margin is added to its range, in metres.
	margin float64
	// lag is the view lag at which the target may be in range instead.
	lag float64
	// onScreen has the target where this frame draws it.
	onScreen bool
}

// judge is the one rule of whether a cast may begin. It returns the aim as the cast will have it.
func (t *trial) judge(slot int, aim Aim) (Aim, Refusal) {
	if t.caster == nil || slot < 0 || slot >= MaxSlots {
		return aim, NoAbility
	}
	t.ability = t.table.abilities[t.caster.Slots[slot].Ability]
	if t.ability == nil || !ecs.Has[foretick.Transform](t.c.World(), t.entity) {
		return aim, NoAbility
	}
	if !t.table.vertical {
		at, _ := ecs.Read[foretick.Transform](t.c.World(), t.entity)
		aim.Pitch, aim.Point.Z = 0, at.Pos.Z
	}
	aim = aim.trimmed(t.ability.Target)
	if !Clock.Running(t.c) {
		return aim, Incapable
	}
	if refusal := t.ability.prevented(t.c, t.entity); refusal != allowed {
		return aim, refusal
	}
	if t.caster.casting.ability != 0 && !t.caster.casting.stopped {
		return aim, Busy
	}
	if charges, _ := t.caster.Slots[slot].Charges(t.c); charges == 0 {
		return aim, CoolingDown
	}
	if !t.ability.affordable(t.c, t.entity) {
		return aim, TooCostly
	}
	return t.judgeAim(aim)
}

// prevented says why a caster can neither begin the ability nor go on with it.
func (a *Ability) prevented(c *foretick.Context, e ecs.Entity) Refusal {
	w := c.World()
	tags := effects.TagsOf(w, e)
	switch {
	case ecs.Has[components.Dead](w, e) || ecs.Has[components.Frozen](w, e):
		return Incapable
	case tags.Has(effects.Stunned &^ a.Despite):
		return Stunned
	case tags.Has(effects.Silenced &^ a.Despite):
		return Silenced
	case tags.Has(a.BlockedBy), a.Leap && tags.Has(effects.Rooted&^a.Despite):
		return Blocked
	case tags&a.Requires != a.Requires:
		return Unprepared
	}
	return allowed
}

// affordable is false if a cost would take the last of the caster's health.
func (a *Ability) affordable(c *foretick.Context, e ecs.Entity) bool {
	for _, cost := range a.Costs {
		has, _ := cost.Attribute.Get(c.World(), e)
		if has < cost.Amount {
			return false
		}
		emptied := has > 0 && cost.Attribute.Fit(c, e, has-cost.Amount) <= 0
		if emptied && cost.Attribute.Pointer(c.World(), e) == combat.HealthOf(c, e) {
			return false
		}
	}
	return true
}

func (t *trial) judgeAim(aim Aim) (Aim, Refusal) {
	if sum := aim.Point.X + aim.Point.Y + aim.Point.Z + aim.Yaw + aim.Pitch; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return aim, NoTarget
	}
	switch t.ability.Target {
	case Point:
		return t.judgePoint(aim)
	case Entity:
		return aim, t.judgeEntity(aim.Entity)
	}
	return aim, allowed
}

// judgePoint pulls a point that is within the margin back to the range, so that the margin gives no reach.
func (t *trial) judgePoint(aim Aim) (Aim, Refusal) {
	at, _ := ecs.Read[foretick.Transform](t.c.World(), t.entity)
	offset := aim.Point.Sub(at.Pos)
	if offset.Len() > t.reach() {
		return aim, OutOfRange
	}
	if offset.Len() > t.ability.Range {
		aim.Point = at.Pos.Add(offset.ClampLen(t.ability.Range))
	}
	if !t.ability.Leap && t.obstructed(t.table.raised(at.Pos), t.table.raised(aim.Point), 0) {
		return aim, Obstructed
	}
	return aim, allowed
}

// judgeEntity asks of sight first, so that a refusal tells nothing of one who is hidden.
func (t *trial) judgeEntity(target ecs.Entity) Refusal {
	c, w := t.c, t.c.World()
	if refusal := t.ability.validTarget(c, t.entity, target); refusal != allowed || target == t.entity {
		return refusal
	}
	from, _ := ecs.Read[foretick.Transform](w, t.entity)
	at, _ := ecs.Read[foretick.Transform](w, target)
	if t.onScreen {
		at, _ = foretick.Drawn[foretick.Transform](c, target)
	}
	eye := t.table.raised(from.Pos)
	at.Pos = components.SeenPos(&at, c.Game().Scale())
	refusal := t.judgeReach(eye, t.table.nearest(w, target, at, eye), target)
	if refusal == allowed || t.lag == 0 {
		return refusal
	}
	seen, _ := combat.Rewind(c, c.OwnerOf(t.entity), t.lag)
	s := ecs.Scratch[workspace](w)
	s.touches = seen.Within(eye, t.reach(), s.touches)
	for _, touch := range s.touches {
		if touch.Target == target {
			return t.judgeReach(eye, touch.Point, target)
		}
	}
	return refusal
}

// validTarget leaves out range and walls.
func (a *Ability) validTarget(c *foretick.Context, caster, target ecs.Entity) Refusal {
	w := c.World()
	switch {
	case !ecs.Has[foretick.Transform](w, target):
		return NoTarget
	case !c.EntitySees(caster, target):
		return Unseen
	case !combat.Alive(w, target):
		return NoTarget
	case !a.Affects.Includes(c, caster, target):
		return WrongTarget
	}
	return allowed
}

func (t *trial) judgeReach(eye, to geom.Vec3, target ecs.Entity) Refusal {
	switch {
	case eye.Dist(to) > t.reach():
		return OutOfRange
	case t.obstructed(eye, to, target):
		return Obstructed
	}
	return allowed
}

func (t *trial) reach() float64 { return t.ability.Range + float64(t.margin*t.c.Game().Scale()) }

func (t *trial) obstructed(from, to geom.Vec3, target ecs.Entity) bool {
	return !t.ability.ThroughWalls && combat.Shielded(t.c, from, to, t.entity, target)
}

// raised is a place on the ground at the height from which casters see and shoot.
func (t *table) raised(pos geom.Vec3) geom.Vec3 { return pos.Add(geom.Vec3{Z: t.height}) }

// nearest is the part of a target that is closest to an eye. One with no hitbox is a point at the eye's height above it.
func (t *table) nearest(w *ecs.World, target ecs.Entity, at foretick.Transform, eye geom.Vec3) geom.Vec3 {
	if point := combat.Nearest(w, target, at, eye); point != at.Pos {
		return point
	}
	return t.raised(at.Pos)
}
