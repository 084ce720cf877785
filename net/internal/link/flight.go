package link

import "time"

const (
	// minResend is the least wait for an ack, which may itself wait for a ride.
	minResend = 100 * time.Millisecond
	// firstResend is the least wait until an ack has been timed.
	firstResend = 200 * time.Millisecond
	// maxHold is the most that a timed ack may exceed the path's round trip by. More
	// is a stall at one end, which must not slow the resends of the next seconds.
	maxHold = 150 * time.Millisecond
	// maxBackoff is how many times the wait may double while the path is silent.
	maxBackoff = 3
)

type pieceState uint8

const (
	pieceDue pieceState = iota // to leave in the flush that is under way
	pieceSent
	pieceLost
	pieceAcked
)

// A piece is what the sender remembers of a segment that KCP holds.
type piece struct {
	size   int
	state  pieceState
	resent bool
	order  uint64 // of its last transmission
	sentAt time.Duration
}

// A transmission is one sending of a piece.
type transmission struct {
	number uint32
	at     time.Duration
}

// A flight tracks the segments sent, and decides when one is lost. Its times are
// offsets from the start of the connection.
type flight struct {
	oldest uint32 // the number of pieces[0]
	pieces fifo[piece]
	// unsettled starts at the oldest transmission that is neither acked nor lost.
	unsettled fifo[transmission]
	settled   uint64 // the order of unsettled[0]

	bytes     int   // of the pieces under way
	lostBytes int   // of those that wait to be resent
	acked     int64 // of the stream, with no gap

	overtaken uint64        // one past the newest order acked
	horizon   time.Duration // what left before this had had time to arrive, by the newest ack
	bulkAt    time.Duration // when a full piece was last acked

	// turnaround is the smoothed time to an ack, with the other side's polling.
	turnaround, deviation time.Duration
	backoff               int
	backedOffAt           time.Duration
}

func (f *flight) next() uint32 { return f.oldest + uint32(f.pieces.len()) }

// piece returns nil for a number that is acked with no gap, or was never sent.
func (f *flight) piece(number uint32) *piece {
	if i := number - f.oldest; i < uint32(f.pieces.len()) {
		return &f.pieces.all()[i]
	}
	return nil
}

func (f *flight) add(size int) {
	f.pieces.push(piece{size: size})
	f.bytes += size
}

// retry makes lost pieces due, oldest first, until the window is full. It reports whether any is.
func (f *flight) retry(window int) bool {
	before := f.lostBytes
	pieces := f.pieces.all()
	for i := 0; f.lostBytes > 0 && f.bytes < window; i++ {
		if p := &pieces[i]; p.state == pieceLost {
			p.state = pieceDue
			p.resent = true
			f.lostBytes -= p.size
			f.bytes += p.size
		}
	}
	return f.lostBytes < before
}

// send notes that a piece leaves, and reports false if it is not due.
func (f *flight) send(number uint32, now time.Duration) bool {
	p := f.piece(number)
	if p == nil || p.state != pieceDue {
		return false
	}
	p.state = pieceSent
	p.sentAt = now
	p.order = f.settled + uint64(f.unsettled.len())
	f.unsettled.push(transmission{number, now})
	return true
}

// receive takes the acks in a segment, and returns how many bytes they are news of.
func (f *flight) receive(s segment, at time.Duration, path *path) (news int) {
	whole := s.next - f.oldest
	if whole > uint32(f.pieces.len()) {
		return 0 // a newer ack has overtaken it
	}
	before := f.bytes + f.lostBytes
	var newest piece
	for i := range whole {
		p := f.piece(f.oldest + i)
		f.ack(p, at, path, &newest)
		f.acked += int64(p.size)
	}
	f.pieces.drop(int(whole))
	f.oldest = s.next
	if s.kind != segmentData {
		for i := range min(8*len(s.body), f.pieces.len()) {
			if s.body[i/8]&(1<<(i%8)) != 0 {
				f.ack(&f.pieces.all()[i], at, path, &newest)
			}
		}
		f.horizon = max(f.horizon, at-wireAge(s.time, at))
	}
	if newest.size > 0 && !newest.resent {
		f.time(min(max(0, at-newest.sentAt), path.rtt+maxHold))
	}
	return before - f.bytes - f.lostBytes
}

// ack marks p as acked, and copies it to newest if no later transmission has been.
func (f *flight) ack(p *piece, at time.Duration, path *path, newest *piece) {
	switch p.state {
	case pieceAcked:
		return
	case pieceLost:
		f.lostBytes -= p.size
	default:
		f.bytes -= p.size
	}
	p.state = pieceAcked
	f.backoff = 0
	if fullSegment(p.size) {
		f.bulkAt = at
	}
	answersEarlierCopy := p.resent && at-p.sentAt < path.rtt*3/4
	if p.order >= f.overtaken && !answersEarlierCopy {
		f.overtaken = p.order + 1
		*newest = *p
	}
}

// time smooths as RFC 6298 does.
func (f *flight) time(sample time.Duration) {
	if f.turnaround == 0 {
		f.turnaround = sample
		f.deviation = sample / 8
	}
	f.deviation += ((sample - f.turnaround).Abs() - f.deviation) / 4
	f.turnaround += (sample - f.turnaround) / 8
}

// timeout returns how long to wait for an ack.
func (f *flight) timeout(path *path) time.Duration {
	wait := max(f.turnaround, path.rtt) + flushInterval + max(4*f.deviation, path.rtt/8)
	if f.turnaround == 0 {
		wait = max(wait, firstResend)
	}
	return max(wait, minResend) << f.backoff
}

// lostAt returns when the oldest unsettled transmission counts as lost. There must be one.
func (f *flight) lostAt(path *path) time.Duration {
	sent := f.unsettled.all()[0].at
	deadline := sent + f.timeout(path)
	if f.settled >= f.overtaken {
		// While acks of what is ahead of it keep coming, it is queued at a slow link.
		return max(deadline, f.bulkAt+minResend)
	}
	if reordering := flushInterval + 3*path.jitter; sent+reordering < f.horizon {
		return sent
	}
	return deadline
}

// settle tells the controller the fate of transmissions, in the order of sending.
func (f *flight) settle(now time.Duration, path *path, control *congestion) {
	timedOut := false
	for f.unsettled.len() > 0 {
		t := f.unsettled.all()[0]
		p := f.piece(t.number)
		lost := p != nil && p.state == pieceSent
		if lost && now < f.lostAt(path) {
			break
		}
		if lost {
			f.lose(p)
		}
		unanswered := lost && f.settled >= f.overtaken
		if unanswered && t.at >= f.backedOffAt {
			timedOut = true
		}
		f.unsettled.drop(1)
		f.settled++
		control.settle(now, t.at, lost)
	}
	if timedOut {
		f.backoff = min(f.backoff+1, maxBackoff)
		f.backedOffAt = now
	}
}

// lose takes a piece that is under way out of the flight, to be sent again.
func (f *flight) lose(p *piece) {
	p.state = pieceLost
	f.bytes -= p.size
	f.lostBytes += p.size
}

// presumeLost has every piece that is under way sent again, and tells the controller nothing.
func (f *flight) presumeLost() {
	for _, t := range f.unsettled.all() {
		if p := f.piece(t.number); p != nil && p.state == pieceSent {
			f.lose(p)
		}
	}
	f.settled += uint64(f.unsettled.len())
	f.unsettled.drop(f.unsettled.len())
}
