package level

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Property is one of Tiled's custom properties, as text. A member of a class
// is named "property.member".
type Property struct{ Name, Value string }

// Properties are sorted by name.
type Properties []Property

// Lookup returns a property's value and whether it is set.
func (p Properties) Lookup(name string) (string, bool) {
	i, ok := slices.BinarySearchFunc(p, Property{Name: name}, byName)
	if !ok {
		return "", false
	}
	return p[i].Value, true
}

// Text returns a property's value, or "".
func (p Properties) Text(name string) string {
	value, _ := p.Lookup(name)
	return value
}

// Float returns a property's value, or fallback unless it is a finite number.
func (p Properties) Float(name string, fallback float64) float64 {
	if value, ok := p.Lookup(name); ok {
		if f, err := strconv.ParseFloat(value, 64); err == nil && math.Abs(f) <= math.MaxFloat64 {
			return f
		}
	}
	return fallback
}

// Bool returns a property's value, or fallback unless it is true or false.
func (p Properties) Bool(name string, fallback bool) bool {
	if value := p.Text(name); value == "true" || value == "false" {
		return value == "true"
	}
	return fallback
}

func byName(a, b Property) int { return strings.Compare(a.Name, b.Name) }

// merge returns the union of lists, in which the first to name a property wins.
func merge(lists ...Properties) Properties {
	all := slices.Concat(lists...)
	slices.SortStableFunc(all, byName)
	return slices.CompactFunc(all, func(a, b Property) bool { return a.Name == b.Name })
}
