package link

import "time"

// hurriedCopies is how often each hurried datagram is sent, since there may be no chance to resend it.
const hurriedCopies = 3

// Hurry is for an owner that may be stopped at any moment. It calls closing, which closes some
// connections. Each then sends up to a burst of its messages that are not acked at once, whatever its window, or
// else its goodbye. If the owner goes on, they close as usual.
func (e *Endpoint) Hurry(now time.Time, closing func()) {
	e.mu.Lock()
	e.outbox.extraCopies = hurriedCopies - 1
	e.mu.Unlock()
	closing()

	e.mu.Lock()
	defer e.mu.Unlock()
	now = e.advance(now)
	for _, c := range e.conns {
		if c.state == draining {
			c.hurry(now)
		}
	}
	e.outbox.extraCopies = 0
}

func (c *Conn) hurry(now time.Time) {
	ch := &c.channel
	ch.flight.presumeLost()
	ch.congestion.window = max(ch.congestion.window, minBurst)
	ch.pacer = pacer{filled: now.Sub(c.born) - paceSpan}
	c.transmit(now)
	c.reschedule()
}
