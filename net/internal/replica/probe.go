package replica

// This file has what an inspector asks of a feed, a mirror and a client's predictions.

import (
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/interest"
	"github.com/foretick/foretick/net/internal/probe"
)

// A census is where one client's bits have gone since a tick.
type census struct {
	traffic
	since engine.Tick
}

// countIn has the bits of some coding go to a census, as well as to the coder's own count.
func (k *coder) countIn(c *census, code func()) {
	own, tables := k.traffic, k.fromTables
	k.traffic, k.fromTables = newTraffic(k.catalog, true), 0
	code()
	own.add(&k.traffic)
	c.add(&k.traffic)
	k.traffic, k.fromTables = own, tables
}

func (t *traffic) add(more *traffic) {
	for tier, bits := range more.tierBits {
		t.tierBits[tier] += bits
	}
	if t.fieldBits == nil {
		return
	}
	for field, bits := range more.fieldBits {
		t.fieldBits[field] += bits
	}
	for set, bits := range more.kindBits {
		t.spentOnKind(set, bits)
	}
}

// survey lists how each entity of the world is sent, and starts the census if need be.
func (c *catalog) survey(counted **census, sighting func(store.Entity) probe.Sighting) probe.View {
	if *counted == nil {
		*counted = &census{newTraffic(c, true), c.loop.Tick}
	}
	v := probe.View{Traffic: c.report(&(*counted).traffic), Ticks: int(c.loop.Tick) - int((*counted).since)}
	for _, t := range c.loop.World.Tables() {
		for i := 0; !t.Local() && i < len(t.Entities); i++ {
			s := sighting(t.Entities[i])
			s.Entity, s.Clearance = t.Entities[i], clearance(s.Form)
			v.Sightings = append(v.Sightings, s)
		}
	}
	return v
}

// View is what the client is sent.
func (f *Feed) View() probe.View {
	scratch := interest.NewScratch()
	return f.source.survey(&f.census, func(e store.Entity) probe.Sighting {
		verdict, hidden := f.Viewer.Explain(e, scratch)
		n, _ := f.find(store.Index(e))
		switch {
		case f.Holds(e):
			w, bit := f.word(n)
			return probe.Sighting{Form: max(verdict.Form, interest.Onlooker), Tier: w.tier(bit)}
		case hidden == "":
			hidden = "it has only just come into view"
		}
		return probe.Sighting{Hidden: hidden}
	})
}

// StopCounting ends the census that View began.
func (f *Feed) StopCounting() { f.census = nil }

// Sent is what the client has been sent.
func (m *Mirror) Sent() probe.View {
	return m.survey(&m.census, func(e store.Entity) probe.Sighting {
		st := m.find(e)
		if st == nil {
			return probe.Sighting{Hidden: "the client has predicted it, and the server has yet to send it"}
		}
		return probe.Sighting{Form: st.newest().shape.form, Tier: st.newest().pace.tier}
	})
}

// StopCounting ends the census that Sent began.
func (m *Mirror) StopCounting() { m.census = nil }

// Describe gives a difference of the last check.
func (p *Predictions) Describe(d Difference) probe.Misprediction {
	m := probe.Misprediction{Entity: d.entity, Name: d.entity, Component: d.def, Predicted: d.predicted, Actual: d.actual}
	if i := slices.IndexFunc(p.actual, func(n named) bool { return n.entity == d.entity }); i >= 0 {
		m.Name = p.actual[i].name
	}
	if d.lane != nil {
		m.Field = d.lane.Field
	}
	return m
}
