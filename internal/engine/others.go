package engine

// A server's client simulates other players' entities that have PredictedByViewers. It runs the
// game's systems on them as on its own, and then takes back what it has no way to know.

import (
	"slices"

	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// others is what a predicting client keeps for that.
type others struct {
	// remoteSpawns are what this tick has spawned for players on other machines.
	remoteSpawns  []store.Entity
	privateFields []privateFields
	// unshared are the components that keep a viewer from predicting an entity, or from seeing it.
	unshared []*store.Component
}

// privateFields are those of one component that are tagged `private`.
type privateFields struct {
	component *store.Component
	fields    []*schema.Field
}

func findPrivateFields(d *Definition) (all []privateFields) {
	for _, c := range d.Components {
		found := privateFields{component: c.Store}
		for i := range c.Fields {
			if f := &c.Fields[i]; f.Secrecy == schema.Private {
				found.fields = append(found.fields, f)
			}
		}
		if len(found.fields) > 0 {
			all = append(all, found)
		}
	}
	return all
}

// remote reports whether p is a player on another machine.
func (l *Loop) remote(p PlayerID) bool { return p != 0 && !l.seated(p) }

// dropRemoteSpawns removes what the tick has spawned for other players, unless this client is sure
// to predict it. Otherwise the server sends it with no spawn key, so that it would appear twice, or
// keeps it secret.
func (l *Loop) dropRemoteSpawns() {
	for _, e := range l.remoteSpawns {
		if l.predictedByAllViewers(e) {
			continue
		}
		owner, _, _ := store.SplitKey(e)
		l.World.Despawn(e)
		l.withdrawEvents(PlayerID(owner))
		l.out.Events = slices.DeleteFunc(l.out.Events, func(ev Event) bool { return ev.Source == e || l.names(&ev, e) })
	}
	l.remoteSpawns = l.remoteSpawns[:0]
}

// withdrawEvents drops this tick's events that are a player's or have no owner, so that they play when
// the server confirms them. It follows the undoing of a spawn or a private write of that player's. What
// was undone may be a cooldown, without which the client would emit the events again on every tick.
func (l *Loop) withdrawEvents(by PlayerID) {
	l.out.Events = slices.DeleteFunc(l.out.Events, func(ev Event) bool { return ev.Owner == by || ev.Owner == 0 })
}

// names reports whether a field of an event has e.
func (l *Loop) names(ev *Event, e store.Entity) (found bool) {
	def := l.Def.Events[ev.Kind]
	if def.Decode(ev.Data, def.Scratch) == nil {
		def.Entities(def.Scratch, func(_ *schema.Field, named *store.Entity) { found = found || *named == e })
	}
	return found
}

// predictedByAllViewers reports whether every player who sees e predicts it. A child goes by the radius
// of its highest ancestor in an unbroken line that has PredictedByViewers, as package interest has it.
func (l *Loop) predictedByAllViewers(e store.Entity) (all bool) {
	childOf := store.ComponentOf[store.ChildOf](l.World)
	// The bound is for parents that form a ring.
	for range l.World.Len() {
		by := (*PredictedByViewers)(l.World.Peek(e, l.PredictedByViewers))
		if by == nil {
			break
		}
		if slices.ContainsFunc(l.unshared, func(c *store.Component) bool { return l.World.Peek(e, c) != nil }) {
			return false
		}
		all = by.Radius == 0
		child := (*store.ChildOf)(l.World.Peek(e, childOf))
		if child == nil {
			break
		}
		e = child.Parent
	}
	return all
}

// predictsAsViewer reports whether this client predicts anything that has PredictedByViewers.
func (l *Loop) predictsAsViewer() bool {
	return slices.ContainsFunc(l.World.Tables(), func(t *store.Table) bool {
		return len(t.Entities) > 0 && t.Column(l.PredictedByViewers) != nil && t.Column(l.Predicted) != nil
	})
}

// lacksPrivateFields reports whether this client predicts an entity without its `private` fields.
func (l *Loop) lacksPrivateFields(e store.Entity) bool {
	a := l.allegianceOf(e)
	if a.owner != 0 {
		return !l.seated(a.owner)
	}
	return a.copredicted && l.World.Peek(e, store.ComponentOf[AlwaysPredicted](l.World)) == nil
}

// guessedData is an event's value as the server will send it. What the tick made of the source's
// `private` fields means nothing, since it read them as zero.
func (l *Loop) guessedData(ev *Event) []byte {
	if def := l.Def.Events[ev.Kind]; l.Predicting && def.Secretive() && l.lacksPrivateFields(ev.Source) {
		return def.Withheld(ev.Data, schema.Owner)
	}
	return slices.Clone(ev.Data)
}

// clearPrivateFields undoes the tick's writes to fields that this client is never sent. No
// snapshot would correct them, so a count of ammunition would run down from zero.
func (l *Loop) clearPrivateFields() {
	for i := range l.privateFields {
		private := &l.privateFields[i]
		for _, t := range l.World.Tables() {
			if t.Column(private.component) != nil && t.Column(l.Predicted) != nil && !t.Local() {
				l.clearWhereLacking(t.Entities, private)
			}
		}
	}
}

func (l *Loop) clearWhereLacking(entities []store.Entity, private *privateFields) {
	for _, e := range entities {
		if !l.lacksPrivateFields(e) {
			continue
		}
		value, written := l.World.Get(e, private.component), false
		for _, f := range private.fields {
			lane := f.Lane(value)
			f.SetLane(value, 0)
			written = written || f.Lane(value) != lane
		}
		if written {
			l.withdrawEvents(l.OwnerOf(e))
		}
	}
}
