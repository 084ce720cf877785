package link

import "time"

const (
	// keptEvents is the largest event queue worth keeping for reuse.
	keptEvents = 1024
	// keptPayloads is how many payloads Pump keeps for a connection: a second's
	// worth at 60 Hz. Older ones are of no use to a game.
	keptPayloads = 64
	// messageCost is what a waiting message counts beyond its bytes, so that empty
	// ones count too.
	messageCost = 80
)

// An EventKind says what happened.
type EventKind uint8

// A connection yields Connected, then messages, then Closed. A failed Dial
// yields Closed alone, and nothing follows a call to [Conn.Close].
const (
	Connected EventKind = iota + 1
	Unreliable
	Reliable
	Closed
)

// An Event is news from one connection.
type Event struct {
	Kind EventKind
	Conn *Conn
	// Data is the payload or message, valid until the next Poll.
	Data []byte
	// At is when the datagram behind the event arrived.
	At time.Time
	// Sequence is set for Unreliable, to the number of the packet that carried the
	// payload. Compare it with the sender's [Conn.Mark].
	Sequence uint64
	// Err is set for Closed.
	Err *Error
}

// A backlog is one connection's share of the events that wait for Poll.
type backlog struct {
	unseen   bool     // it was accepted, and Poll has yet to return its Connected
	reliable int      // bytes of messages, with messageCost for each
	payloads [][]byte // copies made by Pump, oldest first
	shed     int      // payloads that gave way to newer ones, whose entries are still queued
}

// An entry is a queued event.
type entry struct {
	Event
	copied bool // its Data is in the connection's backlog
}

// An eventQueue holds the events of all connections in their order of arrival.
type eventQueue struct {
	entries []entry
	head    int
	shed    int // the sum over the backlogs
	unseen  int // likewise
}

func (q *eventQueue) len() int { return len(q.entries) - q.head }

func (q *eventQueue) push(ev Event) { q.entries = append(q.entries, entry{Event: ev}) }

func (q *eventQueue) pushConnected(c *Conn, at time.Time) {
	if c.inbound {
		c.backlog.unseen = true
		q.unseen++
	}
	q.push(Event{Kind: Connected, Conn: c, At: at})
}

func (q *eventQueue) pushMessage(c *Conn, at time.Time, msg []byte) {
	c.backlog.reliable += len(msg) + messageCost
	q.push(Event{Kind: Reliable, Conn: c, At: at, Data: msg})
}

// pushCopy queues a payload with a copy of its data, and sheds the connection's
// oldest if it has too many.
func (q *eventQueue) pushCopy(ev Event) {
	b := &ev.Conn.backlog
	var buffer []byte
	if len(b.payloads) == keptPayloads {
		buffer = b.takePayload()[:0]
		b.shed++
		q.shed++
	}
	b.payloads = append(b.payloads, append(buffer, ev.Data...))
	ev.Data = nil
	q.entries = append(q.entries, entry{Event: ev, copied: true})
	if 2*q.shed > q.len() {
		q.compact()
	}
}

// compact removes the entries of shed payloads. Waiting until they are half of
// the queue makes the cost for each constant.
func (q *eventQueue) compact() {
	live := q.entries[:0]
	for _, en := range q.entries[q.head:] {
		if en.isShed() {
			q.forgetShed(en.Conn)
		} else {
			live = append(live, en)
		}
	}
	clear(q.entries[len(live):])
	q.entries = live
	q.head = 0
}

// isShed is meaningful for the oldest entry of a connection that has not been passed over.
func (en entry) isShed() bool { return en.copied && en.Conn.backlog.shed > 0 }

func (q *eventQueue) forgetShed(c *Conn) {
	c.backlog.shed--
	q.shed--
}

func (q *eventQueue) pop() (Event, bool) {
	for q.len() > 0 {
		en := q.entries[q.head]
		q.entries[q.head] = entry{}
		q.head++
		b := &en.Conn.backlog
		switch {
		case en.isShed():
			q.forgetShed(en.Conn)
			continue
		case en.copied:
			en.Data = b.takePayload()
		case en.Kind == Reliable:
			b.reliable -= len(en.Data) + messageCost
		case en.Kind == Connected && b.unseen:
			b.unseen = false
			q.unseen--
		}
		if !en.Conn.muted {
			return en.Event, true
		}
	}
	q.entries = q.entries[:0]
	q.head = 0
	if cap(q.entries) > keptEvents {
		q.entries = nil
	}
	return Event{}, false
}

func (b *backlog) takePayload() []byte {
	oldest := b.payloads[0]
	b.payloads[0] = nil
	b.payloads = b.payloads[1:]
	if len(b.payloads) == 0 {
		b.payloads = nil
	}
	return oldest
}

func (c *Conn) emitPayload(at time.Time, sequence uint64, payload []byte) {
	ev := Event{Kind: Unreliable, Conn: c, Data: payload, At: at, Sequence: sequence}
	if c.e.pumping {
		c.e.events.pushCopy(ev)
	} else {
		c.e.events.push(ev)
	}
}

func (c *Conn) report(at time.Time, err *Error) {
	c.e.events.push(Event{Kind: Closed, Conn: c, At: at, Err: err})
}
