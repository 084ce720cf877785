package foretick

import (
	"reflect"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
)

// UseTuning declares the numbers that can be changed while a match runs, and their defaults.
// T is a plain struct of up to 1,024 numbers, bools and time.Durations. Its `min` and `max`
// tags refuse a bad value. Call it before installing anything that is given a [Tuned].
//
// The host chooses the values, and every machine and replay gets them with the match. So
// builds whose defaults differ play together, and play each other's replays.
func UseTuning[T any](g *Game, defaults T) { engine.UseTuning((*engine.Game)(g), defaults) }

// TuningOf returns the values that are in force on this tick.
func TuningOf[T any](c *Context) T {
	l := c.loop()
	l.Def.MustTuning(reflect.TypeFor[T]())
	return *(*T)(l.TuningInForce())
}

// Tuning carries a game's own tuning struct to a play.Tuner.
type Tuning engine.Boxed

// WithTuning wraps values for a play.Tuner.
func WithTuning[T any](values T) Tuning {
	return Tuning(engine.Box(reflect.TypeFor[T](), unsafe.Pointer(&values)))
}

// A Tuned is a V, such as a table of weapons, that follows from the game's tuning.
type Tuned[V any] struct {
	tuning reflect.Type
	derive func(values unsafe.Pointer) V
}

// Tune says how a V follows from the tuning struct T. derive may depend on nothing else.
func Tune[T, V any](derive func(T) V) Tuned[V] {
	return Tuned[V]{reflect.TypeFor[T](), func(values unsafe.Pointer) V { return derive(*(*T)(values)) }}
}

// IsZero reports whether t is the zero value, which follows nothing.
func (t Tuned[V]) IsZero() bool { return t.derive == nil }

// Follow is for a package that keeps a table outside the world. It calls use at once for the
// defaults and returns its error, and calls it again whenever other values may be in force,
// as after a rollback. use must replace the whole table, or else leave it alone and return an
// error, which refuses those values.
func (t Tuned[V]) Follow(g *Game, use func(V) error) error {
	g.def().Change()
	return g.def().MustTuning(t.tuning).Follow(func(values unsafe.Pointer) error { return use(t.derive(values)) })
}

// Shape is the V for which every tuned number is 1. It has all of V that tuning cannot change,
// and so is the content to give AddStatic.
func (t Tuned[V]) Shape(g *Game) V { return t.derive(g.def().MustTuning(t.tuning).StandIn()) }

// Replaced returns the V of the tick before, and true, on the tick when new values come into
// force. Use it in Simulate, to update the entities that hold a copy.
func (t Tuned[V]) Replaced(c *Context) (old V, replaced bool) {
	l := c.loop()
	l.Def.MustTuning(t.tuning)
	if values := l.TuningReplaced(); values != nil {
		return t.derive(values), true
	}
	return old, false
}
