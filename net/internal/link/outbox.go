package link

import (
	"time"

	"github.com/foretick/foretick/net/transport"
)

// batchSize is how many datagrams leave in one call. More would save little, and delay the first.
const batchSize = 64

// An outbox holds the datagrams that wait to leave together.
type outbox struct {
	gathering   bool
	batch       []transport.Datagram
	bytes       []byte // that the batch points into
	extraCopies int    // of each datagram, in a Hurry
}

// Gather has datagrams leave in batches until the next Flush, which sends the last of them. That
// saves calls to the kernel for an owner who is about to send on many connections.
func (e *Endpoint) Gather() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.outbox.gathering = true
}

// write treats a failed send as a lost packet: the error may pass, as when a
// laptop changes network, and the timeout catches one that does not.
func (e *Endpoint) write(now time.Time, to transport.Addr, data []byte) {
	for range 1 + e.outbox.extraCopies {
		e.writeOnce(now, to, data)
	}
}

func (e *Endpoint) writeOnce(now time.Time, to transport.Addr, data []byte) {
	o := &e.outbox
	if !o.gathering {
		if e.transport.Send(now, to, data) != nil {
			e.drops[dropSendFailed]++
		}
		return
	}
	start := len(o.bytes)
	o.bytes = append(o.bytes, data...)
	o.batch = append(o.batch, transport.Datagram{To: to, Data: o.bytes[start:]})
	if len(o.batch) == batchSize {
		e.sendBatch(now)
	}
}

func (e *Endpoint) sendBatch(now time.Time) {
	o := &e.outbox
	if len(o.batch) == 0 {
		return
	}
	transport.SendBatch(e.transport, now, o.batch)
	for i := range o.batch {
		if o.batch[i].Err != nil {
			e.drops[dropSendFailed]++
		}
	}
	o.batch = o.batch[:0]
	o.bytes = o.bytes[:0]
}
