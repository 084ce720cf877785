package wire

// An event is:
//
//	kind
//	age      in ticks, at the tick of its message
//	plain    1 bit: it has a source, no spawn key is given, and its ordinal is zero
//	if plain     the source's index, and its generation less one
//	if not       the source or none; 1 bit, and if that is set the spawn key; the ordinal
//	its value    as its Packing has it, or else a length and the bytes

import (
	"math"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

// WriteEvent writes an event of the type def, in a message for tick. Only those who own or
// predict the source know its spawn key, and are told it.
func WriteEvent(w *bitio.Writer, def *engine.EventDef, ev *engine.Event, tick engine.Tick, knowsKey bool) {
	w.Uint(uint64(ev.Kind), 0)
	w.Uint(uint64(tick-ev.Tick), 1)
	writeSubject(w, ev, ev.Subject != ev.Source && (knowsKey || ev.Source == 0))
	if def.Packing != nil {
		def.Packing.Pack(w, ev.Data)
	} else {
		w.Blob(ev.Data)
	}
}

func writeSubject(w *bitio.Writer, ev *engine.Event, keyed bool) {
	plain := ev.Source != 0 && !keyed && ev.Ordinal == 0
	w.Bool(plain)
	if plain {
		w.Uint(uint64(store.Index(ev.Source)), 7)
		w.Uint(uint64(store.Generation(ev.Source)-1), 2)
		return
	}
	schema.WriteEntity(w, ev.Source)
	w.Bool(keyed)
	if keyed {
		player, at, ordinal := store.SplitKey(ev.Subject)
		w.Uint(uint64(player), 3)
		w.Uint(uint64(at), atOrder(ev.Source))
		w.Uint(uint64(ordinal), 0)
	}
	w.Uint(uint64(ev.Ordinal), 0)
}

// atOrder is the order of a spawn key's tick. With no source the key names only a player, and its tick is zero.
func atOrder(source store.Entity) uint {
	if source == 0 {
		return 0
	}
	return 12
}

// ReadEvent reads an event of one of these types, into memory of its own.
func ReadEvent(r *bitio.Reader, tick engine.Tick, defs []*engine.EventDef) (ev engine.Event) {
	if len(defs) == 0 {
		r.Fail()
		return ev
	}
	ev.Kind = r.Count(0, len(defs)-1)
	ev.Tick = tick - engine.Tick(r.Count(1, int(min(tick, math.MaxInt32))))
	readSubject(r, &ev)
	if packing := defs[ev.Kind].Packing; packing != nil {
		lent := *r // so that only a packed event puts a reader on the heap
		ev.Data = packing.Unpack(&lent)
		*r = lent
	} else {
		ev.Data = r.Blob(nil, engine.MaxReport)
	}
	return ev
}

func readSubject(r *bitio.Reader, ev *engine.Event) {
	if plain := r.Bool(); plain {
		ev.Source = store.MakeEntity(uint32(r.Uint(7)), uint32(r.Uint(2))+1)
		ev.Subject = ev.Source
		return
	}
	ev.Source = schema.ReadEntity(r)
	ev.Subject = ev.Source
	if keyed := r.Bool(); keyed {
		ev.Subject = store.MakeKey(uint16(r.Uint(3)), uint32(r.Uint(atOrder(ev.Source))), uint16(r.Uint(0)))
	}
	ev.Ordinal = r.Count(0, math.MaxInt32)
}
