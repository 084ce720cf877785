// Package signalling is what packages relay and direct agree on.
package signalling

import "github.com/foretick/foretick/net/transport"

// Mark begins each signal that one member sends another through the relay. No datagram of the link begins with it.
const Mark = 0xd1

// A Port is a member's transport.
type Port interface {
	transport.Transport
	transport.PathFinder
	// PassSignals has Receive return signals, which it otherwise drops. It returns the relay's address.
	PassSignals() transport.Addr
}
