// Command apicheck compares the public API with its record, and fails on a change that
// would break a program. With -record it adds what is new to the record. Run it in the
// module's root.
package main

import (
	"errors"
	"flag"
	"fmt"
	"go/token"
	"go/types"
	"io/fs"
	"log"
	"os"
	"slices"
	"strings"

	"golang.org/x/tools/go/packages"
)

const recordFile = ".ci/api.txt"

func main() {
	log.SetFlags(0)
	record := flag.Bool("record", false, "write the record, after a change that adds to the API")
	flag.Parse()
	if err := run(*record); err != nil {
		log.Fatal(err)
	}
}

func run(record bool) error {
	module, public, err := load()
	if err != nil {
		return err
	}
	present := describe(module, public)
	recorded, err := os.ReadFile(recordFile)
	if record && errors.Is(err, fs.ErrNotExist) {
		recorded = present.text()
	} else if err != nil {
		return err
	}
	report, err := present.changesFrom(recorded)
	fmt.Print(report)
	switch {
	case err != nil:
		return err
	case breaks(report):
		return errors.New("the API has changed in a way that breaks programs")
	case record:
		return os.WriteFile(recordFile, present.text(), 0o666)
	case len(report.Changes) > 0:
		return errors.New("the API has grown; if that is meant to last, run: go run ./internal/apicheck -record")
	}
	return nil
}

// load gives the packages that another module may import, apart from the examples.
func load() (module string, public []*types.Package, err error) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes | packages.NeedModule}, "./...")
	if err == nil && packages.PrintErrors(loaded) > 0 {
		err = errors.New("the packages do not build")
	}
	for _, p := range loaded {
		private := slices.ContainsFunc(strings.Split(p.PkgPath, "/"), func(dir string) bool { return dir == "internal" || dir == "examples" })
		if !private && p.Name != "main" && slices.ContainsFunc(p.Types.Scope().Names(), token.IsExported) {
			module, public = p.Module.Path, append(public, p.Types)
		}
	}
	return module, public, err
}
