package transport

import (
	"net/netip"
	"testing"
)

func TestAddrNamesItsHost(t *testing.T) {
	ip := func(s string) Addr { return UDPAddr(netip.MustParseAddrPort(s)) }
	for _, c := range []struct {
		addr       Addr
		text, host string
	}{
		{Addr{}, "", ""},
		{ip("192.0.2.1:7"), "192.0.2.1:7", "192.0.2.1"},
		{ip("[::ffff:192.0.2.1]:7"), "192.0.2.1:7", "192.0.2.1"},
		{ip("[2001:db8::5]:7"), "[2001:db8::5]:7", "2001:db8::/64"},
		{NamedAddr("tab:3"), "tab:3", "tab"},
		{NamedAddr("server"), "server", "server"},
	} {
		a := c.addr
		if a.String() != c.text || string(a.AppendTo(nil)) != c.text || a.Host() != c.host || a.IsZero() != (c.text == "") {
			t.Errorf("got %q on %q; want %q on %q", a, a.Host(), c.text, c.host)
		}
	}
}
