// Package loopback tells the addresses whose traffic never leaves this machine.
package loopback

import (
	"net"
	"net/netip"
)

// Host reports a loopback address or "localhost". It looks up no name, since the answer
// could change before a connection is made.
func Host(host string) bool {
	ip, _ := netip.ParseAddr(host)
	return host == "localhost" || ip.IsLoopback()
}

// Address is Host for a HOST:PORT.
func Address(address string) bool {
	host, _, _ := net.SplitHostPort(address)
	return Host(host)
}
