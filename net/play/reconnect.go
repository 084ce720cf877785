package play

import (
	"slices"
	"time"

	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
)

const (
	// attemptPatience is how long one of several addresses has to answer.
	attemptPatience = 2 * time.Second
	// attemptSpacing is the least time between two attempts.
	attemptSpacing = 250 * time.Millisecond
)

// A search is a visitor's way back to its seats: at the host, and in case that has
// been replaced, at each of its heirs.
type search struct {
	lost     match.State // how the last connection ended
	until    time.Time   // zero unless it is searching
	began    time.Time   // this attempt
	attempts int
}

func (s *search) searching() bool { return !s.until.IsZero() }

// seek starts or carries on the search, as the state of the connection calls for.
func (v *visitor) seek(now time.Time) {
	g := v.guest
	if g.Welcomed() {
		v.search = search{}
	}
	if !v.searching() {
		// A host that has been replaced takes its own players with it.
		lost := (g.State.Is(link.TimedOut, link.Rejoin) || g.State.Is(link.Migrated) && !v.home) && !v.back.config.NoReconnect
		if g.Seated() && lost || g.State.Is(link.Travelled) {
			v.search = search{lost: g.State, until: now.Add(match.SeatPatience)}
			v.options.Log.Info("reconnecting", "reason", g.State.Reason)
			v.attempt(now)
		}
		return
	}
	failed := g.State.Is(link.TimedOut, link.NoAnswer, link.WrongKey, link.Migrated, link.Rejoin, link.Travelled)
	switch {
	case g.State.Stage == match.Ended && !failed:
		v.search = search{} // it was answered, and that stands
	case (failed || !g.Greeted) && now.After(v.until), g.State.Is(link.WrongKey) && len(g.Fallbacks) == 0:
		v.abandon()
	case failed && now.Sub(v.began) >= attemptSpacing, !g.Greeted && len(g.Fallbacks) > 0 && now.Sub(v.began) > attemptPatience:
		v.attempt(now)
	}
}

func (v *visitor) attempt(now time.Time) {
	g := v.guest
	to, pin := g.Host, g.Pin
	heirs := slices.DeleteFunc(slices.Clone(g.Fallbacks), func(s match.Successor) bool { return v.home || s.Key == g.Key() })
	if n := v.attempts % (len(heirs) + 1); n > 0 {
		to, pin = heirs[n-1].Addr(), heirs[n-1].Key
	}
	// The host, should this reach it, goes on holding the seats.
	g.State.Fail(&link.Error{Cause: link.TimedOut})
	v.move(now, g.Dial(to, pin))
	v.began, v.attempts = now, v.attempts+1
}

// abandon ends the search with the error that started it.
func (v *visitor) abandon() {
	if v.lost.Is(link.Travelled) {
		v.lost = match.State{}
		v.lost.Fail(&link.Error{Cause: link.TimedOut, Detail: "the match travelled, and its host was not there"})
	}
	v.guest.State, v.search = v.lost, search{}
}
