package link

import (
	"encoding/binary"
	"slices"

	"github.com/xtaci/kcp-go/v5"
)

const (
	// sentinels is how many acked segments stay at the head of KCP's send buffer.
	sentinels = 2
	// kcpSendWindow never holds a segment back: the channel has decided already.
	kcpSendWindow = sentinels + wideWindow

	// Offsets in KCP's own little-endian header.
	kcpCommand = 4
	kcpWindow  = 6
	kcpTime    = 8
	kcpNumber  = 12
	kcpUnacked = 16
	kcpLength  = 20
)

// An arq drives KCP without its clock. KCP numbers and keeps the segments sent,
// and orders and acks those received. It times everything by the process's clock
// and takes no other, so the channel makes it flush, and uses of its output only
// what is due by the caller's.
//
// Update flushes only when that clock says so, but Input flushes whenever an ack
// skips a segment, even one that is acked itself. So the two newest acked segments
// are left in the send buffer, and acking the second of them is a flush on demand.
type arq struct {
	kcp  *kcp.KCP
	sink arqSink
	// The bases are the numbers on the wire of KCP's segments 0.
	sendBase, receiveBase uint32
	head                  uint32 // KCP's number for the first sentinel
	scratch               []byte
}

// An arqSink takes KCP's output.
type arqSink interface {
	// offer is given each segment that KCP would send, due or not.
	offer(number uint32, data []byte)
	// arrived is given the number of each segment that KCP acks.
	arrived(number uint32)
}

// newARQ starts at the given numbers, so that an idle channel can do without one.
func newARQ(sink arqSink, nextSent, nextReceived uint32) *arq {
	a := &arq{sink: sink, sendBase: nextSent - sentinels, receiveBase: nextReceived}
	a.kcp = kcp.NewKCP(0, a.output)
	a.kcp.WndSize(kcpSendWindow, narrowWindow)
	const unchanged, skipsToFlush, noCongestionWindow = -1, 1, 1
	a.kcp.NoDelay(unchanged, unchanged, skipsToFlush, noCongestionWindow)
	for range sentinels {
		a.kcp.Send([]byte{0})
	}
	a.kcp.Update() // the first always flushes
	return a
}

func (a *arq) output(b []byte, size int) {
	for b = b[:size]; len(b) > 0; {
		end := kcp.IKCP_OVERHEAD + int(binary.LittleEndian.Uint32(b[kcpLength:]))
		number := binary.LittleEndian.Uint32(b[kcpNumber:])
		switch b[kcpCommand] {
		case kcp.IKCP_CMD_PUSH:
			a.sink.offer(a.sendBase+number, b[kcp.IKCP_OVERHEAD:end])
		case kcp.IKCP_CMD_ACK:
			a.sink.arrived(a.receiveBase + number)
		}
		b = b[end:]
	}
}

// send queues data as the next segment, which the next flush offers.
func (a *arq) send(data []byte) { a.kcp.Send(data) }

// flush frees the segments before oldest and offers the new ones, or with resend, all.
func (a *arq) flush(oldest uint32, resend bool) {
	if resend {
		a.kcp.ResetRTO()
	}
	a.head = oldest - a.sendBase - sentinels
	b := a.appendSegment(a.scratch[:0], kcp.IKCP_CMD_ACK, a.head, 0, nil)
	// An ack skips only what was sent no later than its time. Times wrap around, so
	// of two that are half the range apart, one will do.
	b = a.appendSegment(b, kcp.IKCP_CMD_ACK, a.head+1, 0, nil)
	a.scratch = a.appendSegment(b, kcp.IKCP_CMD_ACK, a.head+1, 1<<31, nil)
	a.kcp.Input(a.scratch, kcp.IKCP_PACKET_REGULAR, false)
}

// receive takes a segment if it is within window of the next one expected.
func (a *arq) receive(number uint32, data []byte, window int) {
	const ackAtOnce = true
	a.kcp.WndSize(kcpSendWindow, window)
	a.scratch = a.appendSegment(a.scratch[:0], kcp.IKCP_CMD_PUSH, number-a.receiveBase, 0, data)
	a.kcp.Input(a.scratch, kcp.IKCP_PACKET_REGULAR, ackAtOnce)
}

// appendNext appends the next segment's data to dst, and reports false if it has yet to come.
func (a *arq) appendNext(dst []byte) ([]byte, bool) {
	size := a.kcp.PeekSize()
	if size <= 0 {
		return dst, false
	}
	end := len(dst)
	dst = slices.Grow(dst, size)[:end+size]
	a.kcp.Recv(dst[end:])
	return dst, true
}

func (a *arq) appendSegment(b []byte, command byte, number, time uint32, data []byte) []byte {
	var head [kcp.IKCP_OVERHEAD]byte
	head[kcpCommand] = command
	binary.LittleEndian.PutUint16(head[kcpWindow:], kcpSendWindow)
	binary.LittleEndian.PutUint32(head[kcpTime:], time)
	binary.LittleEndian.PutUint32(head[kcpNumber:], number)
	binary.LittleEndian.PutUint32(head[kcpUnacked:], a.head)
	binary.LittleEndian.PutUint32(head[kcpLength:], uint32(len(data)))
	return append(append(b, head[:]...), data...)
}
