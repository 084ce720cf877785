package main

import (
	"math"
	"math/rand/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/view"
)

// castSounds has the sound of each ability's release, and its volume.
var castSounds = map[abilities.ID]struct {
	name   string
	volume float64
}{
	game.Slash: {soundSwing, 0.4}, game.Shoot: {soundBow, 0.35}, game.Zap: {soundSpell, 0.25},
	game.Jab: {soundSwing, 0.08}, game.Sling: {soundBow, 0.08}, game.Bombard: {soundSpell, 0.5},

	game.Cleave: {soundCleave, 0.8}, game.Charge: {soundCharge, 0.8}, game.Bulwark: {soundBulwark, 0.7}, game.Quake: {soundQuake, 0.7},
	game.PiercingArrow: {soundPierce, 0.8}, game.Tumble: {soundTumble, 0.7}, game.Venom: {soundVenom, 0.7}, game.Barrage: {soundBarrage, 0.6},
	game.FrostBolt: {soundFrost, 0.7}, game.Blink: {soundBlink, 0.7}, game.Mend: {soundHeal, 0.7}, game.Meteor: {soundFall, 0.4},
}

// A cast is an abilities.Event with what it takes to show it.
type cast struct {
	abilities.Event
	ability abilities.Ability
	caster  ecs.Entity
	team    foretick.Team
	look    *look
	// to is what it is aimed at, or the caster's place if that is not in sight.
	from, to geom.Vec2
}

func (s *scene) castChanged(f *view.Frame, e foretick.Event[abilities.Event]) {
	if e.Value.Stage != abilities.Began {
		s.dropWarning(e.Value.ID)
	}
	k, seen := seenCast(f, e)
	if !seen {
		return
	}
	switch k.Stage {
	case abilities.Began:
		s.face(k, k.ability.CastTime.Seconds())
		s.sparks.AddOn(f.Context, k.caster, ripple(geom.Vec2{}, 1.6, 0.5, 0.08, gold))
		if k.ability.Target == abilities.Point {
			s.warn(k)
			s.sounds.PlayAt(f, soundMeteor, 0.7, k.to)
		}
	case abilities.Released:
		s.face(k, 0.3)
		k.look.struckAt = s.clock
		s.release(f, k)
		if sound, ok := castSounds[k.Ability]; ok {
			s.sounds.PlayAt(f, sound.name, sound.volume, k.from)
		}
	case abilities.Interrupted:
		s.float(k.from, "interrupted", 14, grey)
	case abilities.Ended:
	}
}

func seenCast(f *view.Frame, e foretick.Event[abilities.Event]) (cast, bool) {
	c, sight := f.Context, sightOf(f)
	k := cast{Event: e.Value, caster: e.Source, team: c.TeamOf(e.Source), look: view.LookOf[look](c, e.Source)}
	if k.look == nil || !sight.sees(e.Source) {
		return k, false
	}
	k.ability, _ = abilities.Of(c.Game(), k.Ability)
	k.from, _ = view.PlaceOf(c, e.Source)
	k.to = k.from
	switch k.ability.Target {
	case abilities.Point:
		k.to = k.Aim.Point.XY()
	case abilities.Direction:
		k.to = k.from.Add(heading(k.Aim.Yaw).Scale(k.ability.Range))
	case abilities.Entity:
		if at, ok := view.PlaceOf(c, k.Aim.Entity); ok && sight.sees(k.Aim.Entity) {
			k.to = at
		}
	case abilities.Self:
	}
	return k, true
}

// face turns a caster's picture to its aim for some seconds. The simulation does not turn it.
func (s *scene) face(k cast, seconds float64) {
	if k.to.Dist(k.from) < 0.1 {
		return
	}
	k.look.castYaw = k.to.Sub(k.from).Angle()
	k.look.castUntil = s.clock + seconds
}

func (s *scene) release(f *view.Frame, k cast) {
	c, here, radius := f.Context, geom.Vec2{}, k.ability.Radius
	ahead := k.to.Sub(k.from).Normalize()
	if k.ability.Leap {
		k.look.leap = k.Ability
		k.look.leapAt = s.clock
	}
	switch k.Ability {
	case game.Slash:
		across := ahead.Rotate(1.2).Scale(1.6)
		s.sparks.Add(view.Particle{Shape: view.ShapeStreak, Pose: view.Pose{Pos: k.to.Sub(across.Scale(0.5))}, Reach: across, Width: 0.14, Life: 0.2})
		s.spray(k.to, white, 4, 5)
	case game.Jab:
		s.spray(k.to, dust, 2, 3)
	case game.Sling:
		s.sparks.Add(view.Particle{Shape: view.ShapeStreak, Pose: view.Pose{Pos: k.from, Tint: colourOf(k.team)}, Reach: k.to.Sub(k.from), Width: 0.08, Life: 0.2})
	case game.Cleave:
		k.look.spinUntil = s.clock + 0.31
		s.sparks.AddOn(c, k.caster, ripple(here, 0.7*radius, radius, 0.4, view.Fade(white, 0.8)))
		s.whirl(k.from, 0.8*radius)
	case game.Charge:
		s.sparks.AddOn(c, k.caster, ripple(here, 0.5, radius, 0.25, gold))
	case game.Bulwark:
		s.sparks.AddOn(c, k.caster, ripple(here, 2.6, 1.2, 0.25, gold))
		s.flash(k.from, 3, gold)
	case game.Quake:
		s.crack(k.from, radius)
		s.sparks.AddOn(c, k.caster, ripple(here, 1, radius, 0.18, view.Fade(flame, 0.7)))
		s.puff(k.from, dust, 10, 4*radius)
		if f.Camera.Sees(k.from, 0) {
			f.Camera.Shake(0.3)
		}
	case game.PiercingArrow, game.Venom, game.Barrage, game.FrostBolt:
		tint := missiles[k.ability.Projectile].tint
		spark := view.Particle{Sprite: s.sprites.Glow, Pose: view.Pose{Pos: k.from.Add(ahead), Scale: 0.25, Stretch: 3, Tint: tint}, Life: 0.3}
		s.sparks.Burst(spark, view.Spray{Count: 7, Speed: 10, Yaw: ahead.Angle(), Spread: 0.5})
		s.flash(spark.Pos, 1.2, tint)
	case game.Tumble:
		k.look.spinUntil = s.clock + 0.31
	case game.Blink:
		s.sparks.AddOn(c, k.caster, ripple(here, 0.3, 1.8, 0.14, violet))
	case game.Mend:
		s.sparks.Add(view.Particle{Shape: view.ShapeStreak, Pose: view.Pose{Pos: k.from, Tint: green}, Reach: k.to.Sub(k.from), Width: 0.2, Life: 0.35})
		s.sparks.Add(ripple(k.to, 2, 0.6, 0.16, green))
		s.flash(k.to, 2.4, green)
		s.float(k.to, "+", 30, green)
	case game.Meteor:
		s.explode(f, k.to, radius)
	}
}

// whirl throws sparks along a circle.
func (s *scene) whirl(at geom.Vec2, radius float64) {
	const count = 14
	for i := range count {
		yaw := 2 * math.Pi * float64(i) / count
		pose := view.Pose{Pos: at.Add(heading(yaw).Scale(radius)), Yaw: yaw - math.Pi/2, Scale: 0.3, Stretch: 5, Tint: gold}
		s.sparks.Add(view.Particle{Sprite: s.sprites.Glow, Pose: pose, Vel: heading(pose.Yaw).Scale(7), Life: 0.3})
	}
}

// crack splits the ground outwards from a place.
func (s *scene) crack(at geom.Vec2, radius float64) {
	for range 5 {
		out := heading(2 * math.Pi * rand.Float64()).Scale(radius * (0.6 + 0.4*rand.Float64()))
		s.marks.Add(view.Particle{Shape: view.ShapeWedge, Pose: view.Pose{Pos: at.Add(out), Tint: soot}, Reach: out.Scale(-0.8), Width: 0.22, Life: 1.2})
	}
}

// finishLeap draws a leap's trail once both its event and its jump have come.
func (s *scene) finishLeap(u unit) {
	const patience = 0.3 // seconds
	if u.leap == 0 || s.clock > min(u.leapAt, u.jumpedAt)+patience {
		return
	}
	from, way := u.jumpedFrom, u.pos.Sub(u.jumpedFrom)
	trail := view.Particle{Shape: view.ShapeStreak, Pose: view.Pose{Pos: from}, Reach: way, Life: 0.35}
	u.castYaw = way.Angle()
	u.castUntil = s.clock + 0.2
	switch u.leap {
	case game.Charge:
		u.glide = way.Scale(-1)
		trail.Tint = view.Fade(gold, 0.7)
		trail.Width = 0.9
		s.puff(u.pos, dust, 10, 7)
	case game.Tumble:
		u.glide = way.Scale(-1)
		trail.Tint = view.Fade(white, 0.5)
		trail.Width = 0.4
		s.puff(from, dust, 5, 3)
	default:
		trail.Tint = violet
		trail.Width = 0.08
		s.flash(from, 2.4, violet)
		s.spray(from, violet, 12, 6)
		s.spray(u.pos, white, 12, 6)
	}
	s.marks.Add(trail)
	u.leap = 0
}
