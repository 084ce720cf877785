package grid

import (
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/store"
)

// A Grid reads one world's cells. It is a geom.Collider.
type Grid struct {
	shape *shape
	// A query would hand the chunks out for writing, and have every one of them
	// compared at the end of the tick, so the store is read directly.
	world *store.World

	chunkType, editType *store.Component
	slots               []slot
	edits               []*edit
	// These are the world's structure, plus one, when the chunks and the edits were last listed.
	chunksAt, editsAt uint64
	revision          int
}

// A slot caches where a chunk is, for as long as nothing spawns or despawns.
type slot struct {
	entity ecs.Entity
	chunk  *Chunk
	at     uint64
}

// Of returns a world's grid. Ask again in each system, and in each update.
func Of(w *ecs.World) *Grid {
	g := ecs.Scratch[Grid](w)
	if g.shape == nil {
		s, ok := ecs.Static[*shape](w)
		if !ok {
			panic("grid: the game has no grid; call grid.Install")
		}
		raw := (*store.World)(w)
		*g = Grid{
			shape: s, world: raw, slots: make([]slot, s.across*s.down),
			chunkType: store.ComponentOf[Chunk](raw), editType: store.ComponentOf[edit](raw),
		}
	}
	return g
}

// Contains reports whether a cell is within the grid's edges.
func (g *Grid) Contains(at Point) bool {
	return uint(at.X) < uint(g.shape.Columns) && uint(at.Y) < uint(g.shape.Rows)
}

// Known reports whether this world has a cell. A server's client has those of
// the chunks in its interest.
func (g *Grid) Known(at Point) bool { return g.chunk(at) != nil }

// At returns a cell, with any Edit that waits to be made. One that is not Known
// is Config.Outside.
func (g *Grid) At(at Point) Cell {
	chunk := g.chunk(at)
	if chunk == nil {
		return g.shape.Outside
	}
	var latest *edit
	for _, e := range g.listEdits() {
		if !e.Made && e.point() == at && (latest == nil || compareEdits(*e, *latest) > 0) {
			latest = e
		}
	}
	if latest != nil {
		return latest.Cell
	}
	return chunk.Cells[offset(at)]
}

// Solid reports whether a cell stops bodies and shots.
func (g *Grid) Solid(at Point) bool { return g.shape.solid[g.At(at)] }

// Set changes a cell, and reports whether it is in the grid. It belongs to Rules.
func Set(c *foretick.Context, at Point, cell Cell) bool {
	c.RequirePhase("grid.Set", foretick.Rules)
	g := Of(c.World())
	chunk := g.chunk(at)
	if chunk != nil && chunk.Cells[offset(at)] != cell {
		ecs.Get[Chunk](c.World(), g.slot(at).entity).Cells[offset(at)] = cell
		g.revision++
	}
	return chunk != nil
}

// Revision goes up whenever Rules change a cell. It is for a scratch resource
// that they derive from the grid, such as a flow field, to know that it is
// stale. It starts again when those are dropped, so keep it nowhere else.
func (g *Grid) Revision() int { return g.revision }

// Locate returns the cell that a position lies in, which may be outside the grid.
func (g *Grid) Locate(pos geom.Vec2) Point {
	return Point{g.index(pos.X - g.shape.Origin.X), g.index(pos.Y - g.shape.Origin.Y)}
}

// Center returns the middle of a cell.
func (g *Grid) Center(at Point) geom.Vec2 {
	return geom.Vec2{X: float64(at.X) + 0.5, Y: float64(at.Y) + 0.5}.Scale(g.shape.Side).Add(g.shape.Origin.XY())
}

// Box returns the space that a cell fills when it is solid.
func (g *Grid) Box(at Point) geom.Box {
	s := g.shape
	corner := func(x, y int) geom.Vec2 {
		return geom.Vec2{X: float64(x), Y: float64(y)}.Scale(s.Side).Add(s.Origin.XY())
	}
	return geom.Box{Min: corner(at.X, at.Y).WithZ(s.Origin.Z), Max: corner(at.X+1, at.Y+1).WithZ(s.Origin.Z + s.Height)}
}

// index is the cell at a distance from the origin. The limits keep the conversion
// the same on every platform, NaN included.
func (g *Grid) index(distance float64) int {
	if i := math.Floor(distance / g.shape.Side); i > -1<<30 {
		return int(min(i, 1<<30))
	}
	return -1 << 30
}

func offset(at Point) int { return at.Y%ChunkSide*ChunkSide + at.X%ChunkSide }

func (g *Grid) slot(at Point) *slot { return &g.slots[at.Y/ChunkSide*g.shape.across+at.X/ChunkSide] }

func (g *Grid) chunk(at Point) *Chunk {
	if !g.Contains(at) {
		return nil
	}
	s := g.slot(at)
	if now := g.world.Structure() + 1; s.at != now {
		if s.at, s.chunk = now, (*Chunk)(g.world.Peek(store.Entity(s.entity), g.chunkType)); s.chunk == nil {
			g.listChunks()
		}
	}
	return s.chunk
}

func (g *Grid) listChunks() {
	now := g.world.Structure() + 1
	if g.chunksAt == now {
		return
	}
	g.chunksAt = now
	each(g.world, g.chunkType, func(e ecs.Entity, chunk *Chunk) {
		if at := (Point{int(chunk.X) * ChunkSide, int(chunk.Y) * ChunkSide}); g.Contains(at) {
			*g.slot(at) = slot{e, chunk, now}
		}
	})
}

func (g *Grid) listEdits() []*edit {
	if now := g.world.Structure() + 1; g.editsAt != now {
		g.editsAt, g.edits = now, g.edits[:0]
		each(g.world, g.editType, func(_ ecs.Entity, e *edit) { g.edits = append(g.edits, e) })
	}
	return g.edits
}

func each[T any](w *store.World, c *store.Component, visit func(ecs.Entity, *T)) {
	for _, t := range w.Tables() {
		if col := t.Column(c); col != nil && !t.Local() {
			for row, e := range t.Entities {
				visit(ecs.Entity(e), (*T)(col.At(row)))
			}
		}
	}
}
