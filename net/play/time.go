package play

import (
	"errors"

	"github.com/foretick/foretick/net/internal/solo"
)

// Time controls an offline match's time, as a training mode does.
type Time struct{ s *Session }

// A Moment is a saved state of one offline world. It lives in memory alone; package
// save has what lasts.
type Moment struct {
	// saved is read and written with the front's turn.
	saved **solo.Moment
}

// Time is nil unless the session is offline.
func (s *Session) Time() *Time {
	if s.offline == nil {
		return nil
	}
	return &Time{s}
}

// Speed is how many times faster than real time the match runs.
func (t *Time) Speed() float64 { return t.s.speed() }

// SetSpeed sets that, from 0, which pauses, to 64. A tick's length never changes.
func (t *Time) SetSpeed(speed float64) {
	if speed >= 0 {
		t.s.changeOrLog("set the speed", func() { t.s.offline.World().Speed = min(speed, maxSpeed) })
	}
}

// Step runs one tick now, whatever the speed.
func (t *Time) Step() {
	t.s.changeOrLog("step", func() { t.s.offline.Tick(t.s.now()) })
}

// Save keeps the present moment.
func (t *Time) Save() Moment {
	m := Moment{new(*solo.Moment)}
	t.s.changeOrLog("save a moment", func() { *m.saved = t.s.offline.World().Save() })
	return m
}

// Restore returns to a moment, as often as is wanted. Players who have come or gone since join or
// leave on the next tick. It fails after a travel. If it has to wait for the end of the update, a failure is logged.
func (t *Time) Restore(m Moment) (err error) {
	restore := func() error {
		if m.saved == nil || *m.saved == nil {
			return errors.New("the moment was never saved")
		}
		return t.s.offline.Restore(*m.saved)
	}
	if t.s.onFront(func() { err = restore() }) {
		return err
	}
	return t.s.change(func() {
		if err := restore(); err != nil {
			t.s.log.Warn("cannot restore a moment", "error", err)
		}
	})
}
