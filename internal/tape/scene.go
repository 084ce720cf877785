package tape

import (
	"errors"
	"math"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// These bound the memory that samples can make a scene take, at about 600 MB.
const (
	maxEntities = 1 << 20
	// maxWeight is the most fields, where a component counts for partWeight more.
	maxWeight  = 1 << 25
	partWeight = 4
	// maxIndex bounds an entity's slot, for which a world makes room.
	maxIndex = 1 << 22
)

// The reasons for which a sample is refused.
var (
	ErrGarbled  = errors.New("a sample is garbled")
	ErrTooLarge = errors.New("a sample holds more entities or components than a recording may")
)

// A Size adds up a world, for a writer to know that a reader will take it.
type Size struct{ entities, weight, bytes, shapes int }

// Add counts so many entities that have one set of components.
func (s *Size) Add(entities int, values []Value) {
	s.entities += entities
	s.shapes++
	for _, v := range values {
		s.weight += entities * (partWeight + len(v.Def.Fields))
		s.bytes += entities * int(v.Def.Store.Size)
	}
}

// Fits leaves room for a sample in which all the entities are replaced.
func (s *Size) Fits() bool {
	return 2*s.entities <= maxEntities && 2*s.weight <= maxWeight && s.bytes <= maxWorldBytes && 2*s.shapes <= maxTables
}

// A Layout says, for each field of a type, whether it is a stepped float.
type Layout []bool

// LayoutOf is that of one of this build's types.
func LayoutOf(t *schema.Type) Layout {
	layout := make(Layout, len(t.Fields))
	for i := range layout {
		layout[i] = t.Fields[i].Stepped()
	}
	return layout
}

// A Scene is the state that samples have led to. It needs no game.
type Scene struct {
	// Layouts are by the number of the type.
	Layouts []Layout
	// Items are by handle.
	Items []Item

	weight int
}

// An Item is an entity, or with none a handle that is free.
type Item struct {
	Entity store.Entity
	Parts  []Part

	// reshaped and changed hold until a Stage has shown it.
	reshaped, changed bool
}

// A Part is one component.
type Part struct {
	Type int
	// Changed is set whenever a sample writes it, for the scene's user to clear.
	Changed bool

	fields []field
}

// Lanes appends the part's, by field.
func (p *Part) Lanes(to []int64) []int64 {
	for i := range p.fields {
		to = append(to, p.fields[i].lane)
	}
	return to
}

// Read applies a sample's changes. It trusts nothing. After an error only a key may follow.
func (s *Scene) Read(sample *Sample) error {
	if sample.Key {
		clear(s.Items)
		s.Items, s.weight = s.Items[:0], 0
	}
	r := byteio.Reader{Rest: sample.Changes}
	for handle := int64(0); len(r.Rest) > 0 && !r.Bad; {
		step := r.Signed()
		handle += step >> 1
		if handle < 0 || handle > int64(len(s.Items)) {
			return ErrGarbled
		}
		if handle == int64(len(s.Items)) {
			s.Items = append(s.Items, Item{})
		}
		if step&1 != 0 {
			s.readShape(&r, &s.Items[handle])
		} else {
			s.readChanges(&r, &s.Items[handle])
		}
		if s.weight > maxWeight || len(s.Items) > maxEntities {
			return ErrTooLarge
		}
	}
	if r.Bad {
		return ErrGarbled
	}
	return nil
}

// simulated reports whether an id is one that a simulation entity, or a predicted spawn, can have.
func simulated(e store.Entity) bool {
	return e == store.Globals || store.IsKey(e) || store.Index(e) > 0 && store.Index(e) < maxIndex && store.Generation(e) > 0
}

func (s *Scene) readShape(r *byteio.Reader, it *Item) {
	for i := range it.Parts {
		s.weight -= partWeight + len(it.Parts[i].fields)
	}
	*it = Item{Entity: store.Entity(r.Number(math.MaxUint64)), reshaped: true, changed: true}
	if it.Entity == 0 || !r.Need(simulated(it.Entity)) {
		return
	}
	it.Parts = make([]Part, r.Count(min(store.MaxComponents, len(r.Rest))))
	for i := range it.Parts {
		it.Parts[i].Type = r.Count(len(s.Layouts) - 1)
	}
	for i := 0; i < len(it.Parts) && !r.Bad && s.weight <= maxWeight; i++ {
		p := &it.Parts[i]
		p.fields = make([]field, len(s.Layouts[p.Type]))
		s.weight += partWeight + len(p.fields)
		s.readPart(r, p, false)
	}
}

func (s *Scene) readChanges(r *byteio.Reader, it *Item) {
	it.changed = true
	mask := r.Take((len(it.Parts)+7)/8, 1)
	for i := 0; i < len(it.Parts) && !r.Bad; i++ {
		if mask[i/8]>>(i%8)&1 != 0 {
			s.readPart(r, &it.Parts[i], true)
		}
	}
}

func (s *Scene) readPart(r *byteio.Reader, p *Part, follows bool) {
	p.Changed = true
	mask := r.Take((len(p.fields)+7)/8, 1)
	if r.Bad {
		return
	}
	for i, stepped := range s.Layouts[p.Type] {
		lane := p.fields[i].expected()
		if mask[i/8]>>(i%8)&1 != 0 {
			lane += r.Signed()
		}
		p.fields[i].set(lane, follows && stepped)
	}
}
