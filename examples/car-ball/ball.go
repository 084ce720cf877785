package main

import (
	"math"

	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/view"
)

// A ballLook has the ball roll. The simulation's ball is a disc, which only slides.
type ballLook struct {
	pos geom.Vec2
	// patches are the unit vectors to the middles of its dark panels.
	patches [12]geom.Vec3
}

// newBallLook puts the panels on the corners of an icosahedron.
func newBallLook(pos geom.Vec2) ballLook {
	look := ballLook{pos: pos}
	short := 1 / math.Hypot(1, math.Phi)
	long := math.Phi * short
	for i, sign := range [...]geom.Vec2{{X: 1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: 1}, {X: -1, Y: -1}} {
		a := sign.X * short
		b := sign.Y * long
		look.patches[3*i] = geom.Vec3{Y: a, Z: b}
		look.patches[3*i+1] = geom.Vec3{X: a, Y: b}
		look.patches[3*i+2] = geom.Vec3{X: b, Z: a}
	}
	return look
}

// rollTo turns the panels as far as the ball has rolled.
func (l *ballLook) rollTo(pos geom.Vec2) {
	moved := pos.Sub(l.pos)
	way := moved.Normalize()
	for i, p := range l.patches {
		along := p.XY().Dot(way)
		turned := geom.Vec2{X: along, Y: p.Z}.Rotate(-moved.Len() / game.BallRadius)
		l.patches[i] = p.XY().Add(way.Scale(turned.X - along)).WithZ(turned.Y)
	}
	l.pos = pos
}

func (s *scene) rollBall(f *view.Frame) {
	const fast, teleported = 18, 80 // m/s
	for ball := range view.Each[game.Ball](f.Context) {
		look := view.AddLook(f.Context, ball.Entity, newBallLook(ball.Pos))
		moved := ball.Pos.Sub(look.pos)
		if moved.Len() > fast*f.Elapsed && moved.Len() < teleported*f.Elapsed {
			pose := view.Pose{Pos: look.pos, Yaw: moved.Angle(), Scale: 1.1, Stretch: 1 + moved.Len(), Tint: view.Fade(white, 0.2)}
			s.marks.Add(view.Particle{Sprite: s.sprites.Glow, Pose: pose, Grow: -2, Life: 0.35})
		}
		look.rollTo(ball.Pos)
	}
}

func (s *scene) drawBall(f *view.Frame) {
	const horizon = 0.25 // the height on the ball below which a panel is out of sight
	for ball := range view.Each[game.Ball](f.Context) {
		s.batch.Sprite(s.sprites.Glow, view.Pose{Pos: ball.Pos.Add(shadowOffset.Scale(1.8)), Scale: 1.7, Tint: view.Fade(ink, 0.6)})
		s.batch.Sprite(s.sprites.Ball, view.Pose{Pos: ball.Pos})
		for _, p := range view.AddLook(f.Context, ball.Entity, newBallLook(ball.Pos)).patches {
			if p.Z > horizon {
				s.batch.Sprite(s.sprites.BallPatch, view.Pose{Pos: ball.Pos.Add(p.XY().Scale(0.92)), Yaw: p.XY().Angle(), Stretch: p.Z})
			}
		}
		s.batch.Sprite(s.sprites.BallShine, view.Pose{Pos: ball.Pos})
	}
}
