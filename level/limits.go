package level

import "fmt"

// Limits on a map, from a file or from a host. docs/maps.md lists them.
const (
	maxFileBytes    = 64 << 20  // all the files of one map together
	maxContentBytes = 48 << 20  // the encoded form before compression, images included
	maxMemory       = 112 << 20 // bytes of lists and text that decoding may allocate
	maxCells        = 8 << 20   // in all tile layers
	maxObjects      = 1 << 17
	maxProperties   = 1 << 20 // counting each inherited copy
	maxSpawns       = 4096
	maxCorners      = 1024    // of one polygon or polyline
	maxSolids       = 1 << 18 // convex pieces
	maxSolidCorners = 1 << 21 // of all those pieces
	maxShapingSteps = 1 << 25 // spent cutting outlines into pieces
	maxMetres       = 100_000
	maxNumber       = 1 << 24  // any coordinate or size, in pixels, cells or metres
	maxImagePixels  = 64 << 20 // in all images, once decoded
)

func overLimit(what string, limit int) error {
	return fmt.Errorf("is over the limit of %d %s; make the map smaller or simpler", limit, what)
}
