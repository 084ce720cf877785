package store

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/layout"
)

// MaxComponents is how many component types one world can hold.
const MaxComponents = 256

// A Mask is a set of components.
type Mask [MaxComponents / 64]uint64

// Set adds c to the mask.
func (m *Mask) Set(c *Component) { m[c.ID>>6] |= 1 << (c.ID & 63) }

// Has reports whether c is in the mask.
func (m *Mask) Has(c *Component) bool { return m[c.ID>>6]>>(c.ID&63)&1 != 0 }

func (m *Mask) flip(c *Component) { m[c.ID>>6] ^= 1 << (c.ID & 63) }

func (m *Mask) holds(o *Mask) bool {
	return o[0]&^m[0]|o[1]&^m[1]|o[2]&^m[2]|o[3]&^m[3] == 0
}

func (m *Mask) meets(o *Mask) bool {
	return o[0]&m[0]|o[1]&m[1]|o[2]&m[2]|o[3]&m[3] != 0
}

// A Component is one component type as one world knows it.
type Component struct {
	ID     uint8
	Name   string
	Type   reflect.Type
	Size   uintptr
	Leaves []layout.Leaf

	// Unrecorded marks a resource that the build which recorded a replay did not have. While
	// it is zero it is in no hash or dump, since that build's had no trace of it.
	Unrecorded bool

	// Settle, if set, may adjust a value that was written in this version
	// before the world decides whether it changed. old is nil for a new one.
	Settle func(value, old unsafe.Pointer)

	// shortcuts holds, by table id, the data of each column that Get may hand out with no
	// bookkeeping: it is touched already, and nothing follows its loans.
	shortcuts []unsafe.Pointer

	notPlain error
	words    int // the size in eights of bytes, if it is plain, small and a whole number of them
	declared bool
	resource bool // it was used as one before the world was sealed
	tracked  bool
	refs     []uintptr // offsets of Entity fields
	padding  []uintptr // offsets of bytes that belong to no field
}

// ComponentOf finds T's component, registering it on first use.
func ComponentOf[T any](w *World) *Component { return w.Component(reflect.TypeFor[T]()) }

// Component finds t's component, registering it on first use.
func (w *World) Component(t reflect.Type) *Component {
	key := typeKey(t)
	if c := w.byType[key]; c != nil {
		return c
	}
	if len(w.components) == MaxComponents {
		panic(fmt.Sprintf("ecs: cannot add %s: a world holds at most %d component types", layout.Name(t), MaxComponents))
	}
	c := &Component{ID: uint8(len(w.components)), Name: layout.Name(t), Type: t, Size: t.Size(), Leaves: layout.Leaves(t)}
	c.notPlain = layout.CheckPlain(c.Leaves)
	if c.notPlain == nil && c.Size%8 == 0 && c.Size <= 64 {
		c.words = int(c.Size / 8)
	}
	c.declared = !w.sealed
	c.shortcuts = make([]unsafe.Pointer, len(w.tables))
	var end uintptr
	pad := func(to uintptr) {
		for ; end < to; end++ {
			c.padding = append(c.padding, end)
		}
	}
	for _, l := range c.Leaves {
		pad(l.Offset)
		end += l.Type.Size()
		if IsEntity(l.Type) {
			c.refs = append(c.refs, l.Offset)
		}
	}
	pad(c.Size)
	w.byType[key] = c
	if twin := layout.Twin(t); twin != nil {
		w.byType[typeKey(twin)] = c
	}
	w.components = append(w.components, c)
	return c
}

// Named finds a registered component by its stable name.
func (w *World) Named(name string) *Component {
	for _, c := range w.components {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// Seal closes the list of simulation components. A world that is sent or
// replayed needs that: its receiver cannot learn a Go type from a name.
func (w *World) Seal() { w.sealed = true }

// declareResource refuses a new resource in a sealed world, where reading one
// would add it on this machine alone.
func (w *World) declareResource(c *Component) {
	if w.sealed && !c.resource {
		panic(fmt.Sprintf("foretick: %s is not a resource of the game; register it with foretick.ReplicateResource or foretick.RegisterResource, or use ecs.Local", c.Name))
	}
	c.resource = true
}

func (c *Component) mustSimulate() {
	if c.notPlain != nil {
		panic(fmt.Sprintf("ecs: cannot put %s in the simulation: %v", c.Name, c.notPlain))
	}
	if !c.declared {
		panic(fmt.Sprintf("foretick: %s is not part of the game; register it with foretick.Replicate or foretick.Register, or keep it on a local entity", c.Name))
	}
}

// Unused reports whether a value is that of an unrecorded resource which nothing has written.
func (c *Component) Unused(value []byte) bool {
	return c.Unrecorded && c.resource && !slices.ContainsFunc(value, func(b byte) bool { return b != 0 })
}
