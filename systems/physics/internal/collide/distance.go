package collide

import (
	"math"

	"github.com/foretick/foretick/geom"
)

// tiny is the length below which a vector has no direction that can be trusted.
const tiny = 1e-9

// A Nearest is where two hulls, A and B, are closest, or deepest in each other.
type Nearest struct {
	// Normal is a unit vector from A to B.
	Normal geom.Vec2
	Point
}

// A Point is a place on A's surface. B's is Gap further along the normal, so a negative Gap is an overlap.
type Point struct {
	OnA geom.Vec2
	Gap float64
}

// Distance returns where a and b are nearest.
func Distance(a, b *Hull) Nearest {
	switch {
	case len(b.Points) == 1:
		return toPoint(a, b.Points[0]).grown(a, b)
	case len(a.Points) == 1:
		return toPoint(b, a.Points[0]).flipped().grown(a, b)
	}
	axis := bestFace(a, b).nearest(a, b)
	if other := bestFace(b, a); other.gap > axis.Gap {
		axis = other.nearest(b, a).flipped()
	}
	if axis.Gap < -tiny {
		return axis.grown(a, b)
	}
	apart := betweenCores(a, b)
	if apart.Gap <= tiny {
		apart.Normal = axis.Normal
	}
	return apart.grown(a, b)
}

// grown turns what is nearest between two cores into what is nearest between their hulls.
func (n Nearest) grown(a, b *Hull) Nearest {
	return Nearest{n.Normal, Point{n.OnA.Add(n.Normal.Scale(a.Radius)), n.Gap - a.Radius - b.Radius}}
}

func (n Nearest) flipped() Nearest {
	return Nearest{n.Normal.Scale(-1), Point{n.OnA.Add(n.Normal.Scale(n.Gap)), n.Gap}}
}

// toPoint is from a's core to a point.
func toPoint(a *Hull, p geom.Vec2) Nearest {
	if len(a.Points) == 1 {
		return between(a.Points[0], p, geom.Vec2{X: 1})
	}
	best, gap := 0, math.Inf(-1)
	for i, n := range a.Normals {
		if d := p.Sub(a.Points[i]).Dot(n); d > gap {
			best, gap = i, d
		}
	}
	normal := a.Normals[best]
	from, to := a.Points[best], a.Points[next(best, len(a.Points))]
	outside := gap > 0 || len(a.Points) == 2
	switch edge := to.Sub(from); {
	case outside && p.Sub(from).Dot(edge) < 0:
		return between(from, p, normal)
	case outside && p.Sub(to).Dot(edge) > 0:
		return between(to, p, normal)
	}
	return Nearest{normal, Point{p.Sub(normal.Scale(gap)), gap}}
}

// between is from one point to another. If they coincide, the normal is the fallback.
func between(from, to, fallback geom.Vec2) Nearest {
	apart := to.Sub(from)
	gap := apart.Len()
	if gap <= tiny {
		return Nearest{fallback, Point{from, gap}}
	}
	return Nearest{apart.Scale(1 / gap), Point{from, gap}}
}

// betweenCores is for cores that do not overlap, so that one is nearest at a corner.
func betweenCores(a, b *Hull) Nearest {
	best := Nearest{Point: Point{Gap: math.Inf(1)}}
	for _, p := range b.Points {
		if n := toPoint(a, p); n.Gap < best.Gap {
			best = n
		}
	}
	for _, p := range a.Points {
		if n := toPoint(b, p); n.Gap < best.Gap {
			best = n.flipped()
		}
	}
	return best
}

// A face is an edge of one core, with how far in front of it another core lies.
type face struct {
	edge int
	gap  float64
}

// bestFace returns the edge of a that separates the cores most.
func bestFace(a, b *Hull) face {
	best := face{gap: math.Inf(-1)}
	for i, n := range a.Normals {
		// Corners are often level with each other, so a branch for the least would be mispredicted.
		gap, offset := math.Inf(1), a.Points[i].Dot(n)
		for _, p := range b.Points {
			gap = min(gap, p.Dot(n)-offset)
		}
		if gap > best.gap {
			best = face{i, gap}
		}
	}
	return best
}

func (f face) nearest(a, b *Hull) Nearest {
	normal := a.Normals[f.edge]
	corner := b.Points[leastAlong(b.Points, normal)]
	return Nearest{normal, Point{corner.Sub(normal.Scale(f.gap)), f.gap}}
}

// leastAlong returns the index of the vector that reaches least far in a direction.
func leastAlong(vectors []geom.Vec2, direction geom.Vec2) (index int) {
	least := math.Inf(1)
	for i, v := range vectors {
		if d := v.Dot(direction); d < least {
			index, least = i, d
		}
	}
	return index
}
