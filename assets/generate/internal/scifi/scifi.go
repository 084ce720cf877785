// Package scifi is the art of Sci-Fi Duel: its sprites and its sounds.
//
// A product that feeds a sum is written float64(x*y), as in simulation code, so
// that every platform paints the same pixels.
package scifi

import (
	"slices"

	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/paint"
	"github.com/foretick/foretick/geom"
)

const pixelsPerMetre = 11

// Generate adds the game's files.
func Generate(files pack.Files) error {
	addSounds(files)
	return files.Atlas("sprites/space.png", "scifi-duel", pixelsPerMetre, slices.Concat(capital(), scenery(), craft(), lights()))
}

// mirrored is a polygon that is the same either side of the X axis, from the x and y of one side's corners.
func mirrored(xy ...float64) paint.Shape {
	corners := make([]geom.Vec2, len(xy))
	for i := range len(xy) / 2 {
		x, y := xy[2*i], xy[2*i+1]
		corners[i], corners[len(xy)-1-i] = geom.Vec2{X: x, Y: y}, geom.Vec2{X: x, Y: -y}
	}
	return paint.Polygon(corners...)
}
