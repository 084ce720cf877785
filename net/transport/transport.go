// Package transport carries datagrams between processes or within one. It has
// UDP, an in-memory network, and the [Link] that describes a bad one. Implement
// [Transport] to run a game over anything else.
package transport

import (
	"errors"
	"time"
)

// MaxDatagram is the largest datagram in bytes. It fits the smallest IPv6 path
// and a WebTransport datagram without fragmenting.
const MaxDatagram = 1200

// Headroom is how many of those bytes a session leaves unused, for a transport that
// puts a header of its own on datagrams and sends them over another.
const Headroom = 16

// Errors to test for with [errors.Is].
var (
	ErrPortTaken   = errors.New("the port is taken")
	ErrBadAddress  = errors.New("bad address")
	ErrClosed      = errors.New("the transport is closed")
	ErrTooLarge    = errors.New("the datagram is over 1200 bytes")
	ErrUnreachable = errors.New("this transport cannot reach the address")
)

// A Packet is one received datagram.
type Packet struct {
	From Addr
	// Data is valid until the next Receive.
	Data []byte
	// At is when the datagram arrived, which may be well before it was read.
	At time.Time
}

// A Transport sends and receives datagrams, and may lose, repeat or reorder
// them. Only one goroutine may call Receive at a time.
type Transport interface {
	// Send never blocks and does not keep data. It returns [ErrUnreachable] for
	// an address that belongs to another kind of transport.
	Send(now time.Time, to Addr, data []byte) error
	// Receive returns the next packet, if one is waiting. It never blocks.
	Receive(now time.Time) (Packet, bool)
	// Ready is signalled when a packet may be waiting. It holds one signal, so
	// call Receive until it reports false.
	Ready() <-chan struct{}
	// LocalAddr is the address at which others reach this transport.
	LocalAddr() Addr
	// Close frees the address and any goroutine. It may be called again.
	Close() error
}

// A router can tell, without sending, whether an address is its own to reach.
type router interface{ reaches(Addr) bool }

func mayReach(t Transport, to Addr) bool {
	r, ok := t.(router)
	return !ok || r.reaches(to)
}

func signal(ready chan struct{}) {
	select {
	case ready <- struct{}{}:
	default:
	}
}
