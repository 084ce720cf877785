package link

import "time"

const (
	// suspension is the longest gap between calls to Poll, Flush or Pump that is
	// taken for a slow caller and not for a stopped process.
	suspension = time.Second
	// gracePeriod is how long after a suspension no connection times out. The
	// other side may have been stopped too, and needs a few keep-alives to show it.
	gracePeriod = 1500 * time.Millisecond
	// maxGraces is how many suspensions in a row are excused with nothing heard, so
	// that a caller who comes only every few seconds still sees a timeout.
	maxGraces = 4
)

// A grace holds off a connection's timeout after a suspension.
type grace struct {
	until time.Time
	count int // since the last packet heard
	// mustAck is what the path's acks must reach by then, or 0.
	mustAck uint64
}

// advance returns now, or the latest time given if that is later.
func (e *Endpoint) advance(now time.Time) time.Time {
	e.now = later(e.now, now)
	return e.now
}

// serve is advance for the calls that show the process to be running.
func (e *Endpoint) serve(now time.Time) time.Time {
	now = e.advance(now)
	if e.suspended(now) {
		e.woke = now
		for _, c := range e.conns {
			c.wake(now, now.Sub(later(e.served, c.born)))
		}
	}
	e.served = now
	return now
}

func (e *Endpoint) suspended(now time.Time) bool { return now.Sub(e.served) > suspension }

// wake excuses a gap that has just ended.
func (c *Conn) wake(now time.Time, gap time.Duration) {
	if gap <= suspension {
		return // it was dialled since
	}
	c.reschedule()
	c.quietSince = earlier(c.quietSince.Add(gap), now)
	c.path.timedFrom = c.path.next
	if c.grace.count == maxGraces {
		return
	}
	c.grace.count++
	c.grace.until = now.Add(gracePeriod)
	c.deadline = later(c.deadline, c.grace.until)
	if c.state == open && gap >= c.e.cfg.Timeout {
		// The other side has given up, unless it was stopped too. Packets that have
		// waited in the socket do not tell which, but an ack of a new one does.
		c.grace.mustAck = c.path.next + 1
	}
}

// hear notes an authentic packet.
func (c *Conn) hear(at time.Time) {
	c.heard = later(c.heard, at)
	c.quietSince = later(c.quietSince, later(at, c.e.woke))
	c.grace.count = 0
}

// timeoutAt returns when an open connection ends unless more is heard.
func (c *Conn) timeoutAt() time.Time {
	if c.path.acked < c.grace.mustAck {
		return c.grace.until
	}
	return later(c.heard.Add(c.e.cfg.Timeout), c.grace.until)
}

// Silence returns how long nothing authentic has come. It leaves out any gap of
// over a second in which neither Poll, Flush nor Pump ran.
func (c *Conn) Silence(now time.Time) time.Duration {
	c.e.mu.Lock()
	defer c.e.mu.Unlock()
	now = later(now, c.e.now)
	if c.e.suspended(now) {
		now = c.e.served
	}
	return max(0, now.Sub(c.quietSince))
}
