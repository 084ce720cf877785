package engine

import (
	"cmp"

	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// signature digests what two events on different ticks must share to be one: their kind, their source,
// and the entities in the fields that everyone gets, each under a name that a rewind does not change.
func (l *Loop) signature(ev *Event, source uint64, nameOf func(store.Entity) uint64) EventID {
	def := l.Def.Events[ev.Kind]
	signature := makeID(uint64(ev.Kind), source)
	if def.Decode(ev.Data, def.Scratch) != nil {
		return signature
	}
	def.Entities(def.Scratch, func(f *schema.Field, e *store.Entity) {
		if f.Secrecy == schema.Anyone {
			signature = makeID(uint64(signature), nameOf(*e))
		}
	})
	return signature
}

// signatureByKeys is signature in a world that names its predicted spawns by their keys.
func (l *Loop) signatureByKeys(ev *Event) EventID {
	return l.signature(ev, uint64(ev.Subject), func(e store.Entity) uint64 { return uint64(l.formerKeys.of(l.Stable(e))) })
}

// NameSpawnsByKey rewrites an event in its type's Scratch for a client that predicts some of what it names.
// A spawn may be gone before the client learns its id, and the event would then not confirm the guess.
func (l *Loop) NameSpawnsByKey(def *EventDef, predicts func(store.Entity) bool) {
	def.Entities(def.Scratch, func(_ *schema.Field, e *store.Entity) {
		if stable := cmp.Or(l.departed[*e].stable, l.Stable(*e)); stable != *e && predicts(*e) {
			*e = stable
		}
	})
}

// findSpawns undoes NameSpawnsByKey for those whose ids this world has learned.
func (l *Loop) findSpawns(def *EventDef) {
	def.Entities(def.Scratch, func(_ *schema.Field, e *store.Entity) { *e = l.formerKeys.idOf(l.Find(*e)) })
}

// formerKeys has the keys of the predicted spawns that a client last saw despawned. The server's
// event about one comes a round trip after the guess.
type formerKeys struct {
	recent [64]struct{ id, key store.Entity }
	count  int
}

// add may be called for the same spawn in each resimulation.
func (f *formerKeys) add(id, key store.Entity) {
	if id != key && f.of(id) != key {
		slot := &f.recent[f.count%len(f.recent)]
		slot.id, slot.key = id, key
		f.count++
	}
}

// of returns the key that an id had, or else the id.
func (f *formerKeys) of(e store.Entity) store.Entity {
	for _, spawn := range f.recent[:min(f.count, len(f.recent))] {
		if spawn.id == e {
			return spawn.key
		}
	}
	return e
}

// idOf returns the id that a key had, or else the key.
func (f *formerKeys) idOf(e store.Entity) store.Entity {
	for _, spawn := range f.recent[:min(f.count, len(f.recent))] {
		if spawn.key == e {
			return spawn.id
		}
	}
	return e
}

// mergedID is the id of the nearest like event that the ledger has within the type's Merge, or else a
// new one. An id keeps the tick of the first event to take it, so a run of events does not merge for ever.
func (l *Loop) mergedID(ev *Event) EventID {
	signature := ev.Name
	if signature == 0 {
		signature = l.signatureByKeys(ev)
	}
	at := func(tick Tick) EventID { return makeID(uint64(signature), uint64(tick)) }
	for apart := range l.Ticks(l.Def.Events[ev.Kind].Merge) + 1 {
		for _, id := range [...]EventID{at(ev.Tick - apart), at(ev.Tick + apart)} {
			_, known := l.fates[id]
			_, echoes := l.echoes[id]
			if known || echoes {
				return id
			}
		}
	}
	return at(ev.Tick)
}
