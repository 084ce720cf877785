package view

import (
	"iter"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/systems/smoothing"
)

// PlaceOf returns where an entity is drawn in this update: predicted or interpolated, and
// smoothed. It is false if the entity has gone, or has no Transform.
func PlaceOf(c *foretick.Context, e ecs.Entity) (geom.Vec2, bool) {
	at, ok := smoothing.Drawn(c, e)
	return at.Pos.XY(), ok
}

// A Placed is an entity with a copy of its T, where it is drawn.
type Placed[T any] struct {
	Entity ecs.Entity
	Value  T
	Pos    geom.Vec2
	Z, Yaw float64
}

// Pose is for a sprite that stands where the entity does, and faces its way.
func (p Placed[T]) Pose() Pose { return Pose{Pos: p.Pos, Yaw: p.Yaw} }

// Each yields every entity that has a T and a Transform. The loop is a query, so components that
// it adds or removes wait for its end.
func Each[T any](c *foretick.Context) iter.Seq[Placed[T]] {
	return func(yield func(Placed[T]) bool) {
		for q := ecs.NewFilter1[T](c.World()).Read(); q.Next(); {
			at, ok := smoothing.Drawn(c, q.Entity())
			if !ok {
				continue
			}
			more := yield(Placed[T]{Entity: q.Entity(), Value: q.Get(), Pos: at.Pos.XY(), Z: at.Pos.Z, Yaw: at.Yaw})
			if !more {
				q.Close()
				return
			}
		}
	}
}

// OnScreen is Each for the entities of which the camera may see anything within radius.
func OnScreen[T any](f *Frame, radius float64) iter.Seq[Placed[T]] {
	return func(yield func(Placed[T]) bool) {
		Each[T](f.Context)(func(p Placed[T]) bool { return !f.Camera.Sees(p.Pos, radius) || yield(p) })
	}
}
