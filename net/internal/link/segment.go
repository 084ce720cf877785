package link

import "encoding/binary"

// The reliable part of a packet is a run of segments:
//
//	data  00 time:4 next:4 number:4 length:2 data
//	ack   01 time:4 next:4 length:1 bitmap, or 02 if the receive window is wide
//
// next is the number that the sender of the segment expects, so it acks all before
// it. Bit i of the bitmap, from the low bit of its first byte, acks next+i. Times
// are milliseconds on the clock of the data's sender; see [receipt.appendAck].
//
// KCP's own header has 24 bytes. This one leaves out the fields that we hold
// constant, so a peer has no way to write the values that stall KCP.
const (
	segmentData = iota
	segmentAck
	segmentWideAck
)

const (
	commonHeaderSize = 1 + 4 + 4
	ackHeaderSize    = commonHeaderSize + 1
	dataHeaderSize   = commonHeaderSize + 4 + 2
	// maxSegmentData lets a full segment share a datagram with a packet ack.
	maxSegmentData = fullDatagram - segmentOverhead
	// segmentOverhead is the rest of such a datagram, with two bytes to spare.
	segmentOverhead = longHeader + ackSize + 2 + dataHeaderSize + tagSize + 2

	// A receive window is how many segments from next on are taken. The narrow one
	// holds 73 KB, and the wide one 1.2 MB.
	narrowWindow = 64
	wideWindow   = 1024
)

// segmentDataIn returns the data of a full segment in a datagram of this size.
func segmentDataIn(datagram int) int { return datagram - segmentOverhead }

// fullSegment reports whether so much data fills a datagram of one of the sizes, as in a bulk transfer.
func fullSegment(data int) bool {
	size := data + segmentOverhead
	return size == fullDatagram || size == middleDatagram || size == leastDatagram
}

// A segment is a piece of the reliable stream, or an ack of pieces.
type segment struct {
	kind       byte
	time, next uint32
	number     uint32 // of data
	body       []byte // the data or the bitmap
}

func (s segment) appendTo(b []byte) []byte {
	b = append(b, s.kind)
	b = binary.BigEndian.AppendUint32(b, s.time)
	b = binary.BigEndian.AppendUint32(b, s.next)
	if s.kind == segmentData {
		b = binary.BigEndian.AppendUint32(b, s.number)
		b = binary.BigEndian.AppendUint16(b, uint16(len(s.body)))
	} else {
		b = append(b, byte(len(s.body)))
	}
	return append(b, s.body...)
}

// cutSegment splits a valid run into its first segment and the rest.
func cutSegment(b []byte) (s segment, rest []byte) {
	end := segmentSize(b)
	s = segment{kind: b[0], time: binary.BigEndian.Uint32(b[1:]), next: binary.BigEndian.Uint32(b[5:])}
	if s.kind == segmentData {
		s.number = binary.BigEndian.Uint32(b[commonHeaderSize:])
		s.body = b[dataHeaderSize:end]
	} else {
		s.body = b[ackHeaderSize:end]
	}
	return s, b[end:]
}

// segmentSize returns the length of the segment that starts b, or 0 if it is bad.
func segmentSize(b []byte) int {
	switch {
	case len(b) >= ackHeaderSize && (b[0] == segmentAck || b[0] == segmentWideAck):
		n := int(b[commonHeaderSize])
		if n <= wideWindow/8 && ackHeaderSize+n <= len(b) {
			return ackHeaderSize + n
		}
	case len(b) >= dataHeaderSize && b[0] == segmentData:
		n := int(binary.BigEndian.Uint16(b[dataHeaderSize-2:]))
		if n > 0 && n <= maxSegmentData && dataHeaderSize+n <= len(b) {
			return dataHeaderSize + n
		}
	}
	return 0
}

func validSegments(b []byte) bool {
	for len(b) > 0 {
		n := segmentSize(b)
		if n == 0 {
			return false
		}
		b = b[n:]
	}
	return true
}
