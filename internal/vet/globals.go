package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// checkGlobals reports writes to package variables, which no rollback undoes.
func (p *program) checkGlobals(f *function, report reporter) {
	p.writes(f, func(pos token.Pos, v types.Object, _ bool) {
		if v.Pkg() != nil && v.Parent() == v.Pkg().Scope() {
			report(pos, "writes the package variable "+v.Name()+
				", which worlds share and no rollback restores; keep it in a component, ecs.Resource or ecs.Scratch")
		}
	})
}

// writes visits each variable that f changes, and says whether the change goes
// through a pointer, slice or map, and so is seen by whoever has a copy.
func (p *program) writes(f *function, visit func(pos token.Pos, v types.Object, shared bool)) {
	f.walk(func(n ast.Node) bool {
		write := func(e ast.Expr, shared bool) {
			p.roots(f, e, shared, map[types.Object]bool{}, func(v types.Object, shared bool) { visit(n.Pos(), v, shared) })
		}
		switch n := n.(type) {
		case *ast.AssignStmt:
			for _, left := range n.Lhs {
				write(left, false)
			}
		case *ast.RangeStmt:
			write(n.Key, false)
			write(n.Value, false)
		case *ast.IncDecStmt:
			write(n.X, false)
		case *ast.SendStmt:
			write(n.Chan, true)
		case *ast.CallExpr:
			for _, e := range p.changedBy(n) {
				write(e, isReference(p.underlying(e)))
			}
		}
		return true
	})
}

func isReference(t types.Type) bool {
	switch t.(type) {
	case *types.Pointer, *types.Slice, *types.Map:
		return true
	}
	return false
}

// roots visits the variable that e is a part of, and those that it is a local alias of.
func (p *program) roots(f *function, e ast.Expr, shared bool, seen map[types.Object]bool, visit func(types.Object, bool)) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		v, ok := p.object(e).(*types.Var)
		if !ok || seen[v] {
			return
		}
		seen[v] = true
		visit(v, shared)
		for _, source := range p.sources[v] {
			if at := source.expr.Pos(); shared && f.declares(v) && f.body.Pos() <= at && at < f.body.End() {
				p.roots(f, source.expr, true, seen, visit)
			}
		}
	case *ast.SelectorExpr:
		if s := p.info.Selections[e]; s != nil {
			p.roots(f, e.X, shared || s.Indirect(), seen, visit)
		} else {
			p.roots(f, e.Sel, shared, seen, visit)
		}
	case *ast.IndexExpr:
		p.roots(f, e.X, shared || isReference(p.underlying(e.X)), seen, visit)
	case *ast.SliceExpr:
		p.roots(f, e.X, isReference(p.underlying(e.X)), seen, visit)
	case *ast.StarExpr:
		p.roots(f, e.X, true, seen, visit)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			p.roots(f, e.X, false, seen, visit)
		}
	}
}

// changedBy lists the receiver and arguments through which a call writes.
func (p *program) changedBy(call *ast.CallExpr) (changed []ast.Expr) {
	if b, ok := p.object(call.Fun).(*types.Builtin); ok && slices.Contains([]string{"clear", "copy", "delete"}, b.Name()) {
		return call.Args[:1]
	}
	fn, receiver := p.callee(call), p.receiver(call)
	f := p.funcs[fn]
	switch {
	case fn == nil || fn.Pkg() == nil:
	case f != nil:
		if receiver != nil && p.writesThrough(f, f.sig.Recv()) {
			changed = append(changed, receiver)
		}
		for i, arg := range call.Args[:min(len(call.Args), f.sig.Params().Len())] {
			if p.writesThrough(f, f.sig.Params().At(i)) {
				changed = append(changed, arg)
			}
		}
	case !libraryWrites(fn):
	case receiver != nil:
		return []ast.Expr{receiver}
	case len(call.Args) > 0:
		return call.Args[:1]
	}
	return changed
}

func (p *program) writesThrough(f *function, param types.Object) bool {
	if _, known := p.written[param]; !known {
		p.written[param] = false // ends a recursion
		p.writes(f, func(_ token.Pos, v types.Object, shared bool) {
			if v == param && shared {
				p.written[param] = true
			}
		})
	}
	return p.written[param]
}

// libraryWrites reports whether a standard function changes its receiver or first argument.
func libraryWrites(fn *types.Func) bool {
	begins := func(prefixes string) bool {
		return slices.ContainsFunc(strings.Fields(prefixes), func(s string) bool { return strings.HasPrefix(fn.Name(), s) })
	}
	method := fn.Signature().Recv() != nil
	switch fn.Pkg().Path() {
	case "math/rand", "math/rand/v2":
		return method
	case "sync", "sync/atomic":
		return begins("Add And Clear CompareAnd Delete LoadAnd LoadOr Or Store Swap")
	case "bytes", "strings", "container/list":
		return method && begins("Init Insert Move Push Remove Reset Truncate Write")
	case "container/heap":
		return true
	case "maps":
		return begins("Copy Delete Insert")
	case "slices", "sort":
		return !strings.Contains(fn.Name(), "Sorted") && begins("Compact Delete Float64s Ints Reverse Slice Sort Stable Strings")
	}
	return false
}
