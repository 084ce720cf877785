package store

import (
	"slices"
	"testing"
)

type (
	position struct{ X, Y float64 }
	tag      struct{}
)

func TestJournalListsWhatWasRestructured(t *testing.T) {
	w := New()
	pos, mark := ComponentOf[position](w), ComponentOf[tag](w)
	w.Journal()
	written, reshaped, parent, child := w.Spawn(), w.Spawn(), w.Spawn(), w.Spawn()
	w.Add(written, pos)
	*ref(w.Add(child, w.childOf), 0) = parent
	list, whole := w.TakeJournal(nil)
	if !whole {
		t.Error("the first call claims to know what changed")
	}

	spawned := w.Spawn()
	w.SpawnLocal()
	w.Get(written, pos)
	w.Add(reshaped, mark)
	w.Despawn(parent)
	w.Resource(pos)
	list, whole = w.TakeJournal(list)
	if want := []Entity{spawned, reshaped, parent, child, Globals}; whole || !slices.Equal(list, want) {
		t.Errorf("got %v, whole %v; want %v", list, whole, want)
	}

	var s Snapshot
	w.Save(&s)
	w.Restore(&s)
	if _, whole = w.TakeJournal(list); !whole {
		t.Error("the journal claims to know what a restore changed")
	}
}

func TestJournalThatNobodyTakesIsBounded(t *testing.T) {
	w := New()
	w.Journal()
	w.TakeJournal(nil)
	for range 10 * journalSlack {
		w.Despawn(w.Spawn())
	}
	if list, whole := w.TakeJournal(nil); !whole || cap(list) > 2*journalSlack {
		t.Errorf("it holds room for %d entities, whole %v", cap(list), whole)
	}
}
