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
	var shown view.Framing
	shown.Include(own)
	most := float64(furthest)
	least := float64(closest)
	switch f.Context.Mode() {
	case game.Raid:
		shown.Include(own.Sub(own.Scale(1.3).ClampLen(lean)))
	case game.Melee:
		least = meleeHeight
		t := view.LookOf[trim](f.Context, players.PawnOf(w, f.Following))
		if t != nil {
			shown.Include(own.Add(t.vel.Scale(foresight).ClampLen(meleeHeight / 4)))
		}
	}
	for _, p := range s.ranking {
		at, there := s.placeOf(f, players.PawnOf(w, p.Player))
		if there && f.Watches(p.Player) {
			shown.Include(at)
			most = max(most, at.Dist(own)+margin)
		} else if there && f.Context.Mode() == game.Duel {
			shown.Include(own.Add(at.Sub(own).ClampLen(1.3 * lean)))
		}
	}
	height := geom.Clamp(shown.Height(camera, margin/2), least, most)
	if !ok {
		height = furthest
	}
	s.zoom = geom.Lerp(height, s.zoom, math.Exp(-2.5*f.Elapsed))
	camera.Center, camera.Height = s.eye, s.zoom
	camera.Follow(shown.Center(), 0.15, f.Elapsed)
	s.eye = camera.Center
}
