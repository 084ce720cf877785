package interest

import (
	"math"

	"github.com/foretick/foretick/geom"
)

const (
	// The grid's table is a square of cells that tiles the plane, so a world of any extent
	// fits it. Things that are far apart may share a cell, which costs a distance and no more.
	leastCells = 16
	mostCells  = 512
	// itemsPerCell is how crowded the table gets before it grows.
	itemsPerCell = 2
)

// A grid files entities by place. Cell 1 has those that may be seen from anywhere.
type grid struct {
	side    float64 // of a cell, in the game's units
	across  int     // cells, a power of two
	cells   []cell
	noted   []int32 // the cells that have notes
	publish uint32
}

const (
	everywhere = 1
	firstCell  = 2
)

type cell struct {
	members []member
	// notes has, as of one Publish, what was touched in the cell or left it.
	notes   []spot
	publish uint32
}

// A member is enough of an item to tell that it is nowhere near the edge of a view.
type member struct {
	x, y, z float32
	index   uint32
}

func memberAt(pos geom.Vec3, index uint32) member {
	return member{float32(pos.X), float32(pos.Y), float32(pos.Z), index}
}

// blur is more than how far off a member's place may be, that is within reach of pos.
func blur(pos geom.Vec3, reach float64) float64 {
	return (math.Abs(pos.X) + math.Abs(pos.Y) + math.Abs(pos.Z) + 3*reach) / (1 << 23)
}

// A spot is enough of an item to judge a plain one, or to pass it over.
type spot struct {
	pos   geom.Vec3
	index uint32
	class class
	// step is, in a note, at least how far it has moved, in 256ths of a cell's side.
	step    uint8
	changed Shortcut
}

// A class says how a spot is judged.
type class uint8

const (
	plain       class = iota // by its distance alone
	plainPawn                // the same, and Critical, but for its owner and their team
	complicated              // by its item
)

// anyStep stands for a move of any length, and for a change that is not one of place.
const anyStep = math.MaxUint8

func classOf(f *facts) class {
	switch {
	case f.entity == 0 || f.parent != 0 || f.traits&^(hasTransform|placed|anywhere|keyed) != 0:
		return complicated
	case f.owner != 0:
		return plainPawn
	}
	return plain
}

// begin starts a Publish. It files everything anew if the table has become too small.
func (g *grid) begin(publish uint32, items []item) {
	g.publish, g.noted = publish, g.noted[:0]
	across := max(g.across, leastCells)
	for g.side > 0 && across < mostCells && across*across*itemsPerCell < len(items) {
		across *= 2
	}
	if across == g.across {
		return
	}
	old := g.cells
	g.across, g.cells = across, make([]cell, firstCell+across*across)
	for number, c := range old {
		for _, at := range c.members {
			to := int32(everywhere)
			if number != everywhere {
				to = g.cellAt(items[at.index].filed)
			}
			g.add(&items[at.index], to, at)
		}
	}
}

// column is the position of a coordinate along the unending grid.
func (g *grid) column(v float64) int { return int(geom.Clamp(math.Floor(v/g.side), -1<<29, 1<<29)) }

func (g *grid) number(x, y int) int32 {
	mask := g.across - 1
	return int32(firstCell + y&mask*g.across + x&mask)
}

func (g *grid) cellAt(pos geom.Vec3) int32 { return g.number(g.column(pos.X), g.column(pos.Y)) }

// A span is a rectangle of cells, with both ends in it.
type span struct{ x0, y0, x1, y1 int }

// span covers a box and a margin around it, with no cell twice.
func (g *grid) span(lo, hi geom.Vec3, margin float64) span {
	x0, y0 := g.column(lo.X-margin), g.column(lo.Y-margin)
	return span{x0, y0, min(g.column(hi.X+margin), x0+g.across-1), min(g.column(hi.Y+margin), y0+g.across-1)}
}

// place moves an item to its cell, and notes it where it was and where it is.
func (g *grid) place(index uint32, items []item, ranged bool) {
	it := &items[index]
	at := spot{pos: it.pos, index: index, class: classOf(&it.facts), step: anyStep}
	if it.changed {
		at.changed = Changed
	}
	var to int32
	switch {
	case it.entity == 0:
	case !ranged || it.traits.any(anywhere):
		to = everywhere
	default:
		to = g.cellAt(it.pos)
	}
	if it.cell >= firstCell && !it.restated {
		moved := it.pos.Dist(it.filed)
		at.step = uint8(min(math.Ceil(moved/g.side*256), anyStep))
	}
	it.filed = it.pos
	if it.cell != 0 {
		g.note(it.cell, at)
	}
	if to == it.cell {
		if to != 0 {
			g.cells[to].members[it.member] = memberAt(it.pos, index)
		}
		return
	}
	g.remove(it, items)
	if to != 0 {
		g.add(it, to, memberAt(it.pos, index))
		g.note(to, at)
	}
}

func (g *grid) add(it *item, to int32, at member) {
	c := &g.cells[to]
	it.cell, it.member = to, int32(len(c.members))
	c.members = append(c.members, at)
}

func (g *grid) remove(it *item, items []item) {
	if it.cell == 0 {
		return
	}
	c := &g.cells[it.cell]
	last := c.members[len(c.members)-1]
	c.members[it.member], items[last.index].member = last, it.member
	c.members = shrunk(c.members[:len(c.members)-1])
	it.cell = 0
}

func (g *grid) note(number int32, at spot) {
	c := &g.cells[number]
	if c.publish != g.publish {
		c.publish, c.notes = g.publish, c.notes[:0]
		if cap(c.notes) > 4*max(len(c.members), roomySpots) && number != everywhere {
			c.notes = nil
		}
		g.noted = append(g.noted, number)
	}
	c.notes = append(c.notes, at)
}

// notesOf is what was touched in a cell for this Publish.
func (g *grid) notesOf(number int32) []spot {
	if c := &g.cells[number]; c.publish == g.publish {
		return c.notes
	}
	return nil
}

// roomySpots is the room that a cell keeps whatever is in it.
const roomySpots = 64

// shrunk keeps a crowd that wanders from leaving its room behind in every cell.
func shrunk(spots []member) []member {
	if cap(spots) > 4*max(len(spots), roomySpots) {
		return append(make([]member, 0, 2*len(spots)), spots...)
	}
	return spots
}
