package main

import (
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/arena/game"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/systems/abilities"
	"github.com/foretick/foretick/view"
)

// drawTerrain draws the map, and leaves the batch on the camera.
func (s *scene) drawTerrain(dst *ebiten.Image, camera *view.Camera) {
	dst.Fill(forest)
	s.tiles.Draw(dst, camera)
	s.batch.Camera = camera
	if len(s.level.Layers()) == 0 {
		s.outline("wall", grey)
		s.outline("brush", green)
	}
}

// outline is for a map that has no art yet.
func (s *scene) outline(class string, tint color.NRGBA) {
	for _, o := range s.level.Objects(class) {
		corners := o.Outline()
		for i, corner := range corners {
			s.batch.Line(corner, corners[(i+1)%len(corners)], 0.2, tint)
		}
	}
}

// drawHomes draws each shop, and the ring in which its team heals and buys.
func (s *scene) drawHomes(f *view.Frame) {
	for team := foretick.Team(1); team <= 2; team++ {
		base := game.BaseOf(f.Context.World(), team)
		if !f.Camera.Sees(base.Shop, game.HomeRadius) {
			continue
		}
		s.batch.Circle(base.Shop, game.HomeRadius, 0.08, view.Fade(colourOf(team), 0.55+0.2*math.Sin(2*s.clock)))
		s.batch.Sprite(s.sprites.Shop, view.Pose{Pos: base.Shop, Yaw: base.Core.Sub(base.Shop).Angle(), Scale: 0.85})
	}
}

// drawTowerRanges fades in the reach of an enemy tower as the followed hero comes near it.
func (s *scene) drawTowerRanges(f *view.Frame) {
	const fadeOver = 4 // metres
	c := f.Context
	hero, ok := view.PlaceOf(c, players.PawnOf(c.World(), f.Following))
	if !ok {
		return
	}
	bombard, _ := abilities.Of(c.Game(), game.Bombard)
	for _, u := range s.units {
		beyond := u.pos.Dist(hero) - bombard.Range
		if u.kind != game.Tower || u.dead || u.team == c.TeamOfPlayer(f.Following) || beyond > fadeOver {
			continue
		}
		tint := gold
		if beyond < game.Knight.Stats().Radius {
			tint = red
		}
		s.batch.Circle(u.pos, bombard.Range, 0.1, view.Fade(tint, 0.8*(1-beyond/fadeOver)))
	}
}
