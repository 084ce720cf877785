package docs_test

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/foretick/foretick"
)

var follow = flag.Bool("tutorial", false, "build and play the game after each step of the tutorial, in a window if DISPLAY is set")

// A step is a section of the tutorial, and the files that a reader has pasted by its end.
type step struct {
	title string
	files map[string]string
}

// instruction matches a block of Go and the line before it, which says where the block goes.
var instruction = regexp.MustCompile("(?s)\n(?:Write|Replace `(\\w+)` in) `([\\w/.]+)`:\n\n```go\n(.*?\n)```")

func tutorialSteps(t *testing.T) (steps []step) {
	files := map[string]string{}
	for _, section := range strings.Split(read(t, "tutorial.md"), "\n## ")[1:] {
		title, _, _ := strings.Cut(section, "\n")
		edits := instruction.FindAllStringSubmatch(section, -1)
		if len(edits) != strings.Count(section, "```go\n") {
			t.Fatalf("step %s: a Go block does not follow \"Write `FILE`:\" or \"Replace `FUNC` in `FILE`:\"", title)
		}
		for _, edit := range edits {
			function, file, code := edit[1], edit[2], edit[3]
			if function != "" {
				code = replaceFunction(t, files[file], function, code)
			}
			files[file] = code
		}
		if len(edits) > 0 || len(steps) == 0 {
			steps = append(steps, step{title, maps.Clone(files)})
		}
	}
	return steps
}

// replaceFunction puts code in the place of a function and its comment.
func replaceFunction(t *testing.T, source, name, code string) string {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments)
	if err != nil {
		t.Fatalf("the file in which to replace %s: %v", name, err)
	}
	for _, declaration := range file.Decls {
		f, ok := declaration.(*ast.FuncDecl)
		if !ok || f.Name.Name != name {
			continue
		}
		start := f.Pos()
		if f.Doc != nil {
			start = f.Doc.Pos()
		}
		return source[:start-file.FileStart] + strings.TrimSuffix(code, "\n") + source[f.End()-file.FileStart:]
	}
	t.Fatalf("the tutorial replaces %s, which that file does not have", name)
	return ""
}

func TestTheTutorialEndsAsTheExample(t *testing.T) {
	steps := tutorialSteps(t)
	files := steps[len(steps)-1].files
	if len(files) == 0 {
		t.Fatal("the tutorial writes no files")
	}
	for name, pasted := range files {
		example := read(t, filepath.Join("../examples/platformer", name))
		if pasted != strings.ReplaceAll(example, "github.com/foretick/foretick/examples/platformer", "platformer") {
			t.Errorf("%s differs from the example's. The tutorial leaves it as:\n%s", name, pasted)
		}
	}
}

func TestEachStepOfTheTutorialPlays(t *testing.T) {
	if !*follow {
		t.Skip("builds the game seven times; pass -tutorial")
	}
	starter := filepath.Join(t.TempDir(), "platformer")
	runIn(t, "..", "go", "run", "./cmd/foretick", "new", starter)
	for _, s := range tutorialSteps(t) {
		t.Run(s.title, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(starter)); err != nil {
				t.Fatal(err)
			}
			for name, code := range s.files {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(code), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			playBriefly(t, dir)
			runIn(t, dir, "go", "test", "-vet=off", "./game")
		})
	}
}

// playBriefly plays offline, since the game's own tests play over a link. A busy machine
// may take longer than the run to open a window, so it tries again for longer.
func playBriefly(t *testing.T, dir string) {
	runIn(t, dir, "go", "build", "-ldflags=-s", "-o", "played", ".")
	for _, length := range []string{"1s", "4s", "16s"} {
		args := []string{"-for", length, "-model", "offline", "-autoplay", "-identity", "identity", "-report", "report.json"}
		if os.Getenv("DISPLAY") == "" {
			args = append(args, "-headless")
		}
		runIn(t, dir, "./played", args...)
		var report foretick.Report
		if err := json.Unmarshal([]byte(read(t, filepath.Join(dir, "report.json"))), &report); err != nil {
			t.Fatal(err)
		}
		if len(report.Players) > 0 && report.Players[0].Ticks >= 10 {
			return
		}
	}
	t.Fatal("nobody played for 10 ticks")
}

func runIn(t *testing.T, dir, program string, args ...string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, out)
	}
}
