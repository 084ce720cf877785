package game

import (
	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/rng"
	"github.com/foretick/foretick/systems/grid"
)

// The cave's size: Columns by Rows cells, each Tile pixels wide.
const (
	Tile    = 20
	Columns = 62
	Rows    = 32
)

// What a cell can be. Each blow of a pick turns it into the next in worn.
const (
	Floor grid.Cell = iota
	Rubble
	Rock
	Ore
	Bedrock
)

// oreGems is what a cell of ore is worth.
const oreGems = 3

func worn(cell grid.Cell) grid.Cell {
	switch cell {
	case Rock, Ore:
		return Rubble
	case Rubble:
		return Floor
	}
	return cell
}

// cave lays out this run's cave: outcrops of rock, with a clear rim where bugs
// hatch, and clear lanes from there to the camp in the middle.
func cave(c *foretick.Context, at grid.Point) grid.Cell {
	seed := c.Seed() + uint64(ecs.Resource[Progress](c.World()).Runs)
	random := func(stream rng.Stream, x, y int) float64 {
		r := rng.Keyed(seed, stream, uint64(x), uint64(y))
		return r.Float()
	}
	// noise blends random values that lie on a lattice, this many cells apart.
	noise := func(stream rng.Stream, apart int) float64 {
		x, y := at.X/apart, at.Y/apart
		row := func(y int) float64 {
			return geom.Lerp(random(stream, x, y), random(stream, x+1, y), float64(at.X%apart)/float64(apart))
		}
		return geom.Lerp(row(y), row(y+1), float64(at.Y%apart)/float64(apart))
	}
	dx, dy := at.X-Columns/2, at.Y-Rows/2
	rim := min(at.X, at.Y, Columns-1-at.X, Rows-1-at.Y) < 2
	lane := dx == 0 || dx == -1 || dy == 0 || dy == -1
	switch {
	case rim || lane || dx*dx+dy*dy < 30 || noise("outcrop", 4)+noise("edge", 2)/3 < 0.72:
		return Floor
	case noise("vein", 2) > 0.7:
		return Ore
	}
	return Rock
}

func newCave(c *foretick.Context) {
	for i := range Columns * Rows {
		grid.Set(c, point(i), cave(c, point(i)))
	}
}

// mine pays for ore. It allows every edit, since only dig makes them.
func mine(c *foretick.Context, _ foretick.PlayerID, _ grid.Point, from, _ grid.Cell) bool {
	if from == Ore {
		ecs.Resource[Progress](c.World()).Gems += oreGems
	}
	return true
}

func point(index int) grid.Point { return grid.Point{X: index % Columns, Y: index / Columns} }

func index(at grid.Point) int { return at.Y*Columns + at.X }
