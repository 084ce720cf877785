// Package schema turns a struct and its `net` tags into a field table. The
// codecs, rounding, interpolation and diffs all read that one table.
//
// Every field has a lane: its value as an int64 at the precision that the
// simulation keeps. Two states are equal when their lanes are.
package schema

import (
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"strings"

	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/memo"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/store"
)

// A stepped float's lane is bounded, so that lanes and values convert exactly. A step that
// is a power of two converts exactly however large the lane.
const (
	maxLane       = 1 << 50
	maxBinaryLane = 1 << 61
)

// A Field is one scalar of a type.
type Field struct {
	Name   string
	Offset uintptr
	Kind   reflect.Kind // Int and Uint become their 64-bit kinds
	Entity bool

	// Secrecy is the least clearance that is sent it.
	Secrecy Clearance

	Snap     bool // not interpolated
	Cut      bool // a change stops interpolation of the whole component
	AnyOwner bool // in a command: the sender need not own this entity
	// Instant is set for a Tick that is a moment in the match, which a save keeps relative
	// to now. Clock names the gameplay clock that it is read on, if there is one.
	Instant bool
	Clock   string

	Min, Max  int64 // in lanes
	AngleBits uint  // if set, the lane wraps at this many bits
	Coarse    int64 // lanes per step that onlookers see

	// A stepped float is lane * num / den. Keeping the fraction makes 127/127 exactly 1.
	num, den float64
	// reach is the greatest size of its lane, and least and most the values that are within
	// its range though they may round to a lane outside it.
	reach, least, most float64

	ranged bool
	loose  bool // a bound lies between two steps
	// short is set for 16 bits that mostly hold an id or a count, and so take a variable length.
	short bool
	// flip is the sign bit for an unsigned range, which orders its lanes as signed ones.
	flip int64
	slot *layout.Slot
	// emptyIsZero is set in a list whose range leaves out zero, which an empty slot holds all the same.
	emptyIsZero bool
	spec        string
}

// A List is a string or a slice inside a message.
type List struct {
	Name   string
	Offset uintptr
	Go     reflect.Type
	Limit  int
	Elem   *Type // nil for a string
	// Secrecy is the least clearance that is sent it.
	Secrecy Clearance
}

// A Type is the field table of one Go type.
type Type struct {
	Name   string
	Go     reflect.Type
	Fields []Field
	Lists  []List

	rounded []*Field // those that Round can alter
	trusted bool
}

// A Use is what a type is for, which decides what it may hold.
type Use uint8

// The uses.
const (
	// Plain is state or input: no strings or slices.
	Plain Use = iota
	// Request is a message from a player. Its floats are finite, and its lists are short.
	Request
	// Report is a message from the authority. It may hold whatever state may, and its
	// lists are limited only where a tag says so.
	Report
)

// Options are what a field table depends on besides its type.
type Options struct {
	Scale    float64 // the game's units per metre
	Revision revision.Revision
	// Tick is the type whose fields are instants.
	Tick reflect.Type
}

// Compile builds the field table of t. Its Fields and Lists are shared, and must not be changed.
func Compile(t reflect.Type, use Use, o Options) (*Type, error) {
	c := compiled(source{t, use, o})
	if c.err != nil {
		return nil, c.err
	}
	return new(*c.table), nil
}

// A source is all that a field table follows from.
type source struct {
	t   reflect.Type
	use Use
	Options
}

type compilation struct {
	table *Type
	err   error
}

var compiled = memo.Func(func(s source) (c compilation) {
	if s.use == Plain {
		c.err = layout.CheckPlain(layout.Leaves(s.t))
	}
	if c.err == nil {
		c.table, c.err = s.compile(s.t, s.use, "", 0)
	}
	return c
})

func (o Options) compile(t reflect.Type, use Use, outerTag string, depth int) (*Type, error) {
	out := &Type{Name: layout.Name(t), Go: t, trusted: use == Report}
	for _, leaf := range layout.Leaves(t) {
		if o.Revision < revision.FineSteps {
			leaf.Tag = leaf.FirstTag
		}
		leaf.Tag = outerTag + "," + leaf.Tag
		if err := o.add(out, leaf, use, depth); err != nil {
			return nil, fmt.Errorf("field %s: %w", leaf.Name, err)
		}
	}
	for i := range out.Fields {
		if f := &out.Fields[i]; f.Stepped() || f.ranged {
			out.rounded = append(out.rounded, f)
		}
	}
	return out, nil
}

func (o Options) add(to *Type, leaf layout.Leaf, use Use, depth int) error {
	const maxDepth = 4
	tag, err := parseTag(leaf.Tag)
	if err != nil {
		return err
	}
	if leaf.Plain() {
		f, err := tag.field(leaf, o)
		f.short = use == Report && !f.ranged && leaf.Type.Size() == 2 && o.Revision >= revision.ShortReports
		to.Fields = append(to.Fields, f)
		return err
	}
	list := List{Name: leaf.Name, Offset: leaf.Offset, Go: leaf.Type, Secrecy: tag.secrecy()}
	switch kind := leaf.Type.Kind(); {
	case kind == reflect.String:
		list.Limit = tag.limit(use, requestText)
	case kind == reflect.Slice && depth < maxDepth:
		list.Limit = tag.limit(use, requestItems)
		list.Elem, err = o.compile(leaf.Type.Elem(), use, leaf.Tag, depth+1)
	default:
		err = fmt.Errorf("it is a %s; use numbers, bools, strings, arrays, structs and slices nested at most %d deep", kind, maxDepth)
	}
	to.Lists = append(to.Lists, list)
	return err
}

func newField(leaf layout.Leaf) Field {
	f := Field{Name: leaf.Name, Offset: leaf.Offset, Kind: leaf.Type.Kind(), Coarse: 1, slot: leaf.Slot}
	f.Entity = store.IsEntity(leaf.Type)
	switch f.Kind {
	case reflect.Int:
		f.Kind = wordKind(reflect.Int32, reflect.Int64)
	case reflect.Uint:
		f.Kind = wordKind(reflect.Uint32, reflect.Uint64)
	}
	f.Min, f.Max = math.MinInt64, math.MaxInt64
	switch width := leaf.Type.Size() * 8; {
	case f.Kind == reflect.Bool:
		f.Min, f.Max = 0, 1
	case f.Float() || width == 64:
	case f.Kind <= reflect.Int64:
		f.Min, f.Max = -1<<(width-1), 1<<(width-1)-1
	default:
		f.Min, f.Max = 0, 1<<width-1
	}
	return f
}

func wordKind(narrow, wide reflect.Kind) reflect.Kind {
	if bits.UintSize == 32 {
		return narrow
	}
	return wide
}

// Float reports whether the field is a float32 or a float64.
func (f *Field) Float() bool { return f.Kind >= reflect.Float32 }

// Stepped reports whether the field is a float that is rounded.
func (f *Field) Stepped() bool { return f.den != 0 }

// Step is the fraction that one lane of a stepped float stands for. Of any other field both are zero.
func (f *Field) Step() (num, den float64) { return f.num, f.den }

// Smooth reports whether the lane is a quantity whose trend is worth following.
func (f *Field) Smooth() bool {
	return !f.Entity && !f.Snap && !f.Cut && f.Kind != reflect.Bool && f.Kind != reflect.Uint64 && f.Float() == f.Stepped()
}

// Describe appends a line per field, "prefix\tfield\tmeaning". Two builds can
// talk if their lines are equal.
func (t *Type) Describe(b *strings.Builder, prefix string) {
	for i := range t.Fields {
		fmt.Fprintf(b, "%s\t%s\t%s\n", prefix, t.Fields[i].Name, t.Fields[i].spec)
	}
	for _, l := range t.Lists {
		meaning := l.Go.Kind().String()
		if l.Limit != unlimited {
			meaning += fmt.Sprint(" of at most ", l.Limit)
		}
		fmt.Fprintf(b, "%s\t%s\t%s\n", prefix, l.Name, meaning)
		if l.Elem != nil {
			l.Elem.Describe(b, prefix+"."+l.Name+"[]")
		}
	}
}
