package wire

import (
	"reflect"
	"testing"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
)

func TestEventsArriveAsTheyWereSent(t *testing.T) {
	nibble := &engine.Packing{
		Pack:   func(w *bitio.Writer, data []byte) { w.Bits(uint64(data[0]), 4) },
		Unpack: func(r *bitio.Reader) []byte { return []byte{byte(r.Bits(4))} },
	}
	defs := []*engine.EventDef{{Packing: nibble}, {}}
	source, key := store.MakeEntity(100, 3), store.MakeKey(2, 90, 1)
	for name, c := range map[string]struct {
		engine.Event
		bits int
	}{
		"packed":         {engine.Event{Source: source, Subject: source}, 19},
		"plain":          {engine.Event{Kind: 1, Source: source, Subject: source}, 29},
		"second":         {engine.Event{Source: source, Subject: source, Ordinal: 1}, 25},
		"keyed":          {engine.Event{Source: source, Subject: key}, 43},
		"for one player": {engine.Event{Subject: store.MakeKey(2, 0, 0)}, 17},
		"for all":        {engine.Event{}, 11},
	} {
		want := c.Event
		want.Tick, want.Data = 99, []byte{9}
		var w bitio.Writer
		WriteEvent(&w, defs[want.Kind], &want, 100, true)
		bits, r := w.Len(), bitio.NewReader(w.Bytes())
		if got := ReadEvent(&r, 100, defs); !r.Done() || !reflect.DeepEqual(got, want) || bits != c.bits {
			t.Errorf("%s: got %+v in %d bits; want %+v in %d", name, got, bits, want, c.bits)
		}
	}

	var w bitio.Writer
	WriteEvent(&w, defs[1], &engine.Event{Kind: 1, Source: source, Subject: key}, 0, false)
	for kinds := range 3 {
		r := bitio.NewReader(w.Bytes())
		if got := ReadEvent(&r, 0, defs[:kinds]); r.OK() != (kinds == 2) || r.OK() && got.Subject != source {
			t.Errorf("an onlooker who knows %d kinds read %+v, OK %v", kinds, got, r.OK())
		}
	}
}

func TestNotesArriveAsTheyWereSent(t *testing.T) {
	notes := []Note{NoteEvent, NoteOwnEvent, NoteResult, NoteEnd}
	var w bitio.Writer
	for _, n := range notes {
		WriteNote(&w, n)
	}
	r := bitio.NewReader(w.Bytes())
	for _, want := range notes {
		if got := ReadNote(&r); got != want {
			t.Errorf("got note %d; want %d", got, want)
		}
	}
}
