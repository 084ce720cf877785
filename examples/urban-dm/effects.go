package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// maxMarks bounds the stains on the ground.
const maxMarks = 200

// A particle is a sprite that drifts, grows and fades.
type particle struct {
	sprite view.Sprite
	view.Pose
	vel       geom.Vec2 // m/s, which drag soon takes away
	grow      float64   // Scale gained a second
	age, life float64   // seconds
}

// A tracer is the trail of one pellet.
type tracer struct {
	from, to geom.Vec2
	age      float64
}

const tracerLife = 0.16 // seconds

// effects are the fleeting things that events leave behind.
type effects struct {
	marks, sparks []particle // under people, and over them
	tracers       []tracer
}

func between(lo, hi float64) float64 { return lo + (hi-lo)*rand.Float64() }

func anyWay() float64 { return between(-math.Pi, math.Pi) }

func (e *effects) mark(p particle) {
	if len(e.marks) == maxMarks {
		e.marks = slices.Delete(e.marks, 0, 1)
	}
	e.marks = append(e.marks, p)
}

// burst throws n copies of p at up to speed m/s, within spread radians of yaw.
func (e *effects) burst(n int, p particle, yaw, spread, speed float64) {
	for range n {
		one := p
		one.vel = heading(yaw + between(-spread, spread)).Scale(speed * between(0.25, 1))
		one.Yaw, one.Scale, one.life = anyWay(), p.Scale*between(0.7, 1.3), p.life*between(0.6, 1.2)
		e.sparks = append(e.sparks, one)
	}
}

func (e *effects) update(elapsed float64) {
	const drag = 5 // a second
	for _, list := range []*[]particle{&e.marks, &e.sparks} {
		// The old go first, so that at any frame rate each is drawn once.
		*list = slices.DeleteFunc(*list, func(p particle) bool { return p.age >= p.life })
		for i := range *list {
			p := &(*list)[i]
			dt := min(elapsed, p.life/3)
			p.Pos, p.vel = p.Pos.Add(p.vel.Scale(dt)), p.vel.Scale(math.Exp(-drag*dt))
			p.age, p.Scale = p.age+dt, p.Scale+p.grow*dt
		}
	}
	e.tracers = slices.DeleteFunc(e.tracers, func(t tracer) bool { return t.age >= tracerLife })
	for i := range e.tracers {
		e.tracers[i].age += min(elapsed, tracerLife/3)
	}
}

func drawParticles(b *view.Batch, list []particle) {
	for _, p := range list {
		p.Tint = view.Fade(p.Tint, 2*(1-p.age/p.life))
		b.Sprite(p.sprite, p.Pose)
	}
}

func (e *effects) drawMarks(b *view.Batch) { drawParticles(b, e.marks) }

func (e *effects) drawSparks(b *view.Batch) {
	for _, t := range e.tracers {
		done := t.age / tracerLife
		b.Streak(t.from.Lerp(t.to, done*done), t.to, 0.09, view.Fade(gold, 0.4*(1-done)), view.Fade(gold, 1.3*(1-done)))
	}
	drawParticles(b, e.sparks)
}
