package link

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/xtaci/kcp-go/v5"

	"github.com/foretick/foretick/net/transport"
)

const (
	// kcpInterval is the shortest time between flushes that KCP allows.
	kcpInterval = 10 * time.Millisecond
	// sendWindow is how many segments may be in flight: 37 KB a round trip.
	sendWindow    = 32
	receiveWindow = 2 * sendWindow
	// fastResend is how many later segments must be acked before an early resend.
	fastResend = 2
	// maxQueued leaves room for ordinary traffic behind the largest message.
	maxQueued = MaxMessage + 1<<20
	// maxOut bounds KCP's output between flushes. More is lost, and resent later.
	maxOut = 2 * sendWindow * transport.MaxDatagram
	// keptBuffer is the largest idle buffer worth keeping for reuse, in bytes.
	keptBuffer = 64 << 10
	// minStall is the least time without progress that counts as being stuck.
	minStall = 400 * time.Millisecond
	// ackTries is how many pumps may be spent on an ack. One is enough unless
	// the caller's clock and KCP's disagree.
	ackTries = 3
)

var errBadLength = errors.New("a reliable message is over the size limit")

// A channel is the reliable, ordered half of a connection. KCP carries a stream
// of length-prefixed messages in pieces of one segment each, so its limits on
// fragments and on empty messages never apply, and small messages share a header.
type channel struct {
	kcp *kcp.KCP

	enqueued, acked int64

	waiting  bytes.Buffer // the stream not yet given to KCP
	inFlight []int        // the size of each piece that KCP holds, oldest first
	unacked  int          // their sum
	out      []byte       // segments ready for a packet
	acksDue  int          // pumps left in which to get an ack out of KCP
	pumped   time.Time

	progress  time.Time // when a piece was last acked, or the wait for one began
	pathAcked uint64    // the path's newest ack at the last pump

	scratch []byte
	in      []byte // the stream received, of which read bytes are delivered
	read    int
	broken  bool
}

func (ch *channel) start() {
	ch.kcp = kcp.NewKCP(0, func(b []byte, size int) {
		if len(ch.out) < maxOut {
			ch.out = appendFromKCP(ch.out, b[:size])
		}
		ch.acksDue = 0
	})
	ch.kcp.SetMtu(maxSegmentData + kcp.IKCP_OVERHEAD)
	ch.kcp.WndSize(sendWindow, receiveWindow)
	// KCP's 100 ms floor on resends suits acks that wait for a ride. Its
	// congestion window is off, as it falls to one segment at each random loss.
	ch.kcp.NoDelay(0, int(kcpInterval.Milliseconds()), fastResend, 1)
}

func (ch *channel) stop() { *ch = channel{enqueued: ch.enqueued, acked: ch.acked} }

// detach leaves the buffer to the messages already returned, so that input spares them.
func (ch *channel) detach() {
	if ch.read > 0 {
		ch.in = bytes.Clone(ch.in[ch.read:])
		ch.read = 0
	}
}

// partial returns how many bytes have come of a message that is not yet whole.
func (ch *channel) partial() int { return len(ch.in) - ch.read }

func (ch *channel) spare() int {
	return max(0, (sendWindow-len(ch.inFlight))*maxSegmentData-ch.waiting.Len())
}

func (ch *channel) queued() int { return ch.waiting.Len() + ch.unacked }

func (ch *channel) enqueue(msg []byte) error {
	var buf [binary.MaxVarintLen32]byte
	if len(msg) > MaxMessage {
		return ErrTooLarge
	}
	prefix := binary.AppendUvarint(buf[:0], uint64(len(msg)))
	if ch.queued()+len(prefix)+len(msg) > maxQueued {
		return ErrBackPressure
	}
	ch.waiting.Write(prefix)
	ch.waiting.Write(msg)
	ch.enqueued += int64(len(prefix) + len(msg))
	return nil
}

func (ch *channel) busy() bool { return ch.queued() > 0 || ch.acksDue > 0 }

// bulky reports whether enough is waiting to be worth datagrams of its own.
func (ch *channel) bulky() bool { return ch.waiting.Len()+len(ch.out) > maxSegmentData/2 }

// next returns when there may be something to send.
func (ch *channel) next() (time.Time, bool) {
	if len(ch.out) > 0 {
		return time.Time{}, true
	}
	return ch.pumped.Add(kcpInterval), ch.busy()
}

// pump feeds KCP and lets it write new segments, resends and acks to out.
func (ch *channel) pump(now time.Time, p *path) {
	if !ch.busy() {
		return
	}
	// KCP backs off further at each resend, and one long delay inflates its timer
	// for many seconds. New acks on the path show that there is no need to wait.
	switch {
	case ch.unacked == 0:
		ch.progress = now
	case p.acked > ch.pathAcked && now.Sub(ch.progress) >= max(minStall, 3*p.rtt):
		ch.kcp.ResetRTO()
		ch.progress = now
	}
	ch.pathAcked = p.acked

	for ch.waiting.Len() > 0 && len(ch.inFlight) < sendWindow {
		piece := ch.waiting.Next(maxSegmentData)
		ch.kcp.Send(piece)
		ch.inFlight = append(ch.inFlight, len(piece))
		ch.unacked += len(piece)
	}
	if ch.waiting.Len() == 0 && ch.waiting.Cap() > keptBuffer {
		ch.waiting = bytes.Buffer{}
	}
	ch.acksDue = max(0, ch.acksDue-1)
	ch.pumped = now
	ch.kcp.Update()
}

// take returns as many whole segments as fit in room bytes; discard removes them.
func (ch *channel) take(room int) []byte {
	n := 0
	for n < len(ch.out) {
		size := segmentSize(ch.out[n:])
		if n+size > room {
			break
		}
		n += size
	}
	return ch.out[:n]
}

func (ch *channel) discard(n int) { ch.out = slices.Delete(ch.out, 0, n) }

// input takes valid segments. It overwrites the messages returned before it.
func (ch *channel) input(now time.Time, segments []byte, p *path) {
	slack := kcpInterval + p.rtt/8 + p.jitter
	var hasData bool
	if ch.scratch, hasData = appendToKCP(ch.scratch[:0], segments, uint32(slack.Milliseconds())); hasData {
		ch.acksDue = ackTries
	}
	ch.kcp.Input(ch.scratch, kcp.IKCP_PACKET_REGULAR, false)

	if done := len(ch.inFlight) - ch.kcp.WaitSnd(); done > 0 {
		for _, size := range ch.inFlight[:done] {
			ch.unacked -= size
			ch.acked += int64(size)
		}
		ch.inFlight = slices.Delete(ch.inFlight, 0, done)
		ch.progress = now
	}

	if ch.read > 0 {
		ch.in, ch.read = ch.in[:copy(ch.in, ch.in[ch.read:])], 0
	}
	for size := ch.kcp.PeekSize(); size > 0; size = ch.kcp.PeekSize() {
		end := len(ch.in)
		ch.in = slices.Grow(ch.in, size)[:end+size]
		ch.kcp.Recv(ch.in[end:])
	}
}

// message returns the next whole message. The buffer grows only as bytes come,
// never by what a prefix claims.
func (ch *channel) message(limit int) (msg []byte, ok bool, err error) {
	rest := ch.in[ch.read:]
	size, n := binary.Uvarint(rest)
	if ch.broken || n < 0 || size > uint64(limit) {
		ch.broken, ch.in, ch.read = true, nil, 0
		return nil, false, errBadLength
	}
	end := n + int(size)
	if n == 0 || end > len(rest) {
		return nil, false, nil
	}
	if ch.read += end; ch.read == len(ch.in) && cap(ch.in) > keptBuffer {
		ch.in, ch.read = nil, 0
	}
	return rest[n:end:end], true, nil
}
