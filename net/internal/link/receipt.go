package link

import "time"

// bulkAcks is how many times the last ack of a burst is sent. It may stand for a
// whole window, which the sender would take for lost without it.
const bulkAcks = 3

// A receipt folds KCP's acks, one for each segment, into one that tells all that
// has arrived. Losing it then costs nothing once another gets through.
type receipt struct {
	next  uint32 // the first segment that has not come
	reach uint32 // one past the newest that has, counted from next
	held  [wideWindow / 64]uint64
	wide  bool

	fresh   bool // data has come since the last ack
	owed    int  // how many more acks to send
	urgent  bool // the sender is in a bulk transfer, and its window waits on us
	ackedAt time.Duration
	// lead is a segment's time less that of its arrival, in milliseconds on two
	// clocks. It is the greatest since the last ack: that of the least delayed.
	lead uint32
}

func (r *receipt) window() int {
	if r.wide {
		return wideWindow
	}
	return narrowWindow
}

// note makes an ack due for a data segment, whether or not it is new.
func (r *receipt) note(s segment, at time.Duration) {
	lead := s.time - wireTime(at)
	if !r.fresh || int32(lead-r.lead) > 0 {
		r.lead = lead
	}
	r.fresh = true
	r.owed = max(r.owed, 1)
	if fullSegment(len(s.body)) {
		r.urgent = true
		r.owed = bulkAcks
	}
}

func (r *receipt) due(now time.Duration) bool {
	repeats := r.owed > 0 && now-r.ackedAt >= flushInterval
	return r.fresh || repeats
}

func (r *receipt) has(n uint32) bool { return r.held[n%wideWindow/64]&(1<<(n%64)) != 0 }

func (r *receipt) hold(n uint32) {
	if ahead := n - r.next; ahead < wideWindow {
		r.held[n%wideWindow/64] |= 1 << (n % 64)
		r.reach = max(r.reach, ahead+1)
	}
}

// advance notes that segment next has been read.
func (r *receipt) advance() {
	r.held[r.next%wideWindow/64] &^= 1 << (r.next % 64)
	r.next++
	r.reach--
}

// appendAck writes the ack. Its time is that of the least delayed segment plus how
// long we have held it, so the round trip that the sender reads has no polling in it.
func (r *receipt) appendAck(b []byte, now time.Duration) []byte {
	var bitmap [wideWindow / 8]byte
	for i := range r.reach {
		if r.has(r.next + i) {
			bitmap[i/8] |= 1 << (i % 8)
		}
	}
	s := segment{kind: segmentAck, time: r.lead + wireTime(now), next: r.next, body: bitmap[:(r.reach+7)/8]}
	if r.wide {
		s.kind = segmentWideAck
	}
	r.fresh = false
	r.owed = max(0, r.owed-1)
	r.urgent = r.urgent && r.owed > 0
	r.ackedAt = now
	return s.appendTo(b)
}

func wireTime(at time.Duration) uint32 { return uint32(at.Milliseconds()) }

// wireAge returns how long before now a time on the wire was.
func wireAge(t uint32, now time.Duration) time.Duration {
	return time.Duration(max(0, int32(wireTime(now)-t))) * time.Millisecond
}
