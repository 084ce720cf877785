package match

import (
	"slices"
	"time"

	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// heraldPatience is how long a new host tries to tell the old ones, of whom it
	// remembers maxFormer.
	heraldPatience = 5 * time.Minute
	maxFormer      = 4
)

// A Herald tells a host that was replaced, should it come back.
type Herald struct {
	Address string
	Key     link.PublicKey
	Secret  wire.Secret

	conn        *link.Conn
	next, until time.Time
}

func (d *Door) announce(now time.Time) {
	for i := range d.Former {
		if h := &d.Former[i]; h.conn == nil && now.Before(h.until) && !now.Before(h.next) {
			h.conn = d.DialPinned(now, parseAddr(h.Address), h.Key)
			_ = h.conn.SendReliable(wire.JSON(wire.KindHello, wire.Hello{Protocol: wire.Protocol, Resume: h.Secret, Epoch: d.Epoch})) // the queue is empty
		}
	}
}

// hearFromDeposed reports whether the event was of a herald's connection.
func (d *Door) hearFromDeposed(now time.Time, ev link.Event) bool {
	i := slices.IndexFunc(d.Former, func(h Herald) bool { return h.conn == ev.Conn })
	switch {
	case i < 0 || ev.Kind != link.Closed:
	case ev.Err.Cause == link.NoAnswer || ev.Err.Cause == link.TimedOut || ev.Err.Cause == link.Travelled:
		d.Former[i].conn, d.Former[i].next = nil, now.Add(2*time.Second)
	default:
		d.Former, d.changed = slices.Delete(d.Former, i, i+1), true
	}
	return i >= 0
}

func (d *Door) recallHeralds(now time.Time) {
	for i := range d.Former {
		if h := &d.Former[i]; h.conn != nil {
			h.conn.Close(now, link.Left, "")
			h.conn = nil
		}
	}
}
