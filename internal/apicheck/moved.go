package main

import (
	"go/types"

	"golang.org/x/exp/apidiff"
)

// A symbol is a name that a package declares.
type symbol struct{ path, name string }

func symbolOf(o types.Object) symbol { return symbol{o.Pkg().Path(), o.Name()} }

// movedOut finds the internal types that a public package has since come to declare itself: in the
// place of an alias, or under the same name if there was none. No program can tell, but apidiff can.
func movedOut(was, is *apidiff.Module) map[symbol]types.Object {
	moved := map[symbol]types.Object{}
	for _, p := range publicPackages(is) {
		for _, name := range p.Scope().Names() {
			now, isType := p.Scope().Lookup(name).(*types.TypeName)
			if !isType || now.IsAlias() {
				continue
			}
			if old := internalType(was, symbolOf(now)); old != nil && find(is, symbolOf(old)) == nil {
				moved[symbolOf(old)] = now
			}
		}
	}
	return moved
}

// internalType is the internal type that s is an alias of or, if there is no s, one of its name.
func internalType(module *apidiff.Module, s symbol) types.Object {
	if o := find(module, s); o != nil {
		target, ok := types.Unalias(o.Type()).(*types.Named)
		if ok && target.Obj().Pkg() != nil && isInternal(target.Obj().Pkg().Path()) {
			return target.Obj()
		}
		return nil
	}
	for _, p := range module.Packages {
		if o := p.Scope().Lookup(s.name); o != nil && isInternal(p.Path()) && publicNames(o, module)[0] == qualified(o) {
			return o
		}
	}
	return nil
}

func find(module *apidiff.Module, s symbol) types.Object {
	if p := packageAt(module, s.path); p != nil {
		return p.Scope().Lookup(s.name)
	}
	return nil
}

func publicPackages(module *apidiff.Module) (public []*types.Package) {
	for _, p := range module.Packages {
		if !isInternal(p.Path()) {
			public = append(public, p)
		}
	}
	return public
}
