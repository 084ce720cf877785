package foretick

import (
	"reflect"
)

// Rounded returns a value of the registered component T as the end of a tick would leave it,
// with each field on its step and inside its range.
func Rounded[T any](c *Context, value T) T {
	def := c.loop().Def.MustComponent(reflect.TypeFor[T]())
	*(*T)(def.Scratch) = value
	def.Round(def.Scratch)
	return *(*T)(def.Scratch)
}

// RoundedForOnlookers is Rounded to the `view` step of each field that has one. That is how a
// client has someone else's entity, so what is predicted against one must use it on the server too.
func RoundedForOnlookers[T any](c *Context, value T) T {
	def := c.loop().Def.MustComponent(reflect.TypeFor[T]())
	*(*T)(def.Scratch) = value
	def.RoundForOnlookers(def.Scratch)
	return *(*T)(def.Scratch)
}
