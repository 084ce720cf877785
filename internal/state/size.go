package state

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick/internal/seldom"
	"github.com/foretick/foretick/internal/store"
)

// A Size is the memory that all values of one component take in a snapshot,
// padding included, and how many there are.
type Size struct {
	Component    string
	Bytes, Count int
}

// Sizes lists the components in s, largest first.
func Sizes(s *store.Snapshot) []Size {
	var list []Size
	for _, t := range s.Dump().Tables {
		for _, col := range t.Columns {
			i := slices.IndexFunc(list, func(s Size) bool { return s.Component == col.Component.Name })
			if i < 0 {
				i, list = len(list), append(list, Size{Component: col.Component.Name})
			}
			list[i].Bytes += len(col.Data)
			list[i].Count += len(t.Entities)
		}
	}
	seldom.Sort(list, func(a, b Size) int {
		return cmp.Or(cmp.Compare(b.Bytes, a.Bytes), cmp.Compare(a.Component, b.Component))
	})
	return list
}
