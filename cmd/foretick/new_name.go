package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/mod/module"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// maxDerivedName leaves room in a file's name for what the go command appends, such as ".test.exe".
const maxDerivedName = 100

// reserved are the go command's own words, and the top of the standard library
// in the oldest Go that builds a game. The Go that is installed may have more.
var reserved = strings.Fields(`all cmd go main std tool toolchain work
	archive arena bufio builtin bytes cmp compress container context crypto database debug embed encoding errors
	expvar flag fmt hash html image index internal io iter log maps math mime net os path plugin reflect regexp runtime
	simd slices sort strconv strings structs sync syscall testdata testing text time unicode unique unsafe vendor weak`)

var (
	notInName    = regexp.MustCompile(`[^A-Za-z0-9._~+-]+`)
	notInPlain   = regexp.MustCompile(`[^A-Za-z0-9]+`)
	majorVersion = regexp.MustCompile(`/v([2-9]|[1-9][0-9]+)$`)
)

// A namer knows which module paths a game can be built under.
type namer struct {
	library      string   // the standard library's directory, or "" if there is no go command to ask
	dependencies []string // module paths
}

func newNamer(ctx context.Context, dependencies []string) namer {
	n := namer{dependencies: dependencies}
	if root, err := exec.CommandContext(ctx, "go", "env", "GOROOT").Output(); err == nil {
		n.library = filepath.Join(strings.TrimSpace(string(root)), "src")
	}
	return n
}

// modulePath is the chosen path, or else one made from the directory's name.
func (n namer) modulePath(dir, chosen string) (string, error) {
	abs, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if strings.ContainsAny(abs, "\r\n") {
		return "", misuse{fmt.Errorf("the go command builds nothing in %q, whose path has a line break; name another directory", abs)}
	}
	if chosen == "" {
		return n.derive(filepath.Base(abs)), nil
	}
	if err := n.check(chosen); err != nil {
		return "", misuse{fmt.Errorf("a game cannot be built as module %q: %w; give -module a path such as example.com/mygame", chosen, err)}
	}
	return chosen, nil
}

// derive returns a module path that builds, as close to a directory's name as it can be.
func (n namer) derive(name string) string {
	unaccented, _, _ := transform.String(transform.Chain(norm.NFD, runes.Remove(runes.In(unicode.Mn))), name)
	name = notInName.ReplaceAllString(unaccented, "-")
	name = strings.Trim(name[:min(len(name), maxDerivedName)], "-")
	if n.check(name) == nil && movedPackage(name) == "" {
		return name
	}
	plain := strings.Trim(notInPlain.ReplaceAllString(name, "-"), "-")
	if plain == "" {
		plain = "game"
	}
	return "my-" + plain
}

// check returns why the go command would not build a game under a module path.
// It ignores case where the go command or a file system does.
func (n namer) check(modulePath string) error {
	if err := module.CheckImportPath(modulePath); err != nil {
		return errors.Unwrap(err)
	}
	lower, program := strings.ToLower(modulePath), programName(modulePath)
	switch {
	case modulePath == "C" || slices.Contains(reserved, lower) || n.inLibrary(lower):
		return errors.New("the go command or the standard library has that name")
	case slices.Contains(strings.Split(modulePath, "/"), "vendor"):
		return errors.New("nothing can be imported through a directory called vendor")
	case strings.ContainsAny(modulePath[:1]+path.Base(modulePath)[:1], "-+~") || modulePath[0] == '.':
		// The go command refuses the first three, and a leading dot crashes the linker.
		return errors.New("it may not begin with a dot, nor it or its last part with -, + or ~")
	case isSourceName(program):
		return fmt.Errorf("go build would write a program called %s among the source", program)
	}
	for _, dependency := range n.dependencies {
		if strings.HasPrefix(lower+"/", strings.ToLower(dependency)+"/") {
			return fmt.Errorf("the game depends on %s", dependency)
		}
	}
	return nil
}

func (n namer) inLibrary(importPath string) bool {
	if n.library == "" {
		return false
	}
	info, err := os.Stat(filepath.Join(n.library, filepath.FromSlash(importPath)))
	return err == nil && info.IsDir()
}

// programName is the file that go build writes at the top of the game.
func programName(modulePath string) string {
	return path.Base(majorVersion.ReplaceAllString(modulePath, ""))
}

// isSourceName reports whether the starter has such a file, or the go command would read one.
func isSourceName(file string) bool {
	file = strings.ToLower(file)
	compiled := strings.Fields(".go .s .sx .c .cc .cpp .cxx .m .f .f90 .for .swig .swigcxx .syso")
	return slices.Contains(compiled, path.Ext(file)) || slices.Contains(strings.Fields("go.mod go.sum go.work readme.md .git"), file)
}

// movedPackage returns the starter's directory that must make way for the program, or "".
func movedPackage(modulePath string) string {
	if program := strings.ToLower(programName(modulePath)); otherHomes[program] != "" {
		return program
	}
	return ""
}

// otherHomes holds where each of the starter's directories goes when the program has its name.
var otherHomes = map[string]string{"game": "internal/game", "server": "cmd/server"}
