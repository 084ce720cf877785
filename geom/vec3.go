package geom

import "math"

// A Vec3 is a point or a direction in space.
type Vec3 struct{ X, Y, Z float64 }

// Add returns v + w.
func (v Vec3) Add(w Vec3) Vec3 { return Vec3{v.X + w.X, v.Y + w.Y, v.Z + w.Z} }

// Sub returns v - w.
func (v Vec3) Sub(w Vec3) Vec3 { return Vec3{v.X - w.X, v.Y - w.Y, v.Z - w.Z} }

// Scale returns v times s.
func (v Vec3) Scale(s float64) Vec3 {
	return Vec3{float64(v.X * s), float64(v.Y * s), float64(v.Z * s)}
}

// Dot returns the scalar product of v and w.
func (v Vec3) Dot(w Vec3) float64 { return float64(v.X*w.X) + float64(v.Y*w.Y) + float64(v.Z*w.Z) }

// LenSq returns the square of v's length.
func (v Vec3) LenSq() float64 { return v.Dot(v) }

// Len returns v's length.
func (v Vec3) Len() float64 { return math.Sqrt(v.Dot(v)) }

// Dist returns the distance from v to w.
func (v Vec3) Dist(w Vec3) float64 { return v.Sub(w).Len() }

// Normalize returns v at length 1. The zero vector stays zero.
func (v Vec3) Normalize() Vec3 {
	l := v.Len()
	if l == 0 {
		return Vec3{}
	}
	return Vec3{v.X / l, v.Y / l, v.Z / l}
}

// Lerp returns the point a share t of the way from v to to.
func (v Vec3) Lerp(to Vec3, t float64) Vec3 {
	return Vec3{Lerp(v.X, to.X, t), Lerp(v.Y, to.Y, t), Lerp(v.Z, to.Z, t)}
}

// ClampLen returns v, shortened to limit if it is longer.
func (v Vec3) ClampLen(limit float64) Vec3 {
	if sq := v.LenSq(); sq > limit*limit {
		return v.Scale(limit / math.Sqrt(sq))
	}
	return v
}

// Cross returns the vector product of v and w.
func (v Vec3) Cross(w Vec3) Vec3 {
	return Vec3{
		float64(v.Y*w.Z) - float64(v.Z*w.Y),
		float64(v.Z*w.X) - float64(v.X*w.Z),
		float64(v.X*w.Y) - float64(v.Y*w.X),
	}
}

// XY returns v without its height.
func (v Vec3) XY() Vec2 { return Vec2{v.X, v.Y} }
