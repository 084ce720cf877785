package abilities

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/projectiles"
)

// A landing is a release whose targets Rules have yet to find.
type landing struct {
	Cast
	ability *Ability
	// from is the caster's eye, and power that of its effects.
	from  geom.Vec3
	power float64
	// launch is set if its projectile cannot be predicted, and so leaves in Rules.
	launch bool
}

// leastPower stands in for a Power of zero, which an Application would take for the default.
const leastPower = 1.0 / 4096

// release does what a client can predict, and leaves the rest for Rules.
func (t *table) release(c *foretick.Context, a *Ability, cast Cast) {
	w := c.World()
	if a.Leap {
		leap(c, a, cast)
	}
	at, _ := ecs.Read[foretick.Transform](w, cast.Caster)
	l := landing{Cast: cast, ability: a, from: t.raised(at.Pos)}
	if power, ok := a.Power.Get(w, cast.Caster); ok {
		l.power = max(power, leastPower)
	}
	l.apply(c, a.OnCaster, cast.Caster)
	if t.reachesCaster(c, &l) {
		l.apply(c, a.OnTargets, cast.Caster)
	}
	if kind, launches := projectiles.Of(c.Game(), a.Projectile); launches {
		// What an entity will do is a guess, and so is the way to it.
		l.launch = kind.Homing || a.Target == Entity || ecs.Has[foretick.Unpredicted](w, cast.Caster)
		if !l.launch {
			t.launch(c, &l)
		}
	}
	if l.launch || len(a.OnTargets) > 0 {
		s := ecs.Scratch[workspace](w)
		s.landings = append(s.landings, l)
	}
	if a.OnRelease != nil {
		a.OnRelease(c, cast)
	}
}

func (l *landing) apply(c *foretick.Context, list []effects.ID, target ecs.Entity) {
	for _, effect := range list {
		effects.Apply(c, effects.Application{Effect: effect, Target: target, Source: l.Caster, Power: l.power})
	}
}

// reachesCaster reports whether the caster is among its own targets, in a way that it can predict.
func (t *table) reachesCaster(c *foretick.Context, l *landing) bool {
	a := l.ability
	switch {
	case a.Affects == combat.Enemies:
		return false
	case a.Target == Entity:
		return l.Aim.Entity == l.Caster
	case a.Target == Self || a.Leap:
		return true
	case a.Target == Direction:
		return false
	}
	at, _ := ecs.Read[foretick.Transform](c.World(), l.Caster)
	center := t.raised(l.Aim.Point)
	return t.nearest(c.World(), l.Caster, at, center).Dist(center) <= a.Radius
}

func (t *table) launch(c *foretick.Context, l *landing) {
	w := c.World()
	shot := projectiles.Shot{
		Kind: l.ability.Projectile, Source: l.Caster, From: l.from, Yaw: l.Aim.Yaw, Pitch: l.Aim.Pitch,
		Target: l.Aim.Entity, Power: l.power, Key: l.event(Released).EventKey(),
	}
	var way geom.Vec3
	switch l.ability.Target {
	case Self:
		at, _ := ecs.Read[foretick.Transform](w, l.Caster)
		shot.Yaw, shot.Pitch = at.Yaw, at.Pitch
	case Point:
		way = t.raised(l.Aim.Point).Sub(l.from)
		shot.Range = max(way.Len(), rounding*c.Game().Scale())
	case Entity:
		at, _ := ecs.Read[foretick.Transform](w, l.Aim.Entity)
		way = at.Pos.XY().WithZ(t.nearest(w, l.Aim.Entity, at, l.from).Z).Sub(l.from)
	}
	if way != (geom.Vec3{}) {
		shot.Yaw, shot.Pitch = way.XY().Angle(), geom.Atan2(way.Z, way.XY().Len())
	}
	projectiles.Launch(c, shot)
}

// land gives this tick's releases their targets.
func (t *table) land(c *foretick.Context) {
	s := ecs.Scratch[workspace](c.World())
	s.entities = giveSerials(c, s.entities)
	slices.SortStableFunc(s.landings, func(a, b landing) int { return cmp.Compare(a.Caster, b.Caster) })
	var present combat.View
	hasPresent := false
	for i := range s.landings {
		l := &s.landings[i]
		if l.launch && c.World().Alive(l.Caster) {
			t.launch(c, l)
		}
		a, owner := l.ability, c.OwnerOf(l.Caster)
		if a.Target == Entity && l.Aim.Entity != l.Caster {
			l.apply(c, a.OnTargets, l.Aim.Entity)
		}
		if len(a.OnTargets) == 0 || a.Target == Entity && a.Radius == 0 {
			continue
		}
		// An area around an entity moves with it, so it is judged in the present.
		if lag := c.ViewLag(owner); lag > 0 && a.Target != Entity && !ecs.Has[foretick.Unpredicted](c.World(), l.Caster) {
			seen, _ := combat.Rewind(c, owner, lag)
			t.landOnArea(c, l, seen)
			continue
		}
		if !hasPresent {
			present, _ = combat.Rewind(c, 0, 0)
			hasPresent = true
		}
		t.landOnArea(c, l, present)
	}
	s.landings = s.landings[:0]
}

func (t *table) landOnArea(c *foretick.Context, l *landing, seen combat.View) {
	a, s, center := l.ability, ecs.Scratch[workspace](c.World()), l.from
	switch {
	case a.Target == Direction && !a.Leap:
		s.touches = seen.Sweep(center, center.Add(geom.Direction(l.Aim.Yaw, l.Aim.Pitch).Scale(a.Range)), a.Radius, s.touches)
	case a.Target == Point && !a.Leap:
		center = t.raised(l.Aim.Point)
		s.touches = seen.Within(center, a.Radius, s.touches)
	case a.Target == Entity:
		at, placed := ecs.Read[foretick.Transform](c.World(), l.Aim.Entity)
		if !placed {
			return
		}
		center = t.raised(at.Pos)
		fallthrough
	default:
		s.touches = seen.Within(center, a.Radius, s.touches)
	}
	for _, touch := range s.touches {
		// These have had theirs. The caster is a bystander only to an area around someone else.
		had := touch.Target == l.Aim.Entity || touch.Target == l.Caster && a.Target != Entity
		if had || !a.Affects.Includes(c, l.Caster, touch.Target) {
			continue
		}
		if a.ThroughWalls || !combat.Shielded(c, center, touch.Point, l.Caster, l.Aim.Entity, touch.Target) {
			l.apply(c, a.OnTargets, touch.Target)
		}
	}
}

// dropLandings is for a client, which runs no Rules to land them.
func dropLandings(c *foretick.Context) {
	s := ecs.Scratch[workspace](c.World())
	s.landings = s.landings[:0]
}
