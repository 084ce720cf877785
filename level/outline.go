package level

import (
	"math"
	"slices"

	"github.com/foretick/foretick/geom"
)

// ellipseCorners is how many sides stand in for an ellipse that is not a circle.
const ellipseCorners = 24

func stretch(p, by geom.Vec2) geom.Vec2 {
	return geom.Vec2{X: float64(p.X * by.X), Y: float64(p.Y * by.Y)}
}

func extent(points []geom.Vec2) (lo, hi geom.Vec2) {
	lo, hi = points[0], points[0]
	for _, p := range points {
		lo, hi = geom.Vec2{X: min(lo.X, p.X), Y: min(lo.Y, p.Y)}, geom.Vec2{X: max(hi.X, p.X), Y: max(hi.Y, p.Y)}
	}
	return lo, hi
}

// Outline returns the corners of o where they lie on the map, with a curve as a few straight
// sides. A point and a polyline enclose nothing, and have none.
func (o *Object) Outline() []geom.Vec2 {
	if o.Shape == Point || o.Shape == Polyline {
		return nil
	}
	return o.outlines(0)[0]
}

// outlines returns the closed figures that make up o. A polyline is given a thickness.
func (o *Object) outlines(thickness float64) [][]geom.Vec2 {
	var unit []geom.Vec2
	switch o.Shape {
	case Polygon:
		return [][]geom.Vec2{slices.Clone(o.Points)}
	case Polyline:
		var planks [][]geom.Vec2
		for i := 1; i < len(o.Points); i++ {
			along := o.Points[i].Sub(o.Points[i-1]).Normalize().Scale(thickness / 2)
			across := geom.Vec2{X: -along.Y, Y: along.X}
			a, b := o.Points[i-1].Sub(along), o.Points[i].Add(along)
			planks = append(planks, []geom.Vec2{a.Sub(across), b.Sub(across), b.Add(across), a.Add(across)})
		}
		return planks
	case Rectangle:
		unit = []geom.Vec2{{X: -0.5, Y: -0.5}, {X: 0.5, Y: -0.5}, {X: 0.5, Y: 0.5}, {X: -0.5, Y: 0.5}}
	case Capsule:
		return [][]geom.Vec2{o.capsuleOutline()}
	case Ellipse:
		for i := range ellipseCorners {
			unit = append(unit, geom.Vec2{X: 0.5}.Rotate(float64(float64(i)*(2*math.Pi/ellipseCorners))))
		}
	}
	for i, p := range unit {
		unit[i] = o.Center.Add(stretch(p, o.Size).Rotate(o.Yaw))
	}
	return [][]geom.Vec2{unit}
}

// capsuleOutline is a circle cut in four, with the quarters moved apart along the longer side.
func (o *Object) capsuleOutline() (outline []geom.Vec2) {
	const perQuarter = ellipseCorners / 4
	diameter := min(o.Size.X, o.Size.Y)
	apart := o.Size.Sub(geom.Vec2{X: diameter, Y: diameter})
	for quarter, side := range [...]geom.Vec2{{X: 0.5, Y: 0.5}, {X: -0.5, Y: 0.5}, {X: -0.5, Y: -0.5}, {X: 0.5, Y: -0.5}} {
		for i := range perQuarter + 1 {
			angle := float64(float64(quarter*perQuarter+i) * (2 * math.Pi / ellipseCorners))
			rim := geom.Vec2{X: diameter}.Scale(0.5).Rotate(angle)
			outline = append(outline, o.Center.Add(stretch(side, apart).Add(rim).Rotate(o.Yaw)))
		}
	}
	return outline
}

// tidy drops repeated corners and winds an outline as geom.Prism wants. It
// returns nil for an outline with no area.
func tidy(points []geom.Vec2) []geom.Vec2 {
	same := func(a, b geom.Vec2) bool { return a.Sub(b).LenSq() < 1e-14 }
	points = slices.CompactFunc(points, same)
	if n := len(points); n > 1 && same(points[0], points[n-1]) {
		points = points[:n-1]
	}
	var signed, swept float64
	for i := 2; i < len(points); i++ {
		area := points[i-1].Sub(points[0]).Cross(points[i].Sub(points[0]))
		signed, swept = signed+area, swept+math.Abs(area)
	}
	if swept < 1e-9 {
		return nil
	}
	if signed < 0 {
		slices.Reverse(points)
	}
	return points
}

// convex reports whether a tidy outline turns only one way, and only once round.
func convex(points []geom.Vec2) bool {
	n, laps := len(points), 0
	for i := range points {
		in, out := points[(i+1)%n].Sub(points[i]), points[(i+2)%n].Sub(points[(i+1)%n])
		if turn := in.Cross(out); turn < 0 || turn == 0 && in.Dot(out) < 0 {
			return false
		}
		if in.Y < 0 && out.Y >= 0 {
			laps++
		}
	}
	return laps == 1
}

// trapezoids cuts any outline into convex pieces, along a horizontal line
// through each corner. Unlike triangulating, it cannot fail on a polygon that
// touches or crosses itself, as hand-drawn ones do.
func trapezoids(points []geom.Vec2, yield func([]geom.Vec2)) {
	levels := make([]float64, len(points))
	for i, p := range points {
		levels[i] = p.Y
	}
	slices.Sort(levels)
	levels = slices.Compact(levels)
	var tops, bottoms []float64
	for row := 1; row < len(levels); row++ {
		y0, y1 := levels[row-1], levels[row]
		tops, bottoms = tops[:0], bottoms[:0]
		for i, a := range points {
			b := points[(i+1)%len(points)]
			if min(a.Y, b.Y) <= y0 && max(a.Y, b.Y) >= y1 {
				tops = append(tops, geom.Lerp(a.X, b.X, (y0-a.Y)/(b.Y-a.Y)))
				bottoms = append(bottoms, geom.Lerp(a.X, b.X, (y1-a.Y)/(b.Y-a.Y)))
			}
		}
		slices.Sort(tops)
		slices.Sort(bottoms)
		for i := 1; i < len(tops); i += 2 {
			piece := tidy([]geom.Vec2{{X: tops[i-1], Y: y0}, {X: tops[i], Y: y0}, {X: bottoms[i], Y: y1}, {X: bottoms[i-1], Y: y1}})
			if piece != nil {
				yield(piece)
			}
		}
	}
}
