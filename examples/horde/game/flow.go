package game

import (
	"math"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/systems/grid"
)

// A flow gives each cell its next step towards the nearest miner, so one search
// serves every bug. It is a scratch resource: never saved or sent, and the same
// whenever it is rebuilt from the same world.
type flow struct {
	from  sources
	open  [Columns * Rows]bool
	cost  [Columns * Rows]int16
	next  [Columns * Rows]int16
	queue []int
}

// sources is all that a flow depends on.
type sources struct {
	revision, miners int
	cells            [Seats]grid.Point
}

// A straight step costs 2 and a diagonal one 3, which is near enough to √2 times as much.
const straight, diagonal, unreachable = 2, 3, math.MaxInt16

func flowTo(w *ecs.World, crew []Member) *flow {
	f, cells := ecs.Scratch[flow](w), grid.Of(w)
	from := sources{revision: cells.Revision(), miners: len(crew)}
	for i, m := range crew {
		from.cells[i] = cells.Locate(m.Pos)
	}
	if f.queue == nil || f.from != from {
		f.from = from
		f.search(cells)
	}
	return f
}

func (f *flow) search(cells *grid.Grid) {
	for i := range f.cost {
		f.open[i], f.cost[i], f.next[i] = !cells.Solid(point(i)), unreachable, int16(i)
	}
	f.queue = f.queue[:0]
	for _, at := range f.from.cells[:f.from.miners] {
		f.cost[index(at)], f.queue = 0, append(f.queue, index(at))
	}
	for head := 0; head < len(f.queue); head++ {
		here := f.queue[head]
		at := point(here)
		for y := max(at.Y-1, 0); y <= min(at.Y+1, Rows-1); y++ {
			for x := max(at.X-1, 0); x <= min(at.X+1, Columns-1); x++ {
				to, cost := y*Columns+x, f.cost[here]+straight
				if x != at.X && y != at.Y {
					cost += diagonal - straight
				}
				// The last two keep a diagonal from cutting a corner.
				if cost < f.cost[to] && f.open[to] && f.open[y*Columns+at.X] && f.open[at.Y*Columns+x] {
					f.cost[to], f.next[to], f.queue = cost, int16(here), append(f.queue, to)
				}
			}
		}
	}
}
