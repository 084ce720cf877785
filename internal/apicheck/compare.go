package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/txtar"
)

// A difference is how an API has changed, and which of the changes break programs.
type difference struct {
	report apidiff.Report
	broken []breakage
}

// changesFrom compares a with a text of an earlier one.
func (a *api) changesFrom(recorded []byte) (difference, error) {
	was, err := a.compile(recorded)
	if err != nil {
		return difference{}, fmt.Errorf("the record does not compile: %w", err)
	}
	is, err := a.compile(a.text())
	if err != nil {
		return difference{}, fmt.Errorf("the API cannot be recorded: %w", err)
	}
	if moved := movedOut(was, is); len(moved) > 0 {
		was, err = a.compile(describe(a.module, publicPackages(was), moved).text())
		if err != nil {
			return difference{}, fmt.Errorf("the record does not compile with its types where they now are: %w", err)
		}
	}
	report := apidiff.ModuleChanges(was, is)
	return difference{report, breakages(report, was)}, nil
}

func (a *api) compile(text []byte) (*apidiff.Module, error) {
	c := compiler{txtar.Parse(text).Files, a.foreign, map[string]*types.Package{}}
	module := &apidiff.Module{Path: a.module}
	for _, f := range c.files {
		p, err := c.Import(f.Name)
		if err != nil {
			return nil, err
		}
		module.Packages = append(module.Packages, p)
	}
	return module, nil
}

// A compiler is a types.Importer for the packages of one text.
type compiler struct {
	files         []txtar.File
	foreign, done map[string]*types.Package
}

func (c compiler) Import(path string) (*types.Package, error) {
	if p := c.foreign[path]; p != nil {
		p.MarkComplete() // it has every type that the API names
		return p, nil
	} else if p := c.done[path]; p != nil {
		return p, nil
	}
	i := slices.IndexFunc(c.files, func(f txtar.File) bool { return f.Name == path })
	if i < 0 {
		return nil, fmt.Errorf("the API no longer names anything in %s", path)
	}
	positions := token.NewFileSet()
	source, err := parser.ParseFile(positions, path, c.files[i].Data, 0)
	if err == nil {
		c.done[path], err = (&types.Config{Importer: c, IgnoreFuncBodies: true}).Check(path, positions, []*ast.File{source}, nil)
	}
	return c.done[path], err
}
