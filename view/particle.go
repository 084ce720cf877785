package view

import (
	"image/color"

	"github.com/foretick/foretick/geom"
)

// A Shape is what a particle is drawn as.
type Shape uint8

// The shapes. Lengths are in the world's units.
const (
	// ShapeSprite is its Sprite, in its Pose.
	ShapeSprite Shape = iota
	// ShapeSquare is a plain square with sides of Width.
	ShapeSquare
	// ShapeRing is a circle with a radius of Scale, in a line of Width.
	ShapeRing
	// ShapeStreak is a line of Width from Pos to Pos+Reach, whose tail catches up with its head.
	ShapeStreak
	// ShapeWedge is a triangle from Pos to a side of Width at Pos+Reach.
	ShapeWedge
	// ShapeText is its Text, centred on Pos and Scale pixels high. Particles.DrawText draws it.
	ShapeText
)

// A Particle is a picture that drifts and grows, and fades in the second half of its life.
type Particle struct {
	Shape  Shape
	Sprite Sprite
	Text   string
	// Pose has the place and the Tint of every shape.
	Pose
	Reach geom.Vec2
	Width float64
	// Vel is in units a second, and Grow is what Scale gains in a second.
	Vel  geom.Vec2
	Grow float64
	// Life is in seconds.
	Life float64
}

// fading returns the particle's pose when a share of its life is done.
func (p *Particle) fading(done float64) Pose {
	pose := p.Pose
	if pose.Tint == (color.NRGBA{}) {
		pose.Tint = color.NRGBA{255, 255, 255, 255}
	}
	pose.Tint = Fade(pose.Tint, 2*(1-done))
	return pose
}

func (p *Particle) draw(b *Batch, pose Pose, done float64) {
	end := pose.Pos.Add(p.Reach)
	switch p.Shape {
	case ShapeSprite:
		b.Sprite(p.Sprite, pose)
	case ShapeSquare:
		size := geom.Vec2{X: p.Width, Y: p.Width}
		b.Rect(pose.Pos.Sub(size.Scale(0.5)), size, pose.Tint)
	case ShapeRing:
		b.Circle(pose.Pos, max(pose.Scale, 0), p.Width, pose.Tint)
	case ShapeStreak:
		b.Streak(pose.Pos.Lerp(end, done*done), end, p.Width, Fade(pose.Tint, 0.3), pose.Tint)
	case ShapeWedge:
		side := geom.Vec2{X: -p.Reach.Y, Y: p.Reach.X}.Normalize().Scale(p.Width / 2)
		b.Polygon(pose.Tint, pose.Pos, end.Add(side), end.Sub(side))
	case ShapeText:
	}
}
