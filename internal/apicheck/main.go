// Command apicheck compares the public API with its record, and fails on a change that
// would break a program. With -record it writes the record anew. Run it in the module's root.
package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"flag"
	"fmt"
	"go/token"
	"go/types"
	"log"
	"os"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"
)

// The record holds each package's export data, without positions, under its path.
const recordFile = ".ci/api.zip"

func main() {
	log.SetFlags(0)
	record := flag.Bool("record", false, "write the record, after a change that adds to the API")
	flag.Parse()
	public, err := load()
	if err == nil && *record {
		err = write(public)
	} else if err == nil {
		err = compare(public)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// load gives the packages that another module may import, apart from the examples.
func load() (public []*types.Package, err error) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, "./...")
	if err == nil && packages.PrintErrors(loaded) > 0 {
		err = errors.New("the packages do not build")
	}
	for _, p := range loaded {
		private := slices.ContainsFunc(strings.Split(p.PkgPath, "/"), func(dir string) bool { return dir == "internal" || dir == "examples" || dir == "bench" })
		if !private && p.Name != "main" && slices.ContainsFunc(p.Types.Scope().Names(), token.IsExported) {
			public = append(public, hide(p.Types))
		}
	}
	return public, err
}

// hide replaces each struct's unexported fields, whose types would fill the record, by one
// that leaves it as comparable as it was.
func hide(p *types.Package) *types.Package {
	for _, name := range p.Scope().Names() {
		s, ok := p.Scope().Lookup(name).Type().Underlying().(*types.Struct)
		if !ok {
			continue
		}
		fields := slices.DeleteFunc(slices.Collect(s.Fields()), func(f *types.Var) bool { return !f.Exported() && !f.Embedded() })
		var stand types.Type = types.Typ[types.Bool]
		if !types.Comparable(s) {
			stand = types.NewSlice(stand)
		}
		if len(fields) < s.NumFields() {
			*s = *types.NewStruct(append(fields, types.NewField(token.NoPos, p, "hidden", stand, false)), nil)
		}
	}
	return p
}

func write(public []*types.Package) error {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, p := range public {
		w, err := archive.Create(p.Path() + ".api")
		if err == nil {
			err = gcexportdata.Write(w, token.NewFileSet(), p)
		}
		if err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), os.WriteFile(recordFile, out.Bytes(), 0o666))
}

func compare(public []*types.Package) error {
	archive, err := zip.OpenReader(recordFile)
	if err != nil {
		return err
	}
	defer archive.Close() //nolint:errcheck // it was only read
	var recorded []*types.Package
	imports, files := map[string]*types.Package{}, token.NewFileSet()
	for _, f := range archive.File {
		r, err := f.Open()
		if err != nil {
			return err
		}
		p, err := gcexportdata.Read(r, files, imports, strings.TrimSuffix(f.Name, ".api"))
		if err != nil {
			return err
		}
		recorded = append(recorded, p)
	}
	module := recorded[0].Path()
	report := apidiff.ModuleChanges(&apidiff.Module{Path: module, Packages: recorded}, &apidiff.Module{Path: module, Packages: public})
	fmt.Print(report)
	switch {
	case slices.ContainsFunc(report.Changes, func(c apidiff.Change) bool { return !c.Compatible }):
		return errors.New("the API has changed in a way that breaks programs")
	case len(report.Changes) > 0:
		return errors.New("the API has grown; if that is meant to last, run: go run ./internal/apicheck -record")
	}
	return nil
}
