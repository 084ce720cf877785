package vet

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

const (
	mapOrder  = "visits a map in an order that differs from run to run; range over slices.Sorted(maps.Keys(m)), or keep a slice"
	goroutine = "starts a goroutine, whose timing differs from run to run; do the work in the system itself"
)

// checkCalls reports the statements and library functions that cannot be deterministic.
func (p *program) checkCalls(f *function, report reporter) {
	sorted := map[ast.Node]bool{}
	f.walk(func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.GoStmt:
			report(n.Pos(), "go "+goroutine)
		case *ast.RangeStmt:
			// With no key or value, the loop only counts.
			if n.Key != nil && may(p.info.TypeOf(n.X), isMap) {
				report(n.Pos(), "range "+mapOrder)
			}
		case *ast.CallExpr:
			if fn := p.callee(n); fn != nil && strings.HasPrefix(fn.FullName(), "slices.Sorted") {
				if inner, ok := ast.Unparen(n.Args[0]).(*ast.CallExpr); ok && p.callee(inner) != nil {
					sorted[inner.Fun] = strings.HasPrefix(p.callee(inner).FullName(), "maps.")
				}
			}
		case *ast.Ident:
			named := []ast.Expr{n}
			if p.holdsOutsideFunc(f, n) {
				named = p.origins(n, nil)
			}
			for _, e := range named {
				if fault := faultOf(p.object(e)); fault != "" {
					report(n.Pos(), fault)
				}
			}
		}
		return !sorted[n]
	})
}

func isMap(t types.Type) bool {
	_, ok := t.(*types.Map)
	return ok
}

// faultOf says what is wrong with using a name from the standard library, if anything.
func faultOf(o types.Object) string {
	if o == nil || o.Pkg() == nil {
		return ""
	}
	const random = " draws numbers that differ from machine to machine; use Context.Random, or Context.RandomSequence in Rules"
	path, name := o.Pkg().Path(), o.Pkg().Name()+"."+o.Name()
	among := func(list string) bool { return slices.Contains(strings.Fields(list), o.Name()) }
	fn, ok := o.(*types.Func)
	switch {
	case path == "crypto/rand":
		return name + random
	case !ok:
	case fn.Signature().Recv() != nil:
		switch fn.FullName() {
		case "(*sync.Map).Range", "(reflect.Value).MapKeys", "(reflect.Value).MapRange":
			return fn.FullName() + " " + mapOrder
		case "(*sync.WaitGroup).Go", "(*golang.org/x/sync/errgroup.Group).Go":
			return fn.FullName() + " " + goroutine
		}
	case path == "maps" && among("All Keys Values"):
		return name + " " + mapOrder
	case path == "time" && among("Now Since Until Sleep After AfterFunc Tick NewTicker NewTimer"):
		return name + " uses the wall clock; count ticks with Context.Tick, Context.Ticks and Context.Dt"
	case (path == "math/rand" || path == "math/rand/v2") && !strings.HasPrefix(o.Name(), "New"), name == "maphash.MakeSeed":
		return name + random
	case path == "math" && among("Acos Asin Atan2 Cos Exp Hypot Log Pow Sin Sincos"):
		return name + " differs by platform; use geom." + strings.Replace(o.Name(), "Sincos", "SinCos", 1)
	case path == "math" && among(`Acosh Asinh Atan Atanh Cbrt Cosh Erf Erfc Erfcinv Erfinv Exp2 Expm1 Gamma
		J0 J1 Jn Lgamma Log10 Log1p Log2 Sinh Tan Tanh Y0 Y1 Yn`),
		path == "math/cmplx" && !among("Conj Inf IsInf IsNaN NaN"):
		return name + " differs by platform; build it from geom's SinCos, Atan2, Exp, Log and Pow"
	}
	return ""
}
