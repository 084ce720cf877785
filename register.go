package foretick

import (
	"fmt"
	"reflect"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/layout"
)

// Replicate makes the plain struct T a component that clients receive.
//
// A `net` tag on a field says how it is kept and sent. One on a struct or array
// covers all inside it, and an inner option overrides it. An untagged float is exact.
//
//	step=0.01     round to this after every tick, under every model; 1/64 is fine too
//	view=0.5      the coarser step that all but its predictors get; a multiple of step
//	min=0,max=9   clamp to this range; on a time.Duration, min=100ms is fine too
//	enum=4        the same as min=0,max=3
//	angle=12      radians, wrapped and rounded to this many bits; view is then bits too
//	length        min, max, step and view are in metres, whatever the game's scale
//	exact         first in a tag: drop the step, range and angle of what encloses the field
//	private       send only to the entity's owner, or to all who predict an AlwaysPredicted one
//	              that has none; in an input, never forward to other players
//	owner         send only to those, and to whoever predicts it by PredictedByViewers
//	team          send only to those, and to the entity's team; see UseTeams
//	snap          do not interpolate, and expect no trend
//	cut           when this field changes, do not interpolate the component
//	-             save and hash, but never send
//	duration      on a Tick: a length of time, which a save keeps as it is
//	clock=name    on a Tick: a time on that gameplay clock, and not on the match's
//
// A stepped float reaches 2^50 steps either way, or 2^61 if the step is a power of two.
func Replicate[T any](g *Game) { g.def().AddComponent(reflect.TypeFor[T]()).Replicated = true }

// ReplicateResource makes the plain struct T a resource that clients receive.
// Read it with ecs.Resource, and write it in Rules.
func ReplicateResource[T any](g *Game) {
	Replicate[T](g)
	RegisterResource[T](g)
}

// Register makes the plain struct T a component that is saved and hashed but
// never sent to a predicting client, so only Rules may depend on it.
func Register[T any](g *Game) { g.def().AddComponent(reflect.TypeFor[T]()) }

// RegisterResource is Register for a resource.
func RegisterResource[T any](g *Game) { g.def().AddComponent(reflect.TypeFor[T]()).Resource = true }

// AddStatic gives every world an immutable resource, to read with ecs.Static.
// content is whatever the value was built from: a client or a replay whose
// content differs is refused.
func AddStatic[T any](g *Game, value T, content []byte) {
	g.OnLoad(func(c *Context) error {
		ecs.SetStatic(c.World(), value)
		return nil
	})
	line := fmt.Sprintf("static resource %s\t\tcontent %016x\n", layout.Name(reflect.TypeFor[T]()), xxh3.Hash(content))
	g.def().Statics = append(g.def().Statics, line)
}

// StoreAs gives T, a component, resource, command, input or other registered type, the name
// under which replays and saves hold it. Without one that is its package and its Go name,
// such as "game.Chest". To rename or move a type and keep what players have stored, give
// it the name that it had.
func StoreAs[T any](g *Game, name string) { g.def().StoreAs(reflect.TypeFor[T](), name) }
