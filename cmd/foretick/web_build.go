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

// coldPackages run at start-up, on a menu's choice or a few times a second. They are compiled with no
// inlining, which takes a sixth off their size. Whatever runs in a tick or a frame must not be here.
var coldPackages = strings.Fields(`
	crypto/internal/fips140/nistec/... crypto/internal/fips140/ecdh crypto/internal/fips140/ecdsa crypto/ecdh crypto/elliptic crypto/x509/...
	encoding/asn1 encoding/gob encoding/json encoding/xml flag fmt go/... image/gif image/jpeg log/... math/big net net/url os regexp/... strconv text/...
	crypto/internal/fips140/aes/... crypto/internal/fips140/rsa crypto/internal/fips140/bigmod github.com/klauspost/compress/zstd
	github.com/bwesterb/... github.com/cloudflare/... github.com/go-json-experiment/... github.com/srwiley/...
	github.com/go-text/... golang.org/x/image/bmp golang.org/x/image/ccitt golang.org/x/image/draw golang.org/x/image/tiff/... golang.org/x/text/...
	github.com/hajimehoshi/ebiten/v2/internal/legacyshader github.com/hajimehoshi/ebiten/v2/internal/shader
	github.com/hajimehoshi/ebiten/v2/internal/shaderir/glsl github.com/hajimehoshi/ebiten/v2/internal/vm... github.com/hajimehoshi/ebiten/v2/text/v2/internal/oksvg
	FORETICK/launch FORETICK/level/internal/... FORETICK/save FORETICK/internal/replay FORETICK/net/lobby/... FORETICK/net/play
	FORETICK/net/internal/account FORETICK/net/internal/admit FORETICK/net/internal/migrate FORETICK/net/internal/session FORETICK/net/relay/...`)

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
		args = append(args, "-gcflags="+strings.Replace(pattern, "FORETICK", frameworkModule, 1)+"=-l")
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
		fmt.Fprintf(out.log, "the download is about 0.7 MB larger than it could be, since this version of Go is new to the tool: %v\n", err)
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
