package inspect

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"strconv"
	"strings"
	"unsafe"

	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/internal/layout"
	"github.com/foretick/foretick/internal/memo"
	"github.com/foretick/foretick/internal/store"
)

// A field is one named value, as JSON.
type field struct {
	name  string
	value json.RawMessage
}

// fields are written as an object, in their order.
type fields []field

// MarshalJSON implements json.Marshaler.
func (list fields) MarshalJSON() ([]byte, error) {
	b := []byte{'{'}
	for i, f := range list {
		if i > 0 {
			b = append(b, ',')
		}
		b = append(append(append(b, quote(f.name)...), ':'), f.value...)
	}
	return append(b, '}'), nil
}

func quote(text string) json.RawMessage {
	quoted, _ := json.Marshal(text) // any string can be
	return quoted
}

// shown lists a type's leaves, with the bytes of each components.Text as one.
var shown = memo.Func(func(t reflect.Type) (list []layout.Leaf) {
	texts, skipTo := textsIn(nil, t, 0), uintptr(0)
	for _, leaf := range layout.Leaves(t) {
		if leaf.Offset < skipTo {
			continue
		}
		if texts[leaf.Offset] {
			leaf.Name, leaf.Type = strings.TrimSuffix(strings.TrimSuffix(leaf.Name, "Bytes[0]"), "."), textType
			skipTo = leaf.Offset + textType.Size()
		}
		list = append(list, leaf)
	}
	return list
})

var textType = reflect.TypeFor[components.Text]()

// textsIn adds the offset of each components.Text in a value of type t that lies at an offset.
func textsIn(found map[uintptr]bool, t reflect.Type, offset uintptr) map[uintptr]bool {
	if found == nil {
		found = map[uintptr]bool{}
	}
	switch {
	case t == textType:
		found[offset] = true
	case t.Kind() == reflect.Struct:
		for f := range t.Fields() {
			textsIn(found, f.Type, offset+f.Offset)
		}
	case t.Kind() == reflect.Array:
		for i := range t.Len() {
			textsIn(found, t.Elem(), offset+uintptr(i)*t.Elem().Size())
		}
	}
	return found
}

// fieldsOf gives all that a value holds, but for the empty slots of lists.
func fieldsOf(t reflect.Type, value unsafe.Pointer) fields {
	list := fields{}
	for _, leaf := range shown(t) {
		if leaf.Slot.Filled(value) {
			list = append(list, field{leaf.Name, valueOf(leaf, value)})
		}
	}
	return list
}

// maxExact is the greatest integer that a reader of JSON is sure to keep whole. Beyond it, one is written as text.
const maxExact = 1 << 53

func valueOf(leaf layout.Leaf, in unsafe.Pointer) json.RawMessage {
	at := unsafe.Add(in, leaf.Offset)
	switch v := reflect.NewAt(leaf.Type, at).Elem(); {
	case leaf.Type == textType:
		return quote((*components.Text)(at).String())
	case store.IsEntity(leaf.Type):
		return quote(store.Entity(v.Uint()).String())
	case v.Kind() == reflect.Bool:
		return strconv.AppendBool(nil, v.Bool())
	case v.CanFloat() && !math.IsNaN(v.Float()) && !math.IsInf(v.Float(), 0):
		return strconv.AppendFloat(nil, v.Float(), 'g', -1, leaf.Type.Bits())
	case v.CanInt() && v.Int() >= -maxExact && v.Int() <= maxExact:
		return strconv.AppendInt(nil, v.Int(), 10)
	case v.CanUint() && v.Uint() <= maxExact:
		return strconv.AppendUint(nil, v.Uint(), 10)
	case v.CanInt():
		return quote(strconv.FormatInt(v.Int(), 10))
	case v.CanUint():
		return quote(strconv.FormatUint(v.Uint(), 10))
	default:
		return quote(fmt.Sprintf("%+v", v))
	}
}

// aligned copies a value of type t out of bytes that may lie anywhere.
func aligned(t reflect.Type, data []byte) unsafe.Pointer {
	value := reflect.New(t).UnsafePointer()
	copy(unsafe.Slice((*byte)(value), t.Size()), data)
	return value
}
