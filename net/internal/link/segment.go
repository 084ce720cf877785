package link

import (
	"encoding/binary"

	"github.com/xtaci/kcp-go/v5"
)

// KCP's segments are rewritten for the wire without the fields that we hold
// constant: the conversation, the fragment count and the window. That saves 9 to
// 11 bytes of 24, and leaves a peer no way to write the values that stall KCP.
const (
	segmentData = 0
	segmentAck  = 1

	ackSegmentSize = 1 + 12
	dataHeaderSize = ackSegmentSize + 2
	// maxSegmentData lets a full segment share a datagram with an ack.
	maxSegmentData = MaxPayload - ackSize - 2 - dataHeaderSize

	// Offsets in KCP's own little-endian header. The time, the segment's number
	// and the next number expected lie between kcpCounters and kcpLength.
	kcpCommand  = 4
	kcpWindow   = 6
	kcpCounters = 8
	kcpLength   = 20
)

// segmentSize returns the length of the segment that starts b, or 0 if it is bad.
func segmentSize(b []byte) int {
	switch {
	case len(b) >= ackSegmentSize && b[0] == segmentAck:
		return ackSegmentSize
	case len(b) >= dataHeaderSize && b[0] == segmentData:
		n := int(binary.BigEndian.Uint16(b[ackSegmentSize:]))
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

// appendFromKCP rewrites KCP's output for the wire. Window probes are left out,
// since a receiver is drained after every packet and its window never shuts.
func appendFromKCP(dst, b []byte) []byte {
	for len(b) > 0 {
		end := kcp.IKCP_OVERHEAD + int(binary.LittleEndian.Uint32(b[kcpLength:]))
		data := b[kcp.IKCP_OVERHEAD:end]
		switch b[kcpCommand] {
		case kcp.IKCP_CMD_ACK:
			dst = appendCounters(append(dst, segmentAck), b[kcpCounters:])
		case kcp.IKCP_CMD_PUSH:
			dst = appendCounters(append(dst, segmentData), b[kcpCounters:])
			dst = append(binary.BigEndian.AppendUint16(dst, uint16(len(data))), data...)
		}
		b = b[end:]
	}
	return dst
}

// appendToKCP restores KCP's form of valid segments, and reports whether any holds data.
//
// KCP resends a segment as soon as any sent no earlier is acked, so jitter alone
// would nearly double the traffic. Dating each ack back by slackMs makes it wait
// for one sent that much later, and adds the same margin to its timer.
func appendToKCP(dst, b []byte, slackMs uint32) (_ []byte, hasData bool) {
	for len(b) > 0 {
		n := segmentSize(b)
		var head [kcpCounters]byte
		var data []byte
		head[kcpCommand] = kcp.IKCP_CMD_ACK
		if b[0] == segmentData {
			head[kcpCommand], data, hasData = kcp.IKCP_CMD_PUSH, b[dataHeaderSize:n], true
		}
		binary.LittleEndian.PutUint16(head[kcpWindow:], receiveWindow)
		dst = appendCounters(append(dst, head[:]...), b[1:])
		if b[0] == segmentAck {
			sent := dst[len(dst)-(kcpLength-kcpCounters):]
			binary.LittleEndian.PutUint32(sent, binary.LittleEndian.Uint32(sent)-slackMs)
		}
		dst = append(binary.LittleEndian.AppendUint32(dst, uint32(len(data))), data...)
		b = b[n:]
	}
	return dst, hasData
}

// appendCounters copies three 32-bit numbers, swapping their byte order.
func appendCounters(dst, b []byte) []byte {
	for i := 0; i < kcpLength-kcpCounters; i += 4 {
		dst = binary.BigEndian.AppendUint32(dst, binary.LittleEndian.Uint32(b[i:]))
	}
	return dst
}
