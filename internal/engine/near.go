package engine

import (
	"math"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/revision"
	"github.com/foretick/foretick/internal/store"
)

// A write through a pointer leaves no trace, and to compare every Transform on each call
// would cost the whole world. So the index goes by the log of which were handed out, looks
// again at the last few in case their pointers are still held, and searches a little wider
// than it was asked to, by where things now are.
const (
	nearCell  = 16 // metres
	nearSlack = 4  // metres
	heldLoans = 64
)

// A NearIndex is a hash grid whose buckets are chains through items, counted from 1.
type NearIndex struct {
	system  *System
	version uint32
	loans   uint64 // how many it has followed
	side    float64
	heads   []int32
	items   []nearItem
	// bySlot and byKey give each entity's item, counted from 1.
	bySlot []int32
	byKey  map[store.Entity]int32
	// held is a ring of the latest loans, whose pointers are good while the world keeps its structure.
	held      [heldLoans]loan
	lent      int
	structure uint64
}

type loan struct {
	entity store.Entity
	at     *Transform
	pos    geom.Vec3
}

type nearItem struct {
	entity store.Entity // zero once it has moved to another cell
	pos    geom.Vec3
	cell   [2]int32
	next   int32
}

// Near appends to list, in order of id, the entities within radius of pos.
func (x *NearIndex) Near(l *Loop, pos geom.Vec3, radius float64, list []store.Entity) []store.Entity {
	// Stored replays have it see the world as it was at a system's first call.
	fresh := l.Def.Revision >= revision.FreshNear
	current := x.version == l.World.Version() && x.system == l.Running
	if current && fresh {
		current = x.follow(l)
	}
	if !current {
		x.build(l)
	}
	start, reach := len(list), radius
	if fresh {
		reach += float64(nearSlack * l.Def.Scale)
	}
	x.visit(pos, reach, func(it *nearItem) {
		at, alive := it.pos, l.World.Alive(it.entity)
		if fresh {
			at, alive = l.placeOf(it.entity)
		}
		if alive && at.Sub(pos).LenSq() <= float64(radius*radius) {
			list = append(list, it.entity)
		}
	})
	slices.Sort(list[start:])
	return list
}

func (l *Loop) placeOf(e store.Entity) (geom.Vec3, bool) {
	if t := (*Transform)(l.World.Peek(e, l.Transform)); t != nil {
		return t.Pos, true
	}
	return geom.Vec3{}, false
}

// visit calls f for each item within reach of pos.
func (x *NearIndex) visit(pos geom.Vec3, reach float64, f func(*nearItem)) {
	try := func(it *nearItem) {
		if it.entity != 0 && it.pos.Sub(pos).LenSq() <= float64(reach*reach) {
			f(it)
		}
	}
	lo, hi := x.cell(pos.X-reach, pos.Y-reach), x.cell(pos.X+reach, pos.Y+reach)
	if cells := (float64(hi[0]) - float64(lo[0]) + 1) * (float64(hi[1]) - float64(lo[1]) + 1); cells > float64(len(x.items)) {
		for i := range x.items {
			try(&x.items[i])
		}
		return
	}
	for at := lo; at[0] <= hi[0]; at[0]++ {
		for at[1] = lo[1]; at[1] <= hi[1]; at[1]++ {
			for i := x.heads[x.bucket(at)]; i != 0; i = x.items[i-1].next {
				if x.items[i-1].cell == at {
					try(&x.items[i-1])
				}
			}
		}
	}
}

func (x *NearIndex) cell(px, py float64) [2]int32 {
	along := func(v float64) int32 {
		v = math.Floor(v / x.side)
		if v > -1<<30 {
			return int32(min(v, 1<<30))
		}
		return -1 << 30
	}
	return [2]int32{along(px), along(py)}
}

func (x *NearIndex) bucket(cell [2]int32) uint32 {
	return (uint32(cell[0])*0x9e3779b1 + uint32(cell[1])*0x85ebca77) >> 7 % uint32(len(x.heads))
}

func (x *NearIndex) build(l *Loop) {
	w := l.World
	x.system, x.version, x.side = l.Running, w.Version(), nearCell*l.Def.Scale
	buckets := w.Len() + 1
	x.items, x.heads = x.items[:0], slices.Grow(x.heads[:0], buckets)[:buckets]
	clear(x.heads)
	clear(x.bySlot)
	clear(x.byKey)
	for _, t := range w.Tables() {
		if col := t.Column(l.Transform); col != nil && !t.Local() {
			for row, e := range t.Entities {
				x.add(e, (*Transform)(col.At(row)).Pos)
			}
		}
	}
	// What was lent before this system began differs between machines, and is written no more.
	w.LogQueries(func([]store.Entity, unsafe.Pointer) {})
	count := w.Loans().Count
	x.loans, x.lent, x.structure = max(l.firstLoan, count-min(count, heldLoans)), 0, w.Structure()
	x.takeLoans(l)
}

func (x *NearIndex) add(e store.Entity, pos geom.Vec3) {
	cell := x.cell(pos.X, pos.Y)
	head := &x.heads[x.bucket(cell)]
	x.items = append(x.items, nearItem{e, pos, cell, *head})
	*head = int32(len(x.items))
	if store.IsKey(e) || x.slotTaken(e) {
		if x.byKey == nil {
			x.byKey = map[store.Entity]int32{}
		}
		x.byKey[e] = *head
		return
	}
	for int(store.Index(e)) >= len(x.bySlot) {
		x.bySlot = append(x.bySlot, 0)
	}
	x.bySlot[store.Index(e)] = *head
}

// slotTaken reports whether another entity has e's slot, as one that a client still draws may.
func (x *NearIndex) slotTaken(e store.Entity) bool {
	slot := int(store.Index(e))
	return slot < len(x.bySlot) && x.bySlot[slot] != 0 && x.items[x.bySlot[slot]-1].entity != 0
}

// find is nil if the entity has no item.
func (x *NearIndex) find(e store.Entity) *nearItem {
	if slot := uint(store.Index(e)); slot < uint(len(x.bySlot)) {
		if i := x.bySlot[slot]; i != 0 && x.items[i-1].entity == e {
			return &x.items[i-1]
		}
	}
	if i := x.byKey[e]; i != 0 && x.items[i-1].entity == e {
		return &x.items[i-1]
	}
	return nil
}

// follow takes in what may have been written since the last call. It is false if the index
// must be built again.
func (x *NearIndex) follow(l *Loop) bool {
	x.checkHeld(l)
	l.World.LogQueries(func(run []store.Entity, first unsafe.Pointer) {
		for i, t := range unsafe.Slice((*Transform)(first), len(run)) {
			x.move(run[i], t.Pos)
		}
	})
	return x.takeLoans(l) && len(x.items) <= 2*len(x.heads)
}

func (x *NearIndex) checkHeld(l *Loop) {
	held := x.held[:min(x.lent, heldLoans)]
	if x.structure != l.World.Structure() {
		for _, h := range held {
			if pos, placed := l.placeOf(h.entity); placed {
				x.move(h.entity, pos)
			}
		}
		x.lent, x.structure = 0, l.World.Structure()
		return
	}
	for i := range held {
		if h := &held[i]; h.at.Pos != h.pos {
			h.pos = h.at.Pos
			x.move(h.entity, h.pos)
		}
	}
}

// takeLoans is false if the log has forgotten some.
func (x *NearIndex) takeLoans(l *Loop) bool {
	for loans := l.World.Loans(); x.loans < loans.Count; x.loans++ {
		e, remembered := loans.At(x.loans)
		if !remembered {
			return false
		}
		e = l.World.Resolve(e)
		if at := (*Transform)(l.World.Peek(e, l.Transform)); at != nil && !store.IsLocal(e) {
			x.move(e, at.Pos)
			x.held[x.lent%heldLoans] = loan{e, at, at.Pos}
			x.lent++
		}
	}
	return true
}

func (x *NearIndex) move(e store.Entity, pos geom.Vec3) {
	switch it := x.find(e); {
	case store.IsLocal(e):
	case it == nil:
		x.add(e, pos)
	case it.pos == pos:
	case it.cell == x.cell(pos.X, pos.Y):
		it.pos = pos
	default:
		it.entity = 0
		x.add(e, pos)
	}
}
