// Package weather makes a transport worse in a repeatable way, as a transport.Link says.
package weather

import (
	"slices"
	"sync"
	"time"

	"github.com/foretick/foretick/net/internal/pool"
	"github.com/foretick/foretick/net/transport"
)

// Counts is what a [Conditioner] has done, over both directions.
type Counts struct {
	// Sent counts every packet that entered, whatever became of it.
	Sent, Lost, Duplicated, Reordered int
}

// A Conditioner is a [transport.Transport] that makes another one worse in both
// directions: up is what it sends, down what it receives. The same seed and the
// same calls give the same fates, and delays are whole milliseconds.
//
// It has no goroutine or timer. Delayed packets move when Send, Receive or Flush
// is called, so a caller that sleeps should wake at [Conditioner.Next] as well
// as on Ready. It is safe for concurrent use.
type Conditioner struct {
	inner transport.Transport

	mu        sync.Mutex
	link      transport.Link
	up, down  lane
	pool      pool.Buffers
	lent      []byte
	counts    Counts
	recording bool
	began     time.Time
	closed    bool
}

// Condition wraps t in the link l.
func Condition(t transport.Transport, l transport.Link, seed uint64) *Conditioner {
	c := &Conditioner{inner: t, link: l}
	// A stream each, so that traffic one way does not change fates the other way.
	c.up.rng.Seed(seed, 0x9e3779b97f4a7c15)
	c.down.rng.Seed(seed, 0xbf58476d1ce4e5b9)
	return c
}

// SetLink changes the link. Packets already under way keep their fates.
func (c *Conditioner) SetLink(l transport.Link) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.link = l
}

// Link returns the link in force.
func (c *Conditioner) Link() transport.Link {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.link
}

// Cut loses every new packet in the given directions. Cut(false, false) heals it.
func (c *Conditioner) Cut(up, down bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.up.cut, c.down.cut = up, down
}

// Hold keeps back every packet in the given directions. Hold(false, false) lets
// them go, in order.
func (c *Conditioner) Hold(up, down bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.up.hold(up)
	c.down.hold(down)
}

// Counts returns the totals so far.
func (c *Conditioner) Counts() Counts {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.counts
}

// Record starts a new [Trace], which grows by one Fate for each packet.
func (c *Conditioner) Record() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.recording, c.began, c.up.log, c.down.log = true, time.Time{}, nil, nil
}

// Trace returns a copy of what has been recorded.
func (c *Conditioner) Trace() Trace {
	c.mu.Lock()
	defer c.mu.Unlock()
	return Trace{Up: slices.Clone(c.up.log), Down: slices.Clone(c.down.log)}
}

// Play gives the next packets in each direction the fates in t, in order. When
// those run out, the link applies again.
func (c *Conditioner) Play(t Trace) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.up.script, c.down.script = slices.Clone(t.Up), slices.Clone(t.Down)
}

// Next returns when a delayed packet is next due, for Flush or for Receive.
func (c *Conditioner) Next() (time.Time, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	up, hasUp := c.up.next()
	down, hasDown := c.down.next()
	if hasUp && (!hasDown || up.Before(down)) {
		return up, true
	}
	return down, hasDown
}

// Flush sends what is due. Each packet goes with its due time as now, so over a
// [Memory] network arrival times are exact however rarely this is called.
func (c *Conditioner) Flush(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flush(now)
}

func (c *Conditioner) flush(now time.Time) {
	for d, ok := c.up.pop(now); ok; d, ok = c.up.pop(now) {
		// The sender has long moved on, so a failure here is one more loss.
		_ = c.inner.Send(d.due, d.addr, d.data)
		c.pool.Recycle(d.data)
	}
}

// Send implements [transport.Transport].
func (c *Conditioner) Send(now time.Time, to transport.Addr, data []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.send(now, to, data)
}

// SendBatch implements [transport.BatchSender].
func (c *Conditioner) SendBatch(now time.Time, batch []transport.Datagram) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.closed && c.passes(&c.up) {
		c.counts.Sent += len(batch)
		transport.SendBatch(c.inner, now, batch)
		return
	}
	for i := range batch {
		d := &batch[i]
		d.Err = c.send(now, d.To, d.Data)
	}
}

func (c *Conditioner) send(now time.Time, to transport.Addr, data []byte) error {
	switch {
	case c.closed:
		return transport.ErrClosed
	case len(data) > transport.MaxDatagram:
		return transport.ErrTooLarge
	case c.passes(&c.up):
		c.counts.Sent++
		return c.inner.Send(now, to, data)
	}
	c.admit(&c.up, c.link.RTT.Milliseconds()/2, now, to, data)
	c.flush(now)
	return nil
}

// Receive implements [transport.Transport]. At is the arrival time over the worsened link.
func (c *Conditioner) Receive(now time.Time) (transport.Packet, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.flush(now)
	c.pool.Recycle(c.lent)
	c.lent = nil
	if c.passes(&c.down) {
		p, ok := c.inner.Receive(now)
		if ok {
			c.counts.Sent++
		}
		return p, ok
	}
	rtt := c.link.RTT.Milliseconds()
	for range laneLimit {
		p, ok := c.inner.Receive(now)
		if !ok {
			break
		}
		c.admit(&c.down, rtt-rtt/2, p.At, p.From, p.Data)
	}
	d, ok := c.down.pop(now)
	c.lent = d.data
	return transport.Packet{From: d.addr, Data: d.data, At: d.due}, ok
}

func (c *Conditioner) passes(l *lane) bool {
	if c.link != (transport.Link{}) || c.recording || !l.clear() {
		return false
	}
	l.released = false
	return true
}

func (c *Conditioner) admit(l *lane, oneWayMs int64, at time.Time, addr transport.Addr, data []byte) {
	var f Fate
	if len(l.script) > 0 {
		f, l.script = l.script[0], l.script[1:]
	} else {
		f = l.draw(c.link, oneWayMs)
	}
	if l.cut || l.size() >= laneLimit {
		f = Fate{Lost: true}
	}
	if c.recording {
		if c.began.IsZero() {
			c.began = at
		}
		f.AtMs = at.Sub(c.began).Milliseconds()
		l.log = append(l.log, f)
	}
	c.counts.Sent++
	if f.Lost {
		c.counts.Lost++
		return
	}
	l.push(delayed{addr, c.pool.Clone(data), at.Add(time.Duration(f.DelayMs) * time.Millisecond)})
	if f.Reordered {
		c.counts.Reordered++
	}
	if f.Dup {
		c.counts.Duplicated++
		l.push(delayed{addr, c.pool.Clone(data), at.Add(time.Duration(f.DupDelayMs) * time.Millisecond)})
	}
}

// Ready is the wrapped transport's. It does not fire when a delayed packet falls due.
func (c *Conditioner) Ready() <-chan struct{} { return c.inner.Ready() }

// LocalAddr implements [transport.Transport].
func (c *Conditioner) LocalAddr() transport.Addr { return c.inner.LocalAddr() }

// Close sends at once what is still on its way up, so that a goodbye is not
// lost, and closes the wrapped transport.
func (c *Conditioner) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, d := range c.up.queue[c.up.head:] {
		_ = c.inner.Send(d.due, d.addr, d.data) // as in flush
	}
	c.closed = true
	c.up, c.down = lane{log: c.up.log}, lane{log: c.down.log}
	return c.inner.Close()
}
