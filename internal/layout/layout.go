// Package layout flattens a Go type into its scalar leaves. It is the only
// place that walks struct types, so storage, hashing and the codecs agree on
// what plain data is.
package layout

import (
	"fmt"
	"path"
	"reflect"
	"strconv"
	"strings"
)

// A Leaf is one scalar inside a value, or one part that is not plain data.
type Leaf struct {
	Name   string // path from the top, such as "Pos.X" or "Ammo[2]"
	Offset uintptr
	Type   reflect.Type
	Tag    string // the `net` tags along the path, outermost first, joined by commas
}

// Plain reports whether the leaf is a bool or a number, and so can be saved by
// copying its bytes.
func (l Leaf) Plain() bool {
	k := l.Type.Kind()
	return k >= reflect.Bool && k <= reflect.Float64 && k != reflect.Uintptr
}

// Leaves lists the leaves of t in memory order.
func Leaves(t reflect.Type) []Leaf {
	return walk(nil, Leaf{Type: t})
}

func walk(out []Leaf, at Leaf) []Leaf {
	switch at.Type.Kind() {
	case reflect.Struct:
		for f := range at.Type.Fields() {
			if f.Name == "_" {
				continue
			}
			out = walk(out, Leaf{
				Name:   join(at.Name, ".", f.Name),
				Offset: at.Offset + f.Offset,
				Type:   f.Type,
				Tag:    join(at.Tag, ",", f.Tag.Get("net")),
			})
		}
	case reflect.Array:
		elem := at.Type.Elem()
		for i := range at.Type.Len() {
			name := at.Name + "[" + strconv.Itoa(i) + "]"
			out = walk(out, Leaf{name, at.Offset + uintptr(i)*elem.Size(), elem, at.Tag})
		}
	default:
		out = append(out, at)
	}
	return out
}

func join(a, sep, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	return a + sep + b
}

// CheckPlain names the first leaf that is not plain data, and the remedy.
func CheckPlain(leaves []Leaf) error {
	for _, l := range leaves {
		if l.Plain() {
			continue
		}
		remedy := "use a number or an ecs.Entity"
		switch l.Type.Kind() {
		case reflect.Slice, reflect.Map:
			remedy = "use components.List"
		case reflect.String:
			remedy = "use components.Text"
		}
		kind := strings.Replace(l.Type.Kind().String(), "ptr", "pointer", 1)
		return fmt.Errorf("field %s is a %s; %s, or keep it on a local entity", l.Name, kind, remedy)
	}
	return nil
}

// Name is the stable name of a type: its package name and its own, with type
// arguments shortened the same way. The engine's types go by the package that
// games know them from.
func Name(t reflect.Type) string {
	internal, named := path.Dir(reflect.TypeFor[Leaf]().PkgPath())+"/", t
	for named.Name() == "" && (named.Kind() == reflect.Array || named.Kind() == reflect.Slice) {
		named = named.Elem()
	}
	var b strings.Builder
	for rest := t.String(); rest != ""; {
		n := strings.IndexAny(rest, "[],")
		if n < 0 {
			n = len(rest) - 1
		}
		// A type argument comes with its package's path, and t itself does not.
		dir, part := path.Split(rest[:n+1])
		ours := dir == internal || dir == "" && path.Dir(named.PkgPath())+"/" == internal
		if name, ok := strings.CutPrefix(part, "engine."); ok && ours {
			part = "foretick." + name
		} else if name, ok := strings.CutPrefix(part, "store."); ok && ours {
			part = "ecs." + name
		}
		b.WriteString(part)
		rest = rest[n+1:]
	}
	return b.String()
}
