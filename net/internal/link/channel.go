package link

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"time"
)

const (
	// flushInterval is the least time between datagrams sent for the channel alone,
	// so that messages and acks have a chance to share one.
	flushInterval = 10 * time.Millisecond
	// maxQueued leaves room for ordinary traffic behind the largest message.
	maxQueued = MaxMessage + 1<<20
	// keptBuffer is the largest idle buffer worth keeping for reuse, in bytes.
	keptBuffer = 64 << 10
	// restAfter is how long an idle channel keeps its KCP, whose 20 KB grow with the
	// window and never shrink.
	restAfter = 5 * time.Second
	// firstRestAfter is shorter, since many connections need the channel only to join.
	firstRestAfter = time.Second

	never time.Duration = math.MaxInt64
)

var errBadLength = errors.New("a reliable message is over the size limit")

// A channel is the reliable, ordered half of a connection. KCP carries a stream
// of length-prefixed messages in pieces of one segment each, so its limits on
// fragments and on empty messages never apply, and small messages share a header.
// Its times are offsets from the start of the connection.
type channel struct {
	arq         *arq // nil while it rests
	rested      bool
	segmentData int // the most in a new segment

	enqueued   int64
	waiting    bytes.Buffer // the stream not yet given to KCP
	flight     flight
	congestion congestion
	pacer      pacer
	peerWindow int           // the other side's receive window
	out        bytes.Buffer  // segments ready for a packet
	flushed    time.Duration // when data last left
	stopped    bool

	receipt receipt
	in      []byte // the stream received, of which read bytes are delivered
	read    int
	broken  bool
}

func newChannel() channel {
	return channel{
		segmentData: maxSegmentData,
		congestion:  newCongestion(),
		pacer:       pacer{credit: minBurst},
		peerWindow:  narrowWindow,
		flushed:     -flushInterval,
		receipt:     receipt{ackedAt: -flushInterval},
	}
}

// stop frees all but the totals and the last ack.
func (ch *channel) stop() {
	*ch = channel{stopped: true, segmentData: ch.segmentData, enqueued: ch.enqueued, flight: flight{acked: ch.flight.acked}, receipt: ch.receipt}
}

func (ch *channel) ensureARQ() *arq {
	if ch.arq == nil {
		ch.arq = newARQ(ch, ch.flight.next(), ch.receipt.next)
	}
	return ch.arq
}

// rest frees KCP and the buffers once they have long been empty.
func (ch *channel) rest(now time.Duration) {
	empty := ch.queued() == 0 && ch.receipt.reach == 0 && ch.out.Len() == 0
	patience := firstRestAfter
	if ch.rested {
		patience = restAfter
	}
	if ch.arq == nil || !empty || now-max(ch.flushed, ch.receipt.ackedAt) < patience {
		return
	}
	ch.arq = nil
	ch.rested = true
	ch.waiting = bytes.Buffer{}
	ch.out = bytes.Buffer{}
	ch.flight.pieces = fifo[piece]{}
	ch.flight.unsettled = fifo[transmission]{}
	// The path may have changed, and nothing would pace a whole window's burst.
	ch.congestion.restart()
}

// resting reports whether the channel has nothing to do, and no timer running.
func (ch *channel) resting() bool {
	return ch.arq == nil && ch.waiting.Len() == 0 && ch.out.Len() == 0 && ch.receipt.owed == 0
}

// detach leaves the buffer to the messages already returned, so that input spares them.
func (ch *channel) detach() {
	if ch.read > 0 {
		ch.in = bytes.Clone(ch.in[ch.read:])
		ch.read = 0
	}
}

// partial returns how many bytes have come of a message that is not yet whole.
func (ch *channel) partial() int { return len(ch.in) - ch.read }

// window returns how many bytes may be under way. A silent path gets only a few.
func (ch *channel) window() int {
	if ch.flight.backoff > 0 {
		return min(ch.congestion.window, initialWindow)
	}
	return ch.congestion.window
}

// room returns how many new bytes the two windows allow.
func (ch *channel) room() int {
	f := &ch.flight
	return min(ch.window()-f.bytes-f.lostBytes, (ch.peerWindow-f.pieces.len())*ch.segmentData)
}

// fits reports whether the windows have room for the next new segment.
func (ch *channel) fits() bool {
	size := min(ch.waiting.Len(), ch.segmentData)
	return size > 0 && size <= ch.room()
}

func (ch *channel) spare() int { return max(0, ch.room()-ch.waiting.Len()) }

func (ch *channel) queued() int {
	if ch.stopped {
		return 0
	}
	return int(ch.enqueued - ch.flight.acked)
}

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

// bulky reports whether enough is waiting to be worth datagrams of its own.
func (ch *channel) bulky() bool {
	return ch.receipt.urgent || ch.waiting.Len()+ch.flight.lostBytes+ch.out.Len() > ch.segmentData/2
}

// next returns when there may be something to send, or never. Acks and data each
// have their own flushInterval, so that an ack does not hold up a reply.
func (ch *channel) next(p *path) time.Duration {
	switch {
	case ch.resting():
		return never
	case ch.out.Len() > 0:
		return 0
	case ch.receipt.owed > 0:
		return min(ch.receipt.ackedAt+flushInterval, ch.nextData(p))
	}
	return ch.nextData(p)
}

func (ch *channel) nextData(p *path) time.Duration {
	f := &ch.flight
	soonest := ch.flushed + flushInterval
	ready := ch.fits() || f.lostBytes > 0 && f.bytes < ch.window()
	switch {
	case ready && ch.pacer.credit > 0:
		return soonest
	case ready:
		return max(soonest, ch.pacer.filled+flushInterval)
	case f.unsettled.len() > 0:
		return max(soonest, f.lostAt(p))
	}
	return never
}

// pathIsAlive ends the backoff: the other side has acked a new packet.
func (ch *channel) pathIsAlive() { ch.flight.backoff = 0 }

// flush writes an ack, resends and new segments to out, if that is empty.
func (ch *channel) flush(now time.Duration, p *path) {
	if ch.resting() || ch.out.Len() > 0 {
		return
	}
	f := &ch.flight
	f.settle(now, p, &ch.congestion)
	if ch.receipt.due(now) {
		ch.writeAck(now)
	}
	ch.pacer.fill(now, ch.congestion.pace(), f.turnaround)
	before := f.bytes
	paced := before + ch.pacer.credit
	resend := f.retry(min(ch.window(), paced))
	for ch.fits() && f.bytes < paced {
		data := ch.waiting.Next(ch.segmentData)
		ch.ensureARQ().send(data)
		f.add(len(data))
	}
	if ch.waiting.Len() == 0 && ch.waiting.Cap() > keptBuffer {
		ch.waiting = bytes.Buffer{}
	}
	if f.bytes > before {
		ch.pacer.credit -= f.bytes - before
		ch.flushed = now
		ch.arq.flush(f.oldest, resend)
	}
	ch.congestion.load(f.bytes)
	ch.rest(now)
}

func (ch *channel) writeAck(now time.Duration) {
	ch.out.Write(ch.receipt.appendAck(ch.out.AvailableBuffer(), now))
}

// writeLastAck lets a goodbye tell the other side how much arrived.
func (ch *channel) writeLastAck(now time.Duration) {
	if ch.receipt.next > 0 {
		ch.writeAck(now)
	}
}

func (ch *channel) offer(number uint32, data []byte) {
	due := ch.flight.send(number, ch.flushed)
	if due {
		s := segment{kind: segmentData, time: wireTime(ch.flushed), next: ch.receipt.next, number: number, body: data}
		ch.out.Write(s.appendTo(ch.out.AvailableBuffer()))
	}
}

func (ch *channel) arrived(number uint32) { ch.receipt.hold(number) }

// take removes and returns as many whole segments as fit in room bytes. They are
// valid until the next flush.
func (ch *channel) take(room int) []byte {
	n := 0
	for out := ch.out.Bytes(); n < len(out); {
		size := segmentSize(out[n:])
		if n+size > room {
			break
		}
		n += size
	}
	return ch.out.Next(n)
}

// input takes valid segments. It overwrites the messages returned before it.
func (ch *channel) input(at time.Duration, segments []byte, p *path) {
	if ch.read > 0 {
		ch.in = ch.in[:copy(ch.in, ch.in[ch.read:])]
		ch.read = 0
	}
	for len(segments) > 0 {
		var s segment
		s, segments = cutSegment(segments)
		news := ch.flight.receive(s, at, p)
		if s.kind == segmentData {
			ch.inputData(at, s)
		} else {
			ch.inputAck(at, s, news)
		}
		ch.congestion.acked(news)
	}
	ch.flight.settle(at, p, &ch.congestion)
	ch.congestion.load(ch.flight.bytes)
}

func (ch *channel) inputData(at time.Duration, s segment) {
	ch.receipt.note(s, at)
	ch.ensureARQ().receive(s.number, s.body, ch.receipt.window())
	for {
		var ok bool
		ch.in, ok = ch.arq.appendNext(ch.in)
		if !ok {
			return
		}
		ch.receipt.advance()
	}
}

func (ch *channel) inputAck(at time.Duration, s segment, news int) {
	if news > 0 { // a repeat would count one segment's delay again
		ch.congestion.sampleSegment(wireAge(s.time, at))
	}
	ch.peerWindow = narrowWindow
	if s.kind == segmentWideAck {
		ch.peerWindow = wideWindow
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
