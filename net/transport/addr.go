package transport

import (
	"net"
	"net/netip"
)

// An Addr says where a datagram comes from or goes. It is comparable, and the
// zero Addr is no address.
type Addr struct {
	udp  netip.AddrPort
	name string
}

// NamedAddr returns the address of an endpoint on a transport other than UDP.
// Names of the form "host:port" share a [Addr.Host].
func NamedAddr(name string) Addr { return Addr{name: name} }

// UDPAddr returns the address of a UDP socket.
func UDPAddr(ap netip.AddrPort) Addr {
	return Addr{udp: netip.AddrPortFrom(ap.Addr().Unmap(), ap.Port())}
}

// AddrPort returns the IP address and port, and whether a is a UDP address.
func (a Addr) AddrPort() (netip.AddrPort, bool) { return a.udp, a.udp.IsValid() }

// IsZero reports whether a is no address.
func (a Addr) IsZero() bool { return a == Addr{} }

// String returns "ip:port" or the name, and "" for the zero Addr.
func (a Addr) String() string {
	if a.udp.IsValid() {
		return a.udp.String()
	}
	return a.name
}

// AppendTo appends what String returns to b, without allocating a string.
func (a Addr) AppendTo(b []byte) []byte {
	if a.udp.IsValid() {
		return a.udp.AppendTo(b)
	}
	return append(b, a.name...)
}

// Host names the machine behind a, for per-address limits. For IPv6 that is the
// /64 network, since one machine can use any address in it.
func (a Addr) Host() string {
	ip := a.udp.Addr()
	switch {
	case ip.Is6() && !ip.IsLoopback():
		return netip.PrefixFrom(ip, 64).Masked().String()
	case ip.IsValid():
		return ip.String()
	}
	if host, _, err := net.SplitHostPort(a.name); err == nil {
		return host
	}
	return a.name
}
