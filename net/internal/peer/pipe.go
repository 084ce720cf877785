package peer

// A pipe carries pages one way, in order and without loss, in unreliable packets. A resend
// would come a round trip too late, so each byte goes in several packets in a row, and is
// resent only if all of those are lost. Every packet ends with the pipe's part:
//
//	ack      the low bits of how many bytes have come the other way, and whether later ones wait
//	offset   the low bits of where the bytes begin
//	bytes    from the next whole byte on: pages, each after its length

import (
	"encoding/binary"
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	offsetBits = 20
	// maxInFlight keeps an offset within the reach of its low bits.
	maxInFlight = 1 << (offsetBits - 2)
	// headRoom is the most bytes that a packet takes besides those of the pipe.
	headRoom = 24
	// cheapBytes is so little, beside a packet's headers, that it is repeated until it is acked. So
	// is burstBytes, for burstMemory after a link has lost all the copies of anything.
	cheapBytes  = 12
	burstBytes  = 200
	burstMemory = 30 * time.Second
	// catchUpBytes is how much of a backlog one send takes on. At 60 Hz that is 36 KB a second.
	catchUpBytes = 600
	// A byte is sent often enough that all of its copies are lost this seldom, within these bounds.
	lossRisk                = 1e-4
	leastCopies, mostCopies = 3, 6
	// longestLull is the most that the other end's slow frames add to the wait for an ack.
	longestLull = 100 * time.Millisecond
	// maxEarly bounds the packets that wait for one before them.
	maxEarly = 64
)

// A pipe is one end of the two that join a peer and its hub.
type pipe struct {
	out outbox
	in  inbox
	// heardAt is when the last packet came, and lull the longest of the recent waits for one.
	heardAt time.Time
	lull    time.Duration
}

// widen returns the offset nearest to near that has these low bits.
func widen(low uint64, near int64) int64 { return near + wire.Wrap(int64(low)-near, offsetBits) }

// write ends a packet with the bytes between two offsets, and returns all of it.
func (p *pipe) write(w *bitio.Writer, from, to int64) []byte {
	w.Bits(uint64(p.in.have), offsetBits)
	w.Bool(len(p.in.early) > 0)
	w.Bits(uint64(from), offsetBits)
	w.Bits(0, uint(-w.Len()&7))
	w.AppendBits(p.out.between(from, to), int(to-from)*8)
	return w.Bytes()
}

// read takes the end of a packet, whose whole body r has been reading.
func (p *pipe) read(now time.Time, r *bitio.Reader, body []byte) bool {
	acked := widen(r.Bits(offsetBits), p.out.acked)
	gap := r.Bool()
	from := widen(r.Bits(offsetBits), p.in.have)
	if !r.OK() {
		return false
	}
	p.lull = max(p.lull-p.lull/32, min(now.Sub(p.heardAt), longestLull))
	p.heardAt = now
	p.out.ack(acked, gap)
	p.in.take(from, body[len(body)-r.Left()/8:])
	return true
}

// send sends what is due, in one packet or more. head begins each.
func (p *pipe) send(now time.Time, conn *link.Conn, tick time.Duration, w *bitio.Writer, head func()) {
	path := conn.Path()
	from, to := p.out.span(now, conditionsOf(conn.Stats(), path, tick, p.lull))
	for more := true; more; more = from < to {
		end := min(to, from+int64(path.MaxPayload-headRoom))
		head()
		_ = conn.Send(now, p.write(w, from, end)) // Poll reports a connection that has ended
		from = end
	}
}

// rest ends a reliable message with what has not been acked, for a link that is about to close.
func (p *pipe) rest(w *bitio.Writer) []byte {
	return p.write(w, p.out.acked, min(p.out.end(), p.out.acked+link.MaxMessage/2))
}

// conditions are what a sender goes by.
type conditions struct {
	copies  int
	catchUp int64
	// trip is the least time between two resends, and patience how long an ack may take.
	trip, patience time.Duration
}

func conditionsOf(s link.Stats, path link.Path, tick, lull time.Duration) conditions {
	c := conditions{copies: leastCopies, catchUp: catchUpBytes, trip: s.RTT + 2*tick, patience: s.RTT + 4*s.Jitter + 3*tick + max(tick, lull)}
	for c.copies < mostCopies && math.Pow(s.Loss, float64(c.copies)) > lossRisk {
		c.copies++
	}
	if path.Rate > 0 {
		c.catchUp = min(c.catchUp, 1+int64(path.Rate*tick.Seconds())/int64(2*c.copies))
	}
	return c
}

// An outbox is the bytes that have not been acked.
type outbox struct {
	unacked []byte
	// next is where the last send ended, and sent the furthest that any has.
	acked, next, sent int64
	grown             int64  // since the last send
	sends             []send // from the one with the first unacked byte

	gap      bool // the receiver has bytes that follow some that it lacks
	resends  int  // since the ack last moved
	resentAt time.Time
}

// A send is where the new bytes of one began.
type send struct {
	from int64
	at   time.Time
}

func (o *outbox) end() int64 { return o.acked + int64(len(o.unacked)) }

func (o *outbox) between(from, to int64) []byte { return o.unacked[from-o.acked : to-o.acked] }

func (o *outbox) add(page []byte) {
	before := len(o.unacked)
	o.unacked = append(binary.AppendUvarint(o.unacked, uint64(len(page))), page...)
	o.grown += int64(len(o.unacked) - before)
}

func (o *outbox) ack(acked int64, gap bool) {
	if acked < o.acked || acked > o.sent {
		return
	}
	o.gap = gap
	if acked == o.acked {
		return
	}
	o.unacked = o.unacked[acked-o.acked:]
	o.acked = acked
	o.next = max(o.next, acked)
	o.resends = 0
	done := 0
	for done+1 < len(o.sends) && o.sends[done+1].from <= acked {
		done++
	}
	o.sends = slices.Delete(o.sends, 0, done)
}

// lost reports whether all the copies of the first unacked byte have gone astray.
func (o *outbox) lost(now time.Time, c conditions) bool {
	if len(o.sends) == 0 {
		return false
	}
	return now.Sub(o.sends[0].at) > c.patience || o.gap && now.Sub(o.resentAt) > c.trip
}

// span chooses the bytes of one send.
func (o *outbox) span(now time.Time, c conditions) (from, to int64) {
	if o.acked == o.next {
		o.sends = o.sends[:0]
	}
	if o.lost(now, c) {
		o.next, o.sends = o.acked, o.sends[:0]
		o.resentAt, o.gap = now, false
		o.resends++
	}
	o.sends = append(o.sends, send{o.next, now})
	from = o.sends[max(0, len(o.sends)-c.copies)].from
	to = min(o.end(), o.next+c.catchUp+2*o.grown, o.acked+maxInFlight)
	if o.resends > 1 {
		// The link is down. Whichever packet is the first to get through must be of use.
		from = o.acked
		to = min(o.end(), o.acked+min(burstBytes, c.catchUp))
	}
	o.next, o.sent = to, max(o.sent, to)
	o.grown = 0
	repeated := int64(cheapBytes)
	if !o.resentAt.IsZero() && now.Sub(o.resentAt) < burstMemory {
		repeated = min(burstBytes, c.catchUp)
	}
	return max(o.acked, min(from, to-repeated)), to
}

// An inbox is the bytes that have come, and have not been read.
type inbox struct {
	unread []byte
	have   int64
	early  []chunk // in order of offset
}

type chunk struct {
	from  int64
	bytes []byte
}

func (in *inbox) take(from int64, bytes []byte) {
	if from > in.have {
		in.keepEarly(from, bytes)
		return
	}
	in.extend(from, bytes)
	for len(in.early) > 0 && in.early[0].from <= in.have {
		in.extend(in.early[0].from, in.early[0].bytes)
		in.early = in.early[1:]
	}
}

func (in *inbox) keepEarly(from int64, bytes []byte) {
	if len(in.early) == maxEarly || len(bytes) > link.MaxPayload {
		return
	}
	at := len(in.early)
	for at > 0 && in.early[at-1].from > from {
		at--
	}
	in.early = slices.Insert(in.early, at, chunk{from, slices.Clone(bytes)})
}

func (in *inbox) extend(from int64, bytes []byte) {
	if end := from + int64(len(bytes)); end > in.have {
		in.unread = append(in.unread, bytes[in.have-from:]...)
		in.have = end
	}
}

// page returns the next page, and how many bytes to skip once it has been read. That is zero
// until all of it has come.
func (in *inbox) page() (page []byte, size int) {
	length, n := binary.Uvarint(in.unread)
	if n <= 0 || length > uint64(len(in.unread)-n) {
		return nil, 0
	}
	return in.unread[n:][:length], n + int(length)
}

func (in *inbox) skip(size int) { in.unread = in.unread[size:] }
