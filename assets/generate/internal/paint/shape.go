package paint

import (
	"math"

	"github.com/foretick/foretick/geom"
)

// A Shape is a figure, known by the distance to its edge, negative inside. That
// one function gives smooth edges, outlines and soft shadows alike. Outside the
// figure it must not exceed the true distance, since painting skips that far.
type Shape struct {
	center, reach geom.Vec2
	distance      func(fromCenter geom.Vec2) float64
}

// Rect returns a rectangle by its top left corner, with corners rounded by radius.
func Rect(x, y, w, h, radius float64) Shape {
	half := geom.Vec2{X: w, Y: h}.Scale(0.5)
	return Shape{half.Add(geom.Vec2{X: x, Y: y}), half, func(p geom.Vec2) float64 {
		dx, dy := math.Abs(p.X)-half.X+radius, math.Abs(p.Y)-half.Y+radius
		if dx > 0 && dy > 0 {
			return geom.Vec2{X: dx, Y: dy}.Len() - radius
		}
		return max(dx, dy) - radius
	}}
}

// Disc returns a circle by its centre.
func Disc(x, y, radius float64) Shape { return Line(x, y, x, y, radius+radius) }

// Line returns a stroke with round ends.
func Line(x0, y0, x1, y1, width float64) Shape {
	half, radius := geom.Vec2{X: x1 - x0, Y: y1 - y0}.Scale(0.5), float64(width/2)
	reach := geom.Vec2{X: math.Abs(half.X) + radius, Y: math.Abs(half.Y) + radius}
	return Shape{half.Add(geom.Vec2{X: x0, Y: y0}), reach, func(p geom.Vec2) float64 {
		return p.Dist(half.Scale(geom.Clamp(p.Dot(half)/max(half.LenSq(), 1e-12), -1, 1))) - radius
	}}
}

// Grow returns s with its edge moved outward by d.
func (s Shape) Grow(d float64) Shape {
	return Shape{s.center, s.reach.Add(geom.Vec2{X: d, Y: d}), func(p geom.Vec2) float64 { return s.distance(p) - d }}
}

// Edge returns a band just inside the edge of s.
func (s Shape) Edge(width float64) Shape {
	return Shape{s.center, s.reach, func(p geom.Vec2) float64 {
		d := s.distance(p)
		return max(d, -d-width)
	}}
}

// Move returns s shifted.
func (s Shape) Move(dx, dy float64) Shape {
	s.center = s.center.Add(geom.Vec2{X: dx, Y: dy})
	return s
}

// Within returns the part of s that is inside mask.
func (s Shape) Within(mask Shape) Shape {
	offset := s.center.Sub(mask.center)
	return Shape{s.center, s.reach, func(p geom.Vec2) float64 { return max(s.distance(p), mask.distance(p.Add(offset))) }}
}

// Smear returns all that s passes over while it moves by (dx, dy), as a shadow does.
func (s Shape) Smear(dx, dy float64) Shape {
	const steps = 8
	half := geom.Vec2{X: dx, Y: dy}.Scale(0.5)
	return Shape{s.center.Add(half), s.reach.Add(geom.Vec2{X: math.Abs(half.X), Y: math.Abs(half.Y)}), func(p geom.Vec2) float64 {
		d := math.Inf(1)
		for i := -steps; i <= steps && d > -0.5; i += 2 {
			d = min(d, s.distance(p.Add(half.Scale(float64(i)/steps))))
		}
		return d
	}}
}

// Depth is how far inside s a point lies. It is negative outside.
func (s Shape) Depth(p geom.Vec2) float64 { return -s.distance(p.Sub(s.center)) }

// Stroke returns a line through points, with round ends and joints.
func Stroke(width float64, points ...geom.Vec2) Shape {
	var reach geom.Vec2
	var parts []Shape
	for i, p := range points {
		reach = geom.Vec2{X: max(reach.X, math.Abs(p.X)+width), Y: max(reach.Y, math.Abs(p.Y)+width)}
		if i > 0 {
			parts = append(parts, Line(points[i-1].X, points[i-1].Y, p.X, p.Y, width))
		}
	}
	return Shape{reach: reach, distance: func(p geom.Vec2) float64 {
		d := math.Inf(1)
		for _, part := range parts {
			d = min(d, -part.Depth(p))
		}
		return d
	}}
}
