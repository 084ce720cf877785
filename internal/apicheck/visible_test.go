package main

import (
	"fmt"
	"go/types"
	"slices"
	"strings"
	"testing"
)

// An audit finds what a program can use and go doc does not show.
type audit struct {
	api    *api
	hidden []string
}

func hiddenFromDoc(a *api) []string {
	au := audit{api: a}
	for _, p := range a.public {
		for _, name := range p.Scope().Names() {
			if o := p.Scope().Lookup(name); o.Exported() {
				au.object(o)
			}
		}
	}
	slices.Sort(au.hidden)
	return slices.Compact(au.hidden)
}

func (au *audit) internal(o types.Object) bool {
	return au.api.owns(o.Pkg()) && isInternal(o.Pkg().Path())
}

func (au *audit) object(o types.Object) {
	if _, isType := o.(*types.TypeName); !isType {
		au.spelling(qualified(o), o.Type())
		return
	}
	for _, member := range members(o.Type()) {
		name := qualified(o) + "." + member.Name()
		if au.internal(member) {
			au.hidden = append(au.hidden, name+" is declared in an internal package")
			continue
		}
		au.spelling(name, member.Type())
	}
	if _, isStruct := o.Type().Underlying().(*types.Struct); !isStruct {
		au.spelling(qualified(o), o.Type().Underlying())
	}
}

// members lists a type's exported fields and methods.
func members(t types.Type) (all []types.Object) {
	if s, ok := t.Underlying().(*types.Struct); ok {
		for f := range s.Fields() {
			all = append(all, f)
		}
	}
	if !types.IsInterface(t) {
		t = types.NewPointer(t)
	}
	for m := range types.NewMethodSet(t).Methods() {
		all = append(all, m.Obj())
	}
	return slices.DeleteFunc(all, func(o types.Object) bool { return !o.Exported() })
}

// spelling notes each internal package that t is written with. An alias is written by its own name.
func (au *audit) spelling(where string, t types.Type) {
	types.TypeString(t, func(p *types.Package) string {
		if au.api.owns(p) && isInternal(p.Path()) {
			au.hidden = append(au.hidden, fmt.Sprintf("%s names a type of package %s", where, p.Name()))
		}
		return ""
	})
}

func TestGoDocShowsAllOfTheAPI(t *testing.T) {
	if testing.Short() {
		t.Skip("runs go")
	}
	t.Chdir("../..")
	a, err := load()
	if err != nil {
		t.Fatal(err)
	}
	if len(a.public) < 30 {
		t.Fatalf("found only %d public packages", len(a.public))
	}
	if hidden := hiddenFromDoc(a); len(hidden) > 0 {
		t.Errorf("go doc cannot show these; declare each type in its public package, as CONTRIBUTING.md says:\n%s", strings.Join(hidden, "\n"))
	}
}

func TestTheAuditFindsEachWayToHide(t *testing.T) {
	const core = `
-- m/internal/core --
package core
type Place struct { X float64 }
type Phase uint8
func (*Phase) Next() {}
type Tick uint32
type Loop struct { now Tick }
const First Tick = 1
`
	for declaration, want := range map[string]string{
		"type Tick = core.Tick; func Now() Tick { return 0 }": "",
		"type Loop core.Loop":                           "",
		"type Phase core.Phase":                         "",
		"type Game struct { loop core.Loop }":           "",
		"type Place = core.Place":                       "m.Place.X is declared in an internal package",
		"type Place core.Place":                         "m.Place.X is declared in an internal package",
		"type Phase = core.Phase":                       "m.Phase.Next is declared in an internal package",
		"const First = core.First":                      "m.First names a type of package core",
		"func Each(func([]core.Tick)) {}":               "m.Each names a type of package core",
		"type Hook func(core.Tick)":                     "m.Hook names a type of package core",
		"type Join struct { At *core.Tick }":            "m.Join.At names a type of package core",
		"type Game int; func (Game) Run(*core.Loop) {}": "m.Game.Run names a type of package core",
	} {
		a := described(t, "-- m --\npackage m\nimport \"m/internal/core\"\n"+declaration+core)
		if got := strings.Join(hiddenFromDoc(a), "; "); got != want {
			t.Errorf("%s: got %q, want %q", declaration, got, want)
		}
	}
}
