package main

import (
	"math"

	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/players"
	"github.com/foretick/foretick/view"
)

// moveCamera frames the watched ships, and leans towards what they are fighting.
// In a melee that is everyone, so it looks ahead of the followed ship instead.
func (s *scene) moveCamera(f *view.Frame) {
	const closest, furthest, margin, lean = 76, 150, 60, 80 // m
	const meleeHeight, foresight = 120, 0.7                 // m and seconds
	w, camera := f.Context.World(), &f.Camera
	own, ok := s.placeOf(f, players.PawnOf(w, f.Following))
	low, high, most := own, own, float64(furthest)
	include := func(p geom.Vec2) {
		low, high = xy(min(low.X, p.X), min(low.Y, p.Y)), xy(max(high.X, p.X), max(high.Y, p.Y))
	}
	least := float64(closest)
	switch f.Context.Mode() {
	case game.Raid:
		include(own.Sub(own.Scale(1.3).ClampLen(lean)))
	case game.Melee:
		least = meleeHeight
		t := trimOf(w, players.PawnOf(w, f.Following))
		if t != nil {
			include(own.Add(t.vel.Scale(foresight).ClampLen(meleeHeight / 4)))
		}
	}
	for _, p := range s.ranking {
		at, there := s.placeOf(f, players.PawnOf(w, p.Player))
		if there && s.watches(p.Player) {
			include(at)
			most = max(most, at.Dist(own)+margin)
		} else if there && f.Context.Mode() == game.Duel {
			include(own.Add(at.Sub(own).ClampLen(1.3 * lean)))
		}
	}
	height := geom.Clamp(max(high.Y-low.Y+margin, (high.X-low.X+margin)*camera.Screen.Y/max(camera.Screen.X, 1)), least, most)
	if !ok {
		height = furthest
	}
	s.zoom = geom.Lerp(height, s.zoom, math.Exp(-2.5*f.Elapsed))
	camera.Center, camera.Height = s.eye, s.zoom
	camera.Follow(low.Lerp(high, 0.5), 0.15, f.Elapsed)
	s.eye = camera.Center
}
