package main

import (
	"image/color"
	"math"

	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/view"
)

// drawSky draws, in pixels, what lies far behind the arena.
func (s *scene) drawSky(camera *view.Camera) {
	size := camera.Screen
	behind := func(x, y, depth float64) geom.Vec2 { return xy(x*size.X, y*size.Y).Sub(camera.Center.Scale(depth)) }
	grow := min(size.X, size.Y) / 720
	s.batch.Sprite(s.sprites.Nebula, view.Pose{Pos: behind(0.27, 0.35, 0.2), Scale: 5.4 * grow, Tint: color.NRGBA{96, 52, 170, 120}})
	s.batch.Sprite(s.sprites.Nebula, view.Pose{Pos: behind(0.75, 0.68, 0.3), Yaw: 2, Scale: 4.4 * grow, Tint: color.NRGBA{20, 110, 150, 110}})
	stars := rng.New(1)
	wrap := func(v, span float64) float64 { return v - span*math.Floor(v/span) }
	for i := range 260 {
		near := stars.Float() * stars.Float()
		at := behind(stars.Float(), stars.Float(), 0.3+2*near)
		at = xy(wrap(at.X, size.X), wrap(at.Y, size.Y))
		tint := view.Fade([...]color.NRGBA{white, ice, white, gold}[i%4], 0.4+0.6*near+0.1*math.Sin(2*s.clock+float64(i)))
		s.batch.Sprite(s.sprites.Flare, view.Pose{Pos: at, Scale: 0.09 + 0.17*near, Tint: tint})
	}
	s.batch.Sprite(s.sprites.Planet, view.Pose{Pos: behind(0.84, 0.26, 0.5), Scale: grow, Tint: color.NRGBA{130, 140, 170, 255}})
}

func (s *scene) drawArena(f *view.Frame) {
	const paintedRadius, beacons = 7, 72
	arena := game.ArenaOf(f.Context.World())
	for i := range beacons {
		turn := 2 * math.Pi / beacons
		from, to := game.Heading(turn*float64(i)).Scale(arena.Radius), game.Heading(turn*float64(i+1)).Scale(arena.Radius)
		s.batch.Line(from, to, 0.3, view.Fade(ice, 0.45))
		s.batch.Sprite(s.sprites.Flare, view.Pose{Pos: from, Scale: 0.45 + 0.15*math.Sin(3*s.clock-float64(i)), Tint: ice})
	}
	rocks := [...]view.Sprite{s.sprites.Rock0, s.sprites.Rock1, s.sprites.Rock2}
	for i, r := range arena.Rocks {
		s.batch.Sprite(rocks[i%len(rocks)], view.Pose{Pos: r.Pos, Yaw: 0.4 * math.Sin(float64(i)), Scale: r.Radius / paintedRadius})
	}
}
