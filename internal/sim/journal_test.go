package sim

import (
	"testing"

	"github.com/foretick/foretick/internal/engine"
)

func TestACursorCountsTheEventsThatItHasHad(t *testing.T) {
	var j Journal
	for _, ev := range []engine.Event{{Tick: 3}, {Tick: 3, Index: 2}, {Tick: 4}} {
		j.Add(&ev)
	}
	for c, want := range map[Cursor]int{{}: 0, After(2): 0, CursorOf(&j.Events[0]): 1, {3, 2}: 1, {3, 3}: 2, After(3): 2, After(4): 3} {
		if got := j.Before(c); got != want {
			t.Errorf("%+v: got %d; want %d", c, got, want)
		}
	}
}

func TestAJournalKeepsCopiesAndCountsTheirSize(t *testing.T) {
	var j Journal
	ev := engine.Event{Data: make([]byte, 1000), Players: []engine.PlayerID{1}}
	j.Add(&ev)
	one := j.Size
	j.Add(&ev)
	ev.Data[0], ev.Players[0] = 9, 9
	j.Drop(1)
	if kept := j.Events[0]; one < 1000 || j.Size != one || len(j.Events) != 1 || kept.Data[0] != 0 || kept.Players[0] != 1 {
		t.Errorf("got %d events of size %d; want one of %d, as it was", len(j.Events), j.Size, one)
	}
}
