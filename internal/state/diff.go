package state

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// maxDifferences bounds the memory that two unrelated images can cost.
const maxDifferences = 1 << 16

// A Difference is one way in which two images disagree. A and B are the values
// on each side, or "present" and "absent". Entity is zero for the id allocator.
type Difference struct {
	Entity                 store.Entity
	Component, Field, A, B string
}

// String gives one line, such as "entity 3v1, game.Ship, field Hull: 80 vs 75".
func (d Difference) String() string {
	where := title(d.Entity)
	if d.Entity == 0 {
		where = d.Component
	} else if d.Component != "" {
		where += ", " + d.Component
	}
	if d.Field != "" {
		where += ", field " + d.Field
	}
	return fmt.Sprintf("%s: %s vs %s", where, d.A, d.B)
}

func title(e store.Entity) string {
	if e == store.Globals {
		return "resources"
	}
	return "entity " + e.String()
}

// A place is where an entity lies in an image.
type place struct {
	*table
	row int
}

func (p place) entity() store.Entity { return p.entities[p.row] }

func byID(a, b place) int {
	x, y := a.entity(), b.entity()
	return cmp.Or(cmp.Compare(store.Index(x), store.Index(y)), cmp.Compare(x, y))
}

// places lists the entities by id, which puts the resources first.
func (im *Image) places() []place {
	var list []place
	for i := range im.tables {
		for row := range im.tables[i].entities {
			list = append(list, place{&im.tables[i], row})
		}
	}
	slices.SortFunc(list, byID)
	return list
}

// merge walks two sorted lists, giving nil for the side that lacks an item.
func merge[T any](a, b []T, compare func(T, T) int, visit func(a, b *T)) {
	for len(a)+len(b) > 0 {
		switch {
		case len(b) == 0 || len(a) > 0 && compare(a[0], b[0]) < 0:
			visit(&a[0], nil)
			a = a[1:]
		case len(a) == 0 || compare(a[0], b[0]) > 0:
			visit(nil, &b[0])
			b = b[1:]
		default:
			visit(&a[0], &b[0])
			a, b = a[1:], b[1:]
		}
	}
}

type differ struct{ values, presence []Difference }

// Diff lists up to 65,536 differences: field values first, then what only one
// side has, each by entity id. If there are none it reports a differing id
// allocator or row order, so worlds with unequal hashes never compare equal.
func Diff(a, b *Image) []Difference {
	var d differ
	inA, inB := a.places(), b.places()
	merge(inA, inB, byID, func(x, y *place) {
		if x == nil || y == nil {
			d.oneSided(x != nil, cmp.Or(x, y).entity(), "", "")
		} else if len(d.values) < maxDifferences {
			d.entity(*x, *y)
		}
	})
	all := append(d.values, d.presence...)
	if len(all) == 0 {
		return append(diffAllocator(a, b), diffOrder(inA, inB)...)
	}
	return all[:min(len(all), maxDifferences)]
}

func (d *differ) oneSided(inA bool, e store.Entity, component, field string) {
	a, b := "present", "absent"
	if !inA {
		a, b = b, a
	}
	if len(d.presence) < maxDifferences {
		d.presence = append(d.presence, Difference{e, component, field, a, b})
	}
}

func (d *differ) entity(a, b place) {
	e := a.entity()
	byName := func(x, y column) int { return cmp.Compare(x.name, y.name) }
	merge(a.columns, b.columns, byName, func(x, y *column) {
		if x == nil || y == nil {
			d.oneSided(x != nil, e, cmp.Or(x, y).name, "")
			return
		}
		compare := func(f, g field) {
			if p, q := x.raw(a.row, f), y.raw(b.row, g); p != q || f.typeName() != g.typeName() {
				s, t := formatPair(f, p, g, q)
				d.values = append(d.values, Difference{e, x.name, f.name, s, t})
			}
		}
		if slices.Equal(x.fields, y.fields) {
			for _, f := range x.fields {
				compare(f, f)
			}
			return
		}
		// The images come from different builds.
		order := func(f, g field) int { return cmp.Compare(f.name, g.name) }
		sorted := func(c *column) []field { return slices.SortedFunc(slices.Values(c.fields), order) }
		merge(sorted(x), sorted(y), order, func(f, g *field) {
			if f == nil || g == nil {
				d.oneSided(f != nil, e, x.name, cmp.Or(f, g).name)
			} else {
				compare(*f, *g)
			}
		})
	})
}

// formatPair adds types and bits to values that would print alike, as two NaNs do.
func formatPair(f field, p int64, g field, q int64) (string, string) {
	s, t := schema.FormatRaw(f.kind, f.entity, p), schema.FormatRaw(g.kind, g.entity, q)
	if s != t {
		return s, t
	}
	return fmt.Sprintf("%s (%s %#x)", s, f.typeName(), uint64(p)), fmt.Sprintf("%s (%s %#x)", t, g.typeName(), uint64(q))
}

func diffAllocator(a, b *Image) []Difference {
	const name = "id allocator"
	if a.slots != b.slots {
		return []Difference{{0, name, "Slots", strconv.Itoa(a.slots), strconv.Itoa(b.slots)}}
	}
	at := func(list []store.Entity, i int) string {
		if i < len(list) {
			return list[i].String()
		}
		return "absent"
	}
	for i := range max(len(a.free), len(b.free)) {
		if i >= len(a.free) || i >= len(b.free) || a.free[i] != b.free[i] {
			return []Difference{{0, name, fmt.Sprintf("Free[%d]", i), at(a.free, i), at(b.free, i)}}
		}
	}
	return nil
}

// diffOrder names the first entity that is in another row. Both lists hold the
// same entities.
func diffOrder(a, b []place) []Difference {
	for i, p := range a {
		if p.row != b[i].row {
			return []Difference{{p.entity(), "row order", "", strconv.Itoa(p.row), strconv.Itoa(b[i].row)}}
		}
	}
	return nil
}
