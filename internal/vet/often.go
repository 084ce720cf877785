package vet

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/foretick/foretick/internal/engine"
)

// This file works out how often in a tick a statement runs.

// tickSystems finds the functions that are added as systems, and says of each whether
// it runs on every tick.
func (p *program) tickSystems() map[*function]bool {
	var gated []string
	for _, args := range p.registrations(configure) {
		if p.mayGate(args[1:]) {
			gated = append(gated, p.strings(args[0])...)
		}
	}
	systems := map[*function]bool{}
	for _, args := range p.registrations(addSystem) {
		phase, _ := p.number(args[0])
		ticks := slices.Contains([]engine.Phase{engine.Simulate, engine.Rules, engine.Publish}, engine.Phase(phase))
		gatedLater := slices.ContainsFunc(p.strings(args[1]), func(name string) bool { return slices.Contains(gated, name) })
		always := ticks && !gatedLater && !p.mayGate(args[3:])
		for _, e := range p.origins(args[2], nil) {
			if lit, ok := e.(*ast.FuncLit); ok {
				systems[p.lits[lit]] = always
			} else if fn, ok := p.object(e).(*types.Func); ok {
				systems[p.funcs[fn]] = always
			}
		}
	}
	return systems
}

// mayGate reports whether any of a system's options may do more than order it.
func (p *program) mayGate(options []ast.Expr) bool {
	return slices.ContainsFunc(options, func(option ast.Expr) bool {
		call, ok := option.(*ast.CallExpr)
		return !ok || !slices.Contains([]string{framework + ".Before", framework + ".After"}, p.calleeName(call))
	})
}

// runsEveryTick reports whether a statement of f plainly does: f is a system with no
// condition, nothing but loops over entities and arrays enclose the statement, and nothing
// skips it.
func (r *rateCheck) runsEveryTick(f *function, statement ast.Stmt) bool {
	for n := r.parents[statement]; n != f.node; n = r.parents[n] {
		if !r.alwaysEntered(n) {
			return false
		}
	}
	always := r.systems[f]
	f.walk(func(n ast.Node) bool {
		switch n.(type) {
		case *ast.ReturnStmt, *ast.BranchStmt:
			always = always && n.Pos() > statement.Pos()
		case *ast.CallExpr:
			// With these, a query may meet an entity only once.
			always = always && !r.callsECS(n, "Changed", "Remove", "Despawn")
		}
		return always
	})
	return always
}

func (r *rateCheck) alwaysEntered(n ast.Node) bool {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return true
	case *ast.ForStmt:
		return r.callsECS(n.Cond, "Next", "NextRun")
	case *ast.RangeStmt:
		_, array := r.underlying(n.X).(*types.Array)
		return array || len(r.storedFields(n.X, 0)) > 0
	}
	return false
}

// repeats reports whether n may run more than once in a tick on the same target. chosenBy
// is the expressions that decide which entity or element the target is.
func (r *rateCheck) repeats(n ast.Node, chosenBy []ast.Expr, hops int) bool {
	inputs := r.inputs(chosenBy)
	for at := r.parents[n]; at != nil; at = r.parents[at] {
		switch at := at.(type) {
		case *ast.ForStmt:
			if !declaredIn(inputs, at, at.Body) && !r.advances(at, inputs) {
				return true
			}
		case *ast.RangeStmt:
			if !declaredIn(inputs, at, at.Body) {
				return true
			}
		case *ast.FuncLit:
			// Any literal but a system may be the body of a loop that is out of sight.
			_, system := r.systems[r.lits[at]]
			return !system && !declaredIn(inputs, at, at.Body)
		case *ast.FuncDecl:
			return hops == maxHops || r.calledRepeatedly(r.info.Defs[at.Name].(*types.Func), inputs, hops)
		}
	}
	return false
}

// calledRepeatedly reports whether a caller may hand fn the same target twice in a tick.
func (r *rateCheck) calledRepeatedly(fn *types.Func, inputs []*types.Var, hops int) bool {
	for _, call := range r.calls[fn] {
		var chosenBy []ast.Expr
		for _, v := range inputs {
			for _, source := range r.sources[v] {
				if call.Pos() <= source.expr.Pos() && source.expr.End() <= call.End() {
					chosenBy = append(chosenBy, source.expr)
				}
			}
		}
		twice := slices.ContainsFunc(r.calls[fn], func(other *ast.CallExpr) bool {
			return other != call && r.enclosing(other) == r.enclosing(call) && !r.exclusive(call, other)
		})
		if twice || r.repeats(call, chosenBy, hops+1) {
			return true
		}
	}
	return false
}

// inputs lists the variables that the expressions depend on, as far back as parameters.
func (r *rateCheck) inputs(of []ast.Expr) []*types.Var {
	var found []*types.Var
	for queue := slices.Clone(of); len(queue) > 0; queue = queue[1:] {
		for n := range ast.Preorder(queue[0]) {
			name, _ := n.(*ast.Ident)
			if name == nil || r.local(name) == nil || slices.Contains(found, r.local(name)) {
				continue
			}
			v := r.local(name)
			found = append(found, v)
			if v.Kind() != types.LocalVar {
				continue
			}
			for _, source := range r.sources[v] {
				queue = append(queue, source.expr)
			}
		}
	}
	return found
}

// declaredIn reports whether the head of a loop or a literal declares one of the variables.
func declaredIn(variables []*types.Var, n ast.Node, body *ast.BlockStmt) bool {
	return slices.ContainsFunc(variables, func(v *types.Var) bool { return n.Pos() <= v.Pos() && v.Pos() < body.Pos() })
}

// advances reports whether a loop steps a query that is one of the variables.
func (r *rateCheck) advances(loop *ast.ForStmt, variables []*types.Var) bool {
	if !r.callsECS(loop.Cond, "Next", "NextRun") {
		return false
	}
	return slices.Contains(variables, r.local(r.receiver(loop.Cond.(*ast.CallExpr))))
}

// exclusive reports whether a and b lie in different arms of one if or switch.
func (r *rateCheck) exclusive(a, b ast.Node) bool {
	holds := func(outer, inner ast.Node) bool { return outer.Pos() <= inner.Pos() && inner.End() <= outer.End() }
	arm := a
	for r.parents[arm] != nil && !holds(r.parents[arm], b) {
		arm = r.parents[arm]
	}
	switch fork := r.parents[arm].(type) {
	case *ast.IfStmt:
		return min(a.Pos(), b.Pos()) > fork.Body.Pos()
	case *ast.BlockStmt:
		_, clause := arm.(*ast.CaseClause)
		return clause && !fallsThrough(fork)
	}
	return false
}

func fallsThrough(clauses *ast.BlockStmt) bool {
	for n := range ast.Preorder(clauses) {
		if branch, ok := n.(*ast.BranchStmt); ok && branch.Tok == token.FALLTHROUGH {
			return true
		}
	}
	return false
}

// enclosing is the innermost function around n or, failing that, its file.
func (r *rateCheck) enclosing(n ast.Node) ast.Node {
	for {
		n = r.parents[n]
		switch n.(type) {
		case *ast.FuncDecl, *ast.FuncLit, *ast.File:
			return n
		}
	}
}
