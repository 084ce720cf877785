package combat

import (
	"cmp"
	"math"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// A View is the hitboxes of the living as someone saw them. Asking
// it never moves the live world. It is valid until the system that took it ends.
type View struct {
	c    *foretick.Context
	seen view
	// lineup is nil for a view of the past.
	lineup *lineup
}

// A lineup is the hitboxes of one moment in order of X, so that many questions about it each
// cost only what is near.
type lineup struct {
	targets []target
	// xs has the X of each. A target is large, so these are what is sorted and searched.
	xs     []float64
	widest float64

	unsorted scene
	order    []ranked
}

type ranked struct {
	x     float64
	index int
}

// A Touch is a hitbox that something has met.
type Touch struct {
	Target ecs.Entity
	// Distance is how far a sweep had gone, or how far the hitbox is from the centre of an area.
	Distance float64
	// Point is where on the hitbox.
	Point geom.Vec3
}

// Rewind returns the world as a player drew it lag ticks ago; see Context.ViewLag. With no lag
// that is the present, which takes a pass over all hitboxes, so keep it for the rest of the
// system. It is false, and gives the present, if no tick that far back is kept. It belongs to
// the simulation. A client has its own hitboxes alone there, so decide what was hit in Rules.
func Rewind(c *foretick.Context, p foretick.PlayerID, lag float64) (View, bool) {
	c.RequirePhase("combat.Rewind", foretick.Simulate, foretick.Rules)
	needHistory(c, "Rewind")
	if !(lag > 0) {
		return viewOf(c, present(c)), true
	}
	seen, kept := rewind(c, p, lag)
	if !kept {
		return viewOf(c, present(c)), false
	}
	return View{c: c, seen: seen}, true
}

// Drawn returns the world as this update shows it. It belongs to the Input and Present phases.
func Drawn(c *foretick.Context) View {
	needHistory(c, "Drawn")
	return viewOf(c, drawn(c))
}

func viewOf(c *foretick.Context, s sample) View {
	v := View{c: c, seen: view{from: s, to: s}, lineup: ecs.Scratch[lineup](c.World())}
	l := v.lineup
	l.unsorted.targets, l.order = l.unsorted.targets[:0], l.order[:0]
	v.seen.gather(&l.unsorted, 0, geom.Vec3{}, math.Inf(1))
	for i := range l.unsorted.targets {
		l.order = append(l.order, ranked{l.unsorted.targets[i].Base.X, i})
	}
	slices.SortFunc(l.order, func(a, b ranked) int { return cmp.Compare(a.x, b.x) })
	l.targets, l.xs, l.widest = l.targets[:0], l.xs[:0], 0
	for _, r := range l.order {
		t := &l.unsorted.targets[r.index]
		l.targets, l.xs = append(l.targets, *t), append(l.xs, r.x)
		l.widest = max(l.widest, t.Radius)
	}
	return v
}

// around lists the hitboxes that may be within reach of a place, and perhaps others.
func (v View) around(center geom.Vec3, reach float64) []target {
	if l := v.lineup; l != nil {
		first, _ := slices.BinarySearch(l.xs, center.X-reach-l.widest-1)
		end, _ := slices.BinarySearch(l.xs, center.X+reach+l.widest+1)
		return l.targets[first:max(first, end)]
	}
	// A metre more covers what moves within the tick.
	reach += v.c.Game().Scale()
	s := newScene(v.c.World())
	v.seen.look(v.c, 0, cone{origin: center.XY(), width: reach})
	v.seen.gather(s, 0, center, reach)
	return s.targets
}

// Sweep returns, in touches[:0] and nearest first, each hitbox that a ball touches on its way
// from one place to another. Walls do not stop it; see Wall. The flight takes one tick, with the
// view's time in its middle, and in a view of the past the hitboxes move meanwhile as they did.
func (v View) Sweep(from, to geom.Vec3, radius float64, touches []Touch) []Touch {
	touches = touches[:0]
	length := from.Dist(to)
	near := v.around(from.Lerp(to, 0.5), float64(length/2)+radius)
	for i := range near {
		t := &near[i]
		start, delta := from.Add(t.moved.Scale(0.5)), to.Sub(from).Sub(t.moved)
		if reach := t.Radius + radius + delta.Len(); math.Abs(t.Base.Y-start.Y) > reach {
			continue
		}
		if fraction, ok := t.sweep(start, delta, radius); ok {
			touches = append(touches, Touch{t.entity, float64(fraction * length), t.nearest(start.Add(delta.Scale(fraction)))})
		}
	}
	return nearestFirst(touches)
}

// Within returns, in touches[:0] and nearest first, each hitbox of which any part is within
// radius of a place.
func (v View) Within(center geom.Vec3, radius float64, touches []Touch) []Touch {
	touches = touches[:0]
	near := v.around(center, radius)
	for i := range near {
		if math.Abs(near[i].Base.Y-center.Y) > radius+near[i].Radius {
			continue
		}
		point := near[i].nearest(center)
		if distance := point.Dist(center); distance <= radius {
			touches = append(touches, Touch{near[i].entity, distance, point})
		}
	}
	return nearestFirst(touches)
}

// nearestFirst keeps one touch for each entity. Of equals the lower id comes first.
func nearestFirst(touches []Touch) []Touch {
	slices.SortFunc(touches, func(a, b Touch) int {
		return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(a.Distance, b.Distance))
	})
	touches = slices.CompactFunc(touches, func(a, b Touch) bool { return a.Target == b.Target })
	slices.SortFunc(touches, func(a, b Touch) int {
		return cmp.Or(cmp.Compare(a.Distance, b.Distance), cmp.Compare(a.Target, b.Target))
	})
	return touches
}

// CanBeHit reports whether e is alive and has a hitbox of any shape.
func CanBeHit(w *ecs.World, e ecs.Entity) bool { return Alive(w, e) && components.HasHitbox(w, e) }

// Nearest returns the point of e's hitbox that would be closest to a place if e stood at a
// Transform. With no hitbox that is where it stands.
func Nearest(w *ecs.World, e ecs.Entity, at foretick.Transform, to geom.Vec3) geom.Vec3 {
	var t target
	if box, ok := ecs.Read[components.Hitbox](w, e); ok {
		body, _ := ecs.Read[components.Body](w, e)
		p := newProxy(e, at.Pos, 0, box, body)
		t = p.at(at.Pos)
	} else if circle, ok := ecs.Read[components.CircleHitbox](w, e); ok {
		o := circleOutline(e, at.Pos, 0, circle)
		t = o.at(at.Pos, 0)
	} else if box, ok := ecs.Read[components.BoxHitbox](w, e); ok {
		o := boxOutline(e, at, box)
		t = o.at(at.Pos, at.Yaw)
	} else {
		return at.Pos
	}
	return t.nearest(to)
}
