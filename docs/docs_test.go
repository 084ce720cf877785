// Package docs_test keeps the manual's code true: each Go block must be an excerpt
// of a file that is compiled. Those that belong to no game are in example_test.go.
package docs_test

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func read(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func glob(t *testing.T, patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		found, err := filepath.Glob(pattern)
		if err != nil {
			t.Fatal(err)
		}
		paths = append(paths, found...)
	}
	return paths
}

// unindented reads a file with each line trimmed, and between newlines.
func unindented(t *testing.T, path string) string {
	var out strings.Builder
	for line := range strings.Lines(read(t, path)) {
		out.WriteString("\n" + strings.TrimSpace(line))
	}
	return out.String() + "\n"
}

// compiled is the source of each file that go vet ./... checks for Linux or the browser.
func compiled(t *testing.T) (sources []string) {
	linux, browser := build.Default, build.Default
	linux.GOOS, linux.GOARCH, browser.GOOS, browser.GOARCH = "linux", "amd64", "js", "wasm"
	err := filepath.WalkDir("..", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == ".." {
			return err
		}
		name := entry.Name()
		if entry.IsDir() && (name == "testdata" || name[0] == '.' || name[0] == '_') {
			return filepath.SkipDir
		}
		builds := func(c build.Context) bool {
			ok, _ := c.MatchFile(filepath.Dir(path), name)
			return ok
		}
		if filepath.Ext(name) == ".go" && (builds(linux) || builds(browser)) {
			sources = append(sources, unindented(t, path))
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

func TestEveryGoBlockIsAnExcerptOfCompiledCode(t *testing.T) {
	fenced := regexp.MustCompile("(?s)\n```go(\n.*?\n)```")
	sources, blocks := compiled(t), 0
	for _, page := range glob(t, "*.md", "../README.md") {
		if page == "tutorial.md" {
			continue // tutorial_test.go builds its blocks
		}
		text := unindented(t, page)
		for _, at := range fenced.FindAllStringSubmatchIndex(text, -1) {
			blocks++
			block := text[at[2]:at[3]]
			if !slices.ContainsFunc(sources, func(source string) bool { return strings.Contains(source, block) }) {
				t.Errorf("%s:%d: no compiled file has these lines; copy them from one, or add them to docs/example_test.go",
					page, strings.Count(text[:at[2]], "\n"))
			}
		}
	}
	if t.Logf("%d blocks", blocks); blocks == 0 {
		t.Error("found no Go blocks")
	}
}
