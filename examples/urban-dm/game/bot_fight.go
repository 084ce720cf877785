package game

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/motion"
)

// A bot sees this many metres across and down the map, so that it never fires
// from off a player's screen.
const sightX, sightY = 13, 8.5

// A duel is what a bot remembers of the fight that it is in.
type duel struct {
	foe ecs.Entity
	at  geom.Vec3 // where the foe is drawn
	// It holds its fire until tick ready, and picks a new side and slip on tick shift.
	ready, shift foretick.Tick
	side         float64 // which way it circles
	slip         float64 // radians by which its aim is off
}

// spot picks the nearest enemy in plain sight, and favours the one that it has.
func (b *bot) spot() bool {
	arms := ecs.Get[combat.Shooter](b.w, b.pawn)
	if arms == nil || !loaded(arms.Slots[rifleSlot]) && !loaded(arms.Slots[shotgunSlot]) {
		return false
	}
	d, solids, eye := &b.duel, motion.Solids(b.c), combat.Eye(b.w, b.pawn, b.pos)
	was, nearest := d.foe, math.Inf(1)
	d.foe = 0
	consider := func(e ecs.Entity) {
		seen, _ := foretick.Drawn[foretick.Transform](b.c, e)
		to := seen.Pos.Sub(b.pos)
		distance := to.Len()
		if e == was {
			distance *= 0.8
		}
		if e == b.pawn || distance >= nearest || math.Abs(to.X) > sightX || math.Abs(to.Y) > sightY {
			return
		}
		if _, hidden := solids.Ray(eye, chest(b.w, e, seen.Pos).Sub(eye)); !hidden {
			d.foe, d.at, nearest = e, seen.Pos, distance
		}
	}
	for q := living(b.w).Query(); q.Next(); {
		consider(q.Entity())
	}
	if victim := b.victim(); victim != 0 && d.foe == 0 {
		consider(victim)
	}
	if d.foe != was {
		reaction := geom.Lerp(0.7, 0.35, b.skill)
		d.ready, b.route.stale = b.later(reaction, reaction+0.15), 0
	}
	return d.foe != 0
}

func loaded(s combat.Slot) bool { return s.Loaded+s.Reserve > 0 }

func (b *bot) fight(in *Input) {
	d, now, to := &b.duel, b.c.Tick(), b.duel.at.Sub(b.pos).XY()
	if now >= d.shift {
		unsteady := geom.Lerp(0.26, 0.12, b.skill)
		d.shift, d.side, d.slip = b.later(0.3, 0.9), float64(2*b.random.IntN(2)-1), b.random.Range(-unsteady, unsteady)
	}
	arms, distance := ecs.Get[combat.Shooter](b.w, b.pawn), to.Len()
	slot, key, liked := uint8(rifleSlot), components.Slot1, 6.5
	if loaded(arms.Slots[shotgunSlot]) && (distance < 9 || !loaded(arms.Slots[rifleSlot])) {
		slot, key, liked = shotgunSlot, components.Slot2, 3
	}
	move := &in.Walker
	if arms.Equipped != slot && b.every(0.2) {
		move.Buttons |= key
	}

	ahead := to.Normalize()
	around := geom.Vec2{X: -ahead.Y, Y: ahead.X}.Scale(d.side)
	if !b.clear(around) && b.every(0.1) {
		d.side = -d.side
	}
	move.Move = around.Scale(0.8).Add(ahead.Scale(geom.Clamp((distance-liked)/3, -1, 1))).Add(b.flinch()).ClampLen(1)
	if b.every(5) {
		move.Buttons |= components.Jump
	}

	const onTarget = 0.15 // radians
	if b.turn(to.Angle()+d.slip) > onTarget || now < d.ready {
		return
	}
	move.Buttons, move.Pitch = move.Buttons|components.Fire, Elevation(b.c, b.pawn, to.Angle())
	if distance > BlastRadius+1 && b.every(4) {
		move.Buttons, in.Reach = move.Buttons|Throw, distance
	}
}

// flinch leads away from the live grenades nearby.
func (b *bot) flinch() (away geom.Vec2) {
	for q := ecs.NewFilter2[Grenade, foretick.Transform](b.w).Query(); q.Next(); {
		g, at := q.Get()
		if from := b.pos.Sub(at.Pos).XY(); !g.Spent && from.Len() < BlastRadius {
			away = away.Add(from.Normalize().Scale(0.5 + b.skill))
		}
	}
	return away
}
