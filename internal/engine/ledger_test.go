package engine

import (
	"reflect"
	"testing"
	"time"
	"unsafe"

	"github.com/foretick/foretick/internal/schema"
)

type bang struct{ Number uint32 }

// newHearer returns a world whose one event is keyed, and may move by 60 ticks.
func newHearer(t *testing.T, reliable, predicting bool) *Loop {
	g := NewGame("bangs")
	g.Def().AddEvent(&EventDef{
		Message:  g.Def().Compile(reflect.TypeFor[bang](), "use as an event", schema.Report),
		Reliable: reliable, Patience: time.Second,
		Key: func(p unsafe.Pointer) uint64 { return uint64((*bang)(p).Number) },
	})
	l, err := NewLoop(g, Setup{TickRate: 60}, predicting)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func bangOn(l *Loop, tick Tick) Event {
	def := l.Def.Event(reflect.TypeFor[bang]())
	return Event{Kind: def.Kind, Tick: tick, Reach: ToAll, Data: def.Encode(unsafe.Pointer(&bang{7}))}
}

// The old copy has played an event, and the new one starts after tick 100.
func TestWhetherAKeyPlaysAgainInANewCopyOfTheWorld(t *testing.T) {
	for name, c := range map[string]struct {
		guessed        []Tick
		confirmed      Tick
		reliable, peer bool
		again          Tick
		plays          bool
	}{
		"a guess that is over":               {guessed: []Tick{90}, again: 110, plays: true},
		"a reliable one":                     {guessed: []Tick{90}, reliable: true, again: 110},
		"what happened":                      {guessed: []Tick{90}, confirmed: 90, again: 110},
		"a guess on a tick that is run anew": {guessed: []Tick{110}, again: 110},
		"a guess that a correction moved":    {guessed: []Tick{90, 110}, again: 110},
		"the next with a guess's key":        {guessed: []Tick{110}, again: 120, plays: true},
		"a reliable guess that comes later":  {guessed: []Tick{110}, reliable: true, again: 500},
		"a peer's guess that moves":          {guessed: []Tick{110}, peer: true, again: 120},
		"what was undone, and moves":         {confirmed: 110, again: 120},
		"the next with an undone key":        {confirmed: 110, again: 500, plays: true},
	} {
		old := newHearer(t, c.reliable, !c.peer)
		for _, tick := range c.guessed {
			old.Guess(&Output{Events: []Event{bangOn(old, tick)}})
		}
		if ev := bangOn(old, c.confirmed); c.confirmed != 0 {
			old.Confirm(&ev)
		}
		l := newHearer(t, c.reliable, !c.peer)
		l.RememberEvents(old, 100)
		ev := bangOn(l, c.again)
		l.Confirm(&ev)
		if old.Counts.EventsPlayed != 1 || (l.Counts.EventsPlayed == 1) != c.plays {
			t.Errorf("%s played %d times, and then %d", name, old.Counts.EventsPlayed, l.Counts.EventsPlayed)
		}
	}
}
