package main

import (
	"image/color"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/foretick/foretick/examples/scifi-duel/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// offstage is how many metres beyond the screen's edge an effect is still worth making.
const offstage = 30

// A particle is a sprite that drifts, grows and fades.
type particle struct {
	sprite view.Sprite
	view.Pose
	vel       geom.Vec2 // m/s
	grow      float64   // Scale gained a second
	age, life float64   // seconds
	over      bool      // it is drawn over ships
}

func between(lo, hi float64) float64 { return lo + (hi-lo)*rand.Float64() }

func anyWay() float64 { return between(-math.Pi, math.Pi) }

func (s *scene) flash(sprite view.Sprite, at geom.Vec2, tint color.NRGBA, scale, grow, life float64) {
	s.particles = append(s.particles, particle{sprite: sprite, Pose: view.Pose{Pos: at, Scale: scale, Tint: tint}, grow: grow, life: life, over: true})
}

func (s *scene) puff(at, vel geom.Vec2, tint color.NRGBA, scale, life float64) {
	s.particles = append(s.particles, particle{sprite: s.sprites.Glow, Pose: view.Pose{Pos: at, Scale: scale, Tint: tint}, vel: vel, grow: scale, life: life})
}

// sparks throws n streaks outwards, at up to speed m/s.
func (s *scene) sparks(n int, at geom.Vec2, tint color.NRGBA, speed float64) {
	for range n {
		pose := view.Pose{Pos: at, Yaw: anyWay(), Scale: between(0.12, 0.24), Stretch: 4, Tint: tint}
		vel := game.Heading(pose.Yaw).Scale(speed * between(0.3, 1))
		s.particles = append(s.particles, particle{sprite: s.sprites.Glow, Pose: pose, vel: vel, life: between(0.25, 0.7), over: true})
	}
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

func (s *scene) ageParticles(elapsed float64) {
	const drag = 2.5 // a second
	// The old go first, so that at any frame rate each is drawn once.
	s.particles = slices.DeleteFunc(s.particles, func(p particle) bool { return p.age >= p.life })
	for i := range s.particles {
		p := &s.particles[i]
		dt := min(elapsed, p.life/3)
		p.Pos, p.vel = p.Pos.Add(p.vel.Scale(dt)), p.vel.Scale(math.Exp(-drag*dt))
		p.age, p.Scale = p.age+dt, p.Scale+p.grow*dt
	}
}

func (s *scene) drawParticles(over bool) {
	for _, p := range s.particles {
		if p.over == over && p.age < p.life {
			p.Tint = view.Fade(p.Tint, min(1, 1.4*(1-p.age/p.life)))
			s.batch.Sprite(p.sprite, p.Pose)
		}
	}
}
