package link

import (
	"math"
	"time"
)

// An endpoint keeps, in one flat list, when each connection next has work. Flush then reads that
// list, and not the memory of a thousand connections that have just sent.
//
// Invariant: whatever could bring a connection's next time forward schedules it again.

// unscheduled is before any time, so the next Flush looks at the connection.
const unscheduled time.Duration = math.MinInt64

// schedule notes when the connection next has work.
func (c *Conn) schedule() { c.e.due[c.slot] = c.next().Sub(c.e.origin) }

// reschedule leaves that to the next Send or Flush. A connection that is gone has no slot.
func (c *Conn) reschedule() {
	if c.slot >= 0 {
		c.e.due[c.slot] = unscheduled
	}
}

func (e *Endpoint) flush(now time.Time) {
	at, ended := now.Sub(e.origin), false
	for i, due := range e.due {
		if due > at {
			continue
		}
		c := e.conns[i]
		c.flush(now)
		c.schedule()
		ended = ended || c.state == gone
	}
	if ended {
		e.removeGone()
	}
	e.sendBatch(now)
}

func (e *Endpoint) removeGone() {
	kept := 0
	for i, c := range e.conns {
		if c.state == gone {
			c.slot = -1
			continue
		}
		c.slot = kept
		e.conns[kept] = c
		e.due[kept] = e.due[i]
		kept++
	}
	clear(e.conns[kept:])
	e.conns = e.conns[:kept]
	e.due = e.due[:kept]
}
