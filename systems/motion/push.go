package motion

import (
	"slices"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/clearing"
	"github.com/foretick/foretick/internal/revision"
)

// giveWay moves the body out of the obstacles that have come into it. It is pushed ahead of them,
// up a step of at most reach, and squeezed out sideways if that is not enough.
func (b body) giveWay(at geom.Vec3, reach float64) geom.Vec3 {
	if b.moving == nil {
		return at
	}
	var r room
	near := b.moving.around(at, geom.Vec3{}, b.radius, &r)
	if len(near) == 0 {
		return at
	}
	for len(near) > 0 {
		i := near[0]
		near = near[1:]
		if push, ok := b.pushOf(&b.moving.obstacles[i], at); ok {
			at, _ = b.travel(at, push, 1, reach)
			// It may have been pushed into any that have yet to have their turn.
			near = slices.DeleteFunc(b.moving.around(at, geom.Vec3{}, b.radius, &r), func(k int32) bool { return k <= i })
		}
	}
	return b.escape(at)
}

// pushOf returns the move that takes the body out through an obstacle's side. It is false if
// the body is clear of the obstacle, or nearer to its top or its bottom.
func (b body) pushOf(o *obstacle, at geom.Vec3) (geom.Vec2, bool) {
	gap, out := o.outside(at.XY())
	depth := b.radius - gap
	vertical := min(o.top()-at.Z, at.Z+b.height-o.bottom())
	pushes := depth > b.metres(clearing.Give) && depth <= vertical && b.moving.revision >= revision.MovingObstacles
	return out.Scale(depth + b.metres(skin)), pushes && !o.light()
}

// escape squeezes the body out sideways if an obstacle is crushing it, and there is a way out.
func (b body) escape(at geom.Vec3) geom.Vec3 {
	crushed := false
	for _, i := range b.moving.around(at, geom.Vec3{}, b.radius, &room{}) {
		crushed = crushed || b.crushes(&b.moving.obstacles[i], at)
	}
	if !crushed {
		return at
	}
	whole := geom.Cylinder{Base: at, Radius: b.radius, Height: b.height}
	to, _ := clearing.Nearest(wayOut{b, at}, b.scale, whole, 0, clearing.Around)
	return geom.Vec3{X: b.snap(to.X), Y: b.snap(to.Y), Z: at.Z}
}

// crushes reports whether an obstacle is in the body after all pushing: from the side, from
// above, or from below while the body has no room to rise.
func (b body) crushes(o *obstacle, at geom.Vec3) bool {
	if o.light() {
		return false
	}
	if _, pinned := b.pushOf(o, at); pinned {
		return true
	}
	inner := b.inner(at)
	inner.Radius = b.radius
	nudge := geom.Vec3{Z: b.metres(clearing.Give)}
	if hit, ok := o.Sweep(inner, nudge); ok && hit.Fraction == 0 {
		return true
	}
	hit, ok := o.Sweep(inner, nudge.Scale(-1))
	return ok && hit.Fraction == 0 && !b.hasHeadroom(at, hit.Point.Z-at.Z)
}

// inner is the body less a margin all round, so that it is clear of what the body only touches.
func (b body) inner(at geom.Vec3) geom.Cylinder {
	margin := b.metres(2 * clearing.Give)
	return geom.Cylinder{Base: at.Add(geom.Vec3{Z: margin}), Radius: b.radius - margin, Height: b.height - margin - margin}
}

// A wayOut is the world as a crushed body searches it. Everything takes up room, but only what is
// not in the body already bars the way, and the whole body must fit through a gap.
type wayOut struct {
	body body
	from geom.Vec3
}

func (w wayOut) Sweep(body geom.Cylinder, delta geom.Vec3) (geom.Hit, bool) {
	return w.body.world.Sweep(body, delta)
}

func (w wayOut) Ray(_, delta geom.Vec3) (geom.Hit, bool) {
	inner := w.body.inner(w.from)
	if hit, ok := w.body.moving.fixed.Sweep(inner, delta); ok {
		return hit, true
	}
	for _, i := range w.body.moving.around(w.from, delta, inner.Radius, &room{}) {
		o := &w.body.moving.obstacles[i]
		if o.overlaps(inner) {
			continue
		}
		if hit, ok := o.Sweep(inner, delta); ok {
			return hit, true
		}
	}
	return geom.Hit{}, false
}

func (o *obstacle) overlaps(body geom.Cylinder) bool {
	gap, _ := o.outside(body.Base.XY())
	return gap < body.Radius && body.Base.Z < o.top() && body.Base.Z+body.Height > o.bottom()
}
