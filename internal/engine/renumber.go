package engine

import (
	"math"

	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// renumbering compares the births that a rollback undid with those that it made in their place.
type renumbering struct {
	// redoneFrom is the earliest tick that the rollback has run again. It is zero outside one.
	redoneFrom Tick
	undone     []birth
	redone     map[name]store.Entity
	ids        store.Renumbering
}

// OnRenumber has f called after each rollback that changes an id. It may only read the simulation.
func (d *Definition) OnRenumber(f func(*Context, store.Renumbering)) {
	d.Change()
	run := func(c *Context) { f(c, c.loop.renumbering.ids) }
	d.renumberHooks = append(d.renumberHooks, &System{Phase: Receive, Name: "OnRenumber", Run: run})
}

// noteUndone takes the births that are dropped as a tick starts again. If the rollback itself
// made them, as it does under a Stepper that tries each tick twice, nothing has seen their ids.
func (l *Loop) noteUndone(tick Tick, dropped []birth) {
	r := &l.renumbering
	for _, b := range dropped {
		if b.tick < r.redoneFrom {
			r.undone = append(r.undone, b)
		}
	}
	r.redoneFrom = min(r.redoneFrom, tick)
}

// rollBack calls rewind, and has all that lies outside the simulation follow the entities
// whose ids that changed. The result is valid until the next call.
func (l *Loop) rollBack(rewind func()) store.Renumbering {
	r := &l.renumbering
	r.undone = r.undone[:0]
	r.redoneFrom = math.MaxInt32
	markOldIDs(l.notices)
	markOldIDs(l.guesses)
	// This outer rewind keeps local children until their parents' new ids are known.
	l.World.Rewind(nil, func() {
		rewind()
		r.compare(l.namer.births[l.namer.bornBefore(r.redoneFrom):])
		if len(r.ids) > 0 {
			l.World.RenumberLocals(r.ids)
		}
	})
	r.redoneFrom = 0
	if len(r.ids) > 0 {
		l.renumberLedger(r.ids)
		l.renumberQueued(r.ids)
		l.watch(Receive, l.Def.renumberHooks, 0)
	}
	return r.ids
}

func (r *renumbering) compare(redone []birth) {
	if r.ids == nil {
		r.ids = store.Renumbering{}
		r.redone = map[name]store.Entity{}
	}
	clear(r.ids)
	clear(r.redone)
	for _, b := range redone {
		r.redone[b.name] = b.entity
	}
	for _, b := range r.undone {
		now, reborn := r.redone[b.name]
		switch {
		case !reborn:
			r.ids[b.entity] = store.Gone
		case now != b.entity:
			r.ids[b.entity] = now
		}
	}
}

func markOldIDs(notices []Notice) {
	for i := range notices {
		notices[i].oldIDs = true
	}
}

func (l *Loop) renumberLedger(ids store.Renumbering) {
	for i := range l.notices {
		l.renumberNotice(&l.notices[i], ids)
	}
	for i := range l.guesses {
		n := &l.guesses[i]
		l.renumberNotice(n, ids)
		l.refreshFate(n)
	}
}

func (l *Loop) renumberNotice(n *Notice, ids store.Renumbering) {
	if !n.oldIDs {
		return
	}
	n.Source = ids.Of(n.Source)
	n.data = l.Def.Events[n.Kind].renumbered(n.data, ids)
}

// renumberQueued rewrites the commands that no tick has taken yet, and so nobody else has seen.
func (l *Loop) renumberQueued(ids store.Renumbering) {
	for i := range l.queued {
		if cmd := &l.queued[i]; cmd.Kind < len(l.Def.Commands) {
			cmd.Data = l.Def.Commands[cmd.Kind].renumbered(cmd.Data, ids)
		}
	}
}

// renumbered returns an encoded value with its Entity fields renumbered. It does not write to data.
func (m *Message) renumbered(data []byte, ids store.Renumbering) []byte {
	err := m.Decode(data, m.Scratch)
	if err != nil {
		return data
	}
	changed := false
	m.Entities(m.Scratch, func(_ *schema.Field, e *store.Entity) {
		now := ids.Of(*e)
		changed = changed || now != *e
		*e = now
	})
	if !changed {
		return data
	}
	return m.Encode(m.Scratch)
}
