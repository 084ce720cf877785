package vet

import (
	"go/ast"
	"go/constant"
	"go/types"
	"slices"

	"github.com/foretick/foretick/internal/engine"
)

// The functions through which a game hands its code to the loop.
const (
	addSystem     = "(*" + framework + ".Game).AddSystem"
	replace       = "(*" + framework + ".Game).Replace"
	configure     = "(*" + framework + ".Game).Configure"
	handleCommand = framework + ".HandleCommand"
	condition     = framework + ".If"
)

func isRegistration(fn *types.Func) bool {
	return slices.Contains([]string{addSystem, replace, configure, handleCommand, condition}, fn.FullName())
}

// A search gathers the functions that the simulation reaches. Whatever function
// such code mentions is taken to be called. A parameter therefore needs no
// following, and a helper that drawing also uses does not drag drawing in.
type search struct {
	*program
	reached []*function
	seen    map[*function]bool
}

func (p *program) simulation() []*function {
	s := &search{program: p, seen: map[*function]bool{}}
	// A name that is not known to be outside the simulation is taken to be in it.
	outside := map[string]bool{
		engine.ReconcileSystem: true, engine.SampleInputSystem: true, engine.RoundInputSystem: true, engine.EventsSystem: true,
	}
	var inside []string
	for _, args := range p.registrations(addSystem) {
		names := p.strings(args[1])
		if p.simulates(args[0]) {
			inside = append(inside, names...)
			s.follow(args[2])
			s.conditions(args[3:])
			continue
		}
		for _, name := range names {
			outside[name] = true
		}
	}
	simulated := func(name ast.Expr) bool {
		return slices.ContainsFunc(p.strings(name), func(n string) bool { return !outside[n] || slices.Contains(inside, n) })
	}
	for _, args := range p.registrations(replace) {
		if simulated(args[0]) {
			s.follow(args[1])
		}
	}
	for _, args := range p.registrations(configure) {
		if simulated(args[0]) {
			s.conditions(args[1:])
		}
	}
	for _, args := range p.registrations(handleCommand) {
		s.follow(args[2])
	}
	for i := 0; i < len(s.reached); i++ {
		s.scan(s.reached[i])
	}
	return s.reached
}

// registrations lists the arguments of each call of the named function.
func (p *program) registrations(name string) (all [][]ast.Expr) {
	for fn, calls := range p.calls {
		if fn.FullName() != name {
			continue
		}
		for _, call := range calls {
			if len(call.Args) >= fn.Signature().Params().Len()-1 {
				all = append(all, p.unwrap(call.Args, 0)...)
			}
		}
	}
	return all
}

// maxWrappers bounds how many of a game's own helpers may stand before a registration.
const maxWrappers = 4

// unwrap turns the arguments in a helper such as add(phase, name, run) into those
// of each of its callers, so that each function keeps its own phase.
func (p *program) unwrap(args []ast.Expr, depth int) (all [][]ast.Expr) {
	first, ok := p.params[p.object(args[0])]
	if !ok || depth == maxWrappers || len(p.calls[first.of]) == 0 {
		return [][]ast.Expr{args}
	}
	for _, call := range p.calls[first.of] {
		var outer []ast.Expr
		for _, arg := range args {
			switch param := p.params[p.object(arg)]; {
			case param.of != first.of || param.index >= len(call.Args):
				outer = append(outer, arg)
			case param.of.Signature().Variadic() && param.index == param.of.Signature().Params().Len()-1:
				outer = append(outer, call.Args[param.index:]...)
			default:
				outer = append(outer, call.Args[param.index])
			}
		}
		all = append(all, p.unwrap(outer, depth+1)...)
	}
	return all
}

// simulates reports whether a phase may be one that changes simulation state.
func (p *program) simulates(phase ast.Expr) bool {
	return slices.ContainsFunc(p.origins(phase, nil), func(e ast.Expr) bool {
		v := p.info.Types[e].Value
		if v == nil || v.Kind() != constant.Int {
			return true
		}
		n, _ := constant.Int64Val(v)
		return slices.Contains([]engine.Phase{engine.Start, engine.Simulate, engine.Rules, engine.Publish}, engine.Phase(n))
	})
}

// strings lists what e may be. What is not constant is given as its source.
func (p *program) strings(e ast.Expr) (all []string) {
	for _, origin := range p.origins(e, nil) {
		if v := p.info.Types[origin].Value; v != nil && v.Kind() == constant.String {
			all = append(all, constant.StringVal(v))
		} else {
			all = append(all, types.ExprString(origin))
		}
	}
	return all
}

func (s *search) conditions(options []ast.Expr) {
	isCondition := func(e ast.Expr) bool {
		call, ok := e.(*ast.CallExpr)
		return ok && s.callee(call) != nil && s.callee(call).FullName() == condition
	}
	for _, option := range options {
		for _, e := range s.origins(option, isCondition) {
			if isCondition(e) {
				s.follow(e.(*ast.CallExpr).Args[0])
			}
		}
	}
}

func (s *search) add(f *function) {
	if f != nil && !s.seen[f] {
		s.seen[f] = true
		s.reached = append(s.reached, f)
	}
}

// follow adds each function that e may be.
func (s *search) follow(e ast.Expr) {
	for _, origin := range s.origins(e, nil) {
		s.mention(origin)
	}
}

// mention adds the function that e is or names, if any.
func (s *search) mention(e ast.Expr) {
	if lit, ok := e.(*ast.FuncLit); ok {
		s.add(s.lits[lit])
	}
	fn, ok := s.object(e).(*types.Func)
	if !ok {
		return
	}
	s.add(s.funcs[fn])
	if sel, ok := e.(*ast.SelectorExpr); ok && fn.Signature().Recv() != nil && types.IsInterface(fn.Signature().Recv().Type()) {
		s.dispatch(sel.X, fn)
	}
}

// dispatch adds what an interface's method may be: that of each type that flows
// into the receiver or, where the trail is lost, of each type that fits.
func (s *search) dispatch(receiver ast.Expr, method *types.Func) {
	concrete := func(e ast.Expr) *types.Func {
		t := s.info.TypeOf(e)
		if t == nil || types.IsInterface(t) {
			return nil
		}
		o, _, _ := types.LookupFieldOrMethod(t, true, method.Pkg(), method.Name())
		if fn, ok := o.(*types.Func); ok && !types.IsInterface(fn.Signature().Recv().Type()) {
			return fn.Origin()
		}
		return nil
	}
	lost := false
	for _, e := range s.origins(receiver, func(e ast.Expr) bool { return concrete(e) != nil }) {
		s.add(s.funcs[concrete(e)])
		lost = lost || concrete(e) == nil && !s.info.Types[e].IsNil()
	}
	if !lost {
		return
	}
	wanted := method.Signature().Recv().Type().Underlying().(*types.Interface)
	for _, fn := range s.methods[method.Name()] {
		t := fn.Signature().Recv().Type()
		if types.Implements(t, wanted) || types.Implements(types.NewPointer(t), wanted) {
			s.add(s.funcs[fn])
		}
	}
}

func (s *search) scan(f *function) {
	f.walk(func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			s.lend(n)
		case *ast.BinaryExpr:
			// To ask whether there is a function is not to call it.
			if s.info.Types[n.Y].IsNil() && s.object(n.X) != nil && !callsAnything(n.X) {
				return false
			}
		case *ast.FuncLit, *ast.SelectorExpr, *ast.Ident:
			e := n.(ast.Expr)
			s.mention(e)
			if s.holdsOutsideFunc(f, e) {
				s.follow(e)
			}
		}
		return true
	})
}

func callsAnything(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if _, ok := n.(*ast.CallExpr); ok {
			return true
		}
	}
	return false
}

// holdsOutsideFunc reports whether e is a field, or a variable from outside f, with functions in it.
func (p *program) holdsOutsideFunc(f *function, e ast.Expr) bool {
	v, ok := p.object(e).(*types.Var)
	if !ok || f.declares(v) && v != f.sig.Recv() {
		return false
	}
	seen := map[types.Type]bool{}
	for t := v.Type().Underlying(); !seen[t]; {
		seen[t] = true
		if container, ok := t.(interface{ Elem() types.Type }); ok {
			t = container.Elem().Underlying()
		} else if _, ok := t.(*types.Signature); ok {
			return true
		}
	}
	return false
}

// lend adds the methods that a function with no source, such as sort.Sort, may call on its arguments.
func (s *search) lend(call *ast.CallExpr) {
	fn := s.callee(call)
	if fn == nil || s.funcs[fn] != nil {
		return
	}
	params := fn.Signature().Params()
	for i, arg := range call.Args[:min(len(call.Args), params.Len())] {
		if wanted, ok := params.At(i).Type().Underlying().(*types.Interface); ok {
			for method := range wanted.Methods() {
				s.dispatch(arg, method)
			}
		}
	}
}
