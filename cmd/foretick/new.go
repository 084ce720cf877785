package main

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"strings"

	"golang.org/x/mod/module"
)

const frameworkModule = "github.com/foretick/foretick"

// starter is the game that new copies. It is ordinary source, so it is built and tested with the rest.
//
//go:embed internal/starter
var starter embed.FS

func newCommand(flags *flag.FlagSet) action {
	framework := flags.String("framework", "", "use the copy of Foretick in this `directory` (default: the one that this tool came from)")
	name := flags.String("module", "", "the game's module `path` (default: the directory's name)")
	return func(ctx context.Context, dir string, out output) error {
		if err := requireEmpty(dir); err != nil {
			return err
		}
		modulePath, err := moduleName(dir, *name)
		if err != nil {
			return err
		}
		files, err := starterFiles(modulePath)
		if err != nil {
			return err
		}
		from := source{dir: *framework}
		if from.dir == "" {
			if from, err = ownSource(ctx); err != nil {
				return err
			}
		}
		if files["go.mod"], files["go.sum"], err = from.moduleFiles(modulePath); err != nil {
			return err
		}
		if err := writeFiles(dir, files); err != nil {
			return err
		}
		fmt.Fprintf(out, "Wrote %s, on Foretick at %s. In that directory:\n\n\tgo run .\n\tgo test ./...\n", dir, cmp.Or(from.version, from.dir))
		return nil
	}
}

func requireEmpty(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot write a game in %s: %w", dir, err)
	}
	for _, entry := range entries {
		if entry.Name() != ".git" {
			return fmt.Errorf("%s is not empty: it holds %s; name a new or empty directory", dir, entry.Name())
		}
	}
	return nil
}

// moduleName is the chosen module path, or else one made from the directory's name.
func moduleName(dir, chosen string) (string, error) {
	if chosen == "" {
		abs, err := filepath.Abs(dir)
		if err != nil {
			return "", err
		}
		chosen = strings.Join(strings.Fields(filepath.Base(abs)), "-")
		// The go command keeps these names, and the standard library's, for itself.
		const taken = ` all archive bufio builtin bytes cmd cmp compress container context crypto database debug embed encoding errors
			expvar flag fmt go hash html image index internal io iter log main maps math mime net os path plugin reflect regexp runtime
			slices sort std strconv strings structs sync syscall testing text time tool toolchain unicode unique unsafe vendor weak work`
		for name := range strings.FieldsSeq(taken) {
			if chosen == name {
				chosen = "my-" + name
			}
		}
	}
	if err := module.CheckImportPath(chosen); err != nil {
		return "", misuse{fmt.Errorf("%w; give the module a name with -module", err)}
	}
	return chosen, nil
}

// starterFiles is the starter's source under another module path, by file name.
func starterFiles(modulePath string) (map[string][]byte, error) {
	rename := strings.NewReplacer(frameworkModule+"/cmd/foretick/internal/starter", modulePath, `"starter"`, strconv.Quote(path.Base(modulePath)))
	files := map[string][]byte{}
	err := fs.WalkDir(starter, "internal/starter", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := starter.ReadFile(name)
		if err == nil && path.Ext(name) == ".go" {
			content, err = format.Source([]byte(rename.Replace(string(content))))
		}
		files[strings.TrimPrefix(name, "internal/starter/")] = content
		return err
	})
	return files, err
}

func writeFiles(dir string, files map[string][]byte) error {
	for name, content := range files {
		name = filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(name, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}
