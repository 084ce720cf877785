package main

import (
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/examples/car-ball/game"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/view"
)

const lineWidth = 0.22 // m

// drawPitch draws all that lies under the cars. The screen is cleared to the grass, and the rest painted
// round it, since software rendering pays for every pixel of a triangle and little for a clear.
func (s *scene) drawPitch(screen *ebiten.Image, f *view.Frame) {
	screen.Fill(grass)
	s.drawStripes()
	s.drawMarkings()
	s.drawSurround()
	s.drawCrowd(f)
	for _, team := range game.Teams() {
		s.drawEnd(team)
	}
}

// box fills the rectangle between two opposite corners.
func (s *scene) box(a, b geom.Vec2, c color.NRGBA) {
	s.batch.Polygon(c, a, geom.Vec2{X: b.X, Y: a.Y}, b, geom.Vec2{X: a.X, Y: b.Y})
}

// trace draws a line through points.
func (s *scene) trace(width float64, c color.NRGBA, points ...geom.Vec2) {
	for i := 1; i < len(points); i++ {
		s.batch.Line(points[i-1], points[i], width, c)
	}
}

func (s *scene) drawStripes() {
	const width = game.HalfLength / 8
	for x := -game.HalfLength; x < game.HalfLength; x += 2 * width {
		s.box(geom.Vec2{X: x, Y: -game.HalfWidth}, geom.Vec2{X: x + width, Y: game.HalfWidth}, mownGrass)
	}
}

func (s *scene) drawMarkings() {
	const circle, areaDepth, halfArea = 7, 11, 12 // m
	s.trace(lineWidth, chalk, geom.Vec2{Y: -game.HalfWidth}, geom.Vec2{Y: game.HalfWidth})
	s.batch.Circle(geom.Vec2{}, circle, lineWidth, chalk)
	s.batch.Disc(geom.Vec2{}, 0.4, chalk)
	for _, team := range game.Teams() {
		end := -game.Forward(team)
		line := end * game.HalfLength
		edge := end * (game.HalfLength - areaDepth)
		s.box(geom.Vec2{X: line, Y: -halfArea}, geom.Vec2{X: edge, Y: halfArea}, view.Fade(teamColour(team), 0.16))
		s.trace(lineWidth, chalk, geom.Vec2{X: line, Y: -halfArea}, geom.Vec2{X: edge, Y: -halfArea}, geom.Vec2{X: edge, Y: halfArea}, geom.Vec2{X: line, Y: halfArea})
		s.batch.Arc(geom.Vec2{X: edge}, 4.5, end*math.Pi/2, math.Pi, lineWidth, chalk)
	}
}

// drawSurround covers all that is outside the walls.
func (s *scene) drawSurround() {
	const far = 200 // m, beyond the edge of any window
	for _, sign := range [...]float64{-1, 1} {
		s.box(geom.Vec2{X: -far, Y: sign * game.HalfWidth}, geom.Vec2{X: far, Y: sign * far}, concrete)
		s.box(geom.Vec2{X: sign * game.HalfLength, Y: -game.HalfWidth}, geom.Vec2{X: sign * far, Y: game.HalfWidth}, concrete)
	}
}

// drawEnd draws the walls of a team's half, and the ground of its goal.
func (s *scene) drawEnd(team foretick.Team) {
	end := -game.Forward(team)
	mouth := geom.Vec2{X: end * game.HalfLength, Y: -game.HalfGoal}
	s.box(mouth, geom.Vec2{X: end * (game.HalfLength + game.GoalDepth), Y: game.HalfGoal}, goalGround)
	s.trace(lineWidth, white, mouth, geom.Vec2{X: mouth.X, Y: game.HalfGoal})
	s.drawWall(geom.Vec2{X: end, Y: -1}, teamColour(team))
	s.drawWall(geom.Vec2{X: end, Y: 1}, teamColour(team))
}

// drawWall draws the wall of one quarter of the pitch, whose signs are those of quarter.
func (s *scene) drawWall(quarter geom.Vec2, light color.NRGBA) {
	const thickness, lightWidth = 1.0, 0.3 // m
	mirror := func(x, y float64) geom.Vec2 { return geom.Vec2{X: x * quarter.X, Y: y * quarter.Y} }
	const back = game.HalfLength + game.GoalDepth
	points := append(make([]geom.Vec2, 0, 16), mirror(back, 0), mirror(back, game.HalfGoal), mirror(game.HalfLength, game.HalfGoal))
	corner := game.Corner()
	for i, p := range corner {
		points = append(points, mirror(p.X, p.Y))
		if i > 0 {
			s.batch.Polygon(concrete, mirror(game.HalfLength, game.HalfWidth), mirror(corner[i-1].X, corner[i-1].Y), mirror(p.X, p.Y))
		}
	}
	points = append(points, mirror(0, game.HalfWidth))
	var lastOut geom.Vec2
	for i := 1; i < len(points); i++ {
		along := points[i].Sub(points[i-1]).Normalize()
		out := geom.Vec2{X: along.Y, Y: -along.X}.Scale(quarter.X * quarter.Y * thickness)
		s.batch.Polygon(barrier, points[i-1], points[i], points[i].Add(out), points[i-1].Add(out))
		// A wedge closes the gap where this piece turns from the last.
		s.batch.Polygon(barrier, points[i-1], points[i-1].Add(lastOut), points[i-1].Add(out))
		lastOut = out
	}
	s.trace(lightWidth, light, points...)
	s.batch.Disc(mirror(game.HalfLength+0.2, game.HalfGoal+0.2), 0.45, white)
}

// drawNets draws over whatever is in the goals.
func (s *scene) drawNets() {
	const mesh, thread = 1.0, 0.06 // m
	for _, team := range game.Teams() {
		end := -game.Forward(team)
		tint := view.Fade(teamColour(team), 0.5)
		front := end * game.HalfLength
		back := end * (game.HalfLength + game.GoalDepth)
		for y := mesh - game.HalfGoal; y < game.HalfGoal; y += mesh {
			s.batch.Line(geom.Vec2{X: front, Y: y}, geom.Vec2{X: back, Y: y}, thread, tint)
		}
		for depth := mesh; depth < game.GoalDepth; depth += mesh {
			x := front + end*depth
			s.batch.Line(geom.Vec2{X: x, Y: -game.HalfGoal}, geom.Vec2{X: x, Y: game.HalfGoal}, thread, tint)
		}
	}
}

// drawCrowd fills the stands along the sides. A team's fans sit at its end, and jump when it scores.
func (s *scene) drawCrowd(f *view.Frame) {
	const rows, seats, spacing, firstRow = 4, 76, 1.05, game.HalfWidth + 2 // and m, twice
	random := rng.New(1)                                                   // the same crowd in every frame
	for i := range 2 * rows * seats {
		row := i / seats
		seat := geom.Vec2{X: (float64(i%seats) - seats/2 + random.Range(0.3, 0.7)) * spacing, Y: firstRow + float64(row/2)*spacing}
		if row%2 == 0 {
			seat.Y = -seat.Y
		}
		team := game.Blue
		if seat.X > random.Range(-12, 12) {
			team = game.Orange
		}
		shirt := view.Fade(teamColour(team), random.Range(0.15, 0.7))
		if s.cheering() && team == s.goal.Team {
			seat.Y += 0.2 * math.Sin(14*s.clock+float64(i))
		}
		if f.Camera.Sees(seat, 1) {
			s.batch.Sprite(s.sprites.Ball, view.Pose{Pos: seat, Scale: 0.34, Tint: shirt})
		}
	}
}
