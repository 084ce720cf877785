// Package link turns a datagram transport into connections: sealed, numbered
// and acked packets that carry unreliable payloads and one reliable, ordered
// channel. docs/link.md has the wire format and the limits.
//
// It starts no goroutine, takes the time as an argument, and is safe for
// concurrent use. One goroutine, the owner, calls Poll until it reports false,
// sends, and then calls Flush. Another may call Pump, to keep the connections
// alive while the owner is busy. A time older than one already given counts as
// that one. It follows no other clock.
package link

import (
	"cmp"
	"crypto/rand"
	"encoding/binary"
	"slices"
	"sync"
	"time"

	"github.com/foretick/foretick/net/transport"
)

const (
	defaultTimeout    = 5 * time.Second
	defaultMaxConns   = 1024
	defaultMaxPerHost = 256

	// pollBudget is how many datagrams one Poll reads without finding an event
	// before it gives up, so that a flood of junk cannot hold up the caller.
	pollBudget = 8192
)

// Config sets up an [Endpoint]. The zero Config dials only.
type Config struct {
	// Listen accepts connections from others.
	Listen bool
	// Timeout is how long a handshake or a silence may last; 0 means 5 s.
	Timeout time.Duration
	// MaxConns limits accepted connections; 0 means 1,024.
	MaxConns int
	// MaxPerHost limits those from one machine; 0 means 256.
	MaxPerHost int
	// Key is the listener's identity. The zero Key means a fresh one.
	Key Key
}

// An Endpoint holds every connection over one transport, dialled or accepted.
type Endpoint struct {
	mu sync.Mutex // guards the endpoint and all its connections

	transport transport.Transport
	cfg       Config
	listener  *listener // nil unless it listens
	port      *Port     // nil unless it is behind a switch

	conns  []*Conn         // oldest first, so that Flush sends in a repeatable order
	due    []time.Duration // for each of those, see schedule.go
	origin time.Time       // what those count from
	byWire map[uint16]*Conn
	serial uint32

	now    time.Time // the latest time given
	polled time.Time // of the last Poll
	served time.Time // of the last Poll, Flush or Pump
	woke   time.Time // when the last suspension ended

	pumping bool
	pumpIn  []byte // stands in for in, which the owner may be reading

	events eventQueue
	outbox outbox
	drops  [dropKinds]int

	out, in [transport.MaxDatagram]byte
}

// NewEndpoint returns an endpoint over t, which stays the caller's to close.
func NewEndpoint(t transport.Transport, cfg Config) *Endpoint {
	if cfg.Timeout < 0 || cfg.MaxConns < 0 || cfg.MaxPerHost < 0 {
		panic("link: Config has a negative Timeout, MaxConns or MaxPerHost; use 0 for the default")
	}
	cfg.Timeout = cmp.Or(cfg.Timeout, defaultTimeout)
	cfg.MaxConns = cmp.Or(cfg.MaxConns, defaultMaxConns)
	cfg.MaxPerHost = cmp.Or(cfg.MaxPerHost, defaultMaxPerHost)
	e := &Endpoint{transport: t, cfg: cfg, byWire: map[uint16]*Conn{}}
	if cfg.Listen {
		e.listener = newListener(cfg.Key)
	}
	return e
}

// Listen has an endpoint accept up to maxConns connections from now on, half of them from
// one machine, with the key that it has, or else that of its Config.
func (e *Endpoint) Listen(maxConns int) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.cfg.MaxConns = maxConns
	e.cfg.MaxPerHost = maxConns / 2
	if e.listener == nil {
		e.listener = newListener(e.cfg.Key)
	}
}

// Poll reads the transport until it has an event, and reports false if there is none.
func (e *Endpoint) Poll(now time.Time) (Event, bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	now = e.serve(now)
	e.polled = now
	for range pollBudget {
		ev, ok := e.events.pop()
		if ok {
			return ev, true
		}
		more := e.read(now)
		if !more {
			break
		}
	}
	return e.events.pop()
}

// read handles one datagram, and reports false if none was waiting.
func (e *Endpoint) read(now time.Time) bool {
	p, ok := e.transport.Receive(now)
	if !ok {
		return false
	}
	if p.At.IsZero() || p.At.After(now) {
		p.At = now
	}
	e.drops[e.receive(now, p)]++
	return true
}

func (e *Endpoint) receive(now time.Time, p transport.Packet) drop {
	switch {
	case len(p.Data) == 0:
		return dropTruncated
	case len(p.Data) > transport.MaxDatagram:
		return dropOversized
	}
	switch kind := p.Data[0]; {
	case kind&typeMask == typeSealed:
		if len(p.Data) < shortHeader+tagSize {
			return dropTruncated
		}
		c := e.byWire[binary.BigEndian.Uint16(p.Data[1:])]
		if c == nil && e.port.passOn(p) {
			return accepted
		}
		if c == nil || c.state == dialling {
			return dropUnknownConnection
		}
		return c.receive(now, p)
	case kind == typeHello, kind == typeInit:
		return e.receiveGreeting(now, p)
	case kind == typeCookie, kind == typeWelcome, kind == typeRefusal:
		return e.receiveReply(now, p)
	}
	return dropUnknownType
}

// Flush runs the timers: handshake retries, the reliable channel, keep-alives,
// timeouts and goodbyes. Poll first, or unread packets will look like silence.
// A timeout's event comes from the next Poll.
func (e *Endpoint) Flush(now time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.flush(e.serve(now))
	e.outbox.gathering = false
}

// Next returns when Flush next has work, or Poll an event that is already
// queued. It is never before the last now given, nor more than a second after.
func (e *Endpoint) Next() time.Time {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.events.len() > 0 {
		return e.now
	}
	next := e.now.Add(time.Second)
	for _, c := range e.conns {
		if c.state != gone {
			next = earlier(next, c.next())
		}
	}
	return later(next, e.now)
}

// LastWords is for an owner that cannot wait until Idle. Each connection that is being closed
// sends, once, what its window allows of the queued messages, and then its goodbye.
func (e *Endpoint) LastWords(now time.Time) {
	e.mu.Lock()
	defer e.mu.Unlock()
	now = e.advance(now)
	for _, c := range e.conns {
		if c.state == draining {
			c.transmitUnpaced(now)
			c.part(now)
		}
	}
}

// Idle reports whether no connection is dialling, open or still saying goodbye.
func (e *Endpoint) Idle() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return !slices.ContainsFunc(e.conns, func(c *Conn) bool {
		return c.state != accepting && c.state < lingering
	})
}

func (e *Endpoint) add(now time.Time, remote transport.Addr, s state) *Conn {
	c := &Conn{
		remote: remote, state: s, channel: newChannel(), mtu: mtu{size: fullDatagram},
		born: now, heard: now, quietSince: now, deadline: now.Add(e.cfg.Timeout),
	}
	c.wireID = e.freshID()
	e.enlist(now, c)
	return c
}

func (e *Endpoint) freshID() uint16 {
	for {
		var b [idSize]byte
		random(b[:])
		id := binary.BigEndian.Uint16(b[:])
		if id == 0 || e.byWire[id] != nil {
			continue
		}
		claimed := e.port.claim(id)
		if claimed {
			return id
		}
	}
}

// enlist makes a connection, whose id is its own, this endpoint's.
func (e *Endpoint) enlist(now time.Time, c *Conn) {
	if len(e.conns) == 0 {
		e.origin = now
	}
	e.serial++
	c.e, c.id, c.slot = e, e.serial, len(e.conns)
	e.byWire[c.wireID] = c
	e.conns = append(e.conns, c)
	e.due = append(e.due, unscheduled)
}

func random(b []byte) {
	_, _ = rand.Read(b) // documented never to fail
}

func earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
