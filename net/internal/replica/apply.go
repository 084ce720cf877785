package replica

import (
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// Apply writes to the world the newest state of all that is not predicted. What is drawn late
// comes and goes when the view reaches its first sample and its last.
func (m *Mirror) Apply() { m.apply(m.viewTick()) }

// ApplyAll is Apply for a world that has ended, and so waits for no view.
func (m *Mirror) ApplyAll() { m.apply(math.MaxUint32) }

func (m *Mirror) apply(view engine.Tick) {
	for i := 0; m.untimed && i < len(m.listed); i++ {
		if st := m.listed[i]; !st.timed && st.current {
			m.time(st, 0)
		}
	}
	m.untimed = false
	waiting, wrote := m.listed[:0], false
	for _, st := range m.listed {
		switch {
		case st.own || !st.current:
		case st.left != 0 && view >= st.until:
			m.vanish(st)
			wrote = true
		case view < st.from:
			waiting = append(waiting, st)
			continue
		default:
			wrote = m.show(st) || wrote
			if st.left != 0 {
				waiting = append(waiting, st)
				continue
			}
		}
		st.listed = false
		if !st.current {
			m.recycle(st)
		}
	}
	m.listed = waiting
	if wrote {
		m.loop.World.Advance()
	}
}

// familyDepth is how many ancestors a child's coming and going is fitted to. It also ends a ring.
const familyDepth = 16

// time keeps a child from being there before its parent, or after it. One with no place of its
// own stays for as long.
func (m *Mirror) time(st *stay, depth int) {
	st.timed = true
	parent := m.parentOf(st)
	if parent == nil || depth == familyDepth {
		return
	}
	if !parent.timed {
		m.time(parent, depth+1)
	}
	if st.applied == 0 {
		st.from = max(st.from, parent.from)
	}
	switch {
	case st.left == 0 || parent.left == 0 || parent.left > st.left:
	case st.newest().shape.placed:
		st.until = min(st.until, parent.until)
	default:
		st.until = parent.until
	}
}

func (m *Mirror) parentOf(st *stay) *stay {
	newest := st.newest()
	if link := newest.shape.segment(m.childOf); link != nil {
		return m.find(store.Entity(newest.lanes[link.first]))
	}
	return nil
}

// Hasten has an entity that is drawn late appear at the next Apply, with its ancestors.
func (m *Mirror) Hasten(e store.Entity) {
	st := m.find(e)
	for depth := 0; st != nil && st.applied == 0 && depth <= familyDepth; depth++ {
		st.from = 0
		st = m.parentOf(st)
	}
}

func (m *Mirror) vanish(st *stay) {
	m.loop.World.Despawn(st.entity)
	m.unlink(st)
	known := &m.byIndex[store.Index(st.entity)]
	known.vanished, known.leftAt = store.Generation(st.entity), st.left
}

// show makes the world hold a stay's newest sample, and reports whether it had to write.
func (m *Mirror) show(st *stay) bool {
	newest := st.newest()
	if newest.send == st.applied {
		return false
	}
	switch {
	case st.shown != newest.shape:
		m.write(st.entity, newest.row)
	case len(newest.shape.segments) == 1 && len(newest.lanes) <= slabLanes:
		seg := &newest.shape.segments[0]
		if value := m.loop.World.Get(st.entity, seg.def.Store); value != nil {
			newest.write(seg, value)
		}
	default:
		m.update(st.entity, newest.row, st.exactly(st.applied))
	}
	st.applied, st.shown = newest.send, newest.shape
	return true
}

// update writes the components in which a row differs from old, which the world holds, or all
// of them if that is nil.
func (m *Mirror) update(e store.Entity, r row, old *sample) {
	for k := range r.shape.segments {
		seg := &r.shape.segments[k]
		if old != nil && slices.Equal(r.lanes[seg.first:seg.end], old.lanes[seg.first:seg.end]) {
			continue
		}
		if value := m.loop.World.Get(e, seg.def.Store); value != nil {
			r.write(seg, value)
		}
	}
}

// write makes the entity exist and hold a row, and nothing else that is replicated.
func (m *Mirror) write(e store.Entity, r row) {
	w := m.loop.World
	add, remove := r.shape.mask, m.replicated
	remove.Set(m.loop.Predicted)
	if r.shape.predicted() {
		add.Set(m.loop.Predicted)
	}
	if w.Alive(e) {
		w.Reshape(e, add, remove)
	} else {
		w.InsertWith(e, add)
	}
	for i := range r.shape.segments {
		p := &r.shape.segments[i]
		value := w.Get(e, p.def.Store)
		clear(p.def.Bytes(value))
		r.write(p, value)
	}
}

// Interpolated implements engine.Remote.
func (m *Mirror) Interpolated(e store.Entity, c *engine.ComponentDef, dst unsafe.Pointer) bool {
	st := m.find(e)
	return st != nil && st.draw(st.len(), m.View, st.resumed, m.rates, c, dst, m.spares[c.Index])
}

// Tier implements engine.Remote.
func (m *Mirror) Tier(e store.Entity) engine.Tier {
	if st := m.find(e); st != nil {
		return st.newest().pace.tier
	}
	return engine.Critical
}

// Clearance is how much of e the client is sent.
func (m *Mirror) Clearance(e store.Entity) schema.Clearance {
	if st := m.find(e); st != nil {
		return clearance(st.newest().shape.form)
	}
	return schema.Anyone
}

// Reported implements engine.Remote.
func (m *Mirror) Reported(e store.Entity, c *engine.ComponentDef, dst unsafe.Pointer) bool {
	st := m.find(e)
	if st == nil || st.left != 0 && st.own {
		return false
	}
	p := st.newest().shape.segment(c)
	if p != nil {
		st.newest().write(p, dst)
	}
	return p != nil
}

// Delay is how much later than the view an entity is drawn as it was on a tick. It is zero for
// one that had by then been drawn to rest.
func (m *Mirror) Delay(e store.Entity, tick engine.Tick) engine.Tick {
	st := m.find(e)
	switch {
	case st == nil:
	case st.left != 0:
		return st.until - min(st.until, m.rates.tickOf(st.left))
	case m.rates.shown(st.newest()) >= tick:
		return engine.Tick(st.newest().pace.extra)
	}
	return 0
}

// Awaits reports whether e, which an event of that tick names, may yet appear.
func (m *Mirror) Awaits(e store.Entity, tick engine.Tick) bool {
	switch {
	case e == 0 || m.loop.World.Alive(e):
		return false
	case m.find(e) != nil:
		return !m.find(e).own || m.CaughtUp < tick
	case m.CaughtUp >= tick:
		return false
	}
	i := uint(store.Index(e))
	if i >= uint(len(m.byIndex)) {
		return true
	}
	known := &m.byIndex[i]
	return known.vanished < store.Generation(e) || known.vanished == store.Generation(e) && m.rates.tickOf(known.leftAt) < tick
}

// Len counts the entities that the client has been sent.
func (m *Mirror) Len() int { return m.loop.World.Len() }

func componentOf[T any](l *engine.Loop) *engine.ComponentDef {
	return l.Def.Component(reflect.TypeFor[T]())
}
