package attributes

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/layout"
)

// An Attribute names one field of a set, so that data such as an effect or a cost can refer to
// it. Two that name the same field are equal. The zero value names none.
type Attribute struct {
	kind   kind
	offset uintptr
	name   string
	// rank is its place in its set, where each field comes after those that bound it.
	rank int
}

// A kind does for one type of set what needs that type.
type kind interface {
	install(g *foretick.Game)
	get(w *ecs.World, e ecs.Entity, offset uintptr) (float64, bool)
	pointer(w *ecs.World, e ecs.Entity, offset uintptr) *float64
	fit(c *foretick.Context, e ecs.Entity, offset uintptr, value float64) float64
	set(c *foretick.Context, e ecs.Entity, offset uintptr, value float64) bool
	name() string
}

// Of names the field of T that pick points at:
//
//	var Mana = attributes.Of(func(s *presets.Combat) *float64 { return &s.Mana })
func Of[T comparable](pick func(*T) *float64) Attribute {
	t := reflect.TypeFor[T]()
	fields, err := compile(t)
	if err != nil {
		panic(fmt.Sprintf("attributes: %v is no set: %v", t, err))
	}
	values := new(T)
	picked := pick(values)
	rank := slices.IndexFunc(fields, func(f field) bool { return unsafe.Add(unsafe.Pointer(values), f.offset) == unsafe.Pointer(picked) })
	if rank < 0 {
		panic(fmt.Sprintf("attributes: the function given to Of must return the address of an attribute in its %v", t))
	}
	return Attribute{kindOf[T]{}, fields[rank].offset, layout.Name(t) + "." + fields[rank].name, rank}
}

// String gives the set and the field, as in "presets.Combat.Mana".
func (a Attribute) String() string { return a.name }

// Install adds the attribute's set to a game, as the function Install does.
func (a Attribute) Install(g *foretick.Game) { a.kind.install(g) }

// Get returns e's value, and whether e has the set.
func (a Attribute) Get(w *ecs.World, e ecs.Entity) (float64, bool) {
	if a.kind == nil {
		return 0, false
	}
	return a.kind.get(w, e, a.offset)
}

// Pointer points at e's value, as ecs.Get does at a component, or is nil if e lacks the set.
func (a Attribute) Pointer(w *ecs.World, e ecs.Entity) *float64 {
	return a.kind.pointer(w, e, a.offset)
}

// Fit returns what e would be left with if it were given a value: that within its bounds, and
// on its step. It changes nothing.
func (a Attribute) Fit(c *foretick.Context, e ecs.Entity, value float64) float64 {
	return a.kind.fit(c, e, a.offset, value)
}

// Set gives e a value, as Fit leaves it, and clamps the rest of the set. It reports whether e has the set.
func (a Attribute) Set(c *foretick.Context, e ecs.Entity, value float64) bool {
	return a.kind.set(c, e, a.offset, value)
}

// Compare orders attributes so that each comes after those that bound it. Set several in that order.
func Compare(a, b Attribute) int {
	return cmp.Or(cmp.Compare(a.kind.name(), b.kind.name()), cmp.Compare(a.rank, b.rank))
}

type kindOf[T comparable] struct{}

func (kindOf[T]) name() string { return layout.Name(reflect.TypeFor[T]()) }

func (kindOf[T]) install(g *foretick.Game) { Install[T](g) }

func (kindOf[T]) get(w *ecs.World, e ecs.Entity, offset uintptr) (float64, bool) {
	values, ok := ecs.Read[T](w, e)
	return *at(&values, offset), ok
}

func (kindOf[T]) pointer(w *ecs.World, e ecs.Entity, offset uintptr) *float64 {
	if values := ecs.Get[T](w, e); values != nil {
		return at(values, offset)
	}
	return nil
}

func (kindOf[T]) fit(c *foretick.Context, e ecs.Entity, offset uintptr, value float64) float64 {
	values, _ := ecs.Read[T](c.World(), e)
	*at(&values, offset) = value
	setOf[T](c.Game()).clamp(&values)
	values = foretick.Rounded(c, values)
	return *at(&values, offset)
}

func (k kindOf[T]) set(c *foretick.Context, e ecs.Entity, offset uintptr, value float64) bool {
	value = k.fit(c, e, offset, value)
	return Edit(c, e, func(values *T) { *at(values, offset) = value })
}
