package main

import (
	"errors"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/txtar"
)

// load describes the packages that another module may import, apart from the examples.
// It also loads what the records import, which today's API may have ceased to name.
func load(records ...[]byte) (*api, error) {
	patterns := []string{"./..."}
	for _, record := range records {
		patterns = append(patterns, foreignImports(record)...)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes | packages.NeedModule}, patterns...)
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(loaded) > 0 {
		return nil, errors.New("the packages do not build")
	}
	var module string
	var public []*types.Package
	foreign := map[string]*types.Package{}
	for _, p := range loaded {
		switch {
		case p.Module == nil || !p.Module.Main:
			foreign[p.PkgPath] = p.Types
		case isPublic(p):
			module = p.Module.Path
			public = append(public, p.Types)
		}
	}
	a := describe(module, public, nil)
	maps.Copy(a.foreign, foreign)
	return a, nil
}

func isPublic(p *packages.Package) bool {
	example := slices.Contains(strings.Split(p.PkgPath, "/"), "examples")
	if example || isInternal(p.PkgPath) || p.Name == "main" {
		return false
	}
	return slices.ContainsFunc(p.Types.Scope().Names(), token.IsExported)
}

var importLine = regexp.MustCompile(`(?m)^import "(.+)"$`)

// foreignImports lists the packages that a record imports and does not hold.
func foreignImports(record []byte) []string {
	files := txtar.Parse(record).Files
	var paths []string
	for _, line := range importLine.FindAllSubmatch(record, -1) {
		path := string(line[1])
		if !slices.ContainsFunc(files, func(f txtar.File) bool { return f.Name == path }) {
			paths = append(paths, path)
		}
	}
	return paths
}
