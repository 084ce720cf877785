//go:build unix

package transport

import (
	"errors"
	"net"
	"net/netip"
	"sync"
	"syscall"
)

// A writer sends without waiting. The net package parks the caller while the
// socket's buffer is full, which would stall a tick on a saturated uplink; a
// game would rather lose the datagram.
type writer struct {
	conn *net.UDPConn
	raw  syscall.RawConn
	try  func(fd uintptr) bool // made once, as a closure per send would allocate

	mu   sync.Mutex
	is4  bool
	to4  syscall.SockaddrInet4
	to6  syscall.SockaddrInet6
	data []byte
	err  error
}

func (w *writer) init(conn *net.UDPConn, is4 bool) (err error) {
	var to syscall.Sockaddr = &w.to6
	if is4 {
		to = &w.to4
	}
	w.conn, w.is4 = conn, is4
	w.try = func(fd uintptr) bool {
		w.err = syscall.Sendto(int(fd), w.data, 0, to)
		return true
	}
	w.raw, err = conn.SyscallConn()
	return err
}

func (w *writer) write(data []byte, to netip.AddrPort) error {
	if to.Addr().Zone() != "" {
		// Only the net package keeps the table from zone names to interfaces.
		_, err := w.conn.WriteToUDPAddrPort(data, to)
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.is4 {
		w.to4.Addr, w.to4.Port = to.Addr().As4(), int(to.Port())
	} else {
		w.to6.Addr, w.to6.Port = to.Addr().As16(), int(to.Port())
	}
	w.data = data
	err := w.raw.Write(w.try)
	w.data = nil
	if err != nil {
		return err
	}
	if errors.Is(w.err, syscall.EAGAIN) || errors.Is(w.err, syscall.ENOBUFS) {
		return nil
	}
	return w.err
}
