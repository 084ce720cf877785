// Package placed traces against a shape that stands at a position and a yaw.
package placed

import "github.com/foretick/foretick/geom"

// A Frame is where a shape's own axes lie in the world.
type Frame struct {
	Pos geom.Vec3
	Yaw float64
}

// Point returns a place in the world in the frame's axes.
func (f Frame) Point(p geom.Vec3) geom.Vec3 { return f.Vector(p.Sub(f.Pos)) }

// Vector returns a direction or a move in the frame's axes.
func (f Frame) Vector(v geom.Vec3) geom.Vec3 { return turn(v, -f.Yaw) }

// Outward returns a hit, which is in the frame's axes, in the world's.
func (f Frame) Outward(hit geom.Hit, ok bool) (geom.Hit, bool) {
	if ok {
		hit.Point, hit.Normal = turn(hit.Point, f.Yaw).Add(f.Pos), turn(hit.Normal, f.Yaw)
	}
	return hit, ok
}

// Reach is how far a box's furthest corner is from the origin of its axes, seen from above.
func Reach(b geom.Box) float64 {
	return geom.Vec2{X: max(-b.Min.X, b.Max.X), Y: max(-b.Min.Y, b.Max.Y)}.Len()
}

func turn(v geom.Vec3, yaw float64) geom.Vec3 {
	if yaw == 0 {
		return v
	}
	return v.XY().Rotate(yaw).WithZ(v.Z)
}
