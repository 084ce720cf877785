package main

import (
	"cmp"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/presets"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/view"
)

// A unit is a hero, a minion or a building as this frame shows it.
type unit struct {
	*look
	entity ecs.Entity
	kind   game.Kind
	team   foretick.Team
	player foretick.PlayerID
	stats  presets.Combat
	tags   effects.Tags
	dead   bool
}

// A look is what the window remembers of a unit. Times are on the scene's clock.
type look struct {
	pos    geom.Vec2
	yaw    float64
	seenAt float64
	stride float64 // metres walked
	// health is that of the last frame, and ebbing follows it down to show what has just been lost.
	health, ebbing float64
	hurtAt, diedAt float64

	// It faces castYaw until castUntil, and lunges at struckAt.
	castYaw, castUntil, struckAt float64
	spinUntil                    float64

	// A leap's event and its jump may come in either order, so each waits for the other.
	leap             abilities.ID
	leapAt, jumpedAt float64
	jumpedFrom       geom.Vec2
	// glide is how far its picture lags behind a leap.
	glide geom.Vec2
	// lift is how many pixels its label is raised to clear others.
	lift float64
}

const never = -1e9

func (s *scene) gatherUnits(f *view.Frame) {
	c, w := f.Context, f.Context.World()
	s.units = s.units[:0]
	for at := range view.Each[game.Unit](c) {
		e := at.Entity
		if !s.sight.sees(e) {
			continue
		}
		stats, _ := ecs.Read[presets.Combat](w, e)
		u := unit{entity: e, kind: at.Value.Kind, team: c.TeamOf(e), player: c.OwnerOf(e), stats: stats, tags: effects.TagsOf(w, e), dead: !combat.Alive(w, e)}
		u.look = view.AddLook(c, e, look{seenAt: never})
		if s.clock-u.seenAt > f.Elapsed+0.1 {
			*u.look = look{pos: at.Pos, yaw: at.Yaw, health: stats.Health, hurtAt: never, diedAt: s.clock, struckAt: never, jumpedAt: never}
		}
		s.animate(u, at, f.Elapsed)
		s.units = append(s.units, u)
	}
	// Heroes are drawn over minions, and those over buildings and the dead.
	slices.SortFunc(s.units, func(a, b unit) int { return cmp.Or(a.layer()-b.layer(), cmp.Compare(a.entity, b.entity)) })
}

func (u unit) layer() int {
	switch {
	case u.dead || u.kind.IsBuilding():
		return 0
	case u.kind.IsHero():
		return 2
	}
	return 1
}

func (s *scene) animate(u unit, at view.Placed[game.Unit], elapsed float64) {
	const fastestWalk, leastJump = 9, 1 // m/s, m
	ease := func(lag float64) float64 { return 1 - math.Exp(-elapsed/lag) }
	step := at.Pos.Dist(u.pos)
	if step > leastJump+fastestWalk*elapsed {
		u.jumpedFrom = u.pos
		u.jumpedAt = s.clock
	}
	u.stride += step
	u.pos = at.Pos
	u.seenAt = s.clock
	u.glide = u.glide.Scale(1 - ease(0.06))
	s.finishLeap(u)

	// An agent keeps the yaw of its last step, so one that stands goes on facing its last cast.
	switch {
	case s.clock < u.castUntil:
		u.yaw = geom.LerpAngle(u.yaw, u.castYaw, ease(0.03))
	case step > elapsed:
		u.yaw = geom.LerpAngle(u.yaw, at.Yaw, ease(0.05))
	}

	if u.stats.Health < u.health-1 {
		u.hurtAt = s.clock
	}
	u.health = u.stats.Health
	u.ebbing = max(u.health, geom.Lerp(u.ebbing, u.health, ease(0.3)))
	if !u.dead {
		u.diedAt = s.clock
	}
}
