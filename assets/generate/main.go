// Command generate draws and synthesises everything in package assets. Run it
// from the root of the repository; it writes the same files every time.
package main

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/foretick/foretick/assets/generate/internal/arena"
	"github.com/foretick/foretick/assets/generate/internal/carball"
	"github.com/foretick/foretick/assets/generate/internal/horde"
	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/scifi"
	"github.com/foretick/foretick/assets/generate/internal/urban"
)

func main() {
	dir := flag.String("dir", "assets", "the directory of package assets")
	flag.Parse()
	if err := write(*dir); err != nil {
		fmt.Fprintln(os.Stderr, "generate:", err)
		os.Exit(1)
	}
}

// generate returns the files of every game.
func generate() (pack.Files, error) {
	files := pack.Files{}
	return files, errors.Join(urban.Generate(files), scifi.Generate(files), horde.Generate(files), arena.Generate(files), carball.Generate(files))
}

func write(dir string) error {
	if _, err := os.Stat(filepath.Join(dir, "assets.go")); err != nil {
		return fmt.Errorf("%w; run from the repository's root, or set -dir", err)
	}
	files, err := generate()
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, files[name], 0o644); err != nil {
			return err
		}
	}
	return nil
}
