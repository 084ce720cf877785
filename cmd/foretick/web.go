package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	_ "embed"
	"errors"
	"flag"
	"fmt"
	"html/template"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/foretick/foretick/internal/glyphs"
	"github.com/foretick/foretick/internal/glyphs/bitmaps"
)

//go:embed page/index.html
var pageTemplate string

//go:embed page/loader.js
var loader []byte

//go:embed page/glyphs.txt
var glyphCredits []byte

// A page is what index.html is made from.
type page struct {
	Title, Server string
	Bytes         int
}

func webCommand(flags *flag.FlagSet) action {
	var p page
	dir := flags.String("o", "", "the `directory` to write (default: web/NAME, where the game's serve -web looks)")
	flags.StringVar(&p.Title, "title", "", "the page's `title` (default: the package's name)")
	flags.StringVar(&p.Server, "server", "", "the `URL` of the server to join, for files that are hosted apart from it")
	return func(ctx context.Context, target string, out output) error {
		found, err := goForBrowser(ctx, "list", "-f", "{{.Name}} {{.ImportPath}} {{with .Module}}{{.Path}}{{else}}main{{end}}", "--", target)
		if err != nil {
			return err
		}
		words := strings.Fields(found)
		if len(words) != 3 || words[0] != "main" {
			return misuse{fmt.Errorf("%s is not one program; name the package that has the game's func main", target)}
		}
		p.Title, *dir = cmp.Or(p.Title, path.Base(words[1])), cmp.Or(*dir, filepath.Join("web", path.Base(words[1])))
		if err := checkOutput(*dir); err != nil {
			return err
		}
		own := words[2]
		if own == frameworkModule { // it is an example
			own = words[1]
		}
		code, err := compile(ctx, words[1], own, out)
		if err != nil {
			return err
		}
		if err := p.write(ctx, *dir, code); err != nil {
			return err
		}
		fmt.Fprintf(out, "wrote %s: %.1f MB of WebAssembly, %.1f MB to download\n", *dir, float64(len(code))/1e6, float64(p.Bytes)/1e6)
		return nil
	}
}

// checkOutput refuses a directory with a page that no earlier build wrote, such as the front of a site.
func checkOutput(dir string) error {
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	}
	if has("index.html") && !has("wasm_exec.js") && !has("game.wasm.gz") {
		return fmt.Errorf("%s has an index.html that is not a game's; move that, or give -o another directory", dir)
	}
	return nil
}

func (p *page) write(ctx context.Context, dir string, code []byte) error {
	// The glue must be that of the toolchain which compiled the game.
	root, err := goForBrowser(ctx, "env", "GOROOT")
	if err != nil {
		return err
	}
	glue, err := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return err
	}
	var packed, index bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the level is valid
	_, err = packer.Write(code)
	err = errors.Join(err, packer.Close())
	p.Bytes = packed.Len()
	err = cmp.Or(err, template.Must(template.New("").Parse(pageTemplate)).Execute(&index, p), os.MkdirAll(dir, 0o777))
	files := map[string][]byte{
		"game.wasm.gz": packed.Bytes(), "index.html": index.Bytes(), "loader.js": loader, "wasm_exec.js": glue,
		glyphs.FileName: glyphs.Pack(bitmaps.Glyph), "glyphs.txt": glyphCredits,
	}
	for name, data := range files {
		if err == nil {
			err = os.WriteFile(filepath.Join(dir, name), data, 0o666)
		}
	}
	return err
}
