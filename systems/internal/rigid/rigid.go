// Package rigid is where rigid bodies and walkers meet: package physics lists its bodies here, and
// package motion walks among them.
package rigid

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
)

// A Solid is a body as a walker meets it.
type Solid struct {
	Entity ecs.Entity
	Pos    geom.Vec3
	Yaw    float64
	// Shape is relative to Pos and Yaw, and no part of it is further than Reach from them.
	Shape geom.Convex
	Reach float64
	// Yields is set for a body that a walker can push, and Light if it is the one to give way when they overlap.
	Yields, Light bool
}

// A Source is attached to each game. List is nil in a game with no physics, and its result holds
// until the next call.
type Source struct {
	List func(*foretick.Context) []Solid
}
