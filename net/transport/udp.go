package transport

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"runtime"
	"sync"
	"syscall"
	"time"
)

const (
	// socketBuffer is the size in bytes asked of the kernel, which may grant less.
	socketBuffer = 2 << 20
	// Windows has its own numbers for these errors, and syscall does not map them.
	wsaAddrInUse    = syscall.Errno(10048)
	wsaAddrNotAvail = syscall.Errno(10049)
	// readErrorRun is how many reads may fail in a row before the reader starts
	// to pause between them, so that a broken socket does not burn a core.
	readErrorRun = 1000
)

type udp struct {
	*inbox
	conn   *net.UDPConn
	local  Addr
	writer writer
	done   chan struct{}
	once   sync.Once
}

// inBrowser is a constant, so that a page's download has no sockets and no resolver.
const inBrowser = runtime.GOOS == "js"

var errNoUDP = errors.New("a browser has no UDP; set Config.Transport, by package browser")

// ListenUDP opens a UDP socket on "host:port". An empty host means every
// interface, and port 0 any free port. A goroutine reads it until Close.
// On Linux, a socket on every interface replies to each peer from the address that it dialled.
//
// A datagram over [MaxDatagram] is received cut to one byte more than that, so
// the reader can tell.
func ListenUDP(address string) (Transport, error) {
	if inBrowser {
		return nil, errNoUDP
	}
	addr, err := resolve(address)
	if err != nil {
		return nil, fmt.Errorf("cannot listen on %q: %w", address, err)
	}
	conn, err := openUDP("udp", addr)
	switch {
	case errors.Is(err, syscall.EADDRINUSE), errors.Is(err, wsaAddrInUse):
		return nil, fmt.Errorf("cannot listen on %s: %w; stop the program that holds it, or pick another", address, ErrPortTaken)
	case errors.Is(err, syscall.EADDRNOTAVAIL), errors.Is(err, wsaAddrNotAvail):
		return nil, fmt.Errorf("cannot listen on %s: %w: it is not one of this machine's", address, ErrBadAddress)
	case err != nil:
		return nil, fmt.Errorf("cannot listen on %s: %w", address, err)
	}
	return serve(conn)
}

// DialUDP resolves "host:port" and opens a socket on a free port from which to
// reach it. It sends nothing. An empty or unspecified host means this machine,
// and the socket is bound to loopback when the target is.
func DialUDP(address string) (Transport, Addr, error) {
	if inBrowser {
		return nil, Addr{}, errNoUDP
	}
	addr, err := resolve(address)
	if err == nil && addr.Port == 0 {
		err = fmt.Errorf("%w: the port must be from 1 to 65535", ErrBadAddress)
	}
	if err != nil {
		return nil, Addr{}, fmt.Errorf("cannot reach %q: %w", address, err)
	}
	if addr.IP == nil || addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	network, loopback := "udp6", net.IPv6loopback
	if addr.IP.To4() != nil {
		network, loopback = "udp4", net.IPv4(127, 0, 0, 1)
	}
	var local net.UDPAddr
	if addr.IP.IsLoopback() {
		local.IP = loopback
	}
	var t Transport
	conn, err := openUDP(network, &local)
	if err == nil {
		t, err = adopt(conn)
	}
	if err != nil {
		return nil, Addr{}, fmt.Errorf("cannot open a socket to reach %s: %w", address, err)
	}
	return t, UDPAddr(addr.AddrPort()), nil
}

func resolve(address string) (*net.UDPAddr, error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		return nil, fmt.Errorf("%w: want host:port, such as 127.0.0.1:7777", ErrBadAddress)
	}
	addr, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadAddress, err)
	}
	return addr, nil
}

func openUDP(network string, addr *net.UDPAddr) (*net.UDPConn, error) {
	conn, err := net.ListenUDP(network, addr)
	if err != nil {
		return nil, err
	}
	// The default sizes work too; they just overflow sooner.
	_ = conn.SetReadBuffer(socketBuffer)
	_ = conn.SetWriteBuffer(socketBuffer)
	return conn, nil
}

// adopt makes a transport of a socket, through the net package alone.
func adopt(conn *net.UDPConn) (Transport, error) {
	t := &udp{
		inbox: newInbox(),
		conn:  conn,
		local: UDPAddr(conn.LocalAddr().(*net.UDPAddr).AddrPort()),
		done:  make(chan struct{}),
	}
	if err := t.writer.init(conn, t.local.udp.Addr().Is4()); err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	go t.read()
	return t, nil
}

func (t *udp) read() {
	defer close(t.done)
	buf := make([]byte, MaxDatagram+1)
	for failures := 0; ; {
		n, from, err := t.conn.ReadFromUDPAddrPort(buf)
		switch {
		case err == nil:
			failures = 0
			t.put(UDPAddr(from), buf[:n], time.Now())
		case errors.Is(err, net.ErrClosed):
			return
		default:
			// Windows reports an ICMP error about an earlier send here. It
			// concerns one peer, so the socket carries on.
			if failures++; failures > readErrorRun {
				time.Sleep(time.Millisecond)
			}
		}
	}
}

func (t *udp) reaches(to Addr) bool { return reachable(t.local, to) }

func reachable(from, to Addr) bool {
	local := from.udp.Addr()
	return to.udp.IsValid() && (local == netip.IPv6Unspecified() || local.Is4() == to.udp.Addr().Is4())
}

// Send implements [Transport].
func (t *udp) Send(_ time.Time, to Addr, data []byte) error {
	if len(data) > MaxDatagram {
		return ErrTooLarge
	}
	if !t.reaches(to) {
		return ErrUnreachable
	}
	err := t.writer.write(data, to.udp)
	if errors.Is(err, net.ErrClosed) {
		return ErrClosed
	}
	return err
}

// LocalAddr implements [Transport].
func (t *udp) LocalAddr() Addr { return t.local }

// Close implements [Transport].
func (t *udp) Close() (err error) {
	t.once.Do(func() {
		err = t.conn.Close()
		<-t.done
		t.close()
	})
	return err
}
