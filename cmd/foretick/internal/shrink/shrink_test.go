package shrink

import (
	"bytes"
	"debug/gosym"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestOnlyLinesThatAreNotKeptGo(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	file := filepath.Join(t.TempDir(), "hello.wasm")
	build := exec.Command("go", "build", "-o", file, "./testdata/hello")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	wasm, _ := os.ReadFile(file)
	start, data, _ := findData(wasm)
	before := load(data)

	shrunk, err := Module(wasm, func(function string) bool { return strings.HasPrefix(function, "main.") })
	if err != nil || !bytes.Equal(shrunk[:start], wasm[:start]) {
		t.Fatalf("the code has changed, or: %v", err)
	}
	_, data, _ = findData(shrunk)
	after, zeroed := load(data), 0
	first := len(before) - len(findTable(before))
	names := first + record(before[first:]).field(unitsOffset) // where those end
	for i := range before {
		if after[i] != before[i] && (i < first || i > names && after[i] != 0) {
			t.Fatalf("byte %d is neither as it was nor a part of the table that is now zero", i)
		}
		if after[i] != before[i] {
			zeroed++
		}
	}
	table, err := gosym.NewTable(nil, gosym.NewLineTable(findTable(after), 0))
	if err != nil || zeroed < 10_000 || table.LookupFunc("runtime.main") == nil {
		t.Fatalf("%d bytes were zeroed, and the table reads with %v", zeroed, err)
	}
	if file, line, _ := table.PCToLine(table.LookupFunc("main.main").Entry); filepath.Base(file) != "main.go" || line != 4 {
		t.Errorf("main.main is at %s:%d", file, line)
	}

	for _, other := range [][]byte{nil, wasm[:headerSize], wasm[:start+100], bytes.ReplaceAll(wasm, tableMagic[:4], []byte{0xf2, 0xff, 0xff, 0xff})} {
		if _, err := Module(other, func(string) bool { return false }); err == nil {
			t.Errorf("a module of %d bytes that is not understood was changed", len(other))
		}
	}
}

func TestAGenericFunctionsNameLosesItsShapes(t *testing.T) {
	names := []byte("a.F\x00a.(*T[go.shape.[]int]).M\x00b.G\x00")
	dropShapes(names)
	if got := strings.Fields(strings.ReplaceAll(string(names), "\x00", " ")); !slices.Equal(got, []string{"a.F", "a.(*T[]).M", "b.G"}) {
		t.Errorf("got %q", got)
	}
}
