package play

import "time"

// An alarm wakes a loop at a time that the loop sets anew on each turn.
//
// It never starts a timer that is already due. In a synctest bubble such a timer
// fires on the goroutine that set it, and two at once crash Go 1.26's race detector.
type alarm struct{ timer *time.Timer }

var overdue = func() <-chan time.Time {
	c := make(chan time.Time)
	close(c)
	return c
}()

// at returns a channel that is ready from t, in place of any earlier one.
func (a *alarm) at(t time.Time) <-chan time.Time {
	switch wait := time.Until(t); {
	case wait <= 0:
		return overdue
	case a.timer == nil:
		a.timer = time.NewTimer(wait)
	default:
		a.timer.Reset(wait)
	}
	return a.timer.C
}
