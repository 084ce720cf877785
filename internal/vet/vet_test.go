package vet

import (
	"go/ast"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestFindsEachFaultThatTheSimulationReachesAndNoOther(t *testing.T) {
	expectFindings(t, "testdata/faults", "faults.go", "rules/rules.go")
}

// The games are vetted in one run, since none may take another's tick rate or scale.
func TestFindsEachDistortedRateAndNoOther(t *testing.T) {
	expectFindings(t, "testdata/rates", "rates.go", "quiet.go", "pixels/pixels.go", "zoomed/zoomed.go")
}

// expectFindings vets all under dir, and matches the findings with the files' "want" comments.
func expectFindings(t *testing.T, dir string, files ...string) {
	t.Helper()
	if testing.Short() {
		t.Skip("runs the go command")
	}
	findings, err := Check(t.Context(), dir, "./...")
	if err != nil {
		t.Fatal(err)
	}
	want := regexp.MustCompile(`/[/*] want (.*?)( \*/|$)`)
	for _, name := range files {
		path, _ := filepath.Abs(filepath.Join(dir, name))
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(string(source), "\n") {
			match := want.FindStringSubmatch(line)
			if match == nil {
				continue
			}
			for text := range strings.SplitSeq(match[1], "; ") {
				at := slices.IndexFunc(findings, func(f Finding) bool {
					return f.File == path && f.Line == i+1 && strings.Contains(f.Message, text)
				})
				if at < 0 {
					t.Errorf("%s:%d: no finding says %q", name, i+1, text)
					continue
				}
				findings = slices.Delete(findings, at, at+1)
			}
		}
	}
	for _, f := range findings {
		t.Errorf("unwanted: %s", f)
	}
}

func TestFusingRuleAgreesWithTheArm64Compiler(t *testing.T) {
	if testing.Short() {
		t.Skip("runs the compiler")
	}
	compile := exec.CommandContext(t.Context(), "go", "tool", "compile", "-S", "-p", "fusing",
		"-o", filepath.Join(t.TempDir(), "fusing.o"), "testdata/fusing/fusing.go")
	compile.Env = append(os.Environ(), "GOOS=linux", "GOARCH=arm64")
	assembly, err := compile.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, assembly)
	}
	emitted, name := map[string]bool{}, ""
	fma := regexp.MustCompile(`\tFN?M(ADD|SUB)[DS]\t`)
	for line := range strings.Lines(string(assembly)) {
		if symbol, _, ok := strings.Cut(line, " STEXT"); ok {
			name = strings.TrimPrefix(symbol, "fusing.")
		}
		emitted[name] = emitted[name] || fma.MatchString(line)
	}

	p, err := load(t.Context(), ".", []string{"./testdata/fusing"})
	if err != nil {
		t.Fatal(err)
	}
	count := map[bool]int{}
	for fn, f := range p.funcs {
		if !ast.IsExported(fn.Name()) {
			continue
		}
		found := false
		p.checkFusing(f, func(token.Pos, string) { found = true })
		fused, compiled := emitted[fn.Name()]
		if exact := fn.Name() == "Halved"; !compiled || found != (fused && !exact) {
			t.Errorf("%s: vet reports it: %t; the compiler fuses it: %t", fn.Name(), found, fused)
		}
		count[fused]++
	}
	if t.Logf("%d fuse and %d do not", count[true], count[false]); count[true] < 20 || count[false] < 10 {
		t.Error("too few cases of one kind")
	}
}
