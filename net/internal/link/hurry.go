package link

import "time"

// hurriedCopies is how often each hurried datagram is sent, since there may be no chance to resend it.
const hurriedCopies = 3

// Hurry closes connections for an owner that may be stopped at any moment, and so cannot wait for acks.
// It calls closing, which calls Close on each. One that has unacked messages then sends up to minBurst
// bytes of them at once, whatever its congestion window. If the owner is not stopped, all close as usual.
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
	c.transmitUnpaced(now)
	c.reschedule()
}

// transmitUnpaced sends at once all that the window allows, up to a burst.
func (c *Conn) transmitUnpaced(now time.Time) {
	c.channel.pacer = pacer{filled: now.Sub(c.born) - paceSpan}
	c.transmit(now)
}
