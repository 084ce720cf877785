package main

import (
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// flash is a glow that is gone at once.
func (s *scene) flash(at geom.Vec2, width float64, tint color.NRGBA) {
	s.sparks.Add(view.Particle{Sprite: s.sprites.Glow, Pose: view.Pose{Pos: at, Scale: width, Tint: tint}, Grow: 3 * width, Life: 0.2})
}

// spray throws sparks all round.
func (s *scene) spray(at geom.Vec2, tint color.NRGBA, count int, speed float64) {
	spark := view.Particle{Sprite: s.sprites.Glow, Pose: view.Pose{Pos: at, Scale: 0.24, Stretch: 2.5, Tint: tint}, Life: 0.45}
	s.sparks.Burst(spark, view.Spray{Count: count, Speed: speed})
}

// puff throws slow clouds.
func (s *scene) puff(at geom.Vec2, tint color.NRGBA, count int, speed float64) {
	cloud := view.Particle{Sprite: s.sprites.Glow, Pose: view.Pose{Pos: at, Scale: 0.8, Tint: tint}, Grow: 1.2, Life: 0.7}
	s.sparks.Burst(cloud, view.Spray{Count: count, Speed: speed})
}

// ripple returns a ring whose radius goes from one length to another.
func ripple(at geom.Vec2, from, to, width float64, tint color.NRGBA) view.Particle {
	const seconds = 0.3
	return view.Particle{Shape: view.ShapeRing, Pose: view.Pose{Pos: at, Scale: from, Tint: tint}, Grow: (to - from) / seconds, Width: width, Life: seconds}
}

// scorch leaves a dark patch on the ground.
func (s *scene) scorch(at geom.Vec2, radius, seconds float64) {
	s.marks.Add(view.Particle{Sprite: s.sprites.Glow, Pose: view.Pose{Pos: at, Scale: 2.4 * radius, Tint: soot}, Life: seconds})
}

func (s *scene) explode(f *view.Frame, at geom.Vec2, radius float64) {
	s.scorch(at, radius, 6)
	s.puff(at, soot, 10, 3*radius)
	s.flash(at, 2.2*radius, flame)
	s.flash(at, 1.2*radius, white)
	s.puff(at, flame, 14, 4*radius)
	s.spray(at, gold, 36, 7*radius)
	s.sparks.Add(ripple(at, 0.4*radius, 1.1*radius, 0.25, gold))
	s.sounds.PlayAt(f, soundBlast, 0.9, at)
	if f.Camera.Sees(at, 0) {
		f.Camera.Shake(0.6)
	}
}

// float sends a few words up from a place. size is in pixels.
func (s *scene) float(at geom.Vec2, text string, size float64, tint color.NRGBA) {
	// It leans to one side, to clear the bars over a unit.
	drift := xy(math.Copysign(4+2*rand.Float64(), rand.Float64()-0.5), -3)
	s.sparks.Add(view.Particle{Shape: view.ShapeText, Text: text, Pose: view.Pose{Pos: at, Scale: size, Tint: tint}, Vel: drift, Life: 0.9})
}
