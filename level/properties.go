package level

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// A Property is one of Tiled's custom properties, as text. A member of a class
// is named "property.member", and the items of a list "property.0" and so on.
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
		if f, err := strconv.ParseFloat(strings.TrimSpace(value), 64); err == nil && math.Abs(f) <= math.MaxFloat64 {
			return f
		}
	}
	return fallback
}

// Bool returns a property's value, or fallback unless strconv.ParseBool takes it.
func (p Properties) Bool(name string, fallback bool) bool {
	if value, ok := p.Lookup(name); ok {
		if b, err := parseBool(value); err == nil {
			return b
		}
	}
	return fallback
}

func parseBool(text string) (bool, error) { return strconv.ParseBool(strings.TrimSpace(text)) }

func byName(a, b Property) int { return strings.Compare(a.Name, b.Name) }
