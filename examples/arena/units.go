package main

import (
	"cmp"
	"image/color"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/effects"
	"github.com/foretick/foretick/systems/vision"
	"github.com/foretick/foretick/view"
)

// Figures are drawn larger than their bodies, to be told apart in a fight.
const heroScale, minionScale = 1.25, 1.2

func (s *scene) drawUnits(f *view.Frame) {
	for _, u := range s.units {
		switch {
		case !f.Camera.Sees(u.pos, 4):
		case u.kind.IsBuilding():
			s.drawBuilding(u)
		case u.dead:
			s.drawFigure(u.kind, u.team, view.Pose{Pos: u.pos, Yaw: u.yaw + 1, Tint: view.Fade(grey, 0.8-(s.clock-u.diedAt))})
		default:
			s.drawFighter(f, u)
		}
	}
}

func (s *scene) drawBuilding(u unit) {
	radius, tint := u.kind.Stats().Radius, colourOf(u.team)
	if u.dead {
		s.batch.Sprite(s.sprites.Ruin, view.Pose{Pos: u.pos, Scale: 1.2 * radius})
		return
	}
	glow := view.Pose{Pos: u.pos, Scale: radius * (2.4 + 0.2*math.Sin(3*s.clock)), Tint: view.Fade(tint, 0.5)}
	if u.kind == game.Tower {
		s.batch.Sprite(s.sprites.Tower, view.Pose{Pos: u.pos, Scale: 1.1})
		s.batch.Sprite(s.sprites.Glow, glow)
		s.batch.Sprite(s.sprites.TowerGem, view.Pose{Pos: u.pos, Yaw: 0.6 * s.clock, Scale: 1 + 0.4*s.pulse(u.struckAt, 0.25), Tint: tint})
		return
	}
	glow.Scale *= 1.6
	s.batch.Sprite(s.sprites.Glow, glow)
	s.batch.Sprite(s.sprites.Core, view.Pose{Pos: u.pos, Yaw: 0.2 * s.clock, Scale: 1 + 0.05*s.pulse(u.hurtAt, 0.15), Tint: tint})
	if u.tags.Has(game.IsFortified) {
		s.drawSpinningArcs(u.pos, radius+0.6, 6, -0.4, view.Fade(white, 0.7))
	}
}

// pulse falls from 1 to 0 in the seconds after a moment.
func (s *scene) pulse(at, seconds float64) float64 { return geom.Clamp(1-(s.clock-at)/seconds, 0, 1) }

func (s *scene) drawFighter(f *view.Frame, u unit) {
	pose := view.Pose{Pos: u.pos.Add(u.glide), Yaw: u.yaw + 0.1*math.Sin(3.2*u.stride)}
	lunge := s.pulse(u.struckAt, 0.22)
	if u.kind == game.Knight || u.kind == game.Soldier {
		pose.Pos = pose.Pos.Add(heading(u.yaw).Scale(0.3 * lunge))
		pose.Yaw -= 0.9 * lunge
	} else {
		pose.Pos = pose.Pos.Sub(heading(u.yaw).Scale(0.15 * lunge))
	}
	pose.Yaw += 20 * max(0, u.spinUntil-s.clock)
	if vision.InBrush(f.Context.World(), u.pos) {
		pose.Tint = view.Fade(white, 0.6)
	}
	if u.kind.IsHero() {
		ring := colourOf(u.team)
		if f.Watches(u.player) {
			ring = white
		}
		s.batch.Circle(u.pos.Add(u.glide), 0.9, 0.06, view.Fade(ring, 0.8))
	}
	s.drawFigure(u.kind, u.team, pose)
	if flash := s.pulse(u.hurtAt, 0.14); flash > 0 {
		s.batch.Sprite(s.sprites.Glow, view.Pose{Pos: pose.Pos, Scale: 4 * u.kind.Stats().Radius, Tint: view.Fade(white, 0.55*flash)})
	}
	s.drawMarks(u, u.pos.Add(u.glide))
}

// drawFigure draws a hero or a minion. The pose's Tint gives the gear's colour, and the opacity of all.
func (s *scene) drawFigure(kind game.Kind, team foretick.Team, pose view.Pose) {
	sp := &s.sprites
	body := [...]view.Sprite{game.Knight: sp.Knight, game.Ranger: sp.Ranger, game.Mage: sp.Mage, game.Soldier: sp.Footman, game.Slinger: sp.Caster}[kind]
	scale := minionScale
	if kind.IsHero() {
		scale = heroScale
	}
	pose.Scale = cmp.Or(pose.Scale, 1) * scale
	cloth := pose
	cloth.Tint = colourOf(team)
	cloth.Tint.A = cmp.Or(pose.Tint.A, 255)
	s.batch.Sprite(body, cloth)
	if kind.IsHero() {
		s.batch.Sprite([...]view.Sprite{game.Knight: sp.KnightGear, game.Ranger: sp.RangerGear, game.Mage: sp.MageGear}[kind], pose)
	}
}

// drawMarks shows a unit's tags, which are all that others are sent of its effects.
func (s *scene) drawMarks(u unit, at geom.Vec2) {
	radius := 2 * u.kind.Stats().Radius
	if u.tags.Has(effects.Immune) {
		s.batch.Disc(at, radius+0.2, view.Fade(gold, 0.3))
		s.batch.Circle(at, radius+0.2, 0.1, gold)
	}
	if u.tags.Has(game.IsSlowed) {
		s.batch.Sprite(s.sprites.Glow, view.Pose{Pos: at, Scale: 2.4 * radius, Tint: view.Fade(frost, 0.25)})
		s.drawSpinningArcs(at, radius, 6, 0.8, frost)
	}
	if u.tags.Has(effects.Silenced) {
		s.drawSpinningArcs(at, 0.8*radius, 2, -3, violet)
	}
	if u.tags.Has(game.IsHasted) {
		for i := -1.0; i <= 1; i++ {
			from := at.Add(xy(-0.6, 0.35*i).Rotate(u.yaw))
			s.batch.Streak(from, from.Sub(heading(u.yaw).Scale(1.3)), 0.07, white, view.Fade(white, 0))
		}
	}
	if u.tags.Has(game.IsPoisoned) {
		s.drawBubbles(at, venom)
	}
	if u.tags.Has(game.IsMending) {
		s.drawBubbles(at.Add(xy(0.15, 0)), green)
	}
	if u.tags.Has(effects.Stunned) {
		for i := range 3 {
			star := heading(7*s.clock + 2.1*float64(i))
			s.batch.Disc(at.Add(xy(0.55*star.X, 0.25*star.Y-0.45)), 0.13, gold)
		}
	}
}

// drawSpinningArcs draws a broken ring that turns at speed radians a second.
func (s *scene) drawSpinningArcs(at geom.Vec2, radius float64, arcs int, speed float64, tint color.NRGBA) {
	each := 2 * math.Pi / float64(arcs)
	for i := range arcs {
		s.batch.Arc(at, radius, speed*s.clock+each*float64(i), 0.6*each, 0.09, tint)
	}
}

func (s *scene) drawBubbles(at geom.Vec2, tint color.NRGBA) {
	for i := range 4 {
		_, risen := math.Modf(1.2*s.clock + 0.37*float64(i))
		s.batch.Disc(at.Add(xy(0.3*float64(i)-0.45, 0.3-1.2*risen)), 0.12, view.Fade(tint, 2*(1-risen)))
	}
}
