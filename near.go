package foretick

import (
	"math"
	"slices"

	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
)

// nearCell is the side of the index's squares, in metres.
const nearCell = 16

// Near appends to list, in order of id, the simulation entities whose Transform
// is within radius of pos, in the game's units. A predicting client finds those
// that it has been sent.
//
// A system's first call indexes the world as it then is. Its later calls cost
// only what is near, and do not see what it has moved or spawned since.
func (c *Context) Near(pos geom.Vec3, radius float64, list []ecs.Entity) []ecs.Entity {
	x := ecs.Scratch[nearIndex](c.World())
	x.refresh(c.loop())
	start := len(list)
	take := func(i int32) {
		if it := &x.items[i]; it.pos.Sub(pos).LenSq() <= float64(radius*radius) && c.World().Alive(it.entity) {
			list = append(list, it.entity)
		}
	}
	lo, hi := x.cell(pos.X-radius, pos.Y-radius), x.cell(pos.X+radius, pos.Y+radius)
	if cells := (float64(hi[0]) - float64(lo[0]) + 1) * (float64(hi[1]) - float64(lo[1]) + 1); cells > float64(len(x.items)) {
		for i := range x.items {
			take(int32(i))
		}
	} else {
		for at := lo; at[0] <= hi[0]; at[0]++ {
			for at[1] = lo[1]; at[1] <= hi[1]; at[1]++ {
				for i := x.heads[x.bucket(at)]; i != 0; i = x.items[i-1].next {
					if x.items[i-1].cell == at {
						take(i - 1)
					}
				}
			}
		}
	}
	slices.Sort(list[start:])
	return list
}

// A nearIndex is a hash grid whose buckets are chains through items, counted from 1.
type nearIndex struct {
	system  *engine.System
	version uint32
	side    float64
	heads   []int32
	items   []nearItem
}

type nearItem struct {
	entity ecs.Entity
	pos    geom.Vec3
	cell   [2]int32
	next   int32
}

func (x *nearIndex) cell(px, py float64) [2]int32 {
	along := func(v float64) int32 {
		if v = math.Floor(v / x.side); v > -1<<30 {
			return int32(min(v, 1<<30))
		}
		return -1 << 30
	}
	return [2]int32{along(px), along(py)}
}

func (x *nearIndex) bucket(cell [2]int32) uint32 {
	return (uint32(cell[0])*0x9e3779b1 + uint32(cell[1])*0x85ebca77) >> 7 % uint32(len(x.heads))
}

func (x *nearIndex) refresh(l *engine.Loop) {
	if x.version == l.World.Version() && x.system == l.Running {
		return
	}
	x.system, x.version, x.side, x.items = l.Running, l.World.Version(), nearCell*l.Def.Scale, x.items[:0]
	for _, t := range l.World.Tables() {
		if col := t.Column(l.Transform); col != nil && !t.Local() {
			for row, e := range t.Entities {
				pos := (*Transform)(col.At(row)).Pos
				x.items = append(x.items, nearItem{entity: e, pos: pos, cell: x.cell(pos.X, pos.Y)})
			}
		}
	}
	x.heads = slices.Grow(x.heads[:0], len(x.items)+1)[:len(x.items)+1]
	clear(x.heads)
	for i := range x.items {
		head := &x.heads[x.bucket(x.items[i].cell)]
		x.items[i].next, *head = *head, int32(i+1)
	}
}
