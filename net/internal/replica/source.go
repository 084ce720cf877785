package replica

import (
	"math"
	"reflect"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A Source is the server's world as states, made once per send for all clients.
type Source struct {
	coder   *coder
	loop    *engine.Loop
	profile foretick.Profile
	rates   *Rates
	ranges  ranges

	tick, previous engine.Tick
	version        uint32
	structure      uint64
	items          []item // by entity index
	kinds          map[*store.Table]*kind
	dirty          []bool // by row of the table being read

	everywhere cell // what is seen from any distance
	grid       map[[2]int32]*cell
	owned      map[engine.PlayerID][]uint32
	children   []uint32 // whatever has a parent

	dead []store.Entity // since the send before

	childOf   *store.Component
	transform *engine.ComponentDef
	poses     [2]engine.Transform
	draft     draft
	queue     queue
}

// A kind is what the rows of one table have in common.
type kind struct {
	shapes                                                   *[2]*shape
	always, critical, encounter, scheduled, secret, foreseen bool
	keyed, child, follows                                    bool
	columns                                                  []*store.Column
}

type item struct {
	entity          store.Entity // zero for an empty slot
	kind            *kind
	public, private *state
	owner           engine.PlayerID
	// parent is zero if it has none. secret says that an ancestor is for its keeper alone.
	parent store.Entity
	secret bool
	keeper engine.PlayerID
	placed bool
	pos    geom.Vec3
	cell   *cell
	member int         // its position in the cell
	seen   engine.Tick // the last send that found it while looking for the dead
}

// A cell is one square of the spatial index.
type cell struct {
	key     [2]int32
	members []spot
	changed []spot // as of tick: what changed in it, or left it
	tick    engine.Tick
}

// A spot is enough of an item to pass it over without fetching it.
type spot struct {
	index uint32
	x, y  float32 // from the cell's corner
}

func (c *cell) note(at spot, tick engine.Tick) {
	if c.tick != tick {
		c.tick, c.changed = tick, c.changed[:0]
	}
	c.changed = append(c.changed, at)
}

// NewSource reads l's world. With profile set it counts where the bits go.
func NewSource(l *engine.Loop, p foretick.Profile, profile bool) *Source {
	rates := newRates(p)
	return &Source{
		coder: newCoder(newCatalog(l), rates, profile), loop: l, profile: p, rates: rates, ranges: newRanges(p, l.Def.Scale),
		childOf:   store.ComponentOf[store.ChildOf](l.World),
		transform: l.Def.Component(reflect.TypeFor[engine.Transform]()),
		kinds:     map[*store.Table]*kind{}, grid: map[[2]int32]*cell{}, owned: map[engine.PlayerID][]uint32{},
	}
}

func has[T any](l *engine.Loop, t *store.Table) bool {
	return t.Column(l.Def.Component(reflect.TypeFor[T]()).Store) != nil
}

func (s *Source) kindOf(t *store.Table) *kind {
	k := s.kinds[t]
	if k == nil {
		l := s.loop
		k = &kind{
			shapes: s.coder.shapesOf(t), always: has[engine.AlwaysRelevant](l, t), critical: has[engine.MissionCritical](l, t),
			encounter: has[engine.InEncounter](l, t), scheduled: has[engine.OnSchedule](l, t), secret: has[engine.OwnerOnly](l, t),
			foreseen: has[engine.AlwaysPredicted](l, t), keyed: has[engine.SpawnKey](l, t),
			child: has[store.ChildOf](l, t), follows: has[store.ChildOf](l, t) && !has[engine.Transform](l, t),
		}
		for _, p := range k.shapes[0].parts {
			k.columns = append(k.columns, t.Column(p.def.Store))
		}
		s.kinds[t] = k
	}
	return k
}

// Update takes in what has changed. The loop must be at a tick on which to send.
func (s *Source) Update() { s.UpdateAs(s.loop.Tick) }

// UpdateAs is Update under another tick, for a world that has ended between two sends.
func (s *Source) UpdateAs(tick engine.Tick) {
	w := s.loop.World
	s.previous, s.tick, s.dead = s.tick, tick, s.dead[:0]
	restructured := w.Structure() != s.structure
	for _, t := range w.Tables() {
		if len(t.Entities) > 0 && !t.Local() {
			s.readTable(t, restructured)
		}
	}
	if restructured {
		s.children = s.children[:0]
		for i := range s.items {
			if it := &s.items[i]; it.entity != 0 && it.seen != s.tick {
				s.remove(uint32(i))
			} else if it.entity != 0 && it.kind.child {
				s.children = append(s.children, uint32(i))
			}
		}
	}
	s.placeFollowers()
	s.inheritSecrecy()
	s.version, s.structure = w.Version(), w.Structure()
}

func (s *Source) readTable(t *store.Table, restructured bool) {
	k, rows, some := s.kindOf(t), len(t.Entities), restructured
	s.dirty = slices.Grow(s.dirty[:0], rows)[:rows]
	for _, col := range k.columns {
		if stamps := col.Stamps(s.version); stamps != nil {
			some = true
			for row, stamp := range stamps[:rows] {
				s.dirty[row] = s.dirty[row] || stamp > s.version
			}
		}
	}
	for row := 0; some && row < rows; row++ {
		e := t.Entities[row]
		if missing := int(store.Index(e)) + 1 - len(s.items); missing > 0 {
			s.items = append(s.items, make([]item, missing)...)
		}
		it := &s.items[store.Index(e)]
		if it.seen = s.tick; s.dirty[row] || it.entity != e || it.kind != k {
			s.dirty[row] = false
			s.readRow(it, k, t, row)
		}
	}
}

func (s *Source) readRow(it *item, k *kind, t *store.Table, row int) {
	e := t.Entities[row]
	var owner engine.PlayerID
	if col := t.Column(s.loop.Owner); col != nil {
		owner = (*engine.Owner)(col.At(row)).Player
	}
	if it.owner != owner {
		s.own(store.Index(e), owner)
	}
	changed := it.kind != k
	if it.entity != 0 && it.entity != e {
		s.dead = append(s.dead, it.entity)
	}
	it.entity, it.kind = e, k
	if col := t.Column(s.childOf); col != nil {
		it.parent = (*store.ChildOf)(col.At(row)).Parent
	} else {
		it.parent, it.secret = 0, false
	}
	changed = s.replace(&it.public, k.shapes[0].capture(t, row)) || changed
	if owner != 0 || k.foreseen {
		changed = s.replace(&it.private, k.shapes[1].capture(t, row)) || changed
	} else if it.private != nil {
		s.replace(&it.private, nil)
	}
	if col := t.Column(s.loop.Transform); col != nil {
		it.placed, it.pos = true, (*engine.Transform)(col.At(row)).Pos
	} else if !k.follows {
		it.placed = false
	}
	if changed {
		s.place(store.Index(e))
	}
}

// replace reports whether the state differs from the one that it keeps.
func (s *Source) replace(kept **state, st *state) bool {
	if equal(*kept, st) {
		st.release()
		return false
	}
	if *kept != nil {
		(*kept).until = s.previous
		(*kept).release()
	}
	*kept = st
	return true
}

func (s *Source) own(index uint32, owner engine.PlayerID) {
	it := &s.items[index]
	if it.owner == owner {
		return
	}
	if list := slices.DeleteFunc(s.owned[it.owner], func(i uint32) bool { return i == index }); len(list) > 0 {
		s.owned[it.owner] = list
	} else {
		delete(s.owned, it.owner)
	}
	if it.owner = owner; owner != 0 {
		s.owned[owner] = append(s.owned[owner], index)
	}
}

func (s *Source) remove(index uint32) {
	it := &s.items[index]
	s.dead = append(s.dead, it.entity)
	s.own(index, 0)
	s.replace(&it.public, nil)
	s.replace(&it.private, nil)
	s.leave(index)
	*it = item{}
}

func (s *Source) placeFollowers() {
	for _, index := range s.children {
		it := &s.items[index]
		if !it.kind.follows {
			continue
		}
		placed, pos := false, geom.Vec3{}
		if parent := s.item(it.parent); parent != nil {
			placed, pos = parent.placed && !parent.kind.always, parent.pos
		}
		if placed != it.placed || pos != it.pos {
			it.placed, it.pos = placed, pos
			s.place(index)
		}
	}
}

// ancestor returns the nearest of an item's for which holds is true, or nil.
func (s *Source) ancestor(it *item, holds func(*item) bool) *item {
	// Parents may form a ring, which the slower of two walkers finds.
	behind := it
	for steps := 1; ; steps++ {
		it = s.item(it.parent)
		if it == nil || holds(it) {
			return it
		}
		if it == behind {
			return nil
		}
		if steps%2 == 0 {
			behind = s.item(behind.parent)
		}
	}
}

// inheritSecrecy keeps what hangs from an OwnerOnly entity for that entity's owner.
func (s *Source) inheritSecrecy() {
	for _, index := range s.children {
		it := &s.items[index]
		secret, keeper := false, engine.PlayerID(0)
		if above := s.ancestor(it, func(above *item) bool { return above.kind.secret }); above != nil {
			secret, keeper = true, above.owner
		}
		if secret != it.secret || keeper != it.keeper {
			it.secret, it.keeper = secret, keeper
			s.place(index)
		}
	}
}

// item is nil unless e was alive at the last update.
func (s *Source) item(e store.Entity) *item {
	if i := int(store.Index(e)); e != 0 && i >= 0 && i < len(s.items) && s.items[i].entity == e {
		return &s.items[i]
	}
	return nil
}

func (s *Source) cellKey(x, y float64) [2]int32 {
	along := func(v float64) int32 { return int32(geom.Clamp(math.Floor(v/s.ranges.cell), -1<<30, 1<<30)) }
	return [2]int32{along(x), along(y)}
}

// place puts an item in its cell, and notes there that it changed.
func (s *Source) place(index uint32) {
	it, to := &s.items[index], &s.everywhere
	if it.placed && !it.kind.always && s.ranges.interest > 0 {
		key := s.cellKey(it.pos.X, it.pos.Y)
		if to = it.cell; to == nil || to == &s.everywhere || to.key != key {
			if to = s.grid[key]; to == nil {
				to = &cell{key: key}
				s.grid[key] = to
			}
		}
	}
	if to != it.cell {
		s.leave(index)
		it.cell, it.member, to.members = to, len(to.members), append(to.members, spot{})
		s.sweep()
	}
	at := spot{index, float32(it.pos.X - float64(to.key[0])*s.ranges.cell), float32(it.pos.Y - float64(to.key[1])*s.ranges.cell)}
	to.members[it.member] = at
	to.note(at, s.tick)
}

func (s *Source) leave(index uint32) {
	it := &s.items[index]
	if c := it.cell; c != nil {
		last := c.members[len(c.members)-1]
		c.members[it.member], s.items[last.index].member = last, it.member
		c.members, it.cell = c.members[:len(c.members)-1], nil
		c.note(spot{index: index}, s.tick)
	}
}

// sweep keeps things that fly off for ever from leaving a trail of empty cells.
func (s *Source) sweep() {
	if len(s.grid) < 2*len(s.items)+1024 {
		return
	}
	for key, c := range s.grid {
		if len(c.members) == 0 && c.tick != s.tick {
			delete(s.grid, key)
		}
	}
}
