// Package arena is the art of the hero arena: its map, its sprites and its sounds.
//
// A product that feeds a sum is written float64(x*y), as in simulation code, so
// that every platform paints the same pixels.
package arena

import (
	"slices"

	"github.com/foretick/foretick/assets/generate/internal/pack"
	"github.com/foretick/foretick/assets/generate/internal/paint"
	"github.com/foretick/foretick/geom"
)

const pixelsPerMetre = 64

// example is the directory that gets the atlas's index.
const example = "arena"

// Generate adds the game's files, all in the directory arena.
func Generate(files pack.Files) error {
	own := pack.Files{}
	addSounds(own)
	if err := own.Map("arena", newField().Map); err != nil {
		return err
	}
	for name, content := range own {
		files["arena/"+name] = content
	}
	return files.Atlas("arena/sprites.png", example, pixelsPerMetre, slices.Concat(buildings(), fighters(), icons(), missiles()))
}

// path pairs up coordinates.
func path(xy ...float64) []geom.Vec2 {
	points := make([]geom.Vec2, len(xy)/2)
	for i := range points {
		points[i] = geom.Vec2{X: xy[2*i], Y: xy[2*i+1]}
	}
	return points
}

func polygon(xy ...float64) paint.Shape { return paint.Polygon(path(xy...)...) }

// star has its tips at outer, and the notches between them at inner.
func star(tips int, inner, outer float64) paint.Shape {
	var corners []geom.Vec2
	for i := range 2 * tips {
		reach := geom.Vec2{X: [2]float64{outer, inner}[i%2]}
		corners = append(corners, reach.Rotate(turn(i, 2*tips)))
	}
	return paint.Polygon(corners...)
}

// turn is i nths of a circle, in radians.
func turn(i, n int) float64 { return 6.283185307179586 * float64(i) / float64(n) }
