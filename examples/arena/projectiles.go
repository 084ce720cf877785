package main

import (
	"cmp"
	"image/color"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/projectiles"
	"github.com/foretick/foretick/view"
)

// A missile says how a kind of projectile looks. Lengths are in metres.
type missile struct {
	// An arrow is drawn as one, and anything else as an orb.
	arrow              bool
	scale, trail, wide float64
	// The zero tint is its team's colour.
	tint color.NRGBA
}

var missiles = map[projectiles.ID]missile{
	game.Arrow:     {arrow: true, scale: 1, trail: 1.2, wide: 0.06, tint: white},
	game.Spark:     {scale: 1, trail: 1, wide: 0.1, tint: violet},
	game.Shell:     {scale: 1.9, trail: 1.8, wide: 0.3},
	game.Dart:      {arrow: true, scale: 0.9, trail: 1.8, wide: 0.2, tint: venom},
	game.LongArrow: {arrow: true, scale: 1.8, trail: 3, wide: 0.3, tint: gold},
	game.Volley:    {arrow: true, scale: 1.4, trail: 1.8, wide: 0.24, tint: flame},
	game.Frost:     {scale: 2, trail: 2.2, wide: 0.4, tint: frost},
}

// A flight is the look of a projectile: where it was first seen, so that its trail begins there.
type flight struct{ from geom.Vec2 }

func (s *scene) drawProjectiles(f *view.Frame) {
	c := f.Context
	for shot := range view.OnScreen[projectiles.Projectile](f, 4) {
		if !s.sight.sees(shot.Entity) || projectiles.Spent(c.World(), shot.Entity) {
			continue
		}
		m, pose := missiles[shot.Value.Kind], shot.Pose()
		tint := cmp.Or(m.tint, colourOf(c.TeamOf(shot.Entity)))
		flown := view.AddLook(c, shot.Entity, flight{shot.Pos}).from.Dist(shot.Pos)
		s.batch.Streak(shot.Pos.Sub(heading(shot.Yaw).Scale(min(m.trail, flown))), shot.Pos, m.wide, view.Fade(tint, 0), view.Fade(tint, 0.8))
		pose.Scale = m.scale
		if m.arrow {
			s.batch.Sprite(s.sprites.Arrow, pose)
			continue
		}
		pose.Tint = tint
		s.batch.Sprite(s.sprites.Orb, pose)
		s.batch.Sprite(s.sprites.Glow, view.Pose{Pos: shot.Pos, Scale: 0.4 * m.scale})
	}
}

func (s *scene) impact(f *view.Frame, e foretick.Event[projectiles.Impact]) {
	at, m := e.Value.Pos.XY(), missiles[e.Value.Kind]
	tint, sight := cmp.Or(m.tint, flame), sightOf(f)
	if e.Value.Missed {
		// The projectile has gone, so it is the place that must be in sight.
		if sight.seesPlace(at) {
			s.spray(at, tint, 4, 3)
		}
		return
	}
	if !sight.sees(e.Source) {
		return
	}
	s.flash(at, m.scale, tint)
	s.spray(at, tint, int(5*m.scale), 5*m.scale)
	s.sounds.PlayAt(f, soundHit, 0.2*m.scale, at)
}
