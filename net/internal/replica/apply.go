package replica

import (
	"math"
	"unsafe"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

const latest = engine.Tick(math.MaxUint32)

// Apply writes to the world the newest state of all that is not predicted.
func (m *Mirror) Apply() {
	for _, index := range m.changed {
		s := &m.slots[index]
		if s.changed = false; !s.own {
			m.show(s, s.at(latest))
		}
	}
	if len(m.changed) > 0 {
		m.changed = m.changed[:0]
		m.loop.World.Advance()
	}
}

// show makes the world hold st in the slot, as something that is not predicted.
func (m *Mirror) show(s *slot, st *state) {
	old := s.applied
	if st != nil && alike(st, old) {
		m.update(st, old)
	} else if old != nil && (st == nil || st.entity != old.entity) {
		m.loop.World.Despawn(old.entity)
	}
	if st != nil && !alike(st, old) {
		m.write(st)
	}
	s.applied = st.hold()
	old.release()
}

// update writes the lanes in which st differs from old, which the world holds.
func (m *Mirror) update(st, old *state) {
	for k := range st.shape.parts {
		p := &st.shape.parts[k]
		var value unsafe.Pointer
		for i := p.first; i < p.end; i++ {
			if st.lanes[i] == old.lanes[i] {
				continue
			}
			if value == nil {
				if value = m.loop.World.Get(st.entity, p.def.Store); value == nil {
					return
				}
			}
			st.shape.lanes[i].set(value, st.lanes[i])
		}
	}
}

// write makes the entity exist and hold st, and nothing else that is replicated.
func (m *Mirror) write(st *state) {
	w, e := m.loop.World, st.entity
	if !w.Alive(e) {
		w.Insert(e)
	}
	for i, def := range m.coder.components {
		if !st.shape.has(i) {
			w.Remove(e, def.Store)
		}
	}
	if st.shape.private {
		w.Add(e, m.loop.Predicted)
	} else {
		w.Remove(e, m.loop.Predicted)
	}
	for i := range st.shape.parts {
		p := &st.shape.parts[i]
		value := w.Add(e, p.def.Store)
		clear(p.def.Bytes(value))
		st.write(p, value)
	}
}

func (m *Mirror) trackOf(e store.Entity) track {
	if i := uint(store.Index(e)); i < uint(len(m.slots)) {
		if st := m.slots[i].at(latest); st != nil && st.entity == e {
			return m.slots[i].track
		}
	}
	return nil
}

// Interpolated implements engine.Remote.
func (m *Mirror) Interpolated(e store.Entity, c *engine.ComponentDef, dst unsafe.Pointer) bool {
	return m.trackOf(e).draw(m.View, c, dst, m.spares[c.Index])
}

// Tier implements engine.Remote.
func (m *Mirror) Tier(e store.Entity) engine.Tier {
	if t := m.trackOf(e); t != nil {
		return t[len(t)-1].tier
	}
	return engine.Critical
}

// Reported implements engine.Remote.
func (m *Mirror) Reported(e store.Entity, c *engine.ComponentDef, dst unsafe.Pointer) bool {
	st := m.trackOf(e).at(latest)
	if st == nil || st.shape.part(c) == nil {
		return false
	}
	st.write(st.shape.part(c), dst)
	return true
}

// Awaits reports whether e, which an event of that tick names, may yet appear.
func (m *Mirror) Awaits(e store.Entity, tick engine.Tick) bool {
	if e == 0 || m.CaughtUp >= tick || m.loop.World.Alive(e) {
		return false
	}
	if i := uint(store.Index(e)); i < uint(len(m.slots)) && len(m.slots[i].track) > 0 {
		last := m.slots[i].track[len(m.slots[i].track)-1]
		return last.tick < tick || last.state != nil && last.state.entity == e
	}
	return true
}

// Len counts the entities that the client has been sent.
func (m *Mirror) Len() int { return m.loop.World.Len() }
