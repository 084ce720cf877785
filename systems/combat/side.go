package combat

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// A Side is whom an ability or a projectile is meant for.
type Side uint8

// The sides. An entity's allies are itself, what has its owner, and what is on its team.
const (
	Enemies Side = iota
	Allies
	Everyone
)

// Includes reports whether other is on that side, as one entity sees it.
func (s Side) Includes(c *foretick.Context, one, other ecs.Entity) bool {
	return s == Everyone || allied(c, one, other) == (s == Allies)
}

func allied(c *foretick.Context, a, b ecs.Entity) bool {
	if a == b {
		return true
	}
	if owner := c.OwnerOf(a); owner != 0 && owner == c.OwnerOf(b) {
		return true
	}
	team := c.TeamOf(a)
	return team != 0 && team == c.TeamOf(b)
}
