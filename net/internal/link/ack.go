package link

import (
	"encoding/binary"
	"math"
	"time"
)

// An ack is laid out as:
//
//	ml newest:22 bits, delay:2, with m missing:2, with l largest:1
//
// Each of the last two is left out when it has nothing to say.
const (
	ackHasMissing = 1 << 23
	ackHasLargest = 1 << 22
	ackBits       = 22

	shortAckSize = 3 + 2
	// ackSize is that of the longest.
	ackSize = shortAckSize + 2 + 1

	// delayUnit is the step of an ack's delay, whose 16 bits then span 1.3 s.
	delayUnit = 20 * time.Microsecond
	// delayUnknown is sent for a longer delay.
	delayUnknown = math.MaxUint16
	// sizeUnit is the step, in bytes, of the largest size. It is rounded up.
	sizeUnit = 8
)

// An ack tells a sender what has arrived.
type ack struct {
	newest  uint32 // the low bits of its number
	delay   uint16 // how long that packet was held
	missing uint16 // the low bits of the total, which survives the loss of any ack
	largest int    // of the datagrams since the ack before last, but at least tinyDatagram
}

func (a ack) appendTo(b []byte) []byte {
	head := a.newest & (1<<ackBits - 1)
	if a.missing != 0 {
		head |= ackHasMissing
	}
	if a.largest > tinyDatagram {
		head |= ackHasLargest
	}
	b = append(b, byte(head>>16), byte(head>>8), byte(head))
	b = binary.BigEndian.AppendUint16(b, a.delay)
	if head&ackHasMissing != 0 {
		b = binary.BigEndian.AppendUint16(b, a.missing)
	}
	if head&ackHasLargest != 0 {
		b = append(b, byte((a.largest+sizeUnit-1)/sizeUnit))
	}
	return b
}

// cutAck splits a body into the ack that starts it and the rest.
func cutAck(b []byte) (a ack, rest []byte, ok bool) {
	if len(b) < shortAckSize {
		return a, nil, false
	}
	head := binary.BigEndian.Uint32(b) >> 8
	a = ack{newest: head & (1<<ackBits - 1), delay: binary.BigEndian.Uint16(b[3:]), largest: tinyDatagram}
	b = b[shortAckSize:]
	if head&ackHasMissing != 0 {
		if len(b) < 2 {
			return a, nil, false
		}
		a.missing = binary.BigEndian.Uint16(b)
		b = b[2:]
	}
	if head&ackHasLargest != 0 {
		if len(b) < 1 {
			return a, nil, false
		}
		a.largest = max(a.largest, int(b[0])*sizeUnit)
		b = b[1:]
	}
	return a, b, true
}
