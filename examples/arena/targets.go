package main

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/view"
)

// These are in metres, from the edge of a unit's body.
const (
	// clickSlack is how far a click may miss, and castSlack how far a cast at a unit may.
	clickSlack, castSlack = 0.45, 2.5
	// heroLure is how much nearer a hero counts than any other unit.
	heroLure = 1.5
)

// nearest returns the wanted unit that is drawn closest to a place, and no further than within, or zero.
func nearest(c *foretick.Context, to geom.Vec2, within, lure float64, wanted func(ecs.Entity, game.Kind) bool) (found ecs.Entity) {
	least := math.Inf(1)
	for u := range view.Each[game.Unit](c) {
		kind := u.Value.Kind
		gap := u.Pos.Dist(to) - kind.Stats().Radius
		if gap > within || !wanted(u.Entity, kind) {
			continue
		}
		if kind.IsHero() {
			gap -= lure
		}
		if gap < least {
			found, least = u.Entity, gap
		}
	}
	return found
}

func enemyUnder(c *foretick.Context, hero ecs.Entity, at geom.Vec2) ecs.Entity {
	return nearest(c, at, clickSlack, 0, func(e ecs.Entity, _ game.Kind) bool { return game.Attackable(c, hero, e) })
}

func nearestEnemy(c *foretick.Context, hero ecs.Entity, to geom.Vec2, within float64) ecs.Entity {
	return nearest(c, to, within, heroLure, func(e ecs.Entity, _ game.Kind) bool { return game.Attackable(c, hero, e) })
}

func nearestAlly(c *foretick.Context, hero ecs.Entity, to geom.Vec2) ecs.Entity {
	return nearest(c, to, castSlack, 0, func(e ecs.Entity, kind game.Kind) bool {
		return kind.IsHero() && c.TeamOf(e) == c.TeamOf(hero) && combat.Alive(c.World(), e)
	})
}

// aim returns the place and the unit at which a player points an ability.
func (s *seat) aim(c *foretick.Context, hero ecs.Entity, a abilities.Ability) (geom.Vec2, ecs.Entity) {
	at := s.camera.ToWorld(s.pointer)
	if s.onPad {
		at = s.padAim(c, hero, a)
	}
	switch {
	case a.Target != abilities.Entity:
		return at, 0
	case a.Affects == combat.Allies:
		return at, nearestAlly(c, hero, at)
	}
	return at, nearestEnemy(c, hero, at, castSlack)
}

// padAim follows the right stick. Without that an ability for allies goes to the hero, one that harms
// to the nearest enemy, and any other straight ahead.
func (s *seat) padAim(c *foretick.Context, hero ecs.Entity, a abilities.Ability) geom.Vec2 {
	from, _ := view.PlaceOf(c, hero)
	_, pointing := s.device.Pointer()
	if stick := s.device.Aim(s.camera, from); !pointing && stick != (geom.Vec2{}) {
		return from.Add(stick.Scale(a.Range))
	}
	if a.Affects == combat.Allies {
		return from
	}
	harms := a.Projectile != 0 || len(a.OnTargets) > 0
	if enemy, found := view.PlaceOf(c, nearestEnemy(c, hero, from, a.Range)); found && harms {
		return enemy
	}
	return from.Add(s.facing.Scale(a.Range))
}
