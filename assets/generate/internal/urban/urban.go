// Package urban is the art of Urban DM: its city, its sprites and its sounds.
//
// A product that feeds a sum is written float64(x*y), as in simulation code, so
// that every platform paints the same pixels.
package urban

import "github.com/foretick/foretick/assets/generate/internal/pack"

// Generate adds the game's files.
func Generate(files pack.Files) error {
	addSounds(files)
	if err := files.Atlas("sprites/urban.png", "urban-dm", 64, append(people(), things()...)); err != nil {
		return err
	}
	return files.Maps([]string{"city", "quarter"}, newCity().Map, newQuarter().Map)
}
