package layout

import (
	"reflect"
	"testing"
)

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
