package geom

import "math"

// A Box is a solid with its faces along the axes.
type Box struct{ Min, Max Vec3 }

// Ray implements Collider.
func (b Box) Ray(from, delta Vec3) (Hit, bool) {
	corners := b.corners()
	return Convex{corners[:], 0, b.Min.Z, b.Max.Z}.Ray(from, delta)
}

// Sweep implements Collider.
func (b Box) Sweep(body Cylinder, delta Vec3) (Hit, bool) {
	corners := b.corners()
	return Convex{corners[:], 0, b.Min.Z, b.Max.Z}.Sweep(body, delta)
}

func (b Box) corners() [4]Vec2 {
	return [4]Vec2{{b.Min.X, b.Min.Y}, {b.Max.X, b.Min.Y}, {b.Max.X, b.Max.Y}, {b.Min.X, b.Max.Y}}
}

// A Cylinder stands upright on Base, the centre of its bottom face.
type Cylinder struct {
	Base           Vec3
	Radius, Height float64
}

// Ray implements Collider.
func (c Cylinder) Ray(from, delta Vec3) (Hit, bool) {
	return Convex{[]Vec2{c.Base.XY()}, c.Radius, c.Base.Z, c.Base.Z + c.Height}.Ray(from, delta)
}

// Sweep implements Collider.
func (c Cylinder) Sweep(body Cylinder, delta Vec3) (Hit, bool) {
	return Convex{[]Vec2{c.Base.XY()}, c.Radius, c.Base.Z, c.Base.Z + c.Height}.Sweep(body, delta)
}

// A Prism is a convex polygon extruded from height Bottom to height Top.
type Prism struct {
	// Points are distinct and run in order of growing yaw about the centre,
	// which is clockwise on a map.
	Points      []Vec2
	Bottom, Top float64
}

// Ray implements Collider.
func (p Prism) Ray(from, delta Vec3) (Hit, bool) {
	return Convex{p.Points, 0, p.Bottom, p.Top}.Ray(from, delta)
}

// Sweep implements Collider.
func (p Prism) Sweep(body Cylinder, delta Vec3) (Hit, bool) {
	return Convex{p.Points, 0, p.Bottom, p.Top}.Sweep(body, delta)
}

// A Sphere is a ball. It stops rays only, as a hitbox does.
type Sphere struct {
	Center Vec3
	Radius float64
}

// Ray returns the first contact on the segment, as Collider's Ray does.
func (s Sphere) Ray(from, delta Vec3) (Hit, bool) {
	off := from.Sub(s.Center)
	outside := off.LenSq() - float64(s.Radius*s.Radius)
	if outside < 0 {
		return hitInside(from, delta), true
	}
	t, ok := enterRound(delta.LenSq(), off.Dot(delta), outside)
	if !ok || t > 1 {
		return Hit{}, false
	}
	move := delta.Scale(t)
	return Hit{t, from.Add(move), off.Add(move).Normalize()}, true
}

// enterRound solves a*t*t + 2*b*t + c = 0 for the time at which a point enters
// a circle or a sphere from outside. Grazing it does not count.
func enterRound(a, b, c float64) (t float64, ok bool) {
	discriminant := float64(b*b) - float64(a*c)
	if !(b < 0 && discriminant > 0) {
		return 0, false
	}
	// This form of the smaller root does not cancel when the point is close.
	return max(c/(math.Sqrt(discriminant)-b), 0), true
}
