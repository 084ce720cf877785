//go:build !unix

package transport

import (
	"net"
	"net/netip"
)

// A writer sends through the net package, where there is no raw socket to use.
type writer struct{ conn *net.UDPConn }

func (w *writer) init(conn *net.UDPConn, _ bool) error {
	w.conn = conn
	return nil
}

func (w *writer) write(data []byte, to netip.AddrPort) error {
	_, err := w.conn.WriteToUDPAddrPort(data, to)
	return err
}
