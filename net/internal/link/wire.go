package link

// The layout of every datagram. Numbers are big-endian, and sizes are in bytes.
//
//	hello    01 "FTK" version:2 ticket:8 zeros to 40
//	cookie   02 ticket:8 cookie:20
//	init     03 "FTK" version:2 ticket:8 cookie:20 noise:32
//	welcome  04 ticket:8 noise:100, which seals the listener's id:4
//	refusal  05 ticket:8 cause:1 version:2
//	sealed   10ffffff id:4 sequence:2|4 body tag:16
//
// hello and refusal must stay as they are in every version, so that a mismatch
// can be named. A ticket is the dialler's id and four more random bytes. The id
// in a sealed packet is the one its receiver chose. The body is, as flagged:
//
//	ack       newest:4 delay:2 missing:2
//	reliable  length:2 segments, laid out in segment.go
//	payload   the rest
//	goodbye   cause:1 detail, in place of a payload
//	proof     answer:1 number:8, flagged as both of those

import (
	"encoding/binary"

	"github.com/foretick/foretick/net/transport"
)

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
	flagAck = 1 << iota
	flagReliable
	flagPayload
	flagGoodbye
	flagGoodbyeHeard
	flagLongSequence

	flagsProof = flagPayload | flagGoodbye
)

const (
	ticketSize = 8
	cookieSize = 20
	keySize    = 32
	tagSize    = 16
	ackSize    = 8
	// bindingSize is that of a BLAKE2s hash.
	bindingSize = 32

	greetingSize = 1 + len(magic) + 2 + ticketSize
	replySize    = 1 + ticketSize
	// helloSize exceeds that of any reply, so a forged sender amplifies nothing.
	helloSize   = 40
	initSize    = greetingSize + cookieSize + keySize
	welcomeSize = replySize + keySize + (keySize + tagSize) + (4 + tagSize)
	refusalSize = replySize + 3

	shortHeader = 1 + 4 + 2
	longHeader  = 1 + 4 + 4

	// ipOverhead is what IPv4 and UDP add to each datagram.
	ipOverhead = 28
)

const (
	// MaxPayload is the largest unreliable payload in bytes.
	MaxPayload = transport.MaxDatagram - transport.Headroom - longHeader - tagSize
	// MinPayload is the least that [Path.MaxPayload] falls to. It fits a path of 576 bytes,
	// with the headers of IPv6, UDP and a relay.
	MinPayload = 512 - longHeader - tagSize
	// MaxMessage is the largest reliable message in bytes.
	MaxMessage = 4 << 20
)

// A ticket names one attempt to connect. Only someone on the path knows it, so
// nobody else can answer for the listener.
type ticket [ticketSize]byte

func (t ticket) id() uint32 { return binary.BigEndian.Uint32(t[:]) }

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
type body struct{ ack, reliable, rest []byte }

// parseBody checks the whole of a body, so that none of a bad one takes effect.
func parseBody(flags byte, b []byte) (p body, ok bool) {
	if flags&flagAck != 0 {
		if len(b) < ackSize {
			return p, false
		}
		p.ack, b = b[:ackSize], b[ackSize:]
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
	switch flags & (flagPayload | flagGoodbye) {
	case 0:
		return p, len(b) == 0
	case flagPayload:
		return p, true
	case flagGoodbye:
		return p, len(b) > 0
	}
	return p, len(b) == proofSize
}
