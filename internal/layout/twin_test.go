package layout

import (
	"reflect"
	"slices"
	"testing"
)

func alike(a, b reflect.Type) bool {
	return Name(a) == Name(b) && a.Size() == b.Size() && slices.EqualFunc(Leaves(a), Leaves(b), func(x, y Leaf) bool {
		if x.Type.Kind() != y.Type.Kind() || Name(x.Type) != Name(y.Type) {
			return false
		}
		x.Type = y.Type
		return x == y
	})
}

// The pairs are declared by the packages that layout_test.go imports.
func TestEachTypeIsLikeItsTwin(t *testing.T) {
	if len(twins) == 0 {
		t.Fatal("no twins are declared")
	}
	for a, b := range twins {
		if !alike(a, b) {
			t.Errorf("%v and %v differ; give them the same stored name, fields and tags", a, b)
		}
	}
}

func TestTwinsMustAgreeInNamesTypesAndTags(t *testing.T) {
	type place struct {
		X float64 `net:"step=0.5"`
	}
	original := reflect.TypeFor[place]()
	check := func(what string, other reflect.Type, want bool) {
		t.Helper()
		if alike(original, other) != want {
			t.Errorf("%s: alike is %t", what, !want)
		}
	}
	{
		type place struct {
			X float64 `net:"step=0.5"`
		}
		check("a copy", reflect.TypeFor[place](), true)
	}
	{
		type place struct {
			X float64 `net:"step=0.25"`
		}
		check("another tag", reflect.TypeFor[place](), false)
	}
	{
		type place struct {
			X int64 `net:"step=0.5"`
		}
		check("another type of field", reflect.TypeFor[place](), false)
	}
	type spot place
	check("another name", reflect.TypeFor[spot](), false)
}
