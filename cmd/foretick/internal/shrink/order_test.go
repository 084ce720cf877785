package shrink

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
)

// tabled lists, for each entry of a module's table, the function's type and code. A call is given as the callee's entry.
func tabled(wasm []byte) (functions []string) {
	by := map[int][]byte{}
	for _, s := range split(wasm) {
		by[s.id] = s.body
	}
	imports, code, elements, types := countImports(by[importSection]), bodies(by[codeSection]), by[elementSection], by[functionSection]
	skipNumbers(&elements, 5)
	skipNumbers(&types, 1)
	table, entryOf := make([]int, number(&elements)), map[int]int{}
	for entry := range table {
		table[entry] = number(&elements)
		entryOf[table[entry]] = imports + entry
	}
	for _, f := range table {
		text := append([]byte{types[f-imports]}, locals(code[f-imports])...)
		for op := range instructions(code[f-imports]) {
			if target := op[1:]; op[0] == call {
				callee := number(&target)
				op = appendNumber([]byte{call}, max(entryOf[callee], min(callee, imports)))
			}
			text = append(text, op...)
		}
		functions = append(functions, string(text))
	}
	return functions
}

func TestGroupingKeepsWhatEachEntryOfTheTableDoes(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the go command")
	}
	file := filepath.Join(t.TempDir(), "hello.wasm")
	build := exec.Command("go", "build", "-ldflags=-s -w", "-o", file, "./testdata/hello")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	wasm, _ := os.ReadFile(file)
	grouped := group(wasm)
	if before, after := tabled(wasm), tabled(grouped); bytes.Equal(grouped, wasm) || len(before) < 500 || !slices.Equal(before, after) {
		t.Errorf("of %d functions, none has moved or one has changed", len(before))
	}
}
