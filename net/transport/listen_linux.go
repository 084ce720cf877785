package transport

import (
	"cmp"
	"encoding/binary"
	"errors"
	"net"
	"net/netip"
	"strconv"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A listening socket is taken out of Go's poller, which would wake a thread for
// every datagram sent or received, and is read in batches by a thread of its own.
//
// Invariant: the kernel is given pointers only into one heap-allocated batch, which
// outlives each call.

const (
	batchSize = 64
	// While over busyCount packets come in each busyWindow, a reader that has emptied
	// the socket lets more gather, which makes their arrival times up to restFor late.
	busyWindow = 10 * time.Millisecond
	busyCount  = 50
	restFor    = time.Millisecond
)

type listener struct {
	*inbox
	local Addr
	done  chan struct{}

	mu     sync.Mutex // guards the rest
	fd     int
	closed bool
	to4    unix.SockaddrInet4
	to6    unix.SockaddrInet6
}

type batch struct {
	headers [batchSize]struct {
		unix.Msghdr
		size uint32
	}
	vectors [batchSize]unix.Iovec
	from    [batchSize][unix.SizeofSockaddrInet6]byte
	data    [batchSize][MaxDatagram + 1]byte
}

func serve(conn *net.UDPConn) (Transport, error) {
	t := &listener{inbox: newInbox(), local: UDPAddr(conn.LocalAddr().(*net.UDPAddr).AddrPort()), done: make(chan struct{})}
	raw, err := conn.SyscallConn()
	if err == nil {
		var dup error
		err = raw.Control(func(fd uintptr) { t.fd, dup = unix.FcntlInt(fd, unix.F_DUPFD_CLOEXEC, 0) })
		err = cmp.Or(err, dup)
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	if err := errors.Join(conn.Close(), unix.SetNonblock(t.fd, false)); err != nil {
		return nil, errors.Join(err, unix.Close(t.fd))
	}
	go t.read()
	return t, nil
}

func (t *listener) read() {
	defer close(t.done)
	b := new(batch)
	for i := range b.headers {
		b.vectors[i].Base = &b.data[i][0]
		b.vectors[i].SetLen(len(b.data[i]))
		b.headers[i].Name, b.headers[i].Iov = &b.from[i][0], &b.vectors[i]
		b.headers[i].SetIovlen(1)
	}
	var window time.Time
	for recent, busy := 0, false; ; {
		for i := range b.headers {
			b.headers[i].Namelen = unix.SizeofSockaddrInet6
		}
		n, _, errno := unix.Syscall6(unix.SYS_RECVMMSG, uintptr(t.fd), uintptr(unsafe.Pointer(&b.headers)), batchSize, unix.MSG_WAITFORONE, 0, 0)
		t.mu.Lock()
		closed := t.closed
		if t.mu.Unlock(); closed {
			return
		}
		now := time.Now()
		for i := 0; errno == 0 && i < int(n); i++ {
			t.put(sender(&b.from[i]), b.data[i][:b.headers[i].size], now)
			recent++
		}
		if now.Sub(window) > busyWindow {
			window, recent, busy = now, 0, recent > busyCount
		}
		if errno != 0 && errno != unix.EINTR || n < batchSize && (busy || recent > busyCount) {
			_ = unix.Nanosleep(new(unix.NsecToTimespec(int64(restFor))), nil) // a shorter rest does no harm
		}
	}
}

func sender(raw *[unix.SizeofSockaddrInet6]byte) Addr {
	ip := netip.AddrFrom4([4]byte(raw[4:]))
	if binary.NativeEndian.Uint16(raw[:]) == unix.AF_INET6 {
		ip = netip.AddrFrom16([16]byte(raw[8:]))
		if zone := binary.NativeEndian.Uint32(raw[24:]); zone != 0 {
			ip = ip.WithZone(strconv.FormatUint(uint64(zone), 10))
		}
	}
	return UDPAddr(netip.AddrPortFrom(ip, binary.BigEndian.Uint16(raw[2:])))
}

func zoneIndex(zone string) uint32 {
	if zone == "" {
		return 0
	}
	if n, err := strconv.ParseUint(zone, 10, 32); err == nil {
		return uint32(n)
	}
	if i, err := net.InterfaceByName(zone); err == nil {
		return uint32(i.Index)
	}
	return 0
}

func (t *listener) reaches(to Addr) bool { return reachable(t.local, to) }

// Send implements [Transport]. With the socket's buffer full, the datagram is lost.
func (t *listener) Send(_ time.Time, to Addr, data []byte) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	var where unix.Sockaddr = &t.to6
	switch ip, port := to.udp.Addr(), int(to.udp.Port()); {
	case len(data) > MaxDatagram:
		return ErrTooLarge
	case !t.reaches(to):
		return ErrUnreachable
	case t.closed:
		return ErrClosed
	case t.local.udp.Addr().Is4():
		t.to4.Addr, t.to4.Port, where = ip.As4(), port, &t.to4
	default:
		t.to6.Addr, t.to6.Port, t.to6.ZoneId = ip.As16(), port, zoneIndex(ip.Zone())
	}
	if err := unix.Sendto(t.fd, data, unix.MSG_DONTWAIT, where); !errors.Is(err, unix.EAGAIN) && !errors.Is(err, unix.ENOBUFS) {
		return err
	}
	return nil
}

// LocalAddr implements [Transport].
func (t *listener) LocalAddr() Addr { return t.local }

// Close implements [Transport].
func (t *listener) Close() error {
	t.mu.Lock()
	again := t.closed
	t.closed = true
	if t.mu.Unlock(); again {
		return nil
	}
	// On a socket with no peer this reports an error, but wakes the reader all the same.
	_ = unix.Shutdown(t.fd, unix.SHUT_RD)
	<-t.done
	t.close()
	return unix.Close(t.fd)
}
