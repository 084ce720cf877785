package main

import (
	"fmt"
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

func between(lo, hi float64) float64 { return lo + (hi-lo)*rand.Float64() }

func (s *scene) puff(at geom.Vec2, tint color.NRGBA, scale, grow, life float64) view.Particle {
	return view.Particle{Sprite: s.sprites.Smoke, Pose: view.Pose{Pos: at, Scale: scale, Tint: tint}, Grow: grow, Life: life}
}

func (s *scene) spark(at geom.Vec2, scale, life float64) view.Particle {
	return view.Particle{Sprite: s.sprites.Spark, Pose: view.Pose{Pos: at, Scale: scale}, Life: life}
}

// tracer is the trail of one pellet.
func tracer(from, to geom.Vec2) view.Particle {
	return view.Particle{Shape: view.ShapeStreak, Pose: view.Pose{Pos: from, Tint: gold}, Reach: to.Sub(from), Width: 0.09, Life: 0.16}
}

// damageNumber floats up from over a victim's head.
func damageNumber(amount float64) view.Particle {
	pose := view.Pose{Pos: xy(0, -0.7), Scale: 18, Tint: gold}
	return view.Particle{Shape: view.ShapeText, Text: fmt.Sprint(math.Round(amount)), Pose: pose, Vel: xy(between(-4, 4), -5), Life: 0.7}
}
