package foretick

import (
	"reflect"
	"unsafe"

	"github.com/foretick/foretick/ecs"
)

// SpawnWith is Context.Spawn for an entity with all of its components, which is quicker than
// setting them one by one. T is a struct with a field for each component. An owner other than
// zero takes the place of any Owner among them.
func SpawnWith[T any](c *Context, owner PlayerID, components T) ecs.Entity {
	l := c.loop()
	return ecs.Entity(l.SpawnFrom(owner, l.World.Bundle(reflect.TypeFor[T]()), unsafe.Pointer(&components)))
}
