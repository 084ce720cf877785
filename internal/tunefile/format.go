package tunefile

import (
	"fmt"
	"reflect"
	"strconv"
	"time"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/layout"
)

// Format gives a file that has every value.
func Format(t *engine.Tuning, values unsafe.Pointer) []byte {
	text := jsontext.Value(appendValue(nil, reflect.NewAt(t.Go, values).Elem()))
	_ = text.Indent(jsontext.WithIndent("  ")) // it is valid
	return append(text, '\n')
}

// Field gives one value as a file has it.
func Field(t *engine.Tuning, values unsafe.Pointer, field int) string {
	return string(appendValue(nil, valueOf(layout.Leaves(t.Go)[field], values)))
}

func appendValue(b []byte, v reflect.Value) []byte {
	switch {
	case isDuration(v.Type()):
		return strconv.AppendQuote(b, time.Duration(v.Int()).String())
	case v.Kind() == reflect.Struct:
		return appendStruct(b, v)
	case v.Kind() == reflect.Array:
		b = append(b, '[')
		for i := range v.Len() {
			b = appendValue(separate(b), v.Index(i))
		}
		return append(b, ']')
	case v.CanFloat():
		return strconv.AppendFloat(b, v.Float(), 'g', -1, v.Type().Bits())
	case v.CanInt():
		return strconv.AppendInt(b, v.Int(), 10)
	case v.CanUint():
		return strconv.AppendUint(b, v.Uint(), 10)
	}
	return strconv.AppendBool(b, v.Bool())
}

func appendStruct(b []byte, v reflect.Value) []byte {
	b = append(b, '{')
	for f, value := range v.Fields() {
		if f.Name != "_" && len(layout.Leaves(f.Type)) > 0 {
			b = appendValue(fmt.Appendf(separate(b), `"%s":`, f.Name), value)
		}
	}
	return append(b, '}')
}

// separate adds a comma, unless b has just opened an object or a list.
func separate(b []byte) []byte {
	if last := b[len(b)-1]; last == '{' || last == '[' {
		return b
	}
	return append(b, ',')
}
