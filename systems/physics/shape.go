package physics

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/foretick/foretick/geom"
)

// MaxPoints is the most corners that a Shape has.
const MaxPoints = 8

// A Shape is a convex outline around a body's Transform, grown by a radius. Make one with Circle,
// Box, Capsule or Polygon. A Radius on a box or a polygon rounds its corners, and makes it that much larger.
type Shape struct {
	// Points has Count corners, in order of growing yaw.
	Points [MaxPoints]geom.Vec2
	Count  uint8
	Radius float64
}

// Circle is centred on its body.
func Circle(radius float64) Shape { return Shape{Count: 1, Radius: radius} }

// Box is centred on its body, with its length along the body's X.
func Box(length, width float64) Shape {
	x, y := length/2, width/2
	return Shape{Count: 4, Points: [MaxPoints]geom.Vec2{{X: -x, Y: -y}, {X: x, Y: -y}, {X: x, Y: y}, {X: -x, Y: y}}}
}

// Capsule is all that lies within radius of the line between two points.
func Capsule(from, to geom.Vec2, radius float64) Shape {
	if from == to {
		return Shape{Count: 1, Points: [MaxPoints]geom.Vec2{from}, Radius: radius}
	}
	return Shape{Count: 2, Points: [MaxPoints]geom.Vec2{from, to}, Radius: radius}
}

// Polygon takes the corners of a convex outline, in either direction. It leaves out points that
// repeat the one before or lie along a side. A body is refused if what is left is concave or has
// over MaxPoints corners.
func Polygon(points ...geom.Vec2) Shape {
	var room [MaxPoints]geom.Vec2
	corners := slices.Compact(append(room[:0], points...))
	if last := len(corners) - 1; last > 0 && corners[last] == corners[0] {
		corners = corners[:last]
	}
	for i := len(corners) - 1; i >= 0 && len(corners) > 2; i-- {
		if alongSide(corners, i) {
			corners = slices.Delete(corners, i, i+1)
		}
	}
	if doubleArea(corners) < 0 {
		slices.Reverse(corners)
	}
	s := Shape{Count: uint8(min(len(corners), math.MaxUint8))}
	copy(s.Points[:], corners)
	return s
}

func alongSide(corners []geom.Vec2, i int) bool {
	const straight = 1e-9 // the sine of an angle
	n := len(corners)
	in, out := corners[i].Sub(corners[(i+n-1)%n]), corners[(i+1)%n].Sub(corners[i])
	return math.Abs(in.Cross(out)) <= mul(straight, in.Dot(out))
}

func doubleArea(corners []geom.Vec2) (area float64) {
	for i := 2; i < len(corners); i++ {
		area += corners[i-1].Sub(corners[0]).Cross(corners[i].Sub(corners[0]))
	}
	return area
}

// Corners returns the shape's points.
func (s *Shape) Corners() []geom.Vec2 { return s.Points[:min(s.Count, MaxPoints)] }

func (s *Shape) same(o *Shape) bool {
	return s.Count == o.Count && s.Radius == o.Radius && slices.Equal(s.Corners(), o.Corners())
}

// A form is what follows from a Shape.
type form struct {
	centroid geom.Vec2
	// gyration is the moment of inertia of one kilogram about the centroid.
	gyration float64
	// extent is how far the furthest corner is from the centroid, and inner how far the nearest side is.
	extent, inner float64
}

// measure returns the shape's form, or what is wrong with it.
func (s *Shape) measure(metre float64) (form, error) {
	if err := s.checkNumbers(metre); err != nil {
		return form{}, err
	}
	corners := s.Corners()
	if !convex(corners) {
		return form{}, errors.New("Body.Shape is flat or concave, or its Points run the wrong way; for a concave outline, weld convex bodies together")
	}
	f := s.weigh()
	f.inner = math.Inf(1)
	from := corners[len(corners)-1]
	for _, to := range corners {
		f.extent = max(f.extent, to.Sub(f.centroid).LenSq())
		f.inner = min(f.inner, to.Sub(from).Normalize().Cross(f.centroid.Sub(from)))
		from = to
	}
	f.extent = math.Sqrt(f.extent)
	f.inner += s.Radius
	// A triangle's centroid is a third of its height from its base.
	if !(3*f.inner >= mul(leastThickness, metre)) {
		return form{}, fmt.Errorf("Body.Shape is too thin; it must be at least %v m across", leastThickness)
	}
	return f, nil
}

func (s *Shape) checkNumbers(metre float64) error {
	most := mul(mostReach, metre)
	switch {
	case s.Count == 0:
		return errors.New("Body.Shape is empty; make it with Circle, Box, Capsule or Polygon")
	case s.Count > MaxPoints:
		return fmt.Errorf("Body.Shape has over %d corners; weld two bodies together", MaxPoints)
	case !within(s.Radius, 0, most):
		return fmt.Errorf("Body.Shape.Radius is %v; it must be from 0 to %v m", s.Radius, mostReach)
	}
	for i, p := range s.Corners() {
		if !(p.LenSq() <= mul(most, most)) {
			return fmt.Errorf("Body.Shape.Points[%d] is %v; it must be within %v m of the body", i, p, mostReach)
		}
	}
	return nil
}

// convex reports whether every corner lies strictly inside every side that it is not on.
func convex(corners []geom.Vec2) bool {
	n := len(corners)
	if n == 2 {
		return corners[0] != corners[1]
	}
	for i, from := range corners {
		side := corners[(i+1)%n].Sub(from)
		for k := 2; k < n; k++ {
			if !(side.Cross(corners[(i+k)%n].Sub(from)) > 0) {
				return false
			}
		}
	}
	return true
}

// moments are the sums, over the parts of a shape, that give its centroid and its inertia.
type moments struct {
	area   float64
	first  geom.Vec2
	second float64
}

// add takes a part's area, its centroid, and its moment about that for each unit of area.
func (m *moments) add(area float64, centroid geom.Vec2, gyration float64) {
	m.area += area
	m.first = m.first.Add(centroid.Scale(area))
	m.second += mul(area, gyration+centroid.LenSq())
}

// weigh cuts the shape into triangles, and its rim into a strip for each side and a wedge for each corner.
func (s *Shape) weigh() form {
	corners := s.Corners()
	origin := corners[0]
	if len(corners) == 1 {
		return form{centroid: origin, gyration: mul(s.Radius, s.Radius) / 2}
	}
	var m moments
	for i := 2; i < len(corners); i++ {
		p, q := corners[i-1].Sub(origin), corners[i].Sub(origin)
		m.add(p.Cross(q)/2, p.Add(q).Scale(1.0/3), (p.LenSq()+q.LenSq()+p.Sub(q).LenSq())/36)
	}
	if s.Radius > 0 {
		m.addRim(corners, s.Radius)
	}
	centroid := m.first.Scale(1 / m.area)
	return form{centroid: origin.Add(centroid), gyration: m.second/m.area - centroid.LenSq()}
}

func (m *moments) addRim(corners []geom.Vec2, radius float64) {
	n, squared := len(corners), mul(radius, radius)
	for i, corner := range corners {
		in, side := corner.Sub(corners[(i+n-1)%n]).Normalize(), corners[(i+1)%n].Sub(corner)
		out := side.Normalize()
		corner = corner.Sub(corners[0])
		strip := corner.Add(side.Scale(0.5)).Add(geom.Vec2{X: out.Y, Y: -out.X}.Scale(radius / 2))
		m.add(mul(side.Len(), radius), strip, (side.LenSq()+squared)/12)

		angle := geom.Acos(in.Dot(out))
		if angle > 0 {
			toCentroid := in.Sub(out).Scale(2 * radius / (3 * angle))
			m.add(mul(angle, squared)/2, corner.Add(toCentroid), float64(squared/2)-toCentroid.LenSq())
		}
	}
}
