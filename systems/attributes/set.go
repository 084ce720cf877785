package attributes

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// A set is the bounds of T's fields, each after those that bound it.
type set[T any] struct{ fields []field }

type field struct {
	name     string
	offset   uintptr
	min, max bound
	tagged   bool
}

// A bound is a constant, unless it names a field.
type bound struct {
	constant float64
	name     string
	offset   uintptr
}

// at points at the float64 field that compile found at offset in T.
// Invariant: offset is that of a float64 field of T, as reflection found it.
func at[T any](values *T, offset uintptr) *float64 {
	return (*float64)(unsafe.Add(unsafe.Pointer(values), offset))
}

func limit[T any](values *T, b *bound) float64 {
	if b.name != "" {
		return *at(values, b.offset)
	}
	return b.constant
}

// clamp lets the minimum win should two bounds cross, and makes NaN zero first.
func (s *set[T]) clamp(values *T) {
	for i := range s.fields {
		f := &s.fields[i]
		v := at(values, f.offset)
		if math.IsNaN(*v) {
			*v = 0
		}
		if hi := limit(values, &f.max); *v > hi {
			*v = hi
		}
		if lo := limit(values, &f.min); *v < lo {
			*v = lo
		}
	}
}

func compile(t reflect.Type) ([]field, error) {
	if t.Kind() != reflect.Struct {
		return nil, errors.New("it must be a struct")
	}
	fields, err := fieldsOf(t)
	if err == nil && len(fields) == 0 {
		err = errors.New("it has no float64 field")
	}
	return fields, err
}

// fieldsOf lists a struct's own float64 fields, and then those of the sets within it.
func fieldsOf(t reflect.Type) ([]field, error) {
	var fields, inner []field
	for f := range t.Fields() {
		tag, tagged := f.Tag.Lookup("attr")
		if f.Type.Kind() != reflect.Float64 {
			if tagged {
				return nil, fmt.Errorf("field %s is a %v; an attribute is a float64", f.Name, f.Type)
			}
			found, err := within(f.Type, f.Name, f.Offset)
			if err != nil {
				return nil, err
			}
			inner = append(inner, found...)
			continue
		}
		a, err := parseField(t, f, tag)
		if err != nil {
			return nil, fmt.Errorf("field %s: %w", f.Name, err)
		}
		fields = append(fields, a)
	}
	fields, err := boundsFirst(fields)
	return append(fields, inner...), err
}

// within lists the attributes inside a field. A struct with no bounds, such as a vector, has none.
func within(t reflect.Type, name string, offset uintptr) (fields []field, err error) {
	switch t.Kind() {
	case reflect.Array:
		for i := range t.Len() {
			found, err := within(t.Elem(), fmt.Sprintf("%s[%d]", name, i), offset+uintptr(i)*t.Elem().Size())
			if err != nil {
				return nil, err
			}
			fields = append(fields, found...)
		}
	case reflect.Struct:
		if fields, err = fieldsOf(t); err != nil {
			return nil, fmt.Errorf("in %s, %w", name, err)
		}
		if !slices.ContainsFunc(fields, func(f field) bool { return f.tagged }) {
			return nil, nil
		}
		for i := range fields {
			f := &fields[i]
			f.name, f.offset, f.min.offset, f.max.offset = name+"."+f.name, offset+f.offset, offset+f.min.offset, offset+f.max.offset
		}
	}
	return fields, nil
}

func parseField(t reflect.Type, f reflect.StructField, tag string) (field, error) {
	a := field{f.Name, f.Offset, bound{constant: math.Inf(-1)}, bound{constant: math.Inf(1)}, tag != ""}
	for option := range strings.FieldsFuncSeq(tag, func(r rune) bool { return r == ',' || r == ' ' }) {
		key, text, _ := strings.Cut(option, "=")
		b := &a.min
		if key == "max" {
			b = &a.max
		} else if key != "min" {
			return a, fmt.Errorf("unknown option %q in its attr tag; there are min= and max=", option)
		}
		if other, ok := t.FieldByName(text); ok && len(other.Index) == 1 && other.Type.Kind() == reflect.Float64 {
			b.name, b.offset = text, other.Offset
		} else if v, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(v) {
			b.constant = v
		} else {
			return a, fmt.Errorf("%q is neither a number nor a float64 field", text)
		}
	}
	if a.min.constant > a.max.constant {
		return a, errors.New("its min is above its max")
	}
	return a, nil
}

func boundsFirst(waiting []field) (ordered []field, err error) {
	for len(waiting) > 0 {
		free := slices.IndexFunc(waiting, func(f field) bool {
			return !slices.ContainsFunc(waiting, func(o field) bool { return o.name == f.min.name || o.name == f.max.name })
		})
		if free < 0 {
			return nil, fmt.Errorf("the bounds of field %s run in a circle; make one of them a number", waiting[0].name)
		}
		ordered = append(ordered, waiting[free])
		waiting = slices.Delete(waiting, free, free+1)
	}
	return ordered, nil
}
