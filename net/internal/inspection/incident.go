package inspection

import (
	"errors"
	"fmt"
	"slices"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/probe"
)

// shownFields bounds the fields of a desync that are explained.
const shownFields = 64

// An Incident is a correction or a desync. It never changes.
type Incident struct {
	ID   int
	Tick engine.Tick
	// One of these is set.
	correction *probe.Correction
	desync     *probe.Desync
	// writes are the client's, on the ticks that were corrected. traced is false if nobody was attending.
	writes []Write
	traced bool
}

// IsDesync reports which kind it is.
func (in *Incident) IsDesync() bool { return in.desync != nil }

// Summary names the first thing that differed.
func (in *Incident) Summary() string {
	if in.IsDesync() {
		return "differs from " + in.desync.Other
	}
	fields := in.correction.Fields
	switch {
	case len(fields) == 0:
		return "moved by news"
	case len(fields) == 1:
		return nameOf(&fields[0])
	}
	return fmt.Sprintf("%s, and %d more", nameOf(&fields[0]), len(fields)-1+in.correction.More)
}

func nameOf(m *probe.Misprediction) string {
	switch {
	case m.Component == nil:
		return "whether " + m.Entity.String() + " exists"
	case m.Field == nil:
		return m.Component.Name
	}
	return m.Component.Name + "." + m.Field.Name
}

// An Explanation is all that is known of an incident.
type Explanation struct {
	// Other names who has the second value of each field.
	Other  string
	Fields []Divergence
	// More counts the fields that are left out.
	More int
	// Notes are sentences about likely causes, and about what cannot be known.
	Notes []string
}

// A Divergence is one field that differed.
type Divergence struct {
	Entity           store.Entity
	Component, Field string
	// Here is this world's value on the incident's tick, and There the other's.
	Here, There string
	// First is the first tick on which it differed. If Earliest is less, it is only known to lie from there to First.
	First, Earliest engine.Tick
	// WritesHere and WritesThere are each world's, on those ticks.
	WritesHere, WritesThere []Write
}

// Culprit is the write that most likely made the field differ: the first of a server's Rules, or else
// the last that only the other world made, or else this world's last. It is nil if none is known.
func (d *Divergence) Culprit() (culprit *Write, there bool) {
	if i := slices.IndexFunc(d.WritesThere, isUnpredicted); i >= 0 {
		return &d.WritesThere[i], true
	}
	for i, w := range slices.Backward(d.WritesThere) {
		if !slices.ContainsFunc(d.WritesHere, func(own Write) bool { return own.System == w.System }) {
			return &d.WritesThere[i], true
		}
	}
	if n := len(d.WritesHere); n > 0 {
		return &d.WritesHere[n-1], false
	}
	return nil, false
}

func isUnpredicted(w Write) bool { return w.Phase == engine.Rules }

// writesTo picks those that are to d's field, on the ticks on which it may have first differed. Making the
// entity or giving it the component writes all of its fields.
func (d *Divergence) writesTo(writes []Write, names ...store.Entity) (own []Write) {
	for _, w := range writes {
		switch {
		case w.Tick < d.Earliest || w.Tick > d.First || w.Entity != d.Entity && !slices.Contains(names, w.Entity):
		case w.Component == "", w.Component == d.Component && (w.Field == "" || w.Field == d.Field):
			own = append(own, w)
		}
	}
	return own
}

// Explain works out what it can of an incident of this tape. server is that of a client, if it is in this process.
func (t *Tape) Explain(in *Incident, server *Tape) (*Explanation, error) {
	if in.IsDesync() {
		return t.explainDesync(in.desync)
	}
	return explainCorrection(in, server)
}

func (t *Tape) explainDesync(d *probe.Desync) (*Explanation, error) {
	x := &Explanation{Other: d.Other}
	if d.Cause != "" {
		x.Notes = append(x.Notes, "What is known of the cause: "+d.Cause+".")
	}
	if d.Here == nil {
		return x, nil
	}
	diffs := state.Diff(d.Here, d.There)
	x.More = max(len(diffs)-shownFields, 0)
	var entities []store.Entity
	for _, diff := range diffs[:len(diffs)-x.More] {
		field := Divergence{Entity: diff.Entity, Component: diff.Component, Field: diff.Field, Here: diff.A, There: diff.B, First: d.Tick}
		if d.Earliest {
			field.Earliest = d.Tick
		}
		x.Fields, entities = append(x.Fields, field), append(entities, diff.Entity)
	}
	trace := newTracer(func(*engine.Loop) []store.Entity { return slices.Clone(entities) })
	err := t.past.rerun(rerun{from: d.Tick - 1, to: d.Tick, start: d.Before, begin: trace.follow})
	if errors.Is(err, errNoRerun) {
		x.Notes = append(x.Notes, "The tick before is no longer kept, so the systems that wrote these fields are not known.")
		return x, nil
	}
	unwritten := false
	for i := range x.Fields {
		f := &x.Fields[i]
		f.WritesHere = f.writesTo(trace.writes)
		unwritten = unwritten || len(f.WritesHere) == 0
	}
	if unwritten {
		x.Notes = append(x.Notes, "The writes are those of a second run of the tick on this machine. Where there is none, the other "+
			"machine alone wrote the field, or this one wrote it only the first time. Inspect the other machine too.")
	}
	return x, err
}
