// Package attributes keeps a game's numbers, such as health and fuel, in bounds.
//
// A set of attributes is a component whose float64 fields have an `attr` tag. A
// bound is a number or the name of another float64 field:
//
//	type Tank struct {
//		Fuel    float64 `net:"step=1/1024,view=1" attr:"min=0,max=MaxFuel"`
//		MaxFuel float64 `net:"step=1/1024,view=1" attr:"min=0,max=200"`
//	}
//
// A set may hold others, whose bounds name their own fields. Package presets has
// four ready sets.
package attributes

import (
	"fmt"
	"reflect"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
)

// Install makes the set T a replicated component, and clamps every T at the end
// of each tick, however it was written. It may be called twice.
func Install[T comparable](g *foretick.Game) {
	s, fresh := foretick.Attached[set[T]](g)
	if !fresh {
		return
	}
	t := reflect.TypeFor[T]()
	var err error
	if s.fields, err = compile(t); err != nil {
		panic(fmt.Sprintf("attributes: cannot install %v: %v", t, err))
	}
	foretick.Replicate[T](g)
	g.AddSystem(foretick.Publish, "clamp "+t.String(), func(c *foretick.Context) {
		for q := ecs.NewFilter1[T](c.World()).Query(); q.Next(); {
			s.clamp(q.Get())
		}
	})
}

func setOf[T comparable](g *foretick.Game) *set[T] {
	s, _ := foretick.Attached[set[T]](g)
	if s.fields == nil {
		panic(fmt.Sprintf("attributes: %v is not one of the game's sets; add it with attributes.Install first", reflect.TypeFor[T]()))
	}
	return s
}

// Edit lets change write e's T and clamps the result at once, so that the next
// change in the same tick starts from a value within bounds. It reports whether
// e has a T.
func Edit[T comparable](c *foretick.Context, e ecs.Entity, change func(*T)) bool {
	s, values := setOf[T](c.Game()), ecs.Get[T](c.World(), e)
	if values != nil {
		change(values)
		s.clamp(values)
	}
	return values != nil
}

// A Change is one attribute taking a new value.
type Change struct {
	Entity   ecs.Entity
	Name     string // of the field, or its path, as in "Legs[1].Current"
	Old, New float64
}

// OnChange calls f in the Present phase, on every machine, for each attribute of
// a T that differs from the last update. A set that has just appeared is no change.
func OnChange[T comparable](g *foretick.Game, f func(*foretick.Context, Change)) {
	s := setOf[T](g)
	foretick.OnChange(g, func(c *foretick.Context, change foretick.Change[T]) {
		if change.Kind != foretick.Changed {
			return
		}
		for _, a := range s.fields {
			if was, is := *at(&change.Old, a.offset), *at(&change.New, a.offset); was != is {
				f(c, Change{change.Entity, a.name, was, is})
			}
		}
	})
}
