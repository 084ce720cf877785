package clock

import "time"

// longestGap is the most that one wait between two readings counts for.
const longestGap = time.Second

// An Uptime is a clock that stands still while its machine does, as under a laptop's lid.
// Patience with others is measured on it, so that a break for everyone costs nobody anything.
type Uptime struct {
	last    time.Time
	skipped time.Duration
}

// At is now, less all the time in which it was not read. Read it several times a second.
func (u *Uptime) At(now time.Time) time.Time {
	if !u.last.IsZero() {
		u.skipped += max(0, now.Sub(u.last)-longestGap)
	}
	if now.After(u.last) {
		u.last = now
	}
	return now.Add(-u.skipped)
}
