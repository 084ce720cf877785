package engine

import (
	"reflect"
	"unsafe"

	"github.com/foretick/foretick/internal/store"
)

// OnExport sets the Export of the registered component T.
func OnExport[T any](g *Game, fit func(c *Context, e store.Entity, value *T) bool) {
	g.def.MustComponent(reflect.TypeFor[T]()).Export = func(c *Context, e store.Entity, p unsafe.Pointer) bool { return fit(c, e, (*T)(p)) }
}

// Unsaved keeps the registered component or resource T out of saves.
func Unsaved[T any](g *Game) { g.def.MustComponent(reflect.TypeFor[T]()).Unsaved = true }

// Bookkeeping keeps T out of saves, and each entity that has a T out of a save of the world.
func Bookkeeping[T any](g *Game) {
	Unsaved[T](g)
	g.def.MustComponent(reflect.TypeFor[T]()).Bookkeeping = true
}
