package spatial

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// obstacleCell is the side, in metres, of the cells that obstacles are filed in.
const obstacleCell = 8

// An Obstacle is the footprint of a closed components.Obstacle, placed as onlookers have it.
type Obstacle struct {
	Entity ecs.Entity
	Bounds Rect

	centre, half geom.Vec2
	along        geom.Vec2 // the unit vector of its own X
}

// Obstacles are those of a world at one moment.
type Obstacles struct {
	All []Obstacle

	index Index
	found []int32
}

// Gather lists the closed obstacles that reach into the heights from bottom to top, other than
// those whose entity has one of the components in without.
func (s *Obstacles) Gather(c *foretick.Context, bottom, top float64, without ...ecs.Comp) {
	scale := c.Game().Scale()
	s.All = s.All[:0]
	s.index.Reset()
	filter := ecs.NewFilter2[foretick.Transform, components.Obstacle](c.World()).Without(without...).WithUnpredicted()
	for q := filter.Read(); q.Next(); {
		at, o := q.Get()
		if o.Open || ecs.IsLocal(q.Entity()) {
			continue
		}
		placed := o.Place(&at, scale)
		if placed.Pos.Z+o.Box.Max.Z <= bottom || placed.Pos.Z+o.Box.Min.Z > top {
			continue
		}
		s.All = append(s.All, footprint(q.Entity(), placed))
		s.index.Add(s.All[len(s.All)-1].Bounds)
	}
	s.index.Build(obstacleCell * scale)
}

func footprint(e ecs.Entity, p components.Placed) Obstacle {
	lo, hi := p.Box.Min.XY(), p.Box.Max.XY()
	o := Obstacle{Entity: e, half: hi.Sub(lo).Scale(0.5), along: geom.Vec2{X: 1}.Rotate(p.Yaw)}
	o.centre = p.Pos.XY().Add(o.outward(lo.Add(o.half)))
	a, b := o.outward(o.half), o.outward(geom.Vec2{X: o.half.X, Y: -o.half.Y})
	reach := geom.Vec2{X: max(math.Abs(a.X), math.Abs(b.X)), Y: max(math.Abs(a.Y), math.Abs(b.Y))}
	o.Bounds = Rect{o.centre.Sub(reach), o.centre.Add(reach)}
	return o
}

// Near returns the positions in All of those whose bounds overlap r, until the next call.
func (s *Obstacles) Near(r Rect) []int32 {
	if len(s.All) == 0 {
		return nil
	}
	s.found = s.index.Query(r, s.found)
	return s.found
}

func (o *Obstacle) inward(v geom.Vec2) geom.Vec2 {
	return geom.Vec2{X: o.along.Dot(v), Y: o.along.Cross(v)}
}

func (o *Obstacle) outward(v geom.Vec2) geom.Vec2 {
	return o.along.Scale(v.X).Add(geom.Vec2{X: -o.along.Y, Y: o.along.X}.Scale(v.Y))
}

// box has no top or bottom, so the way out of it is always sideways.
func (o *Obstacle) box() geom.Box {
	return geom.Box{Min: o.half.Scale(-1).WithZ(-math.MaxFloat32), Max: o.half.WithZ(math.MaxFloat32)}
}

// Sweep returns the first contact of a circle as it moves by delta: the share of delta before
// it, and the normal there. A circle that starts overlapping may move out, never further in.
func (o *Obstacle) Sweep(from, delta geom.Vec2, radius float64) (fraction float64, normal geom.Vec2, ok bool) {
	body := geom.Cylinder{Base: o.inward(from.Sub(o.centre)).WithZ(0), Radius: radius}
	hit, ok := o.box().Sweep(body, o.inward(delta).WithZ(0))
	return hit.Fraction, o.outward(hit.Normal.XY()), ok
}

// Gap returns the distance from the obstacle's side to p, negative inside, and the way out there.
func (o *Obstacle) Gap(p geom.Vec2) (float64, geom.Vec2) {
	local := o.inward(p.Sub(o.centre))
	beyond := geom.Vec2{X: math.Abs(local.X) - o.half.X, Y: math.Abs(local.Y) - o.half.Y}
	gap, out := beyond.Y, geom.Vec2{Y: 1}
	switch {
	case beyond.X > 0 && beyond.Y > 0:
		gap, out = beyond.Len(), beyond.Normalize()
	case beyond.X > beyond.Y:
		gap, out = beyond.X, geom.Vec2{X: 1}
	}
	if local.X < 0 {
		out.X = -out.X
	}
	if local.Y < 0 {
		out.Y = -out.Y
	}
	return gap, o.outward(out)
}

// Digest stands for the obstacle's shape and place, and not for its entity.
func (o *Obstacle) Digest() (sum uint64) {
	for _, v := range [...]float64{o.centre.X, o.centre.Y, o.half.X, o.half.Y, o.along.X, o.along.Y} {
		sum = MixFloat(sum, v)
	}
	return sum
}

// MixFloat is Mix for a float.
func MixFloat(digest uint64, v float64) uint64 {
	if v == 0 {
		v = 0 // and not -0, which the wire does not carry
	}
	return Mix(digest, math.Float64bits(v))
}

// Mix folds a value into a digest.
func Mix(digest, value uint64) uint64 {
	digest = (digest ^ value ^ 0x9e3779b97f4a7c15) * 0xd1342543de82ef95
	return digest ^ digest>>29
}
