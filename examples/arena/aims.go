package main

import (
	"image/color"
	"math"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/systems/combat"
	"github.com/foretick/foretick/systems/projectiles"
	"github.com/foretick/foretick/view"
)

// drawAims shows each person's target, and the range and area of the ability whose key they hold.
func (s *scene) drawAims(f *view.Frame) {
	c := f.Context
	for _, seat := range s.seats {
		hero := players.LocalPawn(c, seat.player)
		if !combat.Alive(c.World(), hero) {
			continue
		}
		s.ringUnit(f, seat.pilot.Target, red)
		switch {
		case seat.aiming != 0:
			s.drawAim(f, seat, hero)
		case !seat.onPad:
			s.ringUnit(f, enemyUnder(c, hero, f.Camera.ToWorld(seat.pointer)), view.Fade(gold, 0.8))
		}
	}
}

func (s *scene) ringUnit(f *view.Frame, e ecs.Entity, tint color.NRGBA) {
	if at, seen := seenPlace(f, e); seen {
		u, _ := ecs.Read[game.Unit](f.Context.World(), e)
		s.drawSpinningArcs(at, 1.4*u.Kind.Stats().Radius+0.35, 4, 1.5, tint)
	}
}

func (s *scene) drawAim(f *view.Frame, seat *seat, hero ecs.Entity) {
	c := f.Context
	at, unit := seat.aim(c, hero, abilityIn(c, hero, seat.aiming))
	aim, a := game.AimOf(c, hero, seat.aiming, at, unit)
	from, _ := view.PlaceOf(c, hero)
	tint := frost
	if abilities.Check(c, hero, seat.aiming, aim) != nil {
		tint = view.Fade(grey, 0.7)
	}
	fill := view.Fade(tint, 0.25)
	s.batch.Circle(from, a.Range, 0.05, view.Fade(tint, 0.6))
	switch a.Target {
	case abilities.Point:
		to, radius := from.Add(at.Sub(from).ClampLen(a.Range)), max(a.Radius, 0.6)
		s.batch.Line(from, to, 0.06, fill)
		s.batch.Disc(to, radius, fill)
		s.batch.Circle(to, radius, 0.08, tint)
	case abilities.Direction:
		shot, _ := projectiles.Of(c.Game(), a.Projectile)
		ahead := heading(aim.Yaw)
		tip, side := from.Add(ahead.Scale(a.Range)), ahead.Rotate(math.Pi/2).Scale(max(shot.Radius, 0.25))
		neck := tip.Sub(ahead)
		s.batch.Streak(from, neck, 2*side.Len(), fill, view.Fade(tint, 0.5))
		s.batch.Polygon(view.Fade(tint, 0.8), tip, neck.Add(side.Scale(1.8)), neck.Sub(side.Scale(1.8)))
	case abilities.Entity:
		s.ringUnit(f, aim.Entity, tint)
		if to, seen := seenPlace(f, aim.Entity); seen {
			s.batch.Line(from, to, 0.1, fill)
		}
	case abilities.Self:
	}
}
