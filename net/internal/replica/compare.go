package replica

import (
	"cmp"
	"slices"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

// A Difference is one way in which a prediction was wrong. It holds no text, since most are
// only news, and are never shown.
type Difference struct {
	tick   engine.Tick
	entity store.Entity
	def    *engine.ComponentDef // nil if it is about whether the entity exists
	lane   *lane                // nil if it is about whether the component does
	// Without a lane these are 1 for present and 0 for absent.
	predicted, actual int64
	order             cause
	whose             ownership
}

// An ownership says whose an entity in the predicted set is.
type ownership uint8

const (
	// ownedLocally covers all that is predicted without PredictedByViewers, too.
	ownedLocally ownership = iota
	ownedByNobody
	ownedRemotely
)

// Remote reports whether the entity is another player's.
func (d Difference) Remote() bool { return d.whose == ownedRemotely }

// Shared reports whether the client predicts the entity as a viewer, so that other players may have moved it.
func (d Difference) Shared() bool { return d.whose != ownedLocally }

func (p *Predictions) ownershipOf(r row) ownership {
	l := p.mirror.loop
	if !r.shape.mask.Has(l.PredictedByViewers) {
		return ownedLocally
	}
	var owner engine.PlayerID
	if seg := r.shape.segment(p.owner); seg != nil {
		owner = engine.PlayerID(r.lanes[seg.first])
	}
	switch {
	case owner == 0:
		return ownedByNobody
	case l.Seat(owner) == nil:
		return ownedRemotely
	}
	return ownedLocally
}

// A cause orders differences, so that what may explain another comes before it. One snapshot
// cannot tell which came first, but the client's systems cannot have got wrong what they never
// write, and a place follows from all else.
type cause uint8

const (
	causeNews cause = iota
	causeSimulated
	causePlace
)

// Simulated reports whether the client's own systems decide what differs.
func (d Difference) Simulated() bool { return d.order != causeNews }

// Name is that of the field, or else of the component, or else "entity".
func (d Difference) Name() string {
	switch {
	case d.def == nil:
		return "entity"
	case d.lane == nil:
		return d.def.Name
	}
	return d.def.Name + "." + d.lane.Name
}

// Misprediction says it in words.
func (d Difference) Misprediction() foretick.Misprediction {
	presence := [...]string{"absent", "present"}
	m := foretick.Misprediction{Tick: d.tick, Entity: ecs.Entity(d.entity)}
	if d.def != nil {
		m.Component = d.def.Name
	}
	if d.lane == nil {
		m.Predicted, m.Actual = presence[d.predicted], presence[d.actual]
	} else {
		m.Field, m.Predicted, m.Actual = d.lane.Name, d.lane.Format(d.predicted), d.lane.Format(d.actual)
	}
	return m
}

// Check compares the server's state on tick with what was predicted, if anything was. The
// differences last until the next call, and have causes before their effects.
func (p *Predictions) Check(tick engine.Tick) (wrong []Difference, compared bool) {
	p.gather(tick)
	p.forget(func(g *guess) bool { return g.tick < tick })
	if len(p.guesses) == 0 || p.guesses[0].tick != tick {
		return nil, false
	}
	p.wrong, p.found = p.wrong[:0], sized(p.found, len(p.actual))
	clear(p.found)
	for _, guessed := range p.guesses[0].entities {
		if i, ok := p.byName[guessed.name]; ok {
			p.found[i] = true
			p.compare(tick, guessed.row, &p.actual[i])
		} else {
			p.existence(tick, &guessed, 1)
		}
	}
	for i, found := range p.found {
		if !found {
			p.existence(tick, &p.actual[i], 0)
		}
	}
	slices.SortStableFunc(p.wrong, func(a, b Difference) int { return cmp.Compare(a.order, b.order) })
	return p.wrong, true
}

func (p *Predictions) existence(tick engine.Tick, of *named, predicted int64) {
	d := Difference{tick: tick, entity: of.name, predicted: predicted, actual: 1 - predicted, whose: p.ownershipOf(of.row)}
	if store.IsKey(of.name) {
		d.order = causeSimulated
	}
	p.wrong = append(p.wrong, d)
}

func (p *Predictions) compare(tick engine.Tick, guessed row, actual *named) {
	alike := guessed.shape.alike(actual.shape)
	if alike && slices.Equal(guessed.lanes, actual.lanes) {
		return
	}
	whose := p.ownershipOf(actual.row)
	for _, seg := range guessed.shape.segments {
		if !alike && actual.shape.segment(seg.def) == nil {
			p.wrong = append(p.wrong, Difference{tick: tick, entity: actual.entity, def: seg.def, predicted: 1, whose: whose})
		}
	}
	for _, seg := range actual.shape.segments {
		d := Difference{tick: tick, entity: actual.entity, def: seg.def, actual: 1, whose: whose}
		ours := guessed.shape.segment(seg.def)
		if ours == nil {
			p.wrong = append(p.wrong, d)
			continue
		}
		d.order = p.causeOf(seg.def)
		for i, at := seg.first, ours.first; i < seg.end; i++ {
			d.lane = &actual.shape.lanes[i]
			// A guess has every field, and the server may have left out the private ones.
			for guessed.shape.lanes[at].Field != d.lane.Field {
				at++
			}
			d.predicted, d.actual = guessed.lanes[at], actual.lanes[i]
			if d.predicted != d.actual && (!d.lane.Entity || !p.sameEntity(store.Entity(d.predicted), store.Entity(d.actual))) {
				p.wrong = append(p.wrong, d)
			}
		}
	}
}

func (p *Predictions) causeOf(def *engine.ComponentDef) cause {
	switch {
	case def.Store == p.mirror.loop.Transform:
		return causePlace
	case p.simulated[def.Index]:
		return causeSimulated
	}
	return causeNews
}

func (p *Predictions) sameEntity(name, e store.Entity) bool {
	if i, ok := p.byName[name]; ok {
		return p.actual[i].entity == e
	}
	// A spawn can be gone before the client learns its id. Both then refer to nothing.
	st := p.mirror.find(e)
	return store.IsKey(name) && e != 0 && (st == nil || st.left != 0)
}
