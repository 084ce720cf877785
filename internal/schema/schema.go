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
	"github.com/foretick/foretick/internal/store"
)

// maxLane bounds stepped floats, so that lanes and values convert exactly.
const maxLane = 1 << 50

// A Field is one scalar of a type.
type Field struct {
	Name   string
	Offset uintptr
	Kind   reflect.Kind // Int and Uint become their 64-bit kinds
	Entity bool

	Owner    bool // sent only to whoever predicts the entity
	Unsent   bool // saved and hashed, but never replicated
	Snap     bool // not interpolated
	Cut      bool // a change stops interpolation of the whole component
	AnyOwner bool // in a command: the sender need not own this entity

	Min, Max  int64 // in lanes
	AngleBits uint  // if set, the lane wraps at this many bits
	Coarse    int64 // lanes per step that onlookers see

	// A stepped float is lane * num / den. Keeping the fraction makes 127/127 exactly 1.
	num, den float64
	ranged   bool
	spec     string
}

// A List is a string or a slice inside a message.
type List struct {
	Name   string
	Offset uintptr
	Go     reflect.Type
	Limit  int
	Elem   *Type // nil for a string
}

// A Type is the field table of one Go type.
type Type struct {
	Name   string
	Go     reflect.Type
	Fields []Field
	Lists  []List

	rounded []*Field // those that Round can alter
}

// Plain compiles a type that may hold only plain data. scale is the game's
// units per metre.
func Plain(t reflect.Type, scale float64) (*Type, error) {
	if err := layout.CheckPlain(layout.Leaves(t)); err != nil {
		return nil, err
	}
	return Message(t, scale)
}

// Message compiles a type that may also hold strings and slices.
func Message(t reflect.Type, scale float64) (*Type, error) { return compile(t, "", scale, 0) }

func compile(t reflect.Type, outerTag string, scale float64, depth int) (*Type, error) {
	const maxDepth = 4
	out := &Type{Name: layout.Name(t), Go: t}
	for _, leaf := range layout.Leaves(t) {
		tag, err := parseTag(outerTag + "," + leaf.Tag)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", leaf.Name, err)
		}
		switch kind := leaf.Type.Kind(); {
		case leaf.Plain():
			var f Field
			f, err = tag.field(leaf, scale)
			out.Fields = append(out.Fields, f)
		case kind == reflect.String:
			out.Lists = append(out.Lists, List{leaf.Name, leaf.Offset, leaf.Type, tag.limit(defaultText), nil})
		case kind == reflect.Slice && depth < maxDepth:
			list := List{leaf.Name, leaf.Offset, leaf.Type, tag.limit(defaultItems), nil}
			list.Elem, err = compile(leaf.Type.Elem(), outerTag+","+leaf.Tag, scale, depth+1)
			out.Lists = append(out.Lists, list)
		default:
			err = fmt.Errorf("it is a %s; use numbers, bools, strings, arrays, structs and slices nested at most %d deep", kind, maxDepth)
		}
		if err != nil {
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

func newField(leaf layout.Leaf) Field {
	f := Field{Name: leaf.Name, Offset: leaf.Offset, Kind: leaf.Type.Kind(), Coarse: 1}
	f.Entity = leaf.Type == reflect.TypeFor[store.Entity]()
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
		fmt.Fprintf(b, "%s\t%s\t%s of at most %d\n", prefix, l.Name, l.Go.Kind(), l.Limit)
		if l.Elem != nil {
			l.Elem.Describe(b, prefix+"."+l.Name+"[]")
		}
	}
}
