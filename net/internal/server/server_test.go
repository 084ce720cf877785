package server

import (
	"testing"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/net/internal/match"
)

func TestAServerGivesUpOnlyTheTimeThatItCannotMakeUp(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		name    string
		late    []time.Duration // at each wake, 40 ms apart
		givenUp time.Duration
	}{
		{"jitter", []time.Duration{5 * ms, 20 * ms, 39 * ms, 39 * ms}, 0},
		{"a stall, and it catches up", []time.Duration{maxCatchUp, 500 * ms, 100 * ms, 0}, 0},
		{"a long stall", []time.Duration{3 * time.Second, 10 * ms}, 3 * time.Second},
		{"ticks that cost too much", []time.Duration{20 * ms, 40 * ms, 60 * ms, 20 * ms}, 60 * ms},
		{"it gains nothing", []time.Duration{100 * ms, 100 * ms}, 100 * ms},
	} {
		start := time.Unix(1e9, 0)
		s := &Server{plan: &match.Plan{Profile: foretick.Profile{TickRate: 50}}, every: 2, start: start}
		for _, late := range c.late {
			s.keepPace(late)
		}
		if got := s.start.Sub(start); got != c.givenUp {
			t.Errorf("%s: it gave up %v; want %v", c.name, got, c.givenUp)
		}
	}
}
