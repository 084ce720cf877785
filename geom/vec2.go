package geom

import "math"

// A Vec2 is a point or a direction on the ground plane.
type Vec2 struct{ X, Y float64 }

// Add returns v + w.
func (v Vec2) Add(w Vec2) Vec2 { return Vec2{v.X + w.X, v.Y + w.Y} }

// Sub returns v - w.
func (v Vec2) Sub(w Vec2) Vec2 { return Vec2{v.X - w.X, v.Y - w.Y} }

// Scale returns v times s.
func (v Vec2) Scale(s float64) Vec2 { return Vec2{float64(v.X * s), float64(v.Y * s)} }

// Dot returns the scalar product of v and w.
func (v Vec2) Dot(w Vec2) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) }

// LenSq returns the square of v's length.
func (v Vec2) LenSq() float64 { return v.Dot(v) }

// Len returns v's length.
func (v Vec2) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Dist returns the distance from v to w.
func (v Vec2) Dist(w Vec2) float64 { return v.Sub(w).Len() }

// Normalize returns v at length 1. The zero vector stays zero.
func (v Vec2) Normalize() Vec2 {
	l := v.Len()
	if l == 0 {
		return Vec2{}
	}
	return Vec2{v.X / l, v.Y / l}
}

// Lerp returns the point a share t of the way from v to to.
func (v Vec2) Lerp(to Vec2, t float64) Vec2 {
	return Vec2{Lerp(v.X, to.X, t), Lerp(v.Y, to.Y, t)}
}

// ClampLen returns v, shortened to limit if it is longer.
func (v Vec2) ClampLen(limit float64) Vec2 {
	if sq := v.LenSq(); sq > limit*limit {
		return v.Scale(limit / math.Sqrt(sq))
	}
	return v
}

// Cross returns the Z of the cross product: positive when w lies at a greater yaw than v.
func (v Vec2) Cross(w Vec2) float64 { return float64(v.X*w.Y) - float64(v.Y*w.X) }

// WithZ returns v at height z.
func (v Vec2) WithZ(z float64) Vec3 { return Vec3{v.X, v.Y, z} }

// Rotate returns v turned by a, from +X toward +Y.
func (v Vec2) Rotate(a float64) Vec2 {
	s, c := SinCos(a)
	return Vec2{float64(v.X*c) - float64(v.Y*s), float64(v.X*s) + float64(v.Y*c)}
}

// Angle returns v's yaw, in [-pi, pi].
func (v Vec2) Angle() float64 { return Atan2(v.Y, v.X) }
