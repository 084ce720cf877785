package vet

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"path/filepath"
	"strings"
)

// A compiler may fuse a product with the sum that it feeds, and skip the rounding
// between them. Only an explicit conversion forbids that: a variable, a field or
// an inlined call does not. So products are traced forwards through all three.

// inlineNodes is the size of syntax above which a declared function is taken not
// to be inlined. The compiler's budget is 80 of its own nodes, which are fewer.
const inlineNodes = 200

// products says which parts of a value are unrounded products, and where each was
// made. The key is a path such as ".Pos.X", or empty for the value itself.
type products map[string]token.Pos

// A place is a variable, or a part of one. Pointers on the way are ignored.
type place struct {
	root types.Object
	path string
}

// An outcome is what a function leaves behind.
type outcome struct {
	results []products
	held    map[place]token.Pos
}

// A tracer walks one function in order.
type tracer struct {
	*program
	outcome
	f     *function
	depth int
	fused func(sum, product token.Pos)
}

func (p *program) checkFusing(f *function, report reporter) {
	p.trace(f, nil, 0, func(sum, product token.Pos) {
		which := "a product"
		if from, at := p.finding(product, ""), p.finding(sum, ""); from != at {
			which = fmt.Sprintf("the product at %s:%d", filepath.Base(from.File), from.Line)
		}
		report(sum, "adds "+which+", which some processors fuse and round differently; write float64(x*y) + z")
	})
}

func (p *program) trace(f *function, held map[place]token.Pos, depth int, fused func(sum, product token.Pos)) *outcome {
	t := &tracer{p, outcome{make([]products, f.sig.Results().Len()), map[place]token.Pos{}}, f, depth, fused}
	maps.Copy(t.held, held)
	t.visit(f.body)
	return &t.outcome
}

func (t *tracer) visit(root ast.Node) {
	ast.Inspect(root, func(n ast.Node) bool {
		switch n := n.(type) {
		case ast.Expr:
			t.eval(n)
		case *ast.AssignStmt:
			t.assign(n)
		case *ast.IncDecStmt:
			t.store(n.X, t.arithmetic(token.ADD, n.X, nil, n.TokPos))
		case *ast.ValueSpec:
			for i, v := range t.evalAll(n.Values, len(n.Names)) {
				t.store(n.Names[i], v)
			}
		case *ast.ReturnStmt:
			for i, v := range t.evalAll(n.Results, len(t.results)) {
				if len(n.Results) == 0 {
					v = t.read(place{root: t.f.sig.Results().At(i)})
				}
				t.results[i] = v.within("", t.results[i])
			}
		case *ast.BlockStmt, *ast.CaseClause:
			if n == root {
				return true
			}
			// The block may not run, so what it overwrites may survive.
			before := maps.Clone(t.held)
			t.visit(n)
			maps.Copy(t.held, before)
		default:
			return true
		}
		return false
	})
}

func (t *tracer) assign(n *ast.AssignStmt) {
	if n.Tok != token.ASSIGN && n.Tok != token.DEFINE {
		t.store(n.Lhs[0], t.arithmetic(n.Tok-token.ADD_ASSIGN+token.ADD, n.Lhs[0], n.Rhs[0], n.TokPos))
		return
	}
	for i, v := range t.evalAll(n.Rhs, len(n.Lhs)) {
		t.eval(n.Lhs[i]) // an index may hold a sum
		t.store(n.Lhs[i], v)
	}
}

// evalAll evaluates a list that yields n values.
func (t *tracer) evalAll(list []ast.Expr, n int) []products {
	out := make([]products, n)
	for i, e := range list {
		if call, ok := ast.Unparen(e).(*ast.CallExpr); ok && len(list) == 1 {
			copy(out, t.call(call))
		} else {
			out[i] = t.eval(e)
		}
	}
	return out
}

func (t *tracer) eval(e ast.Expr) products {
	if e == nil || t.info.Types[e].Value != nil {
		return nil
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return t.read(place{root: t.object(e)})
	case *ast.SelectorExpr:
		if t.info.Selections[e] == nil {
			return t.eval(e.Sel)
		}
		return t.eval(e.X).part("." + e.Sel.Name)
	case *ast.IndexExpr:
		t.eval(e.Index)
		return t.eval(e.X).part(index(e.Index))
	case *ast.StarExpr:
		return t.eval(e.X)
	case *ast.UnaryExpr:
		return t.eval(e.X)
	case *ast.BinaryExpr:
		return t.arithmetic(e.Op, e.X, e.Y, e.OpPos)
	case *ast.CallExpr:
		return append(t.call(e), nil)[0]
	case *ast.CompositeLit:
		var all products
		fields := t.fields(e)
		for field, v := range fields {
			all = t.eval(v).within("."+field.Name(), all)
		}
		for i := 0; fields == nil && i < len(e.Elts); i++ {
			all = t.eval(e.Elts[i]).within(fmt.Sprintf(".[%d]", i), all)
		}
		return all
	case *ast.KeyValueExpr:
		t.eval(e.Value)
	case *ast.SliceExpr:
		t.evalAll([]ast.Expr{e.X, e.Low, e.High, e.Max}, 4)
	}
	return nil
}

func (t *tracer) arithmetic(op token.Token, x, y ast.Expr, pos token.Pos) products {
	left, right := t.eval(x), t.eval(y)
	is := func(kind types.BasicInfo) bool {
		return may(t.info.TypeOf(x), func(u types.Type) bool {
			b, ok := u.(*types.Basic)
			return ok && b.Info()&kind != 0
		})
	}
	switch {
	case op == token.ADD || op == token.SUB:
		for _, operand := range []products{left, right} {
			if product, ok := operand[""]; ok {
				t.fused(pos, product)
			}
		}
	case op == token.MUL && is(types.IsComplex):
		t.fused(pos, pos)
	case op == token.MUL && is(types.IsFloat) && !t.isTwo(x) && !t.isTwo(y):
		return products{"": pos}
	}
	return nil
}

// isTwo reports whether e is the constant 2, by which a compiler multiplies with an addition.
func (t *tracer) isTwo(e ast.Expr) bool {
	v := t.info.Types[e].Value
	return v != nil && constant.Compare(v, token.EQL, constant.MakeInt64(2))
}

// call traces a call as if it were inlined, and returns its results. What fuses
// inside it because of an argument is reported at the call.
func (t *tracer) call(call *ast.CallExpr) []products {
	const maxDepth = 6
	args, receiver := call.Args, t.receiver(call)
	f := t.funcs[t.callee(call)]
	if f == nil {
		f = t.literal(call.Fun)
	}
	if f == nil || t.depth == maxDepth || !f.mayInline() || len(args) != f.sig.Params().Len() {
		t.evalAll(append([]ast.Expr{receiver}, args...), len(args)+1)
		return nil
	}
	bound := map[types.Object]ast.Expr{}
	for i, arg := range args {
		bound[f.sig.Params().At(i)] = arg
	}
	if receiver != nil && f.sig.Recv() != nil {
		bound[f.sig.Recv()] = receiver
	}
	held, passed := map[place]token.Pos{}, map[token.Pos]bool{}
	if _, closure := f.node.(*ast.FuncLit); closure {
		maps.Copy(held, t.held)
	}
	for param, arg := range bound {
		for path, pos := range t.eval(arg) {
			held[place{param, path}] = pos
		}
	}
	for _, pos := range held {
		passed[pos] = true
	}
	out := t.inlined[f]
	if out == nil || len(held) > 0 {
		out = t.trace(f, held, t.depth+1, func(_, product token.Pos) {
			if passed[product] {
				t.fused(call.Lparen, product)
			}
		})
	}
	if len(held) == 0 {
		t.inlined[f] = out
	}
	for at, pos := range out.held {
		if arg := bound[at.root]; arg != nil && isReference(at.root.Type().Underlying()) {
			if outer := t.placeOf(arg); outer.root != nil {
				t.held[place{outer.root, outer.path + at.path}] = pos
			}
		}
	}
	return append([]products(nil), out.results...)
}

func (f *function) mayInline() bool {
	decl, ok := f.node.(*ast.FuncDecl)
	if !ok {
		return true
	}
	size := 0
	for n := range ast.Preorder(decl) {
		if c, ok := n.(*ast.Comment); ok && c.Text == "//go:noinline" {
			return false
		}
		if decl.Body.Pos() <= n.Pos() {
			size++
		}
	}
	return size <= inlineNodes
}

func (t *tracer) placeOf(e ast.Expr) place {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return place{root: t.object(e)}
	case *ast.SelectorExpr:
		if t.info.Selections[e] == nil {
			return t.placeOf(e.Sel)
		}
		at := t.placeOf(e.X)
		return place{at.root, at.path + "." + e.Sel.Name}
	case *ast.IndexExpr:
		at := t.placeOf(e.X)
		return place{at.root, at.path + index(e.Index)}
	case *ast.StarExpr:
		return t.placeOf(e.X)
	case *ast.UnaryExpr:
		return t.placeOf(e.X)
	}
	return place{}
}

func index(e ast.Expr) string { return ".[" + types.ExprString(e) + "]" }

func (t *tracer) read(at place) products {
	var all products
	for held, pos := range t.held {
		if held.root == at.root {
			all = products{held.path: pos}.within("", all)
		}
	}
	return all.part(at.path)
}

func (t *tracer) store(e ast.Expr, v products) {
	at := t.placeOf(e)
	if at.root == nil {
		return
	}
	for path := range t.read(at) {
		delete(t.held, place{at.root, at.path + path})
	}
	for path, pos := range v {
		t.held[place{at.root, at.path + path}] = pos
	}
}

// part is the products under a path.
func (v products) part(path string) (out products) {
	for whole, pos := range v {
		if rest, ok := strings.CutPrefix(whole, path); ok && (rest == "" || rest[0] == '.') {
			out = products{rest: pos}.within("", out)
		}
	}
	return out
}

// within adds v to whole, under a path, and returns whole.
func (v products) within(path string, whole products) products {
	for rest, pos := range v {
		if whole == nil {
			whole = products{}
		}
		whole[path+rest] = pos
	}
	return whole
}
