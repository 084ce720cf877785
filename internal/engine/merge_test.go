package engine

import (
	"reflect"
	"testing"
	"time"
	"unsafe"

	"github.com/foretick/foretick/internal/schema"
	"github.com/foretick/foretick/internal/store"
)

type bump struct {
	Other store.Entity
	Speed float64
}

func TestWhichEventsMerge(t *testing.T) {
	type heard struct {
		tick          Tick
		source, other store.Entity
		confirmed     bool
	}
	first := heard{tick: 100, source: 1, other: 2}
	for name, c := range map[string]struct {
		then          []heard
		played, still int // still counts the guesses that are left open
	}{
		"a guess that moves, and is confirmed": {[]heard{{104, 1, 2, false}, {97, 1, 2, true}}, 1, 0},
		"one at the limit":                     {[]heard{{106, 1, 2, true}}, 1, 0},
		"one past it":                          {[]heard{{107, 1, 2, true}}, 2, 1},
		"a run, which does not merge for ever": {[]heard{{105, 1, 2, true}, {110, 1, 2, true}, {115, 1, 2, true}}, 2, 0},
		"another source":                       {[]heard{{100, 3, 2, true}}, 2, 1},
		"another entity in a field":            {[]heard{{100, 1, 3, true}}, 2, 1},
	} {
		g := NewGame("bumps")
		def := &EventDef{Message: g.Def().Compile(reflect.TypeFor[bump](), "use as an event", schema.Report), Merge: 100 * time.Millisecond}
		g.Def().AddEvent(def)
		l, err := NewLoop(g, Setup{TickRate: 60}, true)
		if err != nil {
			t.Fatal(err)
		}
		for _, h := range append([]heard{first}, c.then...) {
			data := def.Encode(unsafe.Pointer(&bump{h.other, float64(h.tick)}))
			ev := Event{Kind: def.Kind, Tick: h.tick, Source: h.source, Subject: h.source, Reach: ToAll, Data: data}
			if h.confirmed {
				l.Confirm(&ev)
			} else {
				l.Guess(&Output{Events: []Event{ev}})
			}
		}
		if l.Counts.EventsPlayed != c.played || len(l.guesses) != c.still {
			t.Errorf("%s: %d played and %d are open; want %d and %d", name, l.Counts.EventsPlayed, len(l.guesses), c.played, c.still)
		}
	}
}

func TestAnEventsSignatureHasTheEntitiesThatEveryoneGets(t *testing.T) {
	type blast struct {
		Struck  []store.Entity
		Spotted []store.Entity `net:"private"`
	}
	g := NewGame("blasts")
	def := &EventDef{Message: g.Def().Compile(reflect.TypeFor[blast](), "use as an event", schema.Report)}
	g.Def().AddEvent(def)
	l, err := NewLoop(g, Setup{TickRate: 60}, true)
	if err != nil {
		t.Fatal(err)
	}
	signature := func(struck, spotted store.Entity) EventID {
		data := def.Encode(unsafe.Pointer(&blast{[]store.Entity{struck}, []store.Entity{spotted}}))
		return l.signatureByKeys(&Event{Kind: def.Kind, Source: 1, Subject: 1, Data: data})
	}
	if signature(2, 4) == signature(3, 4) {
		t.Error("events that list different entities would play as one")
	}
	if signature(2, 4) != signature(2, 5) {
		t.Error("events that differ only in a private list would play twice")
	}
}
