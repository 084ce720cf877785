package replay

import (
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/refit"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/tape"
	"github.com/foretick/foretick/internal/text"
)

const (
	// maxNames bounds the types and fields that a header describes, and maxTypes those of one sort.
	maxNames = 1 << 20
	maxTypes = 1<<16 - 2
	maxDepth = 4 // of lists within lists, as in package schema
	// maxMessage bounds, in bytes as stored, an event, a command or the settings.
	maxMessage = 4 << 20
)

// A Type is one of a game's as a recording of states describes it. That is enough to read its values.
type Type struct {
	refit.Type
	scales []scale // like Fields
	lists  []list
}

// A scale says what a field's lanes stand for. With a den, the value is lane * num / den.
type scale struct {
	num, den float64
	min, max int64
}

type list struct {
	name string
	item *Type // nil for a string
}

func describe(from *schema.Type) *Type {
	t := &Type{Type: refit.Type{Name: from.Name}}
	for i := range from.Fields {
		f := &from.Fields[i]
		stored := refit.Field{Name: f.Name, Kind: f.Kind}
		if f.Entity {
			stored.Kind = refit.KindEntity
		}
		num, den := f.Step()
		t.Fields = append(t.Fields, stored)
		t.scales = append(t.scales, scale{num, den, f.Min, f.Max})
	}
	for _, l := range from.Lists {
		stored := list{name: l.Name}
		if l.Elem != nil {
			stored.item = describe(itemsOf(from, &l))
		}
		t.lists = append(t.lists, stored)
	}
	return t
}

// itemsOf names the type of a list's items by their place, as in "game.Top.Rows[]".
func itemsOf(t *schema.Type, l *schema.List) *schema.Type {
	items := *l.Elem
	items.Name = t.Name + "." + l.Name + "[]"
	return &items
}

// same reports whether every value of one type is stored alike by the other, whatever their names.
func (t *Type) same(other *Type) bool {
	sameList := func(a, b list) bool {
		return a.name == b.name && (a.item == nil) == (b.item == nil) && (a.item == nil || a.item.same(b.item))
	}
	return slices.Equal(t.Fields, other.Fields) && slices.Equal(t.scales, other.scales) && slices.EqualFunc(t.lists, other.lists, sameList)
}

func (t *Type) layout() tape.Layout {
	layout := make(tape.Layout, len(t.scales))
	for i, s := range t.scales {
		layout[i] = s.den != 0
	}
	return layout
}

// word turns a lane of a field into what schema.Raw would have read.
func (t *Type) word(field int, lane int64) int64 {
	s := t.scales[field]
	if s.den == 0 {
		return lane
	}
	value := float64(lane) * s.num / s.den
	if t.Fields[field].Kind == reflect.Float32 {
		return int64(math.Float32bits(float32(value)))
	}
	return int64(math.Float64bits(value))
}

// blanks has the word that each field reads as when it is withheld, which is the nearest to zero.
func (t *Type) blanks() (words []int64) {
	for i, s := range t.scales {
		words = append(words, t.word(i, s.nearestZero()))
	}
	return words
}

// nearestZero is a lane. A uint64 may have a max that is negative as one.
func (s scale) nearestZero() int64 {
	if s.min > 0 || s.max < s.min {
		return s.min
	}
	return min(s.max, 0)
}

// Format prints a lane of a field.
func (t *Type) Format(field int, lane int64) string {
	kind := t.Fields[field].Kind
	return schema.FormatRaw(kind, kind == refit.KindEntity, t.word(field, lane))
}

func (e *encoder) storedType(t *Type) {
	e.Text(t.Name)
	e.Count(len(t.Fields))
	for i, f := range t.Fields {
		s := t.scales[i]
		e.Text(f.Name)
		e.Count(int(f.Kind))
		e.Number(math.Float64bits(s.num))
		e.Number(math.Float64bits(s.den))
		e.Signed(s.min)
		e.Signed(s.max)
	}
	e.Count(len(t.lists))
	for _, l := range t.lists {
		e.Text(l.name)
		if e.flag(l.item != nil) {
			e.storedType(l.item)
		}
	}
}

func (e *encoder) flag(set bool) bool {
	if set {
		e.Count(1)
	} else {
		e.Count(0)
	}
	return set
}

func (d *decoder) flag() bool { return d.Number(1) == 1 }

// A typeReader bounds what a header can describe, which weighs far more in memory than in the file.
type typeReader struct {
	*decoder
	names int // how many more may follow
}

func (r *typeReader) count(limit int) int {
	n := r.Count(min(limit, len(r.Rest), r.names))
	r.names -= n
	return n
}

func (r *typeReader) name() string {
	const longest = 4096
	s := string(r.Bytes(longest))
	r.Need(text.Safe(s))
	return s
}

func (r *typeReader) float() float64 { return math.Float64frombits(r.Number(math.MaxUint64)) }

func (r *typeReader) types() (all []*Type) {
	for n := r.count(maxTypes); n > 0 && !r.Bad; n-- {
		all = append(all, r.storedType(0))
	}
	return all
}

func (r *typeReader) storedType(depth int) *Type {
	t := &Type{Type: refit.Type{Name: r.name()}}
	for n := r.count(maxNames); n > 0 && !r.Bad; n-- {
		t.Fields = append(t.Fields, refit.Field{Name: r.name(), Kind: reflect.Kind(r.Count(int(refit.KindEntity)))})
		t.scales = append(t.scales, scale{r.float(), r.float(), r.Signed(), r.Signed()})
	}
	for n := r.count(maxNames); n > 0 && !r.Bad; n-- {
		l := list{name: r.name()}
		if r.flag() && r.Need(depth < maxDepth) {
			l.item = r.storedType(depth + 1)
		}
		t.lists = append(t.lists, l)
	}
	return t
}

// writeMessage writes each field's lane, and then each list: its text, or a count and its items.
// A type with neither takes a zero, so that no count can ask for more work than there are bytes.
// Invariant: value points at one of t's.
func writeMessage(w *byteio.Writer, t *schema.Type, value unsafe.Pointer) {
	if len(t.Fields)+len(t.Lists) == 0 {
		w.Count(0)
	}
	for i := range t.Fields {
		w.Signed(t.Fields[i].Lane(value))
	}
	for i := range t.Lists {
		l := &t.Lists[i]
		held := listIn(l, value)
		if l.Elem == nil {
			w.Text(held.String())
			continue
		}
		w.Count(held.Len())
		for k := range held.Len() {
			writeMessage(w, l.Elem, held.Index(k).Addr().UnsafePointer())
		}
	}
}

func listIn(l *schema.List, value unsafe.Pointer) reflect.Value {
	return reflect.NewAt(l.Go, unsafe.Add(value, l.Offset)).Elem()
}
