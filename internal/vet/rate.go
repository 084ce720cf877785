package vet

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/foretick/foretick/internal/schema"
)

// A rateCheck finds additions whose rate a field's step distorts. The field is rounded
// after every tick, so the same error recurs on each and never averages out.
type rateCheck struct {
	*program
	parents map[ast.Node]ast.Node
	changed map[types.Object]bool // variables that may not keep their first value
	stored  []types.Type          // the components and resources
	systems map[*function]bool    // true for one that runs on every tick
	games   []game
}

func newRateCheck(p *program) *rateCheck {
	r := &rateCheck{program: p, parents: map[ast.Node]ast.Node{}}
	for _, file := range p.files {
		ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
			if len(stack) > 0 {
				r.parents[n] = stack[len(stack)-1]
			}
			return true
		})
	}
	r.changed = p.changedVariables()
	r.stored = p.storedTypes()
	r.systems = p.tickSystems()
	r.games = p.findGames()
	return r
}

// An update is a statement that makes a new value out of its target's old one.
type update struct {
	statement ast.Stmt
	target    ast.Expr
	fields    []storedField // what the target may be
	adds      amount
	known     bool // whether all that it does is to add that amount
}

func (r *rateCheck) check(f *function, report reporter) {
	updates := r.updates(f)
	for _, u := range updates {
		sums := slices.ContainsFunc(updates, func(other update) bool { return r.sums(u, other) })
		switch {
		case !u.known:
		case sums:
		case r.repeats(u.statement, []ast.Expr{u.target}, 0):
		case u.adds.fixed != 0 && !r.runsEveryTick(f, u.statement):
		default:
			for _, field := range u.fields {
				r.judge(u, field, report)
			}
		}
	}
}

// updates lists those in f whose target may be part of a component or resource.
func (r *rateCheck) updates(f *function) []update {
	var all []update
	add := func(statement ast.Stmt, target ast.Expr, adds amount, known bool) {
		if fields := r.storedFields(target, 0); len(fields) > 0 {
			all = append(all, update{statement, target, fields, adds, known && isFloatType(r.info.TypeOf(target))})
		}
	}
	f.walk(func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.IncDecStmt:
			sign := 1.0
			if n.Tok == token.DEC {
				sign = -1
			}
			add(n, n.X, amount{fixed: sign}, true)
		case *ast.AssignStmt:
			for i, target := range n.Lhs {
				if right := nth(n.Rhs, i).expr; r.buildsOn(target, n.Tok, right) {
					adds, known := r.added(target, n.Tok, right)
					add(n, target, adds, known)
				}
			}
		}
		return true
	})
	return all
}

// sums reports whether another update may change u's field on the same tick. Only their
// total is rounded then.
func (r *rateCheck) sums(u, other update) bool {
	if u.target == other.target || r.exclusive(u.statement, other.statement) {
		return false
	}
	return slices.ContainsFunc(u.fields, func(field storedField) bool {
		return slices.ContainsFunc(other.fields, field.within)
	})
}

// judge reports the update at the tick rate that distorts it most, if that is too much.
func (r *rateCheck) judge(u update, field storedField, report reporter) {
	rates, scale := r.settingsAt(u.statement.Pos())
	s := parseStep(field.tags)
	width := s.width(scale)
	worst := slices.MaxFunc(rates, func(a, b float64) int {
		return cmp.Compare(distortion(u.adds.perTick(a), width), distortion(u.adds.perTick(b), width))
	})
	change := u.adds.perTick(worst)
	if distortion(change, width) <= schema.MaxDistortion {
		return
	}
	var changes []float64
	for _, rate := range rates {
		changes = append(changes, u.adds.perTick(rate))
	}
	// Adding zero turns a negative zero into one that prints without its sign.
	results := float64(rounded(change, width)*worst) + 0
	report(u.statement.Pos(), fmt.Sprintf("%s is rounded to %s after every tick, so at %g Hz a rate of %.4g a second becomes %.4g; %s",
		field.name, s, worst, change*worst, results, s.remedy(changes, scale)))
}

func isFloatType(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&types.IsFloat != 0
}
