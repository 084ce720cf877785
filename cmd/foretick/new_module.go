package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
)

// A source is the copy of Foretick that a new game is built on.
type source struct {
	dir string
	// version and sums, its lines for go.sum, are set for a release, and not for a checkout.
	version, sums string
}

// chooseSource is the copy in dir, or for "" this tool's own.
func chooseSource(ctx context.Context, dir string) (source, error) {
	if dir == "" {
		return ownSource(ctx)
	}
	return source{dir: dir}, nil
}

// ownSource is the release that this tool was installed from, or else the checkout that it was built in.
func ownSource(ctx context.Context) (source, error) {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Sum != "" {
		return release(ctx, info.Main.Version)
	}
	_, file, _, _ := runtime.Caller(0)
	if _, err := os.Stat(file); err != nil || !filepath.IsAbs(file) {
		return source{}, errors.New("this build is not a release, and cannot find its checkout; name a copy of Foretick with -framework")
	}
	return source{dir: filepath.Join(file, "..", "..", "..")}, nil
}

// release finds a version in the module cache, where installing the tool left it, or fetches it.
func release(ctx context.Context, version string) (source, error) {
	download := exec.CommandContext(ctx, "go", "mod", "download", "-json", frameworkModule+"@"+version)
	download.Dir = os.TempDir() // outside any module, whose go.sum it would change
	out, err := download.Output()
	var got struct{ Dir, Sum, GoModSum, Error string }
	if err = cmp.Or(err, json.Unmarshal(out, &got)); err != nil {
		return source{}, fmt.Errorf("cannot fetch Foretick %s: %s; name a copy with -framework", version, cmp.Or(got.Error, err.Error()))
	}
	sums := fmt.Sprintf("%[1]s %[2]s %[3]s\n%[1]s %[2]s/go.mod %[4]s\n", frameworkModule, version, got.Sum, got.GoModSum)
	return source{got.Dir, version, sums}, nil
}

// goMod returns the framework's go.mod and its absolute directory.
func (s source) goMod() (file *modfile.File, dir string, err error) {
	if dir, err = filepath.Abs(s.dir); err != nil {
		return nil, "", err
	}
	theirs, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	if err != nil || modfile.ModulePath(theirs) != frameworkModule {
		return nil, "", fmt.Errorf("%s is not a copy of Foretick: it has no go.mod for %s", dir, frameworkModule)
	}
	if file, err = modfile.Parse(filepath.Join(dir, "go.mod"), theirs, nil); err != nil {
		return nil, "", err
	}
	if file.Go == nil {
		return nil, "", fmt.Errorf("%s names no version of Go", file.Syntax.Name)
	}
	return file, dir, nil
}

// dependencies returns the modules that a new game requires.
func (s source) dependencies() ([]string, error) {
	file, _, err := s.goMod()
	if err != nil {
		return nil, err
	}
	paths := []string{frameworkModule}
	for _, r := range file.Require {
		paths = append(paths, r.Mod.Path)
	}
	return paths, nil
}

// moduleFiles is a game's go.mod and go.sum. They take over Foretick's requirements,
// so the game builds with the versions that were tested, and nothing has to be resolved.
// The tool line gives the game "go tool foretick", at its own version and with nothing installed.
func (s source) moduleFiles(modulePath string) (mod, sum []byte, err error) {
	file, dir, err := s.goMod()
	if err != nil {
		return nil, nil, err
	}
	needs := []*modfile.Require{{Mod: module.Version{Path: frameworkModule, Version: cmp.Or(s.version, "v0.0.0")}}}
	for _, r := range file.Require {
		needs = append(needs, &modfile.Require{Mod: r.Mod, Indirect: !strings.Contains(r.Mod.Path, "hajimehoshi/ebiten")})
	}
	ours := new(modfile.File)
	err = errors.Join(ours.AddModuleStmt(modulePath), ours.AddGoStmt(file.Go.Version), ours.AddTool(frameworkModule+"/cmd/foretick"))
	if ours.SetRequireSeparateIndirect(needs); err == nil && s.version == "" {
		err = ours.AddReplace(frameworkModule, "", dir, "")
	}
	if err != nil {
		return nil, nil, err
	}
	sum, err = os.ReadFile(filepath.Join(dir, "go.sum"))
	return modfile.Format(ours.Syntax), append(sum, s.sums...), err
}
