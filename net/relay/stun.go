package relay

// A relay answers STUN's binding request (RFC 8489), which tells a machine the address that its
// router has given it. Numbers are big-endian.
//
//	request   0001 length:2 magic:4 transaction:12 attributes, which are ignored
//	success   0101 length:2 magic:4 transaction:12 0020 length:2 00 family:1 port:2 ip:4|16
//
// The port and the ip are XORed with the bytes from the magic on. The answer is the shortest that
// STUN allows: 12 bytes longer than the shortest request, or 24 for IPv6.

import (
	"crypto/subtle"
	"encoding/binary"
	"hash/maphash"
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/foretick/foretick/net/transport"
)

const (
	stunHeadSize         = 20
	stunMagic            = 0x2112a442
	stunBindingRequest   = 0x0001
	stunBindingSuccess   = 0x0101
	stunXORMappedAddress = 0x0020
	stunIPv4, stunIPv6   = 1, 2

	// stunRate is how many answers a second one machine gets. stunBurst lets a host ask once for each
	// guest of a full room.
	stunRate, stunBurst = 20, 64
	// stunBuckets is how many limiters all machines share, so that forged senders cost no memory.
	stunBuckets = 256
)

// A machineLimiter bounds how often one machine may have the relay do something.
type machineLimiter struct {
	seed    maphash.Seed
	buckets [stunBuckets]*rate.Limiter
}

func newMachineLimiter() machineLimiter {
	l := machineLimiter{seed: maphash.MakeSeed()}
	for i := range l.buckets {
		l.buckets[i] = rate.NewLimiter(stunRate, stunBurst)
	}
	return l
}

func (l *machineLimiter) allow(now time.Time, machine string) bool {
	return l.buckets[maphash.String(l.seed, machine)%stunBuckets].AllowN(now, 1)
}

func isBindingRequest(b []byte) bool {
	return len(b) >= stunHeadSize &&
		binary.BigEndian.Uint16(b) == stunBindingRequest &&
		int(binary.BigEndian.Uint16(b[2:])) == len(b)-stunHeadSize &&
		binary.BigEndian.Uint32(b[4:]) == stunMagic
}

func (s *Server) answerBinding(now time.Time, request transport.Packet) {
	from, udp := request.From.AddrPort()
	switch {
	case !udp:
		s.stats.Dropped++
	case !s.stun.allow(now, request.From.Host()):
		s.stats.Throttled++
	default:
		s.out = appendBindingSuccess(s.out[:0], request.Data, from)
		_ = s.transport.Send(now, request.From, s.out) // as if it were lost
		s.stats.Bindings++
	}
}

func appendBindingSuccess(b, request []byte, from netip.AddrPort) []byte {
	mask := request[4:stunHeadSize]
	ip := from.Addr().AsSlice()
	subtle.XORBytes(ip, ip, mask)
	family := byte(stunIPv6)
	if from.Addr().Is4() {
		family = stunIPv4
	}
	valueSize := uint16(4 + len(ip))
	b = binary.BigEndian.AppendUint16(b, stunBindingSuccess)
	b = binary.BigEndian.AppendUint16(b, 4+valueSize)
	b = append(b, mask...)
	b = binary.BigEndian.AppendUint16(b, stunXORMappedAddress)
	b = binary.BigEndian.AppendUint16(b, valueSize)
	b = append(b, 0, family)
	b = binary.BigEndian.AppendUint16(b, from.Port()^stunMagic>>16)
	return append(b, ip...)
}
