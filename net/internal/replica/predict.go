package replica

import (
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/interest"
)

// Predictions are what a client simulated on its recent ticks, kept to compare
// with the server's word. An entity with a spawn key goes by that key, since
// its id may be provisional.
type Predictions struct {
	mirror *Mirror
	// guesses has those of the ticks that are sent, from the last checked on, in order.
	guesses, free []*guess
	// simulated marks, by component, those that the client's own systems have written.
	simulated       []bool
	spawnKey, owner *engine.ComponentDef
	shapes          map[*store.Table]*shape

	// actual is the set last checked, and byName its positions.
	actual []named
	byName map[store.Entity]int
	rows   []int32
	doomed []store.Entity
	wrong  []Difference
	found  []bool
}

// A guess is the predicted set on one tick.
type guess struct {
	tick     engine.Tick
	entities []named
	lanes    []int64
}

type named struct {
	name, entity store.Entity
	row
}

// NewPredictions keeps those of the mirror's world.
func NewPredictions(m *Mirror) *Predictions {
	p := &Predictions{
		mirror: m, simulated: make([]bool, len(m.loop.Def.Components)), spawnKey: componentOf[engine.SpawnKey](m.loop),
		owner: componentOf[engine.Owner](m.loop), shapes: map[*store.Table]*shape{}, byName: map[store.Entity]int{},
	}
	p.simulated[componentOf[engine.Transform](m.loop).Index] = true
	return p
}

// Note records the tick that the loop has just stepped.
func (p *Predictions) Note() {
	l := p.mirror.loop
	p.forget(func(g *guess) bool { return g.tick >= l.Tick || g.tick+engine.LogTicks <= l.Tick })
	var g *guess
	if l.Tick%p.mirror.rates.every == 0 {
		g = take(&p.free)
		g.tick, g.entities, g.lanes = l.Tick, g.entities[:0], g.lanes[:0]
		p.guesses = append(p.guesses, g)
	}
	if len(p.shapes) > 2*len(l.World.Tables()) {
		clear(p.shapes) // most are of tables that have been dropped
	}
	for _, t := range l.World.Tables() {
		if t.Column(l.Predicted) == nil || t.Local() || len(t.Entities) == 0 {
			continue
		}
		if p.shapes[t] == nil {
			p.shapes[t] = p.mirror.shapeOf(t, interest.Predictor)
		}
		p.noteWrites(t, p.shapes[t])
		if g != nil {
			p.noteTable(g, t, p.shapes[t])
		}
	}
}

func (p *Predictions) forget(stale func(*guess) bool) {
	p.guesses = slices.DeleteFunc(p.guesses, func(g *guess) bool {
		if !stale(g) {
			return false
		}
		p.free = append(p.free, g)
		return true
	})
}

func (p *Predictions) noteTable(g *guess, t *store.Table, s *shape) {
	l, width := p.mirror.loop, len(s.lanes)
	for len(p.rows) < len(t.Entities) {
		p.rows = append(p.rows, int32(len(p.rows)))
	}
	start := len(g.lanes)
	g.lanes = slices.Grow(g.lanes, len(t.Entities)*width)[:start+len(t.Entities)*width]
	lanes := g.lanes[start:]
	s.capture(t, p.rows[:len(t.Entities)], lanes)
	for i := range s.lanes {
		for at := i; s.lanes[i].Entity && at < len(lanes); at += width {
			lanes[at] = int64(l.Stable(store.Entity(lanes[at])))
		}
	}
	keyed := t.Column(l.SpawnKey) != nil
	for i, e := range t.Entities {
		name := e
		if keyed {
			name = l.Stable(e)
		}
		g.entities = append(g.entities, named{name, e, row{s, lanes[i*width:][:width]}})
	}
}

// noteWrites learns which components the client's systems write. A write to a field that is never
// sent cannot be mispredicted.
func (p *Predictions) noteWrites(t *store.Table, s *shape) {
	l := p.mirror.loop
	for _, seg := range s.segments {
		c := seg.def
		if p.simulated[c.Index] || t.Column(c.Store).Stamps(l.Stepped-1) == nil {
			continue
		}
		p.simulated[c.Index] = slices.ContainsFunc(t.Entities, func(e store.Entity) bool {
			before, now := l.World.Previous(e, c.Store, l.Stepped), l.World.Peek(e, c.Store)
			return before != now && slices.ContainsFunc(s.lanes[seg.first:seg.end], func(f lane) bool { return f.Lane(before) != f.Lane(now) })
		})
	}
}

// gather lists the predicted set as the server had it on tick.
func (p *Predictions) gather(tick engine.Tick) {
	m := p.mirror
	p.actual = p.actual[:0]
	clear(p.byName)
	for _, st := range m.own {
		s := st.asOf(m.rates.sendAt(tick))
		if s == nil || !s.shape.predicted() || !st.current {
			continue
		}
		name := st.entity
		if seg := s.shape.segment(p.spawnKey); seg != nil {
			s.write(seg, p.spawnKey.Scratch)
			if key := (*engine.SpawnKey)(p.spawnKey.Scratch); key.Owner != 0 {
				name = key.Entity()
			}
		}
		p.byName[name] = len(p.actual)
		p.actual = append(p.actual, named{name, st.entity, s.row})
	}
}

// Accept gives provisional entities the ids of the state last checked, and hands
// back to the mirror the entities that are no longer predicted.
func (p *Predictions) Accept(tick engine.Tick) {
	m := p.mirror
	for _, actual := range p.actual {
		if actual.name != actual.entity {
			m.loop.World.Rename(actual.name, actual.entity)
		}
	}
	m.own = slices.DeleteFunc(m.own, func(st *stay) bool {
		if st.current && st.predictedFrom(m.rates.sendAt(tick)) {
			return false
		}
		st.own, st.applied, st.shown = false, 0, nil
		m.list(st)
		m.recycle(st)
		return true
	})
}

// predictedFrom reports whether the client predicts the entity on a send or after it.
func (st *stay) predictedFrom(s send) bool {
	if st.left != 0 && st.left <= s {
		return false
	}
	for i := max(st.upTo(s), 0); i < st.len(); i++ {
		if st.at(i).shape.predicted() {
			return true
		}
	}
	return false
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
		st := m.find(e)
		switch i, ok := p.byName[l.Stable(e)]; {
		case ok && p.actual[i].entity == e:
		case st != nil && st.left == 0 && !st.newest().shape.predicted():
			l.World.Remove(e, l.Predicted)
		default:
			l.World.Despawn(e)
		}
	}
	for _, actual := range p.actual {
		m.write(actual.entity, actual.row)
	}
	m.Apply()
	l.World.Advance()
}
