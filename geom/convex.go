package geom

import "math"

// parallel is the sine of the angle below which a move counts as along a
// surface. A move projected onto a slanted wall is off by rounding alone, and
// must not be stopped for it.
const parallel = 1e-9

// A Convex is a convex outline, grown by Radius and extruded from height Bottom to height Top.
// One point makes a cylinder, two a capsule, and more a prism.
type Convex struct {
	// Points are as a Prism's.
	Points      []Vec2
	Radius      float64
	Bottom, Top float64
}

// Ray implements Collider.
func (s Convex) Ray(from, delta Vec3) (Hit, bool) {
	if len(s.Points) == 0 {
		return Hit{}, false
	}
	if delta.Z == 0 {
		// A level ray must not pass under a wall that stands on its own plane.
		s.Bottom = math.Nextafter(s.Bottom, math.Inf(-1))
	}
	gap, out := s.Gap(from.XY())
	if gap < 0 && from.Z > s.Bottom && from.Z < s.Top {
		return hitInside(from, delta), true
	}
	t, normal, ok := s.enter(from, delta, gap, out)
	if !ok {
		return Hit{}, false
	}
	return Hit{t, from.Add(delta.Scale(t)), normal}, true
}

// Sweep implements Collider. The places where an upright cylinder overlaps a Convex make
// another, which turns every sweep into a ray.
func (s Convex) Sweep(body Cylinder, delta Vec3) (Hit, bool) {
	if len(s.Points) == 0 {
		return Hit{}, false
	}
	from := body.Base
	grown := Convex{s.Points, s.Radius + body.Radius, s.Bottom - body.Height, s.Top}
	gap, out := grown.Gap(from.XY())
	var t float64
	var normal Vec3
	var ok bool
	if gap < 0 && from.Z > grown.Bottom && from.Z < grown.Top {
		normal = grown.wayOut(from.Z, gap, out)
		ok = normal.Dot(delta) < -parallel*delta.Len()
	} else {
		t, normal, ok = grown.enter(from, delta, gap, out)
	}
	if !ok {
		return Hit{}, false
	}
	at := from.Add(delta.Scale(t))
	point := at.XY()
	if gap, out := s.Gap(point); gap > 0 || normal.Z == 0 {
		point = point.Sub(out.Scale(gap))
	}
	z := (max(at.Z, s.Bottom) + min(at.Z+body.Height, s.Top)) / 2
	if normal.Z > 0 {
		z = s.Top
	} else if normal.Z < 0 {
		z = s.Bottom
	}
	return Hit{t, point.WithZ(z), normal}, true
}

// wayOut returns the direction of the nearest surface from a point inside.
func (s Convex) wayOut(z, gap float64, out Vec2) Vec3 {
	up, down := s.Top-z, z-s.Bottom
	switch {
	case -gap <= up && -gap <= down:
		return out.WithZ(0)
	case up <= down:
		return Vec3{Z: 1}
	default:
		return Vec3{Z: -1}
	}
}

// Gap returns the distance from the side to p, which is negative inside, and the nearest way out.
// There must be at least one point.
func (s Convex) Gap(p Vec2) (float64, Vec2) {
	inside := len(s.Points) > 2
	bestSq := math.Inf(1)
	var bestOff, bestEdge Vec2
	onEdge := false
	a := s.Points[len(s.Points)-1]
	for _, b := range s.Points {
		edge, off := b.Sub(a), p.Sub(a)
		side := edge.Cross(off)
		inside = inside && side >= 0
		along, lenSq := off.Dot(edge), edge.LenSq()
		if along >= lenSq {
			off = p.Sub(b)
		}
		sq, between := off.LenSq(), along > 0 && along < lenSq
		if between {
			sq = side * side / lenSq
		}
		if sq < bestSq {
			bestSq, bestOff, bestEdge, onEdge = sq, off, edge, between
		}
		a = b
	}
	d := math.Sqrt(bestSq)
	var out Vec2
	switch {
	case !inside && !onEdge && d > 0:
		out = bestOff.Normalize()
	case bestEdge == Vec2{}:
		out = Vec2{X: 1}
	case !inside && bestEdge.Cross(bestOff) > 0:
		// A flat outline's two sides are equally near, and p is behind this one.
		out = Vec2{-bestEdge.Y, bestEdge.X}.Normalize()
	default:
		out = Vec2{bestEdge.Y, -bestEdge.X}.Normalize()
	}
	if inside {
		d = -d
	}
	return d - s.Radius, out
}

// enter traces a point that starts outside the solid or on its surface.
func (s Convex) enter(from, delta Vec3, gap float64, out Vec2) (t float64, normal Vec3, ok bool) {
	// The point is level with the solid from time first to time last.
	first, last := math.Inf(-1), math.Inf(1)
	switch {
	case delta.Z < 0:
		first, last, normal.Z = (s.Top-from.Z)/delta.Z, (s.Bottom-from.Z)/delta.Z, 1
	case delta.Z > 0:
		first, last, normal.Z = (s.Bottom-from.Z)/delta.Z, (s.Top-from.Z)/delta.Z, -1
	case from.Z <= s.Bottom || from.Z >= s.Top:
		return 0, Vec3{}, false
	}
	if !(first <= 1 && last > 0) {
		return 0, Vec3{}, false
	}
	p, d := from.XY(), delta.XY()
	if first >= 0 {
		p = p.Add(d.Scale(first))
		if gap, out = s.Gap(p); gap < 0 {
			return first, normal, true
		}
		t = first
	}
	more, side, ok := s.enterSide(p, d, gap, out)
	t += more
	return t, side.WithZ(0), ok && t <= 1 && t < last
}

// enterSide traces p along d, seen from above, by conservative advancement: a
// convex shape lies wholly behind the tangent at its nearest point, so p can
// safely go as far as that tangent, and misses if it is not approaching it.
// This is Newton's method on the distance. It is exact on reaching a flat side
// and, unlike testing edges and corners one by one, has no seam to slip through.
func (s Convex) enterSide(p, d Vec2, gap float64, out Vec2) (t float64, normal Vec2, ok bool) {
	const (
		touching = 1e-10 // metres
		maxSteps = 64    // only a graze needs more than a handful
	)
	slowest := float64(parallel * d.Len())
	for range maxSteps {
		closing := -out.Dot(d)
		if !(closing > slowest) {
			break
		}
		if gap <= touching {
			return t, out, !s.grazes(p.Add(d.Scale(t)), d, closing)
		}
		if t += gap / closing; t > 1 {
			break
		}
		before := out
		if gap, out = s.Gap(p.Add(d.Scale(t))); gap <= touching && s.Radius == 0 && -out.Dot(d) <= slowest {
			return t, before, true // a sharp corner stops a ray, which closes the seam between two boxes
		}
	}
	return 0, Vec2{}, false
}

// grazes reports whether a point that touches the side at p is only passing a
// rounded corner, as a body that is flush with a row of boxes does at each seam.
func (s Convex) grazes(p, d Vec2, closing float64) bool {
	const (
		shallow = 1e-4 // sine of the angle
		ahead   = 1e-4 // metres
	)
	length := d.Len()
	if closing > shallow*length {
		return false
	}
	_, out := s.Gap(p.Add(d.Scale(ahead / length)))
	return -out.Dot(d) <= parallel*length
}
