package play

import (
	"errors"
	"time"

	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/solo"
)

// Time controls an offline match's time, as a training mode does.
type Time struct{ s *Session }

// A Moment is a saved state of one offline world. It lives in memory alone; package
// save has what lasts.
type Moment struct{ saved *solo.Moment }

// Time is nil unless the session is offline.
func (s *Session) Time() *Time {
	if s.front != nil {
		if _, ok := s.front.node.(*solo.Offline); ok {
			return &Time{s}
		}
	}
	return nil
}

func (t *Time) node() *solo.Offline { return t.s.front.node.(*solo.Offline) }

// Speed is how many times faster than real time the match runs.
func (t *Time) Speed() float64 { return t.node().Speed }

// SetSpeed sets that, from 0, which pauses, to 64. A tick's length never changes.
func (t *Time) SetSpeed(speed float64) {
	if speed >= 0 {
		t.node().Speed = min(speed, 64)
	}
}

// Step runs one tick now, whatever the speed.
func (t *Time) Step() { t.s.runSystems(t.node().Step) }

// runSystems is for what runs the front's systems outside Update. Like Update, it keeps
// Status, on other goroutines, from a state that is changing.
func (s *Session) runSystems(run func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.front.closed {
		return
	}
	s.look()
	defer s.front.rescue(time.Now())
	run()
}

// Save keeps the present moment.
func (t *Time) Save() Moment { return Moment{t.node().Save()} }

// Restore returns to a moment, as often as is wanted. Players who have come or gone since
// join or leave on the next tick. It fails after a travel.
func (t *Time) Restore(m Moment) error {
	if m.saved == nil {
		return errors.New("the moment was never saved")
	}
	v := t.s.front
	v.worlds++
	return t.node().Restore(m.saved, match.PartPath(v.options.Record, v.worlds))
}
