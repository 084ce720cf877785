package level

import (
	"slices"
	"strings"

	"github.com/foretick/foretick/internal/seldom"
	"github.com/foretick/foretick/level/internal/tiled"
)

// declarations are properties before they are flattened, the most specific first.
// Inheritance needs this form: once flat, an emptied list leaves no trace, and a
// short one cannot hide the tail of the list that it overrides.
type declarations []tiled.Declaration

// readProperties returns own, over whatever is inherited. A property replaces
// the whole of any later one of its name, as in Tiled.
func (ld *loader) readProperties(own tiled.Properties, inherited ...declarations) (declarations, error) {
	declared, err := tiled.Declare(own)
	if err != nil {
		return nil, err
	}
	var all declarations
	taken := map[string]bool{}
	for _, d := range slices.Concat(declared, respelled(declared), slices.Concat(inherited...)) {
		if taken[d.Name] {
			continue
		}
		taken[d.Name] = true
		all = append(all, d)
	}
	ld.propertyCount += max(all.count(), declarations(declared).count())
	if ld.propertyCount > maxProperties {
		return nil, overLimit("properties", maxProperties)
	}
	return all, nil
}

// count is what d costs against maxProperties. An empty list costs as much as a value.
func (d declarations) count() (n int) {
	for _, property := range d {
		n += max(len(property.Values), 1)
	}
	return n
}

// flat returns d's values. Where a name with a dot in it meets a member's, the more specific wins.
func (d declarations) flat() (p Properties) {
	for _, property := range d {
		for _, v := range property.Values {
			p = append(p, Property{v.Name, v.Text})
		}
	}
	seldom.Sort(p, byName)
	return slices.CompactFunc(p, func(a, b Property) bool { return a.Name == b.Name })
}

// references returns those of d's values that name an object, in the order of their names.
func (d declarations) references(owner uint32) (all []reference) {
	for _, property := range d {
		for _, v := range property.Values {
			if v.Reference {
				all = append(all, reference{owner, v.Name})
			}
		}
	}
	seldom.Sort(all, func(a, b reference) int { return strings.Compare(a.property, b.property) })
	return all
}
