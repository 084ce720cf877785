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
)

const frameworkModule = "github.com/foretick/foretick"

// starter is the game that new copies. It is ordinary source, so it is built and tested with the rest.
//
//go:embed internal/starter
var starter embed.FS

func newCommand(flags *flag.FlagSet) action {
	framework := flags.String("framework", "", "use the copy of Foretick in this `directory` (default: the one that this tool came from)")
	name := flags.String("module", "", "the game's module `path` (default: made from the directory's name)")
	return func(ctx context.Context, dir string, out output) error {
		if err := requireEmpty(dir); err != nil {
			return err
		}
		from, err := chooseSource(ctx, *framework)
		if err != nil {
			return err
		}
		dependencies, err := from.dependencies()
		if err != nil {
			return err
		}
		modulePath, err := newNamer(ctx, dependencies).modulePath(dir, *name)
		if err != nil {
			return err
		}
		files, err := starterFiles(modulePath)
		if err != nil {
			return err
		}
		if files["go.mod"], files["go.sum"], err = from.moduleFiles(modulePath); err != nil {
			return err
		}
		if err := writeFiles(dir, files); err != nil {
			return err
		}
		fmt.Fprintf(out, "Wrote %s as module %s, on Foretick at %s. In that directory:\n\n\tgo run .\n\tgo test ./...\n", dir, modulePath, cmp.Or(from.version, from.dir))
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

// starterFiles is the starter's source under another module path, by file name.
func starterFiles(modulePath string) (map[string][]byte, error) {
	const starterPath = frameworkModule + "/cmd/foretick/internal/starter"
	renames := []string{starterPath, modulePath, `"starter"`, strconv.Quote(programName(modulePath))}
	moved := movedPackage(modulePath)
	if home := otherHomes[moved]; home != "" {
		// Its import, and the README's two ways of naming a directory.
		renames = append([]string{starterPath + "/" + moved, modulePath + "/" + home, "./" + moved, "./" + home, "`" + moved + "/", "`" + home + "/"}, renames...)
	}
	rename := strings.NewReplacer(renames...)
	files := map[string][]byte{}
	err := fs.WalkDir(starter, "internal/starter", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := starter.ReadFile(name)
		if err != nil {
			return err
		}
		content = []byte(rename.Replace(string(content)))
		if path.Ext(name) == ".go" {
			content, err = format.Source(content)
		}
		name = strings.TrimPrefix(name, "internal/starter/")
		if path.Dir(name) == moved {
			name = path.Join(otherHomes[moved], path.Base(name))
		}
		files[name] = content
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
