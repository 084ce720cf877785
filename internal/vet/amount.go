package vet

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
)

// maxHops bounds how many variables and calls a value is followed back through.
const maxHops = 8

// tickLengths are the methods that give the length of a tick in seconds.
var tickLengths = []string{"(*" + framework + ".Context).Dt", "(" + framework + "/systems/clocks.Clock).Dt"}

// An amount is the value of old×(the target's old value) + fixed + perSecond×Dt.
type amount struct{ old, fixed, perSecond float64 }

func (a amount) plus(b amount) amount {
	return amount{a.old + b.old, a.fixed + b.fixed, a.perSecond + b.perSecond}
}

func (a amount) times(k float64) amount { return amount{a.old * k, a.fixed * k, a.perSecond * k} }

func (a amount) isConstant() bool { return a.old == 0 && a.perSecond == 0 }

func (a amount) perTick(tickRate float64) float64 { return a.fixed + a.perSecond/tickRate }

// buildsOn reports whether an assignment computes with its target's old value, as
// against replacing it or only clamping it.
func (r *rateCheck) buildsOn(target ast.Expr, operator token.Token, right ast.Expr) bool {
	if operator != token.ASSIGN {
		return operator != token.DEFINE
	}
	right = r.unclamped(right, target)
	return !r.same(right, target) && r.reads(right, target, 0)
}

// added is what an assignment adds to its target, if that is known.
func (r *rateCheck) added(target ast.Expr, operator token.Token, right ast.Expr) (amount, bool) {
	switch operator {
	case token.ADD_ASSIGN:
		return r.evaluate(right, nil, 0)
	case token.SUB_ASSIGN:
		a, known := r.evaluate(right, nil, 0)
		return a.times(-1), known
	case token.ASSIGN:
		a, known := r.evaluate(r.unclamped(right, target), target, 0)
		return a, known && a.old == 1
	}
	return amount{}, false
}

// unclamped strips the calls that only hold the target's new value within limits.
func (r *rateCheck) unclamped(e, target ast.Expr) ast.Expr {
	call, ok := ast.Unparen(e).(*ast.CallExpr)
	if !ok {
		return e
	}
	switch r.calleeName(call) {
	case framework + "/geom.Clamp", framework + "/geom.WrapAngle":
		return r.unclamped(call.Args[0], target)
	case "min", "max", "math.Min", "math.Max":
		readers := slices.DeleteFunc(slices.Clone(call.Args), func(arg ast.Expr) bool { return !r.reads(arg, target, 0) })
		if len(readers) == 1 {
			return r.unclamped(readers[0], target)
		}
	}
	if r.convertsToFloat(call) {
		return r.unclamped(call.Args[0], target)
	}
	return e
}

func (r *rateCheck) convertsToFloat(call *ast.CallExpr) bool {
	return r.info.Types[call.Fun].IsType() && isFloatType(r.info.TypeOf(call))
}

// same reports whether e is spelt as the target is. A nil target matches nothing.
func (r *rateCheck) same(e, target ast.Expr) bool {
	return target != nil && types.ExprString(ast.Unparen(e)) == types.ExprString(ast.Unparen(target))
}

// reads reports whether e mentions the target, itself or through a variable.
func (r *rateCheck) reads(e, target ast.Expr, hops int) bool {
	for n := range ast.Preorder(e) {
		part, ok := n.(ast.Expr)
		if !ok {
			continue
		}
		if r.same(part, target) {
			return true
		}
		readsEarlier := func(v value) bool { return r.reads(v.expr, target, hops+1) }
		if v := r.local(part); v != nil && hops == 0 && slices.ContainsFunc(r.sources[v], readsEarlier) {
			return true
		}
	}
	return false
}

// evaluate works e out, if it is made of constants, Dt and the target alone.
func (r *rateCheck) evaluate(e, target ast.Expr, hops int) (amount, bool) {
	if k, ok := r.number(e); ok {
		return amount{fixed: k}, true
	}
	if r.same(e, target) {
		return amount{old: 1}, true
	}
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		return r.evaluateVariable(e, hops)
	case *ast.UnaryExpr:
		a, known := r.evaluate(e.X, target, hops)
		return a.times(-1), known && e.Op == token.SUB
	case *ast.BinaryExpr:
		x, knownX := r.evaluate(e.X, target, hops)
		y, knownY := r.evaluate(e.Y, target, hops)
		if knownX && knownY && isFloatType(r.info.TypeOf(e)) {
			return combine(x, e.Op, y)
		}
	case *ast.CallExpr:
		if r.convertsToFloat(e) {
			return r.evaluate(e.Args[0], target, hops)
		}
		return amount{perSecond: 1}, slices.Contains(tickLengths, r.calleeName(e))
	}
	return amount{}, false
}

func combine(x amount, operator token.Token, y amount) (amount, bool) {
	switch {
	case operator == token.ADD:
		return x.plus(y), true
	case operator == token.SUB:
		return x.plus(y.times(-1)), true
	case operator == token.MUL && x.isConstant():
		return y.times(x.fixed), true
	case operator == token.MUL && y.isConstant():
		return x.times(y.fixed), true
	case operator == token.QUO && y.isConstant() && y.fixed != 0:
		return x.times(1 / y.fixed), true
	}
	return amount{}, false
}

// evaluateVariable knows a local that is set once, and a parameter on which all callers agree.
func (r *rateCheck) evaluateVariable(name *ast.Ident, hops int) (amount, bool) {
	v := r.local(name)
	if v == nil || r.changed[v] || hops == maxHops {
		return amount{}, false
	}
	var agreed amount
	for i, source := range r.sources[v] {
		a, known := r.evaluate(source.expr, nil, hops+1)
		if !known || i > 0 && a != agreed {
			return amount{}, false
		}
		agreed = a
	}
	return agreed, len(r.sources[v]) > 0
}

// number is the value of e, if it is a numeric constant.
func (p *program) number(e ast.Expr) (float64, bool) {
	v := p.info.Types[e].Value
	if v == nil || v.Kind() != constant.Int && v.Kind() != constant.Float {
		return 0, false
	}
	k, _ := constant.Float64Val(v)
	return k, true
}

// local is the local variable, parameter or receiver that e names, or nil.
func (p *program) local(e ast.Expr) *types.Var {
	name, ok := ast.Unparen(e).(*ast.Ident)
	if !ok {
		return nil
	}
	v, ok := p.object(name).(*types.Var)
	if !ok || v.IsField() || v.Kind() == types.PackageVar {
		return nil
	}
	return v
}

// changedVariables finds those that are written after their declaration, or may be.
func (p *program) changedVariables() map[types.Object]bool {
	changed := map[types.Object]bool{}
	mark := func(targets ...ast.Expr) {
		for _, e := range targets {
			// A declaration is no use of the name.
			if name, ok := ast.Unparen(e).(*ast.Ident); ok && p.info.Uses[name] != nil {
				changed[p.object(name)] = true
			}
		}
	}
	for _, file := range p.files {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.AssignStmt:
				mark(n.Lhs...)
			case *ast.IncDecStmt:
				mark(n.X)
			case *ast.RangeStmt:
				changed[p.object(n.Key)] = true
				changed[p.object(n.Value)] = true
			case *ast.UnaryExpr:
				if n.Op == token.AND {
					mark(n.X)
				}
			}
		}
	}
	return changed
}
