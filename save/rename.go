package save

import (
	"maps"
	"slices"
	"strings"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/layout"
)

type renames map[string]string

// Renamed tells imports that a type, such as "game.Bag", or one of its fields, such as
// "game.Bag.Coins", has a new name. A field goes by its type's new name on both sides,
// which is the one from foretick.StoreAs if it has one.
// Renames add up over patches. An old name may be used again for a new field, since a rename
// does not apply to a file that has the name it leads to.
func Renamed(g *foretick.Game, was, is string) {
	known, _ := foretick.Attached[renames](g)
	if *known == nil {
		*known = renames{}
	}
	(*known)[was] = is
}

// follow returns the first of a name's later names that the build has, or else the last.
// It returns the name itself if the file has a later one too, and so is from after the rename.
func (n renames) follow(name string, inFile, inBuild func(string) bool) string {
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
func (n renames) next(name string) (string, bool) {
	for end := len(name); end > 0; end = strings.LastIndexAny(name[:end], ".[") {
		if is, ok := n[name[:end]]; ok {
			return is + name[end:], true
		}
	}
	return name, false
}

// within keeps the renames of a type's fields.
func (n renames) within(typeName string) renames {
	fields := maps.Clone(n)
	maps.DeleteFunc(fields, func(was, _ string) bool { return !strings.HasPrefix(was, typeName+".") })
	return fields
}

type discards []string

// Discard tells imports that what a save has of these types, such as "game.Bag", or fields,
// such as "game.Bag.Coins", may be lost: dropped if this build has no place for it, or
// changed to the nearest value that fits. A field covers all that lies within it.
func Discard(g *foretick.Game, names ...string) {
	known, _ := foretick.Attached[discards](g)
	*known = append(*known, names...)
}

func (d discards) cover(name string) bool {
	return slices.ContainsFunc(d, func(whole string) bool { return layout.Within(name, whole) })
}
