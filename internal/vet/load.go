package vet

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

// A program is the source of a game and of the libraries that it may simulate with.
type program struct {
	fset   *token.FileSet
	info   *types.Info
	files  []*ast.File
	vetted map[*token.File]bool // where findings are reported
	homes  map[*token.File]*types.Package

	funcs   map[*types.Func]*function
	lits    map[*ast.FuncLit]*function
	methods map[string][]*types.Func // by name
	params  map[types.Object]parameter
	calls   map[*types.Func][]*ast.CallExpr
	sources map[types.Object][]value // all that is ever assigned to a variable or field

	written map[types.Object]bool // whether a parameter is written through
	inlined map[*function]*outcome
}

// A function is a declaration or a literal.
type function struct {
	node ast.Node
	body *ast.BlockStmt
	sig  *types.Signature
}

// A parameter is the place of a variable in a declared function's list.
type parameter struct {
	of    *types.Func
	index int
}

// walk visits the function's own syntax. It shows a literal, but not its inside.
func (f *function) walk(visit func(ast.Node) bool) {
	ast.Inspect(f.body, func(n ast.Node) bool {
		_, literal := n.(*ast.FuncLit)
		return n != nil && visit(n) && !literal
	})
}

// declares reports whether v is a parameter or a local variable of f.
func (f *function) declares(v types.Object) bool {
	return f.node.Pos() <= v.Pos() && v.Pos() < f.node.End()
}

func load(ctx context.Context, dir string, patterns []string) (*program, error) {
	config := &packages.Config{Context: ctx, Dir: dir}
	config.Mode = packages.NeedName | packages.NeedImports | packages.NeedDeps | packages.NeedModule
	named, err := loadAll(config, patterns)
	if err != nil {
		return nil, err
	}
	vetted := map[string]bool{}
	for _, pkg := range named {
		choose(pkg, vetted)
	}
	if len(vetted) == 0 {
		return nil, fmt.Errorf("%s names no package of a module", strings.Join(patterns, " "))
	}

	config.Fset = token.NewFileSet()
	config.Mode = packages.NeedName | packages.NeedImports | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo
	loaded, err := loadAll(config, slices.Sorted(maps.Keys(vetted)))
	if err != nil {
		return nil, err
	}
	p := newProgram(config.Fset)
	for _, pkg := range loaded {
		maps.Copy(p.info.Types, pkg.TypesInfo.Types)
		maps.Copy(p.info.Defs, pkg.TypesInfo.Defs)
		maps.Copy(p.info.Uses, pkg.TypesInfo.Uses)
		maps.Copy(p.info.Selections, pkg.TypesInfo.Selections)
		maps.Copy(p.info.Instances, pkg.TypesInfo.Instances)
		for _, file := range pkg.Syntax {
			p.homes[p.fset.File(file.Pos())] = pkg.Types
			p.files = append(p.files, file)
			p.vetted[p.fset.File(file.Pos())] = vetted[pkg.PkgPath]
		}
	}
	p.indexFunctions()
	p.indexFlow()
	return p, nil
}

func loadAll(config *packages.Config, patterns []string) ([]*packages.Package, error) {
	loaded, err := packages.Load(config, patterns...)
	for _, pkg := range loaded {
		if err == nil && len(pkg.Errors) > 0 {
			first := pkg.Errors[0]
			err = errors.New(strings.TrimPrefix(first.Error(), "-: "))
		}
	}
	if err != nil {
		return nil, fmt.Errorf("cannot load the packages: %w", err)
	}
	return loaded, nil
}

// choose adds the packages whose source is needed, and whether to report on each.
// The standard library is judged by name, and Ebitengine only draws. Foretick is
// read for the callbacks that it runs, and reported on only in its own checkout.
func choose(pkg *packages.Package, vetted map[string]bool) {
	if _, seen := vetted[pkg.PkgPath]; seen || pkg.Module == nil || strings.HasPrefix(pkg.PkgPath, "github.com/hajimehoshi/ebiten") {
		return
	}
	ours := pkg.Module.Path == framework
	vetted[pkg.PkgPath] = !ours || pkg.Module.Main
	for _, imported := range pkg.Imports {
		if !ours || imported.Module != nil && imported.Module.Path == framework {
			choose(imported, vetted)
		}
	}
}

func newProgram(fset *token.FileSet) *program {
	return &program{
		fset: fset,
		info: &types.Info{
			Types:      map[ast.Expr]types.TypeAndValue{},
			Defs:       map[*ast.Ident]types.Object{},
			Uses:       map[*ast.Ident]types.Object{},
			Selections: map[*ast.SelectorExpr]*types.Selection{},
			Instances:  map[*ast.Ident]types.Instance{},
		},
		vetted:  map[*token.File]bool{},
		homes:   map[*token.File]*types.Package{},
		funcs:   map[*types.Func]*function{},
		lits:    map[*ast.FuncLit]*function{},
		methods: map[string][]*types.Func{},
		params:  map[types.Object]parameter{},
		calls:   map[*types.Func][]*ast.CallExpr{},
		sources: map[types.Object][]value{},
		written: map[types.Object]bool{},
		inlined: map[*function]*outcome{},
	}
}

func (p *program) indexFunctions() {
	for _, file := range p.files {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.FuncLit:
				p.lits[n] = &function{n, n.Body, p.info.TypeOf(n).(*types.Signature)}
			case *ast.FuncDecl:
				fn, ok := p.info.Defs[n.Name].(*types.Func)
				if !ok || n.Body == nil {
					continue
				}
				p.funcs[fn] = &function{n, n.Body, fn.Signature()}
				if n.Recv != nil {
					p.methods[fn.Name()] = append(p.methods[fn.Name()], fn)
				}
				for i := range fn.Signature().Params().Len() {
					p.params[fn.Signature().Params().At(i)] = parameter{fn, i}
				}
			}
		}
	}
}

// object is the variable, field or function that e names, before any instantiation.
func (p *program) object(e ast.Expr) types.Object {
	switch e := ast.Unparen(e).(type) {
	case *ast.SelectorExpr:
		return p.object(e.Sel)
	case *ast.IndexListExpr:
		return p.object(e.X)
	case *ast.IndexExpr:
		if fn, ok := p.object(e.X).(*types.Func); ok {
			return fn
		}
	case *ast.Ident:
		switch o := p.info.ObjectOf(e).(type) {
		case *types.Var:
			return o.Origin()
		case *types.Func:
			return o.Origin()
		default:
			return o
		}
	}
	return nil
}

// callee is the function or method that a call names, or nil.
func (p *program) callee(call *ast.CallExpr) *types.Func {
	fn, _ := p.object(call.Fun).(*types.Func)
	return fn
}

// calleeName is the full name of what a call names, be it a function, a method or a built-in.
func (p *program) calleeName(call *ast.CallExpr) string {
	switch o := p.object(call.Fun).(type) {
	case *types.Func:
		return o.FullName()
	case *types.Builtin:
		return o.Name()
	}
	return ""
}

// receiver is the value whose method a call names, or nil.
func (p *program) receiver(call *ast.CallExpr) ast.Expr {
	if sel, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr); ok {
		if s := p.info.Selections[sel]; s != nil && s.Kind() == types.MethodVal {
			return sel.X
		}
	}
	return nil
}

// underlying is the structure of e's type, or nil.
func (p *program) underlying(e ast.Expr) types.Type {
	if t := p.info.TypeOf(e); t != nil {
		return t.Underlying()
	}
	return nil
}

// may reports whether t, or a type that the parameter t allows, passes the test.
func may(t types.Type, test func(underlying types.Type) bool) bool {
	if t == nil {
		return false
	}
	switch u := t.Underlying().(type) {
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(u.EmbeddedTypes()), func(t types.Type) bool { return may(t, test) })
	case *types.Union:
		return slices.ContainsFunc(slices.Collect(u.Terms()), func(t *types.Term) bool { return may(t.Type(), test) })
	default:
		return test(u)
	}
}

// followsCode reports whether a comment has code before it on its line.
func (p *program) followsCode(file *ast.File, comment token.Pos) bool {
	lines := p.fset.File(comment)
	start := lines.LineStart(lines.PositionFor(comment, false).Line)
	for n := range ast.Preorder(file) {
		if start <= n.Pos() && n.Pos() < comment || start < n.End() && n.End() <= comment {
			return true
		}
	}
	return false
}
