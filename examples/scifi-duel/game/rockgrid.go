package game

import (
	"math"

	"github.com/foretick/foretick/geom"
)

// cellSize is the side of a rockGrid's squares, in metres.
const cellSize = 12

// A rockGrid lists, for each square of space, the few rocks that can be the nearest to a point in it.
// They keep the arena's order, so a search of them gives the same bits as a search of all.
type rockGrid struct {
	all   []Rock
	side  int // squares, centred on the origin
	cells [][]Rock
}

// newRockGrid covers reach metres each way from the origin.
func newRockGrid(rocks []Rock, reach float64) *rockGrid {
	side := 2 * int(math.Ceil(reach/cellSize))
	g := &rockGrid{all: rocks, side: side, cells: make([][]Rock, side*side)}
	for i := range g.cells {
		middle := geom.Vec2{X: float64(i%side-side/2) + 0.5, Y: float64(i/side-side/2) + 0.5}
		g.cells[i] = contenders(rocks, middle.Scale(cellSize))
	}
	return g
}

// contenders leaves out each rock that another is nearer than, throughout the square about middle.
func contenders(rocks []Rock, middle geom.Vec2) (kept []Rock) {
	// Within a square, the difference between two gaps changes by less than its diagonal.
	const diagonal = 1.42 * cellSize
	least := math.Inf(1)
	for _, r := range rocks {
		least = min(least, r.gap(middle))
	}
	for _, r := range rocks {
		if r.gap(middle) <= least+diagonal {
			kept = append(kept, r)
		}
	}
	return kept
}

// near returns rocks that include the nearest to pos.
func (g *rockGrid) near(pos geom.Vec2) []Rock {
	x := int(math.Floor(pos.X/cellSize)) + g.side/2
	y := int(math.Floor(pos.Y/cellSize)) + g.side/2
	if x < 0 || y < 0 || x >= g.side || y >= g.side {
		return g.all
	}
	return g.cells[y*g.side+x]
}
