package vet

import (
	"go/ast"
	"go/token"
	"go/types"
)

// A value is an expression, or one of the results of a call.
type value struct {
	expr   ast.Expr
	result int
}

// indexFlow notes every assignment, whatever its order. A field stands for that
// field of every struct of its type, and a slice or map for all of its elements.
func (p *program) indexFlow() {
	for _, file := range p.files {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.AssignStmt:
				for i, left := range n.Lhs {
					p.flows(p.holder(left), nth(n.Rhs, i))
				}
			case *ast.ValueSpec:
				for i, name := range n.Names {
					p.flows(p.object(name), nth(n.Values, i))
				}
			case *ast.RangeStmt:
				p.flows(p.holder(n.Value), value{expr: n.X})
			case *ast.CompositeLit:
				for field, e := range p.fields(n) {
					p.flows(field, value{expr: e})
				}
			case *ast.CallExpr:
				p.indexCall(n)
			case *ast.FuncDecl:
				fn, _ := p.info.Defs[n.Name].(*types.Func)
				p.indexReturns(p.funcs[fn])
			case *ast.FuncLit:
				p.indexReturns(p.lits[n])
			}
		}
	}
}

func nth(list []ast.Expr, i int) value {
	switch len(list) {
	case 0:
		return value{}
	case 1:
		return value{list[0], i}
	}
	return value{expr: list[i]}
}

func (p *program) flows(to types.Object, from value) {
	if to != nil && from.expr != nil {
		p.sources[to] = append(p.sources[to], from)
	}
}

// holder is the variable or field in which an assignment to e lands.
func (p *program) holder(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return p.holder(e.X)
	case *ast.StarExpr:
		return p.holder(e.X)
	}
	return p.object(e)
}

// fields gives what a struct literal sets. It is nil for any other literal.
func (p *program) fields(lit *ast.CompositeLit) map[*types.Var]ast.Expr {
	t := p.underlying(lit)
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem().Underlying()
	}
	s, ok := t.(*types.Struct)
	if !ok {
		return nil
	}
	set := map[*types.Var]ast.Expr{}
	for i, e := range lit.Elts {
		if pair, ok := e.(*ast.KeyValueExpr); ok {
			set[p.object(pair.Key).(*types.Var)] = pair.Value
		} else {
			set[s.Field(i).Origin()] = e
		}
	}
	return set
}

func (p *program) indexCall(call *ast.CallExpr) {
	fn := p.callee(call)
	if fn == nil {
		return
	}
	p.calls[fn] = append(p.calls[fn], call)
	if p.funcs[fn] == nil || isRegistration(fn) {
		return
	}
	args, params := call.Args, fn.Signature().Params()
	if self := fn.Signature().Recv(); self != nil {
		receiver := p.receiver(call)
		if receiver == nil && len(args) > 0 { // T.Method(receiver, ...)
			receiver, args = args[0], args[1:]
		}
		p.flows(self, value{expr: receiver})
	}
	for i, arg := range args {
		p.flows(params.At(min(i, params.Len()-1)), value{expr: arg})
	}
}

func (p *program) indexReturns(f *function) {
	if f == nil {
		return
	}
	f.walk(func(n ast.Node) bool {
		if ret, ok := n.(*ast.ReturnStmt); ok {
			for i := range f.sig.Results().Len() {
				p.flows(f.sig.Results().At(i), nth(ret.Results, i))
			}
		}
		return true
	})
}

// origins follows e back through assignments and calls, to the expressions that
// may have made its value. One for which stop holds is not followed further.
func (p *program) origins(e ast.Expr, stop func(ast.Expr) bool) []ast.Expr {
	var found []ast.Expr
	seen := map[value]bool{}
	for queue := []value{{expr: e}}; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if seen[v] {
			continue
		}
		seen[v] = true
		v.expr = ast.Unparen(v.expr)
		var earlier []value
		if p.info.Types[v.expr].Value == nil && (stop == nil || !stop(v.expr)) {
			earlier = p.before(v)
		}
		if queue = append(queue, earlier...); len(earlier) == 0 {
			found = append(found, v.expr)
		}
	}
	return found
}

// before is one step of origins.
func (p *program) before(v value) []value {
	if o := p.object(v.expr); o != nil {
		return p.sources[o]
	}
	switch e := v.expr.(type) {
	case *ast.IndexExpr:
		return values(e.X)
	case *ast.SliceExpr:
		return values(e.X)
	case *ast.StarExpr:
		return values(e.X)
	case *ast.TypeAssertExpr:
		return values(e.X)
	case *ast.KeyValueExpr:
		return values(e.Value)
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			return values(e.X)
		}
	case *ast.CompositeLit:
		if p.fields(e) == nil {
			return values(e.Elts...)
		}
	case *ast.CallExpr:
		f := p.funcs[p.callee(e)]
		if f == nil {
			f = p.literal(e.Fun)
		}
		if f != nil && v.result < f.sig.Results().Len() {
			return p.sources[f.sig.Results().At(v.result)]
		}
		// A conversion, or the likes of append and cmp.Or, hands on what it is given.
		if fn := p.callee(e); fn == nil && (p.info.Types[e.Fun].IsType() || p.info.Types[e.Fun].IsBuiltin()) ||
			fn != nil && fn.Signature().TypeParams().Len() > 0 {
			return values(e.Args...)
		}
	}
	return nil
}

// literal is the function that e is, or that is the only value of the variable e.
func (p *program) literal(e ast.Expr) *function {
	if sources := p.sources[p.object(e)]; len(sources) == 1 {
		e = sources[0].expr
	}
	lit, _ := ast.Unparen(e).(*ast.FuncLit)
	return p.lits[lit]
}

func values(list ...ast.Expr) (out []value) {
	for _, e := range list {
		out = append(out, value{expr: e})
	}
	return out
}
