package paint

import (
	"math"

	"github.com/foretick/foretick/geom"
)

// Polygon returns the figure with these corners, which need not be convex.
func Polygon(corners ...geom.Vec2) Shape {
	var reach geom.Vec2
	for _, c := range corners {
		reach = geom.Vec2{X: max(reach.X, math.Abs(c.X)), Y: max(reach.Y, math.Abs(c.Y))}
	}
	return Shape{reach: reach, distance: func(p geom.Vec2) float64 {
		nearest, sign, a := math.Inf(1), 1.0, corners[len(corners)-1]
		for _, b := range corners {
			edge, to := b.Sub(a), p.Sub(a)
			nearest = min(nearest, to.Dist(edge.Scale(geom.Clamp(to.Dot(edge)/max(edge.LenSq(), 1e-12), 0, 1))))
			if (a.Y > p.Y) != (b.Y > p.Y) && (edge.Cross(to) > 0) == (edge.Y > 0) {
				sign = -sign
			}
			a = b
		}
		return math.Copysign(nearest, sign)
	}}
}
