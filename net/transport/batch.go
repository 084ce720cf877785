package transport

import "time"

// A Datagram is one of a batch to be sent.
type Datagram struct {
	To   Addr
	Data []byte
	// Err is set by the send, to what [Transport.Send] would have returned.
	Err error
}

// A BatchSender is a [Transport] that sends many datagrams for less than one at a time. No
// transport needs to be one. One that wraps another can pass batches on with [SendBatch].
type BatchSender interface {
	// SendBatch is Send for each datagram in order, and sets the Err of each.
	SendBatch(now time.Time, batch []Datagram)
}

// SendBatch sends each datagram over t and sets its Err, in one call if t is a [BatchSender].
func SendBatch(t Transport, now time.Time, batch []Datagram) {
	if b, ok := t.(BatchSender); ok {
		b.SendBatch(now, batch)
		return
	}
	for i := range batch {
		d := &batch[i]
		d.Err = t.Send(now, d.To, d.Data)
	}
}
