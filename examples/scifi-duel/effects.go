package main

import (
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// offstage is how many metres beyond the screen's edge an effect is still worth making.
const offstage = 30

func between(lo, hi float64) float64 { return lo + (hi-lo)*rand.Float64() }

func anyWay() float64 { return between(-math.Pi, math.Pi) }

func (s *scene) flash(sprite view.Sprite, at geom.Vec2, tint color.NRGBA, scale, grow, life float64) {
	s.over.Add(view.Particle{Sprite: sprite, Pose: view.Pose{Pos: at, Scale: scale, Tint: tint}, Grow: grow, Life: life})
}

func (s *scene) puff(at, vel geom.Vec2, tint color.NRGBA, scale, life float64) {
	s.under.Add(view.Particle{Sprite: s.sprites.Glow, Pose: view.Pose{Pos: at, Scale: scale, Tint: tint}, Vel: vel, Grow: scale, Life: life})
}

// sparks throws n streaks outwards, at up to speed m/s.
func (s *scene) sparks(n int, at geom.Vec2, tint color.NRGBA, speed float64) {
	spark := view.Particle{Sprite: s.sprites.Glow, Pose: view.Pose{Pos: at, Scale: 0.18, Stretch: 4, Tint: tint}, Life: 0.5}
	s.over.Burst(spark, view.Spray{Count: n, Speed: speed})
}

// explode makes a fireball of about a radius in metres.
func (s *scene) explode(at geom.Vec2, radius float64) {
	const wave, bubbleRadius = 0.35, 4 // seconds and m
	for i := range 12 {
		way := game.Heading(anyWay()).Scale(radius * between(0.2, 1))
		s.puff(at, way.Scale(2), view.Fade(soot, 0.6), radius/6, 1.4)
		s.flash(s.sprites.Glow, at.Add(way.Scale(0.45)), [...]color.NRGBA{red, flame, gold}[i/4], radius/7, radius/3, between(0.25, 0.6))
	}
	s.flash(s.sprites.Bubble, at, gold, 0.2, radius/bubbleRadius/wave, wave)
	s.flash(s.sprites.Flare, at, white, radius/2.2, 0, 0.2)
	s.sparks(int(3*radius), at, gold, 7*radius)
}
