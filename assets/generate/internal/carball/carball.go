// Package carball is the art of Car-Ball: its sprites and its sounds.
package carball

import (
	"math"

	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/paint"
	"github.com/foretick/foretick/geom"
)

const pixelsPerMetre = 32

const (
	tyre  paint.Color = 0x15171d
	glass paint.Color = 0x16233a
	lamp  paint.Color = 0xfff6cf
	brake paint.Color = 0xff3b30
)

// Generate adds the game's files.
func Generate(files pack.Files) error {
	addSounds(files)
	return files.Atlas("sprites/carball.png", "car-ball", pixelsPerMetre, []pack.Sprite{
		pack.Centred("CarShadow", "under a car", 128, 88, drawCarShadow),
		pack.Centred("Tyre", "under a car's body, at each corner", 28, 16, drawTyre),
		pack.Centred("CarBody", "3 m by 1.8 m, to tint", 100, 64, drawCarBody),
		pack.Centred("CarTrim", "over CarBody", 104, 64, drawCarTrim),
		pack.Centred("Ball", "1 m in radius, with no markings", 68, 68, drawBall),
		pack.Centred("BallPatch", "one of the ball's dark panels, seen square on", 28, 28, drawBallPatch),
		pack.Centred("BallShine", "over the ball and its panels, lit from the top left", 68, 68, drawBallShine),
		pack.Centred("Glow", "1 m in radius, to tint", 68, 68, drawGlow),
		pack.Centred("Bolt", "the sign on a boost pad, to tint", 40, 48, drawBolt),
	})
}

func drawCarShadow(c paint.Canvas) {
	c.Soft(paint.Rect(-1.55, -0.95, 3.1, 1.9, 0.5), paint.Black.Alpha(55), 0.35)
}

func drawTyre(c paint.Canvas) {
	c.Fill(paint.Rect(-0.36, -0.19, 0.72, 0.38, 0.12), tyre)
	c.Fill(paint.Rect(-0.2, -0.19, 0.4, 0.38, 0.02), tyre.Shade(14))
}

func drawCarBody(c paint.Canvas) {
	const paintwork paint.Color = 0xe4e4e4
	c.Outlined(paint.Rect(-1.48, -0.76, 2.98, 1.52, 0.42), paintwork)
	c.Soft(paint.Rect(0.62, -0.45, 0.72, 0.9, 0.25), paint.White, 0.15)
	c.Fill(paint.Rect(-0.7, -0.5, 0.85, 1, 0.15), paint.White)
}

func drawCarTrim(c paint.Canvas) {
	c.Fill(paint.Polygon(geom.Vec2{X: 0.15, Y: -0.48}, geom.Vec2{X: 0.56, Y: -0.56}, geom.Vec2{X: 0.66}, geom.Vec2{X: 0.56, Y: 0.56}, geom.Vec2{X: 0.15, Y: 0.48}), glass)
	c.Fill(paint.Line(0.42, -0.36, 0.46, -0.05, 0.08), paint.White.Alpha(45))
	c.Fill(paint.Rect(-0.95, -0.46, 0.27, 0.92, 0.08), glass)
	for _, side := range [...]float64{-1, 1} {
		c.Fill(paint.Line(-0.62, 0.59*side, 0.2, 0.6*side, 0.11), glass)
		c.Fill(paint.Line(0.76, 0.13*side, 1.4, 0.13*side, 0.13), paint.White.Alpha(90))
		c.Fill(paint.Line(-0.58, 0.13*side, 0.06, 0.13*side, 0.13), paint.White.Alpha(90))
		c.Fill(paint.Line(1.36, 0.38*side, 1.25, 0.58*side, 0.16), lamp)
		c.Fill(paint.Line(-1.2, 0.38*side, -1.2, 0.58*side, 0.1), brake)
	}
	c.Outlined(paint.Rect(-1.54, -0.86, 0.27, 1.72, 0.06), tyre.Shade(18))
}

func drawBall(c paint.Canvas) { c.Fill(paint.Disc(0, 0, 1), 0xf4f6fa) }

func drawBallPatch(c paint.Canvas) {
	var corners [5]geom.Vec2
	for i := range corners {
		corners[i] = geom.Vec2{X: 0.36}.Rotate(2 * math.Pi * float64(i) / 5)
	}
	c.Fill(paint.Polygon(corners[:]...), 0x222838)
}

func drawBallShine(c paint.Canvas) {
	ball := paint.Disc(0, 0, 1)
	c.Fill(ball.Edge(0.24), paint.Black.Alpha(12))
	c.Fill(ball.Edge(0.13), paint.Black.Alpha(18))
	c.Fill(ball.Edge(0.05), paint.Black.Alpha(70))
	c.Soft(paint.Disc(-0.33, -0.36, 0.22), paint.White.Alpha(55), 0.4)
}

func drawGlow(c paint.Canvas) { c.Soft(paint.Disc(0, 0, 0.5), paint.White, 1) }

func drawBolt(c paint.Canvas) {
	c.Fill(paint.Polygon(
		geom.Vec2{X: 0.2, Y: -0.68}, geom.Vec2{X: -0.42, Y: 0.12}, geom.Vec2{X: -0.05, Y: 0.12},
		geom.Vec2{X: -0.2, Y: 0.68}, geom.Vec2{X: 0.42, Y: -0.12}, geom.Vec2{X: 0.05, Y: -0.12},
	), paint.White)
}
