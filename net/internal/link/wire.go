package link

// The layout of every datagram. Numbers are big-endian, and sizes are in bytes.
//
//	hello    01 "FTK" version:2 ticket:8 zeros to 40
//	cookie   02 ticket:8 cookie:20
//	init     03 "FTK" version:2 ticket:8 cookie:20 noise:32
//	welcome  04 ticket:8 noise:98, which seals the listener's id:2
//	refusal  05 ticket:8 cause:1 version:2
//	sealed   10lkkkra id:2 sequence:2|4 body tag:16
//
// hello and refusal must stay as they are in every version, so that a mismatch
// can be named. A ticket is the dialler's id and six more random bytes. The id
// in a sealed packet is the one its receiver chose, and l marks the longer
// sequence number. The body has an ack if a is set, segments if r is, and then
// what the kind k says:
//
//	ack       laid out in ack.go
//	segments  length:2 segments, laid out in segment.go
//	payload   the rest
//	goodbye   cause:1 detail
//	proof     answer:1 number:8
//	fragment  laid out in split.go
//	probe     zeros

import "encoding/binary"

const (
	magic = "FTK"
	// protocolVersion changes whenever the layout above does.
	protocolVersion = 2
)

const (
	typeHello = 1 + iota
	typeCookie
	typeInit
	typeWelcome
	typeRefusal

	typeSealed = 0x80
	typeMask   = 0xc0
)

const (
	flagAck          = 0x01
	flagReliable     = 0x02
	kindMask         = 0x1c
	flagLongSequence = 0x20
)

// The kinds of sealed packet.
const (
	kindEmpty = iota << 2
	kindPayload
	kindGoodbye
	kindProof
	kindGoodbyeHeard
	kindFragment
	kindProbe
)

const (
	ticketSize = 8
	cookieSize = 20
	keySize    = 32
	tagSize    = 16
	idSize     = 2
	// bindingSize is that of a BLAKE2s hash.
	bindingSize = 32

	greetingSize = 1 + len(magic) + 2 + ticketSize
	replySize    = 1 + ticketSize
	// helloSize exceeds that of any reply, so a forged sender amplifies nothing.
	helloSize   = 40
	initSize    = greetingSize + cookieSize + keySize
	welcomeSize = replySize + keySize + (keySize + tagSize) + (idSize + tagSize)
	refusalSize = replySize + 3

	shortHeader = 1 + idSize + 2
	longHeader  = 1 + idSize + 4

	// ipOverhead is what IPv4 and UDP add to each datagram.
	ipOverhead = 28
)

const (
	// MaxPayload is the largest unreliable payload in bytes.
	MaxPayload = fullDatagram - longHeader - tagSize
	// MinPayload is the least that [Path.MaxPayload] falls to. It fits a path of 576 bytes,
	// with the headers of IPv6, UDP and a relay.
	MinPayload = leastDatagram - longHeader - tagSize
	// MaxMessage is the largest reliable message in bytes.
	MaxMessage = 4 << 20
)

// A ticket names one attempt to connect. Only someone on the path knows it, so
// nobody else can answer for the listener.
type ticket [ticketSize]byte

func (t ticket) id() uint16 { return binary.BigEndian.Uint16(t[:]) }

func appendGreeting(b []byte, kind byte, t ticket) []byte {
	b = append(append(b, kind), magic...)
	return append(binary.BigEndian.AppendUint16(b, protocolVersion), t[:]...)
}

func appendReply(b []byte, kind byte, t ticket) []byte { return append(append(b, kind), t[:]...) }

// expand returns the number nearest to expected that ends in the given low bits.
func expand(low uint64, bits uint, expected uint64) uint64 {
	span := uint64(1) << bits
	n := expected&^(span-1) | low
	switch {
	case n+span/2 <= expected:
		return n + span
	case n > expected+span/2 && n >= span:
		return n - span
	}
	return n
}

// A body is the inside of a sealed packet.
type body struct {
	flags          byte
	ack            ack
	reliable, rest []byte
}

// parseBody checks the whole of a body, so that none of a bad one takes effect.
func parseBody(flags byte, b []byte) (p body, ok bool) {
	p.flags = flags
	if flags&flagAck != 0 {
		p.ack, b, ok = cutAck(b)
		if !ok {
			return p, false
		}
	}
	if flags&flagReliable != 0 {
		if len(b) < 2 {
			return p, false
		}
		end := 2 + int(binary.BigEndian.Uint16(b))
		if end > len(b) || !validSegments(b[2:end]) {
			return p, false
		}
		p.reliable, b = b[2:end], b[end:]
	}
	p.rest = b
	switch flags & kindMask {
	case kindEmpty, kindGoodbyeHeard:
		return p, len(b) == 0
	case kindPayload, kindProbe:
		return p, true
	case kindGoodbye:
		return p, len(b) > 0
	case kindProof:
		return p, len(b) == proofSize
	case kindFragment:
		return p, validFragment(b)
	}
	return p, false
}
