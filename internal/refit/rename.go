package refit

import (
	"maps"
	"slices"
	"strings"

	"github.com/foretick/foretick/internal/layout"
)

// Renames leads from each old name of a type or a field to its next.
type Renames map[string]string

// follow returns the first of a name's later names that the build has, or else the last.
// It returns the name itself if the file has a later one too, and so is from after the rename.
func (n Renames) follow(name string, inFile, inBuild func(string) bool) string {
	latest := name
	for range len(n) { // renames may form a ring
		next, ok := n.next(latest)
		if !ok {
			break
		}
		if inFile(next) {
			return name
		}
		latest = next
		if inBuild(latest) {
			break
		}
	}
	return latest
}

// next applies one rename. That of a field covers all that lies within a struct or an array.
func (n Renames) next(name string) (string, bool) {
	for end := len(name); end > 0; end = strings.LastIndexAny(name[:end], ".[") {
		if is, ok := n[name[:end]]; ok {
			return is + name[end:], true
		}
	}
	return name, false
}

// within keeps the renames of a type's fields.
func (n Renames) within(typeName string) Renames {
	fields := maps.Clone(n)
	maps.DeleteFunc(fields, func(was, _ string) bool { return !strings.HasPrefix(was, typeName+".") })
	return fields
}

// Discards are the types and fields that a game lets go.
type Discards []string

func (d Discards) cover(name string) bool {
	return slices.ContainsFunc(d, func(whole string) bool { return layout.Within(name, whole) })
}
