package level

import (
	"math"

	"github.com/foretick/foretick/geom"
)

// The person, in metres, for whom spawns are placed and paths are found.
const (
	personRadius = 0.4
	personHeight = 1.8
	personStep   = 0.375
)

// Ray implements geom.Collider. Everything beyond the map's edges is solid.
func (l *Level) Ray(from, delta geom.Vec3) (geom.Hit, bool) {
	if b := l.bounds; from.X < b.Min.X || from.X > b.Max.X || from.Y < b.Min.Y || from.Y > b.Max.Y || from.Z < 0 {
		return geom.Floor{Z: math.Inf(1)}.Ray(from, delta)
	}
	return l.trace(geom.Cylinder{Base: from}, delta, true)
}

// Sweep implements geom.Collider.
func (l *Level) Sweep(body geom.Cylinder, delta geom.Vec3) (geom.Hit, bool) {
	return l.trace(body, delta, false)
}

// trace visits buckets in the order that the move reaches them, a stretch at a
// time, and stops at the first stretch that ends beyond a hit.
func (l *Level) trace(body geom.Cylinder, delta geom.Vec3, ray bool) (geom.Hit, bool) {
	first, found := l.sweepBounds(body, delta)
	reach := 1.0
	if found {
		reach = first.Fraction
	}
	from, move := body.Base.XY(), delta.XY().Scale(reach)
	swept := sweptBounds(body, delta)
	stretches := 1
	if n := max(math.Abs(move.X), math.Abs(move.Y)) / l.index.side; n > 1 {
		stretches += int(min(n, float64(l.index.columns+l.index.rows)))
	}
	seen, start, last := block{x1: -1}, from, int32(-1)
	for i := 1; i <= stretches; i++ {
		share := float64(i) / float64(stretches)
		end := from.Add(move.Scale(share))
		b := l.index.cover(start, end, body.Radius+1e-6)
		for y := b.y0; y <= b.y1; y++ {
			for x := b.x0; x <= b.x1; x++ {
				if seen.holds(x, y) {
					continue
				}
				for _, id := range l.index.bucket(x, y) {
					s := &l.solids[id]
					if id == last || !touches(&s.bounds, &swept) {
						continue
					}
					last = id
					if hit, ok := s.trace(body, delta, ray); ok && (!found || hit.Fraction < first.Fraction) {
						first, found = hit, true
					}
				}
			}
		}
		if found && first.Fraction <= share*reach {
			break
		}
		seen, start = b, end
	}
	return first, found
}

func (s *solid) trace(body geom.Cylinder, delta geom.Vec3, ray bool) (geom.Hit, bool) {
	if ray {
		return s.shape.Ray(body.Base, delta)
	}
	return s.shape.Sweep(body, delta)
}

func sweptBounds(body geom.Cylinder, delta geom.Vec3) geom.Box {
	a, b, r := body.Base, body.Base.Add(delta), body.Radius
	return geom.Box{
		Min: geom.Vec3{X: min(a.X, b.X) - r, Y: min(a.Y, b.Y) - r, Z: min(a.Z, b.Z)},
		Max: geom.Vec3{X: max(a.X, b.X) + r, Y: max(a.Y, b.Y) + r, Z: max(a.Z, b.Z) + body.Height},
	}
}

func touches(a, b *geom.Box) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X && a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y && a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z
}

// sweepBounds finds the first contact with the ground or with an edge, which has no top.
func (l *Level) sweepBounds(body geom.Cylinder, delta geom.Vec3) (geom.Hit, bool) {
	first, found := geom.Floor{}.Sweep(body, delta)
	edge := func(distance, closing float64, normal geom.Vec3) {
		gap := distance - body.Radius
		if !(closing > 0 && gap <= closing) {
			return
		}
		if t := max(gap/closing, 0); !found || t < first.Fraction {
			point := body.Base.Add(delta.Scale(t)).Sub(normal.Scale(min(distance, body.Radius)))
			first, found = geom.Hit{Fraction: t, Point: point, Normal: normal}, true
		}
	}
	edge(body.Base.X-l.bounds.Min.X, -delta.X, geom.Vec3{X: 1})
	edge(l.bounds.Max.X-body.Base.X, delta.X, geom.Vec3{X: -1})
	edge(body.Base.Y-l.bounds.Min.Y, -delta.Y, geom.Vec3{Y: 1})
	edge(l.bounds.Max.Y-body.Base.Y, delta.Y, geom.Vec3{Y: -1})
	return first, found
}

// standingHeight returns the height at which a body at p is clear of
// everything: on top of whatever is in the way, but under what is overhead.
func (l *Level) standingHeight(p geom.Vec2, radius, height float64) float64 {
	const (
		maxStack = 8       // solids that hang one above another
		maxTests = 1 << 12 // keeps a hostile heap of solids from stalling a load
	)
	z, tests, b := 0.0, 0, l.index.cover(p, p, radius)
	for range maxStack {
		before := z
		for y := b.y0; y <= b.y1; y++ {
			for x := b.x0; x <= b.x1; x++ {
				for _, id := range l.index.bucket(x, y) {
					s := &l.solids[id]
					if tests++; tests > maxTests {
						return z
					}
					if top := s.bounds.Max.Z; top > z && s.bounds.Min.Z < z+height {
						if _, ok := s.shape.Sweep(geom.Cylinder{Base: p.WithZ(top), Radius: radius}, geom.Vec3{Z: -1}); ok {
							z = top
						}
					}
				}
			}
		}
		if z == before {
			break
		}
	}
	return z
}
