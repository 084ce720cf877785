package combat

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// Wall returns where a straight line first meets a wall or a closed obstacle, as they are now. It
// goes through each obstacle for which passes, unless nil, reports true. A client can predict it.
func Wall(c *foretick.Context, from, to geom.Vec3, passes func(obstacle ecs.Entity) bool) (geom.Hit, bool) {
	w, delta := c.World(), to.Sub(from)
	first, found := components.Collider(w).Ray(from, delta)
	var by ecs.Entity
	for q := ecs.NewFilter2[foretick.Transform, components.Obstacle](w).WithUnpredicted().Read(); q.Next(); {
		at, o := q.Get()
		if o.Open {
			continue
		}
		hit, ok := o.Place(&at, c.Game().Scale()).Ray(from, delta)
		sooner := ok && (!found || hit.Fraction < first.Fraction || hit.Fraction == first.Fraction && q.Entity() < by)
		if sooner && (passes == nil || !passes(q.Entity())) {
			first, found, by = hit, true, q.Entity()
		}
	}
	return first, found
}

// Shielded reports whether a wall or a closed obstacle lies between two places. Name the attacker
// and the target in except, since a tower shields others and not itself. Nor does an obstacle
// that can be hit shield a place inside it.
func Shielded(c *foretick.Context, from, to geom.Vec3, except ...ecs.Entity) bool {
	w := c.World()
	_, shielded := Wall(c, from, to, func(e ecs.Entity) bool {
		return slices.Contains(except, e) || CanBeHit(w, e) && (encloses(c, e, from) || encloses(c, e, to))
	})
	return shielded
}

// encloses goes by rays either way, since one from inside a box hits at once.
func encloses(c *foretick.Context, obstacle ecs.Entity, p geom.Vec3) bool {
	at, _ := ecs.Read[foretick.Transform](c.World(), obstacle)
	o, _ := ecs.Read[components.Obstacle](c.World(), obstacle)
	box := o.Place(&at, c.Game().Scale())
	east, hitsEast := box.Ray(p, geom.Vec3{X: 1})
	west, hitsWest := box.Ray(p, geom.Vec3{X: -1})
	return hitsEast && hitsWest && east.Fraction == 0 && west.Fraction == 0
}
