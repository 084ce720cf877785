// Package gateway is what packages web and browser agree on. docs/browser.md
// describes the requests.
package gateway

import (
	"time"

	"github.com/foretick/foretick/net/transport"
)

// The paths. A WebSocket message, like a WebTransport datagram, is one datagram of the link.
const (
	OfferPath        = "/foretick/v1/offer"
	WebSocketPath    = "/foretick/v1/websocket"
	WebTransportPath = "/foretick/v1/webtransport"
)

// An Offer tells a page how to connect, or why it may not.
type Offer struct {
	// Hashes are the SHA-256 of the self-signed certificates that WebTransport may
	// show. There are none for one that an authority has signed.
	Hashes [][]byte `json:"hashes,omitempty"`
	// Loopback is where a server on loopback listens. "localhost" may mean the
	// other family's address, and QUIC does not try both.
	Loopback string `json:"loopback,omitempty"`
	// NativePort is the UDP port that native players dial, on the same host.
	NativePort uint16 `json:"native_port,omitempty"`
	// Relay is set if it carries rooms that pages host, and has no match of its own.
	Relay   bool   `json:"relay,omitempty"`
	Refusal string `json:"error,omitempty"`
}

// inboxLimit is how many packets may wait to be read. Later ones are lost, as in a socket's buffer.
const inboxLimit = 4096

// An Inbox is the receiving half of a transport.
type Inbox struct {
	packets chan transport.Packet
	ready   chan struct{}
}

// NewInbox returns an empty inbox.
func NewInbox() Inbox { return Inbox{make(chan transport.Packet, inboxLimit), make(chan struct{}, 1)} }

// Put queues data, which it keeps. It never blocks.
func (in Inbox) Put(from transport.Addr, data []byte) {
	select {
	case in.packets <- transport.Packet{From: from, Data: data, At: time.Now()}:
	default:
	}
	select {
	case in.ready <- struct{}{}:
	default:
	}
}

// Take returns the next packet, if one is waiting.
func (in Inbox) Take() (transport.Packet, bool) {
	select {
	case p := <-in.packets:
		return p, true
	default:
		return transport.Packet{}, false
	}
}

// Ready is signalled when a packet may be waiting.
func (in Inbox) Ready() <-chan struct{} { return in.ready }
