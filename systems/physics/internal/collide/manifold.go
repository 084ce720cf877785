package collide

import "github.com/foretick/foretick/geom"

// A Manifold is how two hulls, A and B, touch or would: at one point, or along a line between two.
type Manifold struct {
	// Normal is a unit vector from A to B.
	Normal geom.Vec2
	// Points run in the direction of the normal turned a quarter toward a greater yaw.
	Points [2]Point
	Count  int
}

// Deepest is the point with the least gap.
func (m *Manifold) Deepest() Point {
	if m.Count == 2 && m.Points[1].Gap < m.Points[0].Gap {
		return m.Points[1]
	}
	return m.Points[0]
}

// Extend widens the manifold to take in another with the same normal.
func (m *Manifold) Extend(o *Manifold) {
	first, last := m.Points[0], m.Points[m.Count-1]
	if m.Normal.Cross(o.Points[0].OnA.Sub(first.OnA)) < 0 {
		first = o.Points[0]
	}
	if m.Normal.Cross(o.Points[o.Count-1].OnA.Sub(last.OnA)) > 0 {
		last = o.Points[o.Count-1]
	}
	if first != last {
		m.Points, m.Count = [2]Point{first, last}, 2
	}
}

func (n Nearest) manifold() Manifold {
	return Manifold{Normal: n.Normal, Points: [2]Point{n.Point}, Count: 1}
}

// Collide returns the manifold of a and b. Of two faces whose gaps are within tolerance it takes
// a's, so that a resting contact does not flip between them. Of hulls that are further apart than
// reach it may give a gap that is too small, but still over reach.
func Collide(a, b *Hull, tolerance, reach float64) Manifold {
	if len(a.Points) == 1 || len(b.Points) == 1 {
		return Distance(a, b).manifold()
	}
	ofA, ofB := bestFace(a, b), bestFace(b, a)
	coreGap, radii := max(ofA.gap, ofB.gap), a.Radius+b.Radius
	if coreGap-radii > reach {
		return Manifold{Points: [2]Point{{Gap: coreGap - radii}}, Count: 1}
	}
	var m Manifold
	if ofB.gap > ofA.gap+tolerance {
		m = clip(b, a, ofB).flipped()
	} else {
		m = clip(a, b, ofA)
	}
	// A face's gap is the true one if the cores overlap, or if the nearest corner lies in front of it.
	overlap := coreGap < -tiny
	if m.Count > 0 && (overlap || m.Deepest().Gap+radii <= coreGap+tolerance+tolerance) {
		return m
	}
	nearest := Distance(a, b)
	if m.Count > 0 && m.Deepest().Gap <= nearest.Gap+tolerance {
		return m
	}
	return nearest.manifold()
}

// clip cuts the edge of b that faces f to the length of f.
func clip(a, b *Hull, f face) Manifold {
	normal := a.Normals[f.edge]
	along := geom.Vec2{X: -normal.Y, Y: normal.X}
	origin := a.Points[f.edge]
	length := a.Points[next(f.edge, len(a.Points))].Sub(origin).Dot(along)

	incident := leastAlong(b.Normals, normal)
	// In the face's own terms X runs along it, and Y is the gap. The other edge runs the opposite way.
	local := func(p geom.Vec2) geom.Vec2 {
		p = p.Sub(origin)
		return geom.Vec2{X: p.Dot(along), Y: p.Dot(normal)}
	}
	low, high := local(b.Points[next(incident, len(b.Points))]), local(b.Points[incident])
	span := high.X - low.X
	if high.X < 0 || low.X > length || span <= tiny {
		return Manifold{}
	}
	slope := (high.Y - low.Y) / span
	if low.X < 0 {
		low = geom.Vec2{Y: low.Y - float64(slope*low.X)}
	}
	if high.X > length {
		high = geom.Vec2{X: length, Y: high.Y - float64(slope*(high.X-length))}
	}
	surface := origin.Add(normal.Scale(a.Radius))
	radii := a.Radius + b.Radius
	return Manifold{Normal: normal, Count: 2, Points: [2]Point{
		{surface.Add(along.Scale(low.X)), low.Y - radii},
		{surface.Add(along.Scale(high.X)), high.Y - radii},
	}}
}

func (m Manifold) flipped() Manifold {
	first, second := Nearest{m.Normal, m.Points[1]}.flipped(), Nearest{m.Normal, m.Points[0]}.flipped()
	return Manifold{first.Normal, [2]Point{first.Point, second.Point}, m.Count}
}
