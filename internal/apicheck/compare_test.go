package main

import (
	"go/types"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

const sample = `
-- m --
package m
import "m/internal/core"
type Place = core.Place
type Config struct { Rate int; cache map[int]int }
type Key struct { N int; salt int }
type List[T any] struct{}
func (l *List[T]) Add(item T) {}
type Board interface { Post() }
const Most = 4
func Open[T comparable](c Config) (T, error) { panic(0) }
-- m/internal/core --
package core
type Place struct { X float64 }
func (p Place) Len() float64 { return 0 }
func Step() {}
`

func described(t *testing.T, source string) *api {
	t.Helper()
	c := compiler{files: txtar.Parse([]byte(source)).Files, done: map[string]*types.Package{}}
	var public []*types.Package
	for _, f := range c.files {
		p, err := c.Import(f.Name)
		if err != nil {
			t.Fatal(err)
		}
		if !isInternal(f.Name) {
			public = append(public, p)
		}
	}
	return describe("m", public, nil)
}

func TestOnlyWhatBreaksAProgramIsABreak(t *testing.T) {
	recorded := described(t, sample).text()
	for _, c := range []struct{ was, is, want string }{
		{"Step()", "Step(n int)", "nothing"},
		{"cache map", "memo map", "nothing"},
		{"(c Config)", "(config Config)", "nothing"},
		{"Rate int", "Rate, Burst int", "growth"},
		{"X float64", "X, Y float64", "growth"},
		{"Rate int", "Rate uint", "break"},
		{"X float64", "Y float64", "break"},
		{"Place) Len", "*Place) Len", "break"},
		{"salt int", "salt []int", "break"},
		{"item T", "item T, at int", "break"},
		{"Post()", "Post(); Remove()", "break"},
		{"Most = 4", "Most = 5", "break"},
		{"func Open", "func open", "break"},
	} {
		d, err := described(t, strings.Replace(sample, c.was, c.is, 1)).changesFrom(recorded)
		got := "nothing"
		if len(d.broken) > 0 {
			got = "break"
		} else if len(d.report.Changes) > 0 {
			got = "growth"
		}
		if err != nil || got != c.want {
			t.Errorf("%q to %q is %s (%v); want %s", c.was, c.is, got, err, c.want)
		}
	}
}

func TestDeclaringATypeInThePlaceOfItsAliasBreaksNothing(t *testing.T) {
	recorded := described(t, `
-- m --
package m
import "m/internal/core"
type Spot = core.Place
func Home() Spot { panic(0) }
-- m/internal/core --
package core
type Place struct { X float64; Label Label }
func (p Place) Len() float64 { return 0 }
type Label string
`).text()
	const declared = `
-- m --
package m
type Spot struct { X float64; Label Label }
func (p Spot) Len() float64 { return 0 }
type Label string
func Home() Spot { panic(0) }
`
	for source, want := range map[string]int{
		declared: 0,
		strings.Replace(declared, "X float64", "X float32", 1): 1,
		strings.Replace(declared, "Len()", "Length()", 1):      1,
	} {
		d, err := described(t, source).changesFrom(recorded)
		if err != nil || len(d.broken) != want {
			t.Errorf("got %v and error %v; want %d breaks for%s", d.broken, err, want, source)
		}
	}
}
