package main

import (
	"cmp"
	"fmt"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
)

// An api is all that a program can reach, as Go declarations. That takes in the
// internal types behind public names, since their fields and methods are promises too.
type api struct {
	module  string
	public  []*types.Package
	files   map[string]*file          // by import path
	foreign map[string]*types.Package // those of other modules that it names
	// moved has internal types that are to be written as if they were these public ones.
	moved map[symbol]types.Object
}

type file struct {
	name         string
	imports      map[string]bool
	declarations map[string]string
}

func describe(module string, public []*types.Package, moved map[symbol]types.Object) *api {
	a := &api{module, public, map[string]*file{}, map[string]*types.Package{}, moved}
	for _, p := range public {
		for _, name := range p.Scope().Names() {
			if o := p.Scope().Lookup(name); o.Exported() {
				a.declare(o)
			}
		}
	}
	return a
}

func (a *api) owns(p *types.Package) bool {
	return p != nil && strings.HasPrefix(p.Path()+"/", a.module+"/")
}

// text is an archive with a file of Go for each package.
func (a *api) text() []byte {
	archive := txtar.Archive{Comment: []byte("Written by \"go run ./internal/apicheck -record\".\n\n")}
	for _, path := range slices.Sorted(maps.Keys(a.files)) {
		f := a.files[path]
		data := fmt.Appendf(nil, "package %s\n", f.name)
		for _, imported := range slices.Sorted(maps.Keys(f.imports)) {
			data = fmt.Appendf(data, "import %q\n", imported)
		}
		for _, name := range slices.Sorted(maps.Keys(f.declarations)) {
			data = fmt.Appendln(data, f.declarations[name])
		}
		archive.Files = append(archive.Files, txtar.File{Name: path, Data: data})
	}
	return txtar.Format(&archive)
}

func (a *api) declare(o types.Object) {
	if target, ok := types.Unalias(o.Type()).(*types.Named); ok && a.owns(target.Obj().Pkg()) {
		if home := a.moved[symbolOf(target.Obj())]; home != nil && symbolOf(home) == symbolOf(o) {
			o = target.Obj()
		}
	}
	home := cmp.Or(a.moved[symbolOf(o)], o)
	f := a.files[home.Pkg().Path()]
	if f == nil {
		f = &file{home.Pkg().Name(), map[string]bool{}, map[string]string{}}
		a.files[home.Pkg().Path()] = f
	}
	if _, begun := f.declarations[home.Name()]; begun {
		return
	}
	f.declarations[home.Name()] = ""
	f.declarations[home.Name()] = declaration(o, func(t types.Type) string { return a.spell(t, home.Pkg().Path()) })
}

// marked matches a name whose package spell has yet to write.
var marked = regexp.MustCompile(`«(.+?)»\.(\w+)`)

// spell writes t as the package at path would, and has that import what it names.
func (a *api) spell(t types.Type, path string) string {
	a.reach(t)
	named := map[string]*types.Package{}
	text := types.TypeString(t, func(p *types.Package) string {
		named[p.Path()] = p
		return "«" + p.Path() + "»"
	})
	return marked.ReplaceAllStringFunc(text, func(match string) string {
		parts := marked.FindStringSubmatch(match)
		p, name := named[parts[1]], parts[2]
		if home := a.moved[symbol{p.Path(), name}]; home != nil {
			p, name = home.Pkg(), home.Name()
		}
		if p.Path() == path {
			return name
		}
		if !a.owns(p) {
			a.foreign[p.Path()] = p
		}
		a.files[path].imports[p.Path()] = true
		return p.Name() + "." + name
	})
}

// reach declares the module's types that t names.
func (a *api) reach(t types.Type) {
	switch t := t.(type) {
	case interface {
		Obj() *types.TypeName
		TypeArgs() *types.TypeList
	}:
		if a.owns(t.Obj().Pkg()) {
			a.declare(t.Obj())
		}
		for argument := range t.TypeArgs().Types() {
			a.reach(argument)
		}
	case *types.Signature:
		for p := range t.TypeParams().TypeParams() {
			a.reach(p.Constraint())
		}
		for _, v := range slices.AppendSeq(slices.Collect(t.Params().Variables()), t.Results().Variables()) {
			a.reach(v.Type())
		}
	case *types.Interface:
		for m := range t.Methods() {
			a.reach(m.Type())
		}
	case *types.Struct:
		for f := range t.Fields() {
			a.reach(f.Type())
		}
	case *types.Map:
		a.reach(t.Key())
		a.reach(t.Elem())
	case interface{ Elem() types.Type }:
		a.reach(t.Elem())
	}
}

func declaration(o types.Object, spell func(types.Type) string) string {
	switch o := o.(type) {
	case *types.Const:
		if b, ok := o.Type().(*types.Basic); ok && b.Info()&types.IsUntyped != 0 {
			return fmt.Sprintf("const %s = %s", o.Name(), o.Val().ExactString())
		}
		return fmt.Sprintf("const %s %s = %s", o.Name(), spell(o.Type()), o.Val().ExactString())
	case *types.Var:
		return fmt.Sprintf("var %s %s", o.Name(), spell(o.Type()))
	case *types.Func:
		// A generic function must have a body.
		return "func " + o.Name() + strings.TrimPrefix(spell(o.Type()), "func") + " {}"
	}
	if alias, ok := o.Type().(*types.Alias); ok {
		return fmt.Sprintf("type %s = %s", o.Name(), spell(alias.Rhs()))
	}
	return definition(o.Type().(*types.Named), spell)
}

func definition(t *types.Named, spell func(types.Type) string) string {
	var names []string
	for p := range t.TypeParams().TypeParams() {
		spell(p.Constraint())
		names = append(names, p.Obj().Name())
	}
	receiver, _, _ := strings.Cut(spell(t), "[")
	if names != nil {
		receiver += "[" + strings.Join(names, ", ") + "]"
	}
	lines := []string{"type " + spell(t) + " " + underlying(t, spell)}
	for m := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		if !m.Obj().Exported() {
			continue
		}
		star := "*"
		if types.NewMethodSet(t).Lookup(nil, m.Obj().Name()) != nil {
			star = ""
		}
		lines = append(lines, fmt.Sprintf("func (%s%s) %s%s", star, receiver, m.Obj().Name(), strings.TrimPrefix(spell(m.Type()), "func")))
	}
	return strings.Join(lines, "\n")
}

// underlying stands one blank field in for a struct's unexported ones, which leaves
// it as comparable as it was.
func underlying(t *types.Named, spell func(types.Type) string) string {
	s, ok := t.Underlying().(*types.Struct)
	if !ok {
		return spell(t.Underlying())
	}
	var fields, hidden string
	for i := range s.NumFields() {
		f, line := s.Field(i), ""
		switch {
		case f.Exported() && f.Embedded():
			line = spell(f.Type())
		case f.Exported():
			line = f.Name() + " " + spell(f.Type())
		case types.Comparable(s):
			hidden = "\t_ bool\n"
		default:
			hidden = "\t_ []bool\n"
		}
		if line != "" && s.Tag(i) != "" {
			line += " `" + s.Tag(i) + "`"
		}
		if line != "" {
			fields += "\t" + line + "\n"
		}
	}
	return "struct {\n" + fields + hidden + "}"
}
