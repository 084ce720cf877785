package combat

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// Blast lands b on each hitbox within radius of b.From that no wall or obstacle
// shields, in order of id. The amount falls in a straight line to nothing at the
// radius. It returns how many were hurt, and belongs to Rules.
func Blast(c *foretick.Context, b Blow, radius float64) (hurt int) {
	c.RequirePhase("combat.Blast", foretick.Rules)
	needHistory(c, "Blast")
	s, full := newScene(c.World()), b.Amount
	now, _ := rewind(c, 0, 0)
	now.gather(s, 0, b.From, radius)
	now.gatherCovers(s, 0)
	// All are found before any lands, since OnHurt may set off a blast that reuses the scene.
	var blows []Blow
	for _, t := range s.targets {
		nearest := t.nearest(b.From)
		for _, share := range [...]float64{0.5, 0.9} { // the waist, then the head
			part := t.part(share, b.From)
			if !s.shields(t.entity, b.From, part.Sub(b.From)) {
				b.Target, b.Amount = t.entity, full*(1-nearest.Dist(b.From)/radius)
				blows = append(blows, b)
				break
			}
		}
	}
	// What has two hitboxes takes the heavier blow alone.
	slices.SortFunc(blows, func(a, b Blow) int { return cmp.Or(cmp.Compare(a.Target, b.Target), cmp.Compare(b.Amount, a.Amount)) })
	blows = slices.CompactFunc(blows, func(a, b Blow) bool { return a.Target == b.Target })
	for _, blow := range blows {
		if Damage(c, blow) {
			hurt++
		}
	}
	return hurt
}

// shields reports whether a wall, or an obstacle other than the target, lies on a segment.
func (s *scene) shields(target ecs.Entity, from, delta geom.Vec3) bool {
	_, found := s.fixed.Ray(from, delta)
	for i := 0; !found && i < len(s.covers); i++ {
		if s.covers[i].Entity != target {
			_, found = s.covers[i].Placed.Ray(from, delta)
		}
	}
	return found
}
