// Package collide finds where convex shapes touch, and which of many may.
package collide

import (
	"math"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/internal/spatial"
)

// A Hull is a convex core, grown by a radius. The core is a point, a segment, or a polygon whose
// points run in order of growing yaw.
type Hull struct {
	Points []geom.Vec2
	// Normals has the outward normal of the edge that starts at each point.
	Normals []geom.Vec2
	Radius  float64
}

// AppendNormals appends a normal for each of a core's points.
func AppendNormals(normals, points []geom.Vec2) []geom.Vec2 {
	for i, from := range points {
		edge := points[next(i, len(points))].Sub(from)
		normals = append(normals, geom.Vec2{X: edge.Y, Y: -edge.X}.Normalize())
	}
	return normals
}

func next(i, count int) int {
	if i+1 == count {
		return 0
	}
	return i + 1
}

// Reach is how far the hull extends along a unit vector.
func (h *Hull) Reach(along geom.Vec2) float64 {
	most := math.Inf(-1)
	for _, p := range h.Points {
		if d := p.Dot(along); d > most {
			most = d
		}
	}
	return most + h.Radius
}

// Bounds is the smallest Rect around the hull.
func (h *Hull) Bounds() spatial.Rect {
	r := spatial.Rect{Min: h.Points[0], Max: h.Points[0]}
	for _, p := range h.Points[1:] {
		r = r.Union(spatial.Rect{Min: p, Max: p})
	}
	return r.Grow(h.Radius)
}
