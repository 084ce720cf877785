package physics

import "math"

// sameWay is the cosine above which two normals differ by rounding alone.
const sameWay = 1 - 1e-9

// coverSeams lets a body slide from one wall to the next. Where two abut, the second has a corner or a
// side that is not really exposed, and a contact with that would trip the body. Such a wall lies
// wholly behind the plane of the body's contact with the first, which keeps the body off both.
func (s *step) coverSeams(pairs []pair) {
	for i := range pairs {
		pairs[i].covered, pairs[i].joined = false, false
	}
	for i := range pairs {
		p := &pairs[i]
		if !p.near || !s.againstWall(p) {
			continue
		}
		for k := 0; k < len(pairs) && !p.covered; k++ {
			other := &pairs[k]
			p.covered = k != i && other.needsContact() && s.againstWall(other) && s.covers(other, p)
		}
	}
	s.joinPlanes(pairs)
}

// joinPlanes makes one contact of those with walls whose faces lie in one plane. Struck one at a
// time, they would spin a box that lands squarely on their seam.
func (s *step) joinPlanes(pairs []pair) {
	for i := range pairs {
		first := &pairs[i]
		if !first.needsContact() || !s.againstWall(first) {
			continue
		}
		for k := i + 1; k < len(pairs); k++ {
			if p := &pairs[k]; p.needsContact() && s.againstWall(p) && s.coplanar(first, p) {
				first.manifold.Extend(&p.manifold)
				p.covered, p.joined, p.leader = true, true, int32(i-k)
			}
		}
	}
}

func (s *step) coplanar(p, q *pair) bool {
	a, b := &s.actors[p.a], &s.actors[q.a]
	alike := a.noMaterial == b.noMaterial && a.def.Friction == b.def.Friction && a.def.Restitution == b.def.Restitution
	apart := q.manifold.Points[0].OnA.Sub(p.manifold.Points[0].OnA).Dot(p.manifold.Normal)
	return alike && p.manifold.Normal.Dot(q.manifold.Normal) > sameWay && math.Abs(apart) < s.slop/10
}

func (s *step) covers(by, p *pair) bool {
	// Two contacts that face the same way both bear weight. Flat faces may differ by a tilt.
	const alike = 0.99
	normal := by.manifold.Normal
	facing := normal.Dot(p.manifold.Normal)
	if facing > sameWay || facing > alike && p.manifold.Count == 2 {
		return false
	}
	plane := by.manifold.Deepest()
	behind := s.hullA(p).Reach(normal) <= plane.OnA.Dot(normal)+s.slop
	deeper := p.manifold.Deepest().Gap < min(plane.Gap, 0)-s.slop
	return behind && !deeper
}
