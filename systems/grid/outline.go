package grid

import (
	"fmt"

	"github.com/foretick/foretick/geom"
)

func (l layered) Outline(within geom.Box, pieces *geom.Pieces) {
	under, ok := l.under.(geom.Outliner)
	if !ok {
		panic(fmt.Sprintf("grid: the collider under the grid, a %T, cannot stop rigid bodies; give it the method of geom.Outliner", l.under))
	}
	under.Outline(within, pieces)
	Of(l.world).Outline(within, pieces)
}

// Outline implements geom.Outliner. Each run of solid cells in a row of a chunk is one piece.
func (g *Grid) Outline(within geom.Box, pieces *geom.Pieces) {
	s := g.shape
	if within.Max.Z < s.Origin.Z || within.Min.Z > s.Origin.Z+s.Height {
		return
	}
	left, right := g.span(within.Min.X-s.Origin.X, within.Max.X-s.Origin.X, s.Columns)
	top, bottom := g.span(within.Min.Y-s.Origin.Y, within.Max.Y-s.Origin.Y, s.Rows)
	for y := top; y <= bottom; y++ {
		for x := left; x <= right; x++ {
			at := Point{x, y}
			pieces.Unknown = pieces.Unknown || g.Contains(at) && !g.Known(at)
			if !g.Solid(at) {
				continue
			}
			first, last := g.run(at)
			geom.Box{Min: g.Box(first).Min, Max: g.Box(last).Max}.Outline(within, pieces)
			x = last.X
		}
	}
}

// run returns the ends of the run that a solid cell is in. The wall at the grid's sides is apart from any.
func (g *Grid) run(at Point) (first, last Point) {
	first, last = at, at
	if at.X < 0 || at.X >= g.shape.Columns {
		return first, last
	}
	start := at.X / ChunkSide * ChunkSide
	end := min(start+ChunkSide, g.shape.Columns)
	for first.X > start && g.Solid(Point{first.X - 1, at.Y}) {
		first.X--
	}
	for last.X+1 < end && g.Solid(Point{last.X + 1, at.Y}) {
		last.X++
	}
	return first, last
}
