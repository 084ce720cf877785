package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/foretick/foretick/cmd/foretick/internal/shrink"
)

// coldPackages are compiled with no inlining, which takes about a sixth off their size. They run at start-up, on a
// menu's choice, or a few times a second. Nothing that runs for each entity, sprite or sample in play may be here.
var coldPackages = slices.Concat(
	under("", `crypto/ecdh crypto/elliptic crypto/x509/... encoding/asn1 encoding/gob encoding/json encoding/xml flag fmt go/...
		image/gif image/jpeg image/png log/... math/big net/... os regexp/... strconv text/...`),
	under("crypto/internal/fips140/", "aes/... bigmod ecdh ecdsa nistec/... rsa"),
	under("golang.org/x/", "image/bmp image/ccitt image/draw image/tiff/... text/..."),
	under("github.com/", "bwesterb/... cloudflare/... go-json-experiment/... go-text/... klauspost/... srwiley/..."),
	under("github.com/hajimehoshi/ebiten/v2/", `audio/... internal/gamepad... internal/legacyshader internal/shader internal/shaderir/glsl
		internal/vm... text/v2/internal/oksvg`),
	under(frameworkModule+"/", "internal/replay launch level/internal/... net/lobby/... net/play net/relay/... save"),
	under(frameworkModule+"/net/internal/", "account admit match migrate record session"),
)

func under(prefix, patterns string) (all []string) {
	for pattern := range strings.FieldsSeq(patterns) {
		all = append(all, prefix+pattern)
	}
	return all
}

func goForBrowser(ctx context.Context, args ...string) (string, error) {
	var complaint strings.Builder
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "CGO_ENABLED=0"), &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %s", args[0], cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return strings.TrimSpace(string(out)), nil
}

// compile builds a program as small as it can be made without slowing its ticks. own begins the import
// paths of the game's own packages, which alone keep their line numbers.
func compile(ctx context.Context, program, own string, out output) ([]byte, error) {
	scratch, err := os.MkdirTemp("", "foretick-web")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // it is temporary
	file := filepath.Join(scratch, "game.wasm")
	args := []string{"build", "-trimpath", "-ldflags=-s -w", "-o", file}
	for _, pattern := range coldPackages {
		args = append(args, "-gcflags="+pattern+"=-l")
	}
	if overlay, err := withoutTemplateMethods(ctx, program, scratch); err == nil {
		args = append(args, "-overlay", overlay)
	} else {
		fmt.Fprintf(out.log, "the download is about 1 MB larger than it could be, since %v\n", err)
	}
	if _, err := goForBrowser(ctx, append(args, program)...); err != nil {
		return nil, err
	}
	code, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	shrunk, err := shrink.Module(code, func(function string) bool {
		return strings.HasPrefix(function, "main.") || strings.HasPrefix(function, own)
	})
	if err != nil {
		fmt.Fprintf(out.log, "the download is about 0.8 MB larger than it could be, since this version of Go is new to the tool: %v\n", err)
		return code, nil
	}
	return shrunk, nil
}

// withoutTemplateMethods writes an overlay in which text/template calls no method. Ebitengine fills in
// its shaders with that package, and while it could call any method by name, the linker keeps them all.
func withoutTemplateMethods(ctx context.Context, program, dir string) (overlay string, err error) {
	const lookUp = "ptr.MethodByName(fieldName)"
	users, err := goForBrowser(ctx, "list", "-deps", "-f", `{{range .Imports}}{{if eq . "text/template"}}{{$.ImportPath}}{{end}}{{end}}`, program)
	if err != nil {
		return "", err
	}
	others := slices.DeleteFunc(strings.Fields(users), func(user string) bool { return strings.HasPrefix(user, "github.com/hajimehoshi/ebiten/v2/") })
	if len(others) > 0 {
		return "", fmt.Errorf("%s uses text/template", others[0])
	}
	places, err := goForBrowser(ctx, "env", "GOROOT", "GOMODCACHE")
	if err != nil {
		return "", err
	}
	root, cache, _ := strings.Cut(places, "\n")
	if strings.HasPrefix(root, cache) {
		return "", errors.New("the go command has fetched this version of Go, and lets nothing overlay it; install that version itself")
	}
	original, changed := filepath.Join(root, "src", "text", "template", "exec.go"), filepath.Join(dir, "exec.go")
	source, err := os.ReadFile(original)
	if err != nil || bytes.Count(source, []byte(lookUp)) != 1 {
		return "", errors.New("this version of Go has another text/template")
	}
	replacements, _ := json.Marshal(map[string]map[string]string{"Replace": {original: changed}}) // it has only strings
	overlay = filepath.Join(dir, "overlay.json")
	return overlay, errors.Join(
		os.WriteFile(changed, bytes.Replace(source, []byte(lookUp), []byte("(reflect.Value{})"), 1), 0o666),
		os.WriteFile(overlay, replacements, 0o666),
	)
}
