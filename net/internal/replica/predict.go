package replica

import (
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// Predictions are what a client simulated on its recent ticks, kept to compare
// with the server's word. An entity with a spawn key goes by that key, since
// its id may be provisional.
type Predictions struct {
	mirror *Mirror
	ticks  [engine.LogTicks]predicted
	// simulated marks, by component, those that the client's own systems have written.
	simulated []bool
	actual    []named
	spawnKey  *engine.ComponentDef
	doomed    []store.Entity
}

type predicted struct {
	tick   engine.Tick
	states []named
}

type named struct {
	name store.Entity
	*state
}

// NewPredictions keeps those of the mirror's world.
func NewPredictions(m *Mirror) *Predictions {
	d := m.loop.Def
	p := &Predictions{mirror: m, simulated: make([]bool, len(d.Components)), spawnKey: d.Component(m.loop.SpawnKey.Type)}
	p.simulated[d.Component(m.loop.Transform.Type).Index] = true
	return p
}

// Note records the tick that the loop has just stepped.
func (p *Predictions) Note() {
	l := p.mirror.loop
	kept := &p.ticks[l.Tick%engine.LogTicks]
	for _, old := range kept.states {
		old.release()
	}
	kept.tick, kept.states = l.Tick, kept.states[:0]
	for _, t := range l.World.Tables() {
		if t.Column(l.Predicted) == nil || t.Local() || len(t.Entities) == 0 {
			continue
		}
		s := p.mirror.coder.shapesOf(t)[1]
		for row, e := range t.Entities {
			st := s.capture(t, row)
			for i := range s.lanes {
				if s.lanes[i].Entity {
					st.lanes[i] = int64(l.Stable(store.Entity(st.lanes[i])))
				}
			}
			kept.states = append(kept.states, named{l.Stable(e), st})
			for _, part := range s.parts {
				if c := part.def; !p.simulated[c.Index] {
					// A write to a field that is never sent cannot be mispredicted.
					before, now := l.World.Previous(e, c.Store, l.Stepped), l.World.Peek(e, c.Store)
					p.simulated[c.Index] = before != now &&
						slices.ContainsFunc(s.lanes[part.first:part.end], func(f lane) bool { return f.Lane(before) != f.Lane(now) })
				}
			}
		}
	}
}

// gather lists the predicted set as the server had it on tick.
func (p *Predictions) gather(tick engine.Tick) {
	m := p.mirror
	p.actual = p.actual[:0]
	for _, index := range m.own {
		st := m.slots[index].at(tick)
		if !st.private() {
			continue
		}
		name := st.entity
		if part := st.shape.part(p.spawnKey); part != nil {
			st.write(part, p.spawnKey.Scratch)
			if key := (*engine.SpawnKey)(p.spawnKey.Scratch); key.Owner != 0 {
				name = key.Entity()
			}
		}
		p.actual = append(p.actual, named{name, st})
	}
}

// Check compares the server's state on tick with what was predicted. It appends
// to wrong the differences in what the client simulates, and reports whether
// there was a prediction and whether anything at all differs.
func (p *Predictions) Check(tick engine.Tick, wrong *[]foretick.Misprediction) (compared, differs bool) {
	p.gather(tick)
	guess := &p.ticks[tick%engine.LogTicks]
	if guess.tick != tick {
		return false, true
	}
	existence := func(name store.Entity, predicted, actual string) {
		if differs = true; store.IsKey(name) {
			*wrong = append(*wrong, foretick.Misprediction{Tick: tick, Entity: name, Predicted: predicted, Actual: actual})
		}
	}
	for _, actual := range p.actual {
		if i := find(guess.states, actual.name); i < 0 {
			existence(actual.name, "absent", "present")
		} else if p.compare(tick, guess.states[i].state, actual.state, wrong) {
			differs = true
		}
	}
	for _, g := range guess.states {
		if find(p.actual, g.name) < 0 {
			existence(g.name, "present", "absent")
		}
	}
	return true, differs
}

func find(list []named, name store.Entity) int {
	return slices.IndexFunc(list, func(n named) bool { return n.name == name })
}

func (p *Predictions) compare(tick engine.Tick, guess, actual *state, wrong *[]foretick.Misprediction) (differs bool) {
	differs = guess.shape != actual.shape
	for _, part := range actual.shape.parts {
		ours := guess.shape.part(part.def)
		for i := part.first; ours != nil && i < part.end; i++ {
			l, a, g := &actual.shape.lanes[i], actual.lanes[i], guess.lanes[i-part.first+ours.first]
			if a == g || l.Entity && p.sameEntity(store.Entity(g), store.Entity(a)) {
				continue
			}
			if differs = true; p.simulated[part.def.Index] {
				*wrong = append(*wrong, foretick.Misprediction{
					Tick: tick, Entity: actual.entity, Component: part.def.Name, Field: l.Name, Predicted: l.Format(g), Actual: l.Format(a),
				})
			}
		}
	}
	return differs
}

func (p *Predictions) sameEntity(name, e store.Entity) bool {
	i := find(p.actual, name)
	return i >= 0 && p.actual[i].entity == e
}

// Accept gives provisional entities the ids of the state last checked, and hands
// back to the mirror the slots that are no longer predicted.
func (p *Predictions) Accept(tick engine.Tick) {
	m := p.mirror
	for _, actual := range p.actual {
		if actual.name != actual.entity {
			m.loop.World.Rename(actual.name, actual.entity)
		}
	}
	m.own = slices.DeleteFunc(m.own, func(index uint32) bool {
		s := &m.slots[index]
		for _, later := range s.track[max(s.upTo(tick), 0):] {
			if later.state.private() {
				return false
			}
		}
		s.own, s.changed, m.changed = false, true, append(m.changed, index)
		return true
	})
}

// Restore makes the predicted set that of the state last checked. Accept must
// have been called.
func (p *Predictions) Restore() {
	m, l := p.mirror, p.mirror.loop
	p.doomed = p.doomed[:0]
	for _, t := range l.World.Tables() {
		if t.Column(l.Predicted) != nil && !t.Local() {
			p.doomed = append(p.doomed, t.Entities...)
		}
	}
	for _, e := range p.doomed {
		if st := m.trackOf(e).at(latest); st != nil && !st.private() {
			l.World.Remove(e, l.Predicted)
		} else if !slices.ContainsFunc(p.actual, func(n named) bool { return n.entity == e }) {
			l.World.Despawn(e)
		}
	}
	for _, actual := range p.actual {
		s := &m.slots[store.Index(actual.entity)]
		s.applied.release()
		s.applied = nil
		m.write(actual.state)
	}
	m.Apply()
	l.World.Advance()
}
