package engine

// An event with no key is known by its tick. But other players' inputs move the events of what
// has PredictedByViewers from tick to tick, as a bump comes a little sooner or later with each
// guess. So a guess that a rewind undoes may stand for a later event of its type and source,
// if that names the same entities.

import (
	"cmp"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/store"
)

// eventSlack is how far such an event can move and be the same one. A guess is a round trip of
// ticks long, and what it gets wrong mostly moves by less.
const eventSlack = 250 * time.Millisecond

// reguessing is the ledger's part in that.
type reguessing struct {
	// unpaired are the new movable guesses of the rewind under way, or of the tick.
	unpaired  []Notice
	rewinding bool
	rewoundTo Tick
}

// Reguess calls resimulate, which steps a server's client again from a tick and guesses its events.
func (l *Loop) Reguess(from Tick, resimulate func()) {
	l.rewoundTo = from
	for i := range l.guesses {
		if n := &l.guesses[i]; n.movable && n.Tick > from {
			n.undone = true
		}
	}
	l.rewinding = true
	resimulate()
	l.rewinding = false
	l.pairGuesses()
}

// movable reports whether other players' inputs may change the tick of an event that has just been emitted.
// One that is keyed, or that merges, has its own way to stay the same.
func (l *Loop) movable(ev *Event) bool {
	def := l.Def.Events[ev.Kind]
	switch {
	case !l.Predicting || def.Key != nil || def.Merge > 0:
		return false
	case ev.Source == 0:
		return l.predictsAsViewer()
	}
	return l.allegianceOf(ev.Source).copredicted
}

// awaitsServer reports whether only the server can say if this client hears an event, and how much of it,
// or what its source is. Another player's spawn takes a new key whenever a guess moves it.
func (l *Loop) awaitsServer(ev *Event) bool {
	if !l.Predicting || !l.remote(ev.Owner) || !l.allegianceOf(ev.Source).copredicted {
		return false
	}
	return l.Def.Events[ev.Kind].Redact != nil || store.IsKey(ev.Source)
}

// redo notes that a guess has come again on its own tick.
func (l *Loop) redo(id EventID) {
	if !l.Predicting {
		return
	}
	if i := slices.IndexFunc(l.guesses, func(n Notice) bool { return n.ID == id }); i >= 0 {
		l.guesses[i].undone = false
	}
}

// pairGuesses lets each new guess take the place of one that was undone, or else opens it.
func (l *Loop) pairGuesses() {
	for _, n := range l.unpaired {
		if old := l.nearestGuess(n.signature, n.Tick, func(n *Notice) bool { return n.undone }); old != nil {
			l.moveGuess(old, n.ID, n.Tick)
		} else {
			l.openGuess(n)
		}
	}
	clear(l.unpaired)
	l.unpaired = l.unpaired[:0]
}

// pairConfirmed lets an event that was never guessed on its tick confirm a guess on another.
func (l *Loop) pairConfirmed(id EventID, ev *Event) {
	if !l.Predicting || l.knows(id) || !slices.ContainsFunc(l.guesses, func(n Notice) bool { return n.movable }) {
		return
	}
	// A guess that the last rewind made again is another event, unless that rewind began before this one.
	spare := func(n *Notice) bool {
		madeAgain := n.Tick > l.rewoundTo && ev.Tick <= l.rewoundTo
		return n.undone || ev.Predictable && !madeAgain
	}
	if old := l.nearestGuess(l.signatureByKeys(ev), ev.Tick, spare); old != nil {
		l.moveGuess(old, id, ev.Tick)
	}
}

func (l *Loop) knows(id EventID) bool {
	_, known := l.fates[id]
	return known
}

// nearestGuess finds an open, movable guess that is spare, or nil.
func (l *Loop) nearestGuess(signature EventID, tick Tick, spare func(*Notice) bool) (nearest *Notice) {
	least := l.Ticks(eventSlack) + 1
	for i := range l.guesses {
		n := &l.guesses[i]
		distance := max(n.Tick, tick) - min(n.Tick, tick)
		if n.movable && n.signature == signature && distance < least && spare(n) {
			nearest, least = n, distance
		}
	}
	return nearest
}

func (l *Loop) moveGuess(n *Notice, id EventID, tick Tick) {
	played := l.fates[n.ID].played
	delete(l.fates, n.ID)
	n.firstID = cmp.Or(n.firstID, n.ID)
	n.ID, n.Tick = id, tick
	n.undone = false
	l.fates[id] = l.fateOf(n, played)
}
