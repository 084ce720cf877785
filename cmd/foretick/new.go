package main

import (
	"context"
	"embed"
	"errors"
	"flag"
	"fmt"
	"go/format"
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

const frameworkModule = "github.com/foretick/foretick"

// starter is the game that new copies. It is ordinary source, so it is built and tested with the rest.
//
//go:embed starter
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
		version, local := "", *framework
		if local == "" {
			version, local = ownSource()
		}
		switch {
		case local != "":
			files["go.mod"], files["go.sum"], err = localModule(modulePath, local)
		case version != "":
			files["go.mod"] = fmt.Appendf(nil, "module %s\n\nrequire %s %s\n", modulePath, frameworkModule, version)
		default:
			err = errors.New("this build is not a release, and its checkout is gone; name a copy of Foretick with -framework")
		}
		if err != nil {
			return err
		}
		if err := writeFiles(dir, files); err != nil {
			return err
		}
		if local == "" {
			tidy := exec.CommandContext(ctx, "go", "mod", "tidy")
			tidy.Dir, tidy.Stderr = dir, out.log
			if err := tidy.Run(); err != nil {
				return fmt.Errorf("wrote %s, but could not fetch its modules; run go mod tidy there: %w", dir, err)
			}
		}
		fmt.Fprintf(out, "Wrote %s, on Foretick at %s%s. In that directory:\n\n\tgo run .\n\tgo test ./...\n", dir, version, local)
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
	rename := strings.NewReplacer(frameworkModule+"/cmd/foretick/starter", modulePath, `"starter"`, strconv.Quote(path.Base(modulePath)))
	files := map[string][]byte{}
	err := fs.WalkDir(starter, "starter", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := starter.ReadFile(name)
		if err == nil && path.Ext(name) == ".go" {
			content, err = format.Source([]byte(rename.Replace(string(content))))
		}
		files[strings.TrimPrefix(name, "starter/")] = content
		return err
	})
	return files, err
}

// ownSource is the version that this tool was installed at, or else the checkout that it was built in.
func ownSource() (version, dir string) {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" {
		return info.Main.Version, ""
	}
	_, file, _, _ := runtime.Caller(0)
	if _, err := os.Stat(file); err != nil || !filepath.IsAbs(file) {
		return "", ""
	}
	return "", filepath.Join(file, "..", "..", "..")
}

// localModule is the go.mod and go.sum of a game that uses a copy of Foretick. They
// take over that copy's requirements, so that writing them needs no network.
func localModule(modulePath, dir string) (mod, sum []byte, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, nil, err
	}
	theirs, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil || modfile.ModulePath(theirs) != frameworkModule {
		return nil, nil, fmt.Errorf("%s is not a copy of Foretick: it has no go.mod for %s", dir, frameworkModule)
	}
	file, err := modfile.Parse(filepath.Join(dir, "go.mod"), theirs, nil)
	if err != nil {
		return nil, nil, err
	}
	needs := []*modfile.Require{{Mod: module.Version{Path: frameworkModule, Version: "v0.0.0"}}}
	for _, r := range file.Require {
		needs = append(needs, &modfile.Require{Mod: r.Mod, Indirect: !strings.Contains(r.Mod.Path, "hajimehoshi/ebiten")})
	}
	ours := new(modfile.File)
	if err := errors.Join(ours.AddModuleStmt(modulePath), ours.AddGoStmt(file.Go.Version)); err != nil {
		return nil, nil, err
	}
	ours.SetRequireSeparateIndirect(needs)
	if err := ours.AddReplace(frameworkModule, "", dir, ""); err != nil {
		return nil, nil, err
	}
	if sum, err = os.ReadFile(filepath.Join(dir, "go.sum")); err != nil {
		return nil, nil, err
	}
	return modfile.Format(ours.Syntax), sum, nil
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
