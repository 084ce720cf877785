// Package grid is a world of cells that can change: walls to dig, blocks to
// place. It is stored in chunks, which are ordinary entities, so it follows
// interest, rolls back and is saved, and only the cells that change are sent.
// Its solid cells stop walkers and shots.
package grid

import (
	"cmp"
	"fmt"
	"math"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/components"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/revision"
)

// The systems that Install adds.
const (
	// FillSystem (Start) makes each chunk that a save has not brought.
	FillSystem = "grid-fill"
	// ExpireSystem (Simulate) forgets edits that the chunks have had time to show.
	ExpireSystem = "grid-expire"
	// EditSystem (Rules, before commands) makes or refuses this tick's edits.
	EditSystem = "grid-edit"
)

// ChunkSide is how many cells lie along a chunk's edge.
const ChunkSide = 16

// maxSide, in cells, bounds a grid at 17 MB.
const maxSide = 4096

// A Cell is what fills one square. The game gives the values their meaning.
type Cell uint8

// A Point names a cell by its column and row, from 0.
type Point struct{ X, Y int }

// Add returns p moved by q.
func (p Point) Add(q Point) Point { return Point{p.X + q.X, p.Y + q.Y} }

// A Chunk is the component that holds a square of cells. Its entity has a
// Transform at its centre, by which interest judges it.
type Chunk struct {
	// X and Y count chunks.
	X, Y uint8 `net:"snap"`
	// Cells runs row by row.
	Cells [ChunkSide * ChunkSide]Cell `net:"snap"`
}

// Config describes a game's grid. Lengths are in the game's units.
type Config struct {
	// Columns and Rows count its cells, up to 4,096 each.
	Columns, Rows int
	// Origin is the corner of cell 0, 0. Solid cells stand on its Z.
	Origin geom.Vec3
	// Side is a cell's width, 1 m by default, and Height a solid cell's, 3 m.
	Side, Height float64
	// Solid says which cells stop bodies and shots. By default all but zero do.
	Solid func(Cell) bool
	// Outside is what lies beyond the edge, and in a chunk that a client has not
	// been sent. If it is solid, the grid has a wall around it.
	Outside Cell
	// Fill gives each cell its first value, in the Start phase. The default is zero.
	Fill func(c *foretick.Context, at Point) Cell
	// OnEdit is called in Rules for each Edit that would change a cell, and
	// reports whether it may. It is the place to check a claim, or pay out ore.
	OnEdit func(c *foretick.Context, by foretick.PlayerID, at Point, from, to Cell) bool
}

// A shape is a Config with its defaults, as each world's static resource.
type shape struct {
	Config
	solid        [256]bool
	across, down int     // chunks
	skin         float64 // how far Slide keeps from a wall
}

// Install gives a game its grid. Call it after level.Install, or whatever else
// sets the world's collider, since the grid adds itself to that.
func Install(g *foretick.Game, c Config) {
	if g.HasSystem(FillSystem) {
		panic("grid: Install was called twice; a game has one grid")
	}
	if min(c.Columns, c.Rows) < 1 || max(c.Columns, c.Rows) > maxSide {
		panic(fmt.Sprintf("grid: the grid is %d by %d cells; Columns and Rows must be from 1 to %d", c.Columns, c.Rows, maxSide))
	}
	c.Side, c.Height = cmp.Or(c.Side, g.Scale()), cmp.Or(c.Height, 3*g.Scale())
	if !(min(c.Side, c.Height) > 0) || math.IsInf(c.Side+c.Height, 0) {
		panic(fmt.Sprintf("grid: Side is %v and Height %v; both must be positive and finite", c.Side, c.Height))
	}
	s := &shape{Config: c, across: (c.Columns-1)/ChunkSide + 1, down: (c.Rows-1)/ChunkSide + 1, skin: g.Scale() / 256}
	for i := range s.solid {
		if s.solid[i] = i != 0; c.Solid != nil {
			s.solid[i] = c.Solid(Cell(i))
		}
	}
	foretick.Replicate[Chunk](g)
	foretick.Replicate[edit](g)
	foretick.NeverSaveEntitiesWith[edit](g)
	g.OnImport(replaceChunks)
	foretick.AddStatic(g, s, fmt.Append(nil, c.Columns, c.Rows, c.Origin, c.Side, c.Height, c.Outside, s.solid))
	g.OnLoad(func(c *foretick.Context) error {
		components.SetCollider(c.World(), layered{components.Collider(c.World()), c.World()})
		return nil
	})
	g.AddSystem(foretick.Start, FillSystem, fill, foretick.Before(g.Systems(foretick.Start)...))
	g.AddSystem(foretick.Simulate, ExpireSystem, expire)
	g.AddSystem(foretick.Rules, EditSystem, commit, foretick.Before(foretick.CommandsSystem))
}

func fill(c *foretick.Context) {
	w := c.World()
	if _, ours := components.Collider(w).(layered); !ours {
		panic("grid: the world's collider was replaced, so the grid would stop nothing; call grid.Install after level.Install")
	}
	g := Of(w)
	var missing []Point
	for i := range g.slots {
		if corner := (Point{i % g.shape.across * ChunkSide, i / g.shape.across * ChunkSide}); g.chunk(corner) == nil {
			missing = append(missing, corner)
		}
	}
	for _, corner := range missing {
		chunk := Chunk{X: uint8(corner.X / ChunkSide), Y: uint8(corner.Y / ChunkSide)}
		for i := range chunk.Cells {
			if at := corner.Add(Point{i % ChunkSide, i / ChunkSide}); g.shape.Fill != nil && g.Contains(at) {
				chunk.Cells[i] = g.shape.Fill(c, at)
			}
		}
		e := c.Spawn(0)
		ecs.Set(w, e, chunk)
		ecs.Set(w, e, foretick.Transform{Pos: g.Box(corner.Add(Point{ChunkSide / 2, ChunkSide / 2})).Min})
	}
}

// replaceChunks despawns each chunk for whose place a save has brought another.
func replaceChunks(c *foretick.Context, imported []ecs.Entity) {
	if revision.Of(c.World()) < revision.ImportedChunks {
		return
	}
	w, newest := c.World(), map[[2]uint8]ecs.Entity{}
	for _, e := range imported {
		if chunk := ecs.Get[Chunk](w, e); chunk != nil {
			newest[[2]uint8{chunk.X, chunk.Y}] = e
		}
	}
	if len(newest) == 0 {
		return
	}
	for q := ecs.NewFilter1[Chunk](w).Read(); q.Next(); {
		if e, brought := newest[[2]uint8{q.Get().X, q.Get().Y}]; brought && e != q.Entity() {
			w.Despawn(q.Entity())
		}
	}
	Of(w).revision++
}
