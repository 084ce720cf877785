package link

import (
	"time"

	"github.com/foretick/foretick/net/transport"
)

const (
	// ownerAway is how long after a Poll the pump stays out of the owner's way. An
	// owner at 30 Hz never meets it.
	ownerAway = 60 * time.Millisecond
	// A connection's waiting messages may come to backlogFactor times its message
	// limit, or to minBacklog bytes if that is more.
	backlogFactor = 4
	minBacklog    = 1 << 20
	// strangerBacklog is how many reliable bytes are taken from an accepted
	// connection before the owner has seen it and had the chance to set its limit.
	strangerBacklog = 64 << 10

	overloadedDetail = "the game stopped updating"
)

// Pump keeps the connections alive while the owner is busy. Call it from another
// goroutine about every 20 ms. It does nothing within 60 ms of a Poll. Otherwise
// it does the work of Poll and Flush, and keeps the events for the next Poll: of
// each connection, the newest 64 payloads and all messages. A connection whose
// messages pass four times its limit, and 1 MiB, ends as [Overloaded].
//
// The Data of the owner's last event stays valid.
func (e *Endpoint) Pump(now time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if now.Sub(e.polled) < ownerAway {
		return
	}
	now = e.serve(now)
	e.pumping = true
	for range pollBudget {
		more := e.read(now)
		if !more {
			break
		}
	}
	e.pumping = false
	e.flush(now)
}

// plaintext returns the empty buffer into which to open a packet.
func (e *Endpoint) plaintext() []byte {
	if !e.pumping {
		return e.in[:0]
	}
	if e.pumpIn == nil {
		e.pumpIn = make([]byte, 0, transport.MaxDatagram)
	}
	return e.pumpIn
}

func (c *Conn) strangerIsFull() bool {
	return c.backlog.unseen && c.backlog.reliable+c.channel.partial() >= strangerBacklog
}

func (c *Conn) endIfOverloaded(now, at time.Time) {
	bound := max(minBacklog, backlogFactor*c.messageLimit())
	if !c.e.pumping || c.state != open || c.backlog.reliable <= bound {
		return
	}
	c.report(at, &Error{Cause: Overloaded, Detail: overloadedDetail})
	c.leave(now, Overloaded, overloadedDetail)
	c.part(now) // to drain first would ack messages that nobody will read
}
