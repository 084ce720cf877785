package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"slices"

	"github.com/foretick/foretick/internal/layout"
)

const ecsPackage = framework + "/ecs"

// A storedField is a part of a component or resource in the world, which the loop rounds.
type storedField struct {
	name string // such as game.Ship.Guns[].Heat
	tags string // the `net` tags on the way to it, outermost first, joined by commas
}

// within reports whether f is outer or a part of it.
func (f storedField) within(outer storedField) bool { return layout.Within(f.name, outer.name) }

// storedTypes lists the types that are registered, directly or by a generic helper.
// ReplicateResource is one such helper.
func (p *program) storedTypes() []types.Type {
	var stored []types.Type
	arguments := map[types.Type][]types.Type{} // of each function's type parameter
	for name, instance := range p.info.Instances {
		fn, ok := p.object(name).(*types.Func)
		if !ok {
			continue
		}
		for i, parameter := range slices.Collect(fn.Signature().TypeParams().TypeParams()) {
			arguments[parameter] = append(arguments[parameter], instance.TypeArgs.At(i))
		}
		switch fn.FullName() {
		case framework + ".Replicate", framework + ".Register", framework + ".RegisterResource":
			stored = append(stored, instance.TypeArgs.At(0))
		}
	}
	for i := 0; i < len(stored); i++ {
		parameter := stored[i]
		stored = append(stored, arguments[parameter]...)
		delete(arguments, parameter)
	}
	return stored
}

// whole is the component or resource of type t, if t is one.
func (r *rateCheck) whole(t types.Type) []storedField {
	if !slices.ContainsFunc(r.stored, func(s types.Type) bool { return types.Identical(s, t) }) {
		return nil
	}
	return []storedField{{name: types.TypeString(t, (*types.Package).Name)}}
}

// storedFields lists the parts of the world that e may be or, if e is a pointer or a
// slice, may refer to.
func (r *rateCheck) storedFields(e ast.Expr, hops int) []storedField {
	switch e := ast.Unparen(e).(type) {
	case *ast.StarExpr:
		return r.storedFields(e.X, hops)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return r.storedFields(e.X, hops)
		}
	case *ast.SelectorExpr:
		return r.selected(e, hops)
	case *ast.IndexExpr:
		fields := r.storedFields(e.X, hops)
		if _, column := r.underlying(e.X).(*types.Slice); !column {
			for i := range fields {
				fields[i].name += "[]"
			}
		}
		return fields
	case *ast.CallExpr:
		return r.returned(e, 0, hops)
	case *ast.Ident:
		return r.held(e, hops)
	}
	return nil
}

// selected follows a field, through the embedded structs that promote it.
func (r *rateCheck) selected(e *ast.SelectorExpr, hops int) []storedField {
	selection := r.info.Selections[e]
	if selection == nil || selection.Kind() != types.FieldVal {
		return nil
	}
	fields := r.storedFields(e.X, hops)
	t := selection.Recv()
	for _, index := range selection.Index() {
		if pointer, ok := t.Underlying().(*types.Pointer); ok {
			t = pointer.Elem()
		}
		s, ok := t.Underlying().(*types.Struct)
		if !ok {
			return nil
		}
		for i := range fields {
			fields[i].name += "." + s.Field(index).Name()
			fields[i].tags += "," + reflect.StructTag(s.Tag(index)).Get("net")
		}
		t = s.Field(index).Type()
	}
	if isReference(t.Underlying()) {
		// A component holds no pointer, so this is one that a game's own struct keeps to it.
		return r.referredTo(r.object(e), hops)
	}
	return fields
}

// returned gives what a result of a call refers to.
func (r *rateCheck) returned(call *ast.CallExpr, result, hops int) []storedField {
	t := r.info.TypeOf(call)
	if tuple, ok := t.(*types.Tuple); ok {
		t = tuple.At(result).Type()
	}
	reference, ok := t.(interface{ Elem() types.Type })
	fn := r.callee(call)
	switch {
	case !isReference(t.Underlying()) && r.callsECS(call, "Get", "Read", "ReadResource"):
		return r.whole(t)
	case !ok || fn == nil:
	case r.callsECS(call, "Get", "Columns", "Resource"):
		return r.whole(reference.Elem())
	case r.funcs[fn] != nil && isReference(t):
		return r.referredTo(fn.Signature().Results().At(result), hops)
	}
	return nil
}

// held gives what a variable refers to. One that holds a copy counts only if the copy is
// taken from the world and put back.
func (r *rateCheck) held(name *ast.Ident, hops int) []storedField {
	v := r.local(name)
	if v == nil {
		return nil
	}
	if isReference(v.Type().Underlying()) {
		return r.referredTo(v, hops)
	}
	fields := r.whole(v.Type())
	if fields == nil || !r.putsBack(name) || r.referredTo(v, hops) == nil {
		return nil
	}
	return fields
}

// referredTo gathers the parts of the world among all that is ever assigned to v.
func (r *rateCheck) referredTo(v types.Object, hops int) []storedField {
	if hops == maxHops {
		return nil
	}
	var all []storedField
	for _, source := range r.sources[v] {
		var fields []storedField
		if call, ok := ast.Unparen(source.expr).(*ast.CallExpr); ok {
			fields = r.returned(call, source.result, hops+1)
		} else {
			fields = r.storedFields(source.expr, hops+1)
		}
		for _, field := range fields {
			if !slices.Contains(all, field) {
				all = append(all, field)
			}
		}
	}
	return all
}

// putsBack reports whether, after this use of a copy, its function stores the copy with
// Set or through a pointer.
func (r *rateCheck) putsBack(use *ast.Ident) bool {
	isCopy := func(e ast.Expr) bool { return e.Pos() > use.Pos() && r.local(e) == r.local(use) }
	for n := range ast.Preorder(r.enclosing(use)) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if r.callsECS(n, "Set") && slices.ContainsFunc(n.Args, isCopy) {
				return true
			}
		case *ast.AssignStmt:
			if _, indirect := n.Lhs[0].(*ast.StarExpr); indirect && isCopy(n.Rhs[0]) {
				return true
			}
		}
	}
	return false
}

// callsECS reports whether e calls a function or method of package ecs by one of these names.
func (p *program) callsECS(e ast.Node, names ...string) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return false
	}
	fn := p.callee(call)
	return fn != nil && fn.Pkg() != nil && fn.Pkg().Path() == ecsPackage && slices.Contains(names, fn.Name())
}
