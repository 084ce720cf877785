package inspection

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/probe"
)

// A client learns of a misprediction only on a tick that it is sent. If its server is in this process, the ticks
// between the two snapshots are simulated again there, and each side's writes say what it had on each of them.

// An inquiry is those ticks, on the server.
type inquiry struct {
	*probe.Correction
	server *Tape
	// aliases are the server's ids for what the client named by its spawn key.
	aliases map[store.Entity]store.Entity
	// late tells of an input that the server did not have.
	late []string
}

func explainCorrection(in *Incident, server *Tape) (*Explanation, error) {
	c := in.correction
	x := &Explanation{Other: "the server", More: c.More}
	for i := range c.Fields {
		d := divergenceOf(&c.Fields[i], c)
		d.WritesHere = d.writesTo(in.writes, c.Fields[i].Name)
		x.Fields = append(x.Fields, d)
	}
	q, err := &inquiry{Correction: c, server: server, aliases: map[store.Entity]store.Entity{}}, errNoRerun
	if server != nil {
		err = q.pursue(x.Fields, in.traced)
	}
	switch {
	case !errors.Is(err, errNoRerun):
		x.Notes = q.notes(x.Fields)
		return x, err
	case in.traced:
		x.Notes = []string{"The server's ticks are not at hand, so its writes are not known. Inspect a host to see both sides."}
	default:
		x.Notes = []string{"The server's ticks are not at hand, and no page was open to follow the client's writes. Keep this one open for the next correction."}
	}
	return x, nil
}

// pursue adds the server's writes to each field, and finds the tick on which it first differed.
func (q *inquiry) pursue(fields []Divergence, traced bool) error {
	theirs, err := q.trace(rerun{after: q.compareInputs})
	var reenacted []Write
	if err == nil && !traced {
		reenacted, err = q.reenact()
	}
	if err != nil {
		return err
	}
	for i := range fields {
		d, alias := &fields[i], q.aliases[q.Fields[i].Name]
		d.WritesThere = d.writesTo(theirs, alias)
		if !traced {
			d.WritesHere = d.writesTo(reenacted, alias)
		}
		if d.accountedFor() {
			d.narrow()
			continue
		}
		if !traced {
			d.WritesHere = nil
		}
		d.narrowByRules()
	}
	return nil
}

func (q *inquiry) trace(r rerun) ([]Write, error) {
	trace := newTracer(q.subjects)
	r.from, r.to, r.begin = q.Agreed, q.Tick, trace.follow
	err := q.server.past.rerun(r)
	return trace.writes, err
}

// reenact stands in for a client whose writes nobody followed. It gives those of the server's
// Simulate phase, with the client's inputs. They count only for a field that they account for.
func (q *inquiry) reenact() ([]Write, error) {
	writes, err := q.trace(rerun{amend: q.useOwnInputs})
	return slices.DeleteFunc(writes, func(w Write) bool { return w.Phase != engine.Simulate }), err
}

// valueOn works back from a field's final value to the one that it had after a tick.
func valueOn(tick engine.Tick, writes []Write, final string) string {
	if i := slices.IndexFunc(writes, func(w Write) bool { return w.Tick > tick }); i >= 0 {
		return writes[i].From
	}
	return final
}

// differsOn is for a field whose writes are all known.
func (d *Divergence) differsOn(tick engine.Tick) bool {
	return valueOn(tick, d.WritesHere, d.Here) != valueOn(tick, d.WritesThere, d.There)
}

// accountedFor reports whether the client's writes lead from what both sides had at first to what it predicted.
func (d *Divergence) accountedFor() bool {
	if n := len(d.WritesHere); n > 0 && d.WritesHere[n-1].Field == d.Field && d.WritesHere[n-1].To != d.Here {
		return false
	}
	return !d.differsOn(d.Earliest - 1)
}

// narrow keeps the first tick on which the sides differ, and its writes.
func (d *Divergence) narrow() {
	for d.Earliest < d.First && !d.differsOn(d.Earliest) {
		d.Earliest++
	}
	d.First = d.Earliest
	d.dropOtherWrites()
}

// narrowByRules is for a field whose client's writes are not known. It differed at the latest once the server's Rules had written it.
func (d *Divergence) narrowByRules() {
	if i := slices.IndexFunc(d.WritesThere, isUnpredicted); i >= 0 {
		d.First = d.WritesThere[i].Tick
		d.dropOtherWrites()
	}
}

func (d *Divergence) dropOtherWrites() {
	other := func(w Write) bool { return w.Tick < d.Earliest || w.Tick > d.First }
	d.WritesHere, d.WritesThere = slices.DeleteFunc(d.WritesHere, other), slices.DeleteFunc(d.WritesThere, other)
}

// notes name the likeliest cause of the field that differed first.
func (q *inquiry) notes(fields []Divergence) []string {
	if len(q.late) > 0 || len(fields) == 0 {
		return q.late
	}
	first := slices.MinFunc(fields, func(a, b Divergence) int { return cmp.Compare(a.First, b.First) })
	culprit, _ := first.Culprit()
	switch {
	case culprit == nil:
		return []string{"The server did not write it, and no page was open to follow the client's writes. Keep this one open for the next correction."}
	case culprit.Phase == engine.Rules:
		return []string{fmt.Sprintf("System %q is in the Rules phase, which only the server runs, so no client can predict what it does.", culprit.System)}
	}
	return []string{fmt.Sprintf("Both sides had this player's input, so system %q read something else that differed: an entity that the client "+
		"does not predict, another player's input, a field that is not sent, or state outside the world.", culprit.System)}
}

func (q *inquiry) useOwnInputs(d *engine.Definition, f *engine.Frame) {
	for _, own := range q.Inputs {
		for _, in := range f.Inputs {
			if own.Tick == f.Tick && own.Player == in.Player {
				copy(d.Input.Bytes(in.Value), own.Value)
			}
		}
	}
}

func format(m *probe.Misprediction, lane int64) string {
	if m.Field == nil {
		return presence[lane]
	}
	return m.Field.Format(lane)
}

func divergenceOf(m *probe.Misprediction, c *probe.Correction) Divergence {
	d := Divergence{Entity: m.Entity, Here: format(m, m.Predicted), There: format(m, m.Actual), First: c.Tick, Earliest: c.Agreed + 1}
	if m.Component != nil {
		d.Component = m.Component.Name
	}
	if m.Field != nil {
		d.Field = m.Field.Name
	}
	return d
}

func (q *inquiry) subjects(l *engine.Loop) (list []store.Entity) {
	for _, m := range q.Fields {
		if e := l.Find(m.Name); e != m.Name {
			q.aliases[m.Name] = e
			list = append(list, e)
		}
		list = append(list, m.Entity)
	}
	return list
}

// compareInputs notes the first tick on which the server ran another input than the client did.
func (q *inquiry) compareInputs(l *engine.Loop, s sim.Step) {
	d, f := l.Def, s.Frame
	for _, own := range q.Inputs {
		if own.Tick != f.Tick || len(q.late) > 0 {
			continue
		}
		predicted, used := d.Input.New(), d.Input.New()
		copy(d.Input.Bytes(predicted), own.Value)
		if i := slices.IndexFunc(f.Inputs, func(in engine.PlayerInput) bool { return in.Player == own.Player }); i >= 0 {
			used = f.Inputs[i].Value
		}
		var differing []string
		for i := range d.Input.Fields {
			field := &d.Input.Fields[i]
			if a, b := field.Lane(predicted), field.Lane(used); a != b {
				differing = append(differing, fmt.Sprintf("%s %s, not %s", field.Name, field.Format(b), field.Format(a)))
			}
		}
		if len(differing) > 0 {
			q.late = append(q.late, fmt.Sprintf("Player %d's input for tick %d came late or was lost. The server used an earlier one: %s.",
				own.Player, f.Tick, strings.Join(differing, "; ")))
		}
	}
}
