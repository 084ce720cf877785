package level

import (
	"cmp"
	"strings"

	"github.com/foretick/foretick/level/internal/tiled"
)

// Classes and properties are typed into Tiled by hand, so those that this package
// acts on are matched whatever their case and the spaces around them.

// className returns the first class that is set.
func className(classes ...string) string { return strings.TrimSpace(cmp.Or(classes...)) }

// classHeight returns the default height of a solid class, or 0 for any other.
func classHeight(class string) float64 {
	switch {
	case strings.EqualFold(class, "wall"):
		return wallHeight
	case strings.EqualFold(class, "cover"):
		return coverHeight
	case strings.EqualFold(class, "step"):
		return stepHeight
	}
	return 0
}

func isSpawn(class string) bool { return strings.EqualFold(class, "spawn") }

// respelled returns those of d that this package acts on, under their usual names.
func respelled(d declarations) (usual declarations) {
	for _, typed := range d {
		name := strings.ToLower(strings.TrimSpace(typed.Name))
		if name == "pixels_per_meter" {
			name = "pixels_per_metre"
		}
		switch name {
		case "height", "elevation", "thickness", "solid", "team", "pixels_per_metre":
			if value, plain := typed.Plain(); plain && name != typed.Name {
				usual = append(usual, tiled.Declaration{Name: name, Values: []tiled.Value{{Name: name, Text: value}}})
			}
		}
	}
	return usual
}
