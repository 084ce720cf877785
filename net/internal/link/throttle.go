package link

import "time"

const (
	// A span is the acks from which the throttle decides once: at least this many, over this long.
	spanAcks = 3
	spanTime = 250 * time.Millisecond

	// queueAlarm is the queue, beyond what jitter explains, at which the throttle starts.
	queueAlarm = 80 * time.Millisecond
	// It starts sooner if floodAcks acks in a row are each floodRise slower than the last.
	floodAcks = 5
	floodRise = 25 * time.Millisecond
	// On a very narrow path acks are few, so one that is steepRise slower counts as steepAcks of them.
	steepRise = 250 * time.Millisecond
	steepAcks = 3
	// queueTarget is the queue that it then aims for. Some is needed, to see what the path can carry.
	queueTarget = 60 * time.Millisecond
	// drainTime is how long it takes to work off any more, at no less than leastShare of the path's speed.
	drainTime  = time.Second
	leastShare = 0.4
	// leastSpeed, in bytes a second, keeps a stalled path from stopping its sender altogether.
	leastSpeed = 1000

	// With no queue, the speed is raised in each span by a gain that doubles between these.
	firstGain = 0.04
	lastGain  = 0.32
	// The throttle lifts once the speed is unusedFactor times what is being sent.
	unusedFactor = 3

	// stepSpans is how long a jump in the round trip must stand alone to be taken for a new route.
	stepSpans = 6
	// deafSpans is how long a delay must ignore the sender's holding back to be taken for the same.
	deafSpans = 3
	// heldBack is the share of the speed under which a real queue would drain quickly.
	heldBack = 0.8
	// noiseMemory is about how many acks the noise is the mean of.
	noiseMemory = 16
)

// A throttle finds the rate at which all of a connection's traffic keeps the path's queue short.
// It reads delay alone, since a radio loses packets at any rate. A queue is a delay that keeps
// growing, whereas a new route adds its delay at once.
//
// Its times are offsets from the start of the connection.
type throttle struct {
	// rate is in bytes a second, and so is speed, which is what the path is thought to carry.
	// Both are zero while the path is not the limit.
	rate, speed float64
	gain        float64

	base  time.Duration // the round trip with empty queues
	level time.Duration // the least round trip of the last span
	rise  time.Duration // of the level, in that span
	jump  time.Duration // the most that the level has lately risen at once
	calm  int           // spans since then

	// These are the level and the speed when the delay last moved, and the spans since
	// then in which the sender has held well back.
	movedLevel time.Duration
	movedSpeed float64
	deaf       int

	last   [2]time.Duration // the two newest round trips
	noise  time.Duration    // how far one strays from the line through its neighbours
	acks   int
	climbs int // acks in a row that were each much slower than the last

	span span
}

// A span gathers acks. It starts at the last of the span before.
type span struct {
	from          delivery
	acks          int
	least         time.Duration
	covered, lost int
}

// observe takes a timed ack, when the path has sent this many bytes in all.
func (t *throttle) observe(at time.Duration, d delivery, sent int) {
	if t.acks == 0 {
		*t = throttle{base: d.rtt, level: d.rtt, last: [2]time.Duration{d.rtt, d.rtt}, span: span{from: d, least: never}, acks: 1}
		return
	}
	t.measureNoise(d.rtt)
	t.base = min(t.base, d.rtt)
	s := &t.span
	s.acks++
	s.least = min(s.least, d.rtt)
	s.covered += d.covered
	s.lost += d.lost
	full := s.acks >= spanAcks && d.arrival()-s.from.arrival() >= spanTime
	flooded := t.speed == 0 && t.climbs >= floodAcks && d.arrival() > s.from.arrival()
	if full || flooded {
		t.decide(d)
		t.span = span{from: d, least: never}
	}
	if t.speed > 0 {
		t.steer(at, d, sent)
	}
}

// arrival is when the newest packet arrived, plus the time of the way back.
func (d delivery) arrival() time.Duration { return d.sentAt + d.rtt }

// measureNoise is blind to a queue that fills or drains steadily.
func (t *throttle) measureNoise(rtt time.Duration) {
	switch rise := rtt - t.last[1] - t.noise/2; {
	case rise >= steepRise:
		t.climbs += steepAcks
	case rise >= floodRise:
		t.climbs++
	default:
		t.climbs = 0
	}
	stray := (t.last[1] - (t.last[0]+rtt)/2).Abs()
	t.acks = min(t.acks+1, noiseMemory)
	t.noise += (stray - t.noise) / time.Duration(t.acks)
	t.last = [2]time.Duration{t.last[1], rtt}
}

// rates returns the bytes a second of a span, as they were sent and as they arrived.
func (s *span) rates(to delivery) (sent, delivered float64) {
	bytes := float64(to.through - s.from.through)
	arrived := bytes * (1 - float64(max(s.lost, 0))/float64(s.covered))
	sent = bytes / max(to.sentAt-s.from.sentAt, time.Millisecond).Seconds()
	delivered = arrived / (to.arrival() - s.from.arrival()).Seconds()
	return sent, max(delivered, leastSpeed)
}

// decide ends a span.
func (t *throttle) decide(d delivery) {
	before := t.rise
	t.rise = t.span.least - t.level
	t.level = t.span.least
	sent, delivered := t.span.rates(d)
	switch {
	case t.speed == 0:
		t.noteJump(before, d.rtt)
		t.watch(delivered)
	case t.level-t.base > queueTarget/2+t.noise:
		t.speed += (delivered - t.speed) / 2
		t.gain = firstGain
		t.doubtQueue(sent)
	default:
		t.speedUp(sent)
	}
}

// noteJump takes the rise of the span before, and the newest round trip. The two directions of
// a route may change in different spans, so two rises are one jump if the delay then stands still.
func (t *throttle) noteJump(before, rtt time.Duration) {
	jump := t.rise
	if still := rtt-t.level < t.rise/4+t.noise*3/2; still {
		jump += max(before, 0)
	}
	t.calm++
	if jump > t.jump {
		t.jump = jump
		t.calm = 0
	}
	t.jump = min(t.jump, t.level-t.base)
}

// watch starts the throttle if the delay has grown by more than one jump.
func (t *throttle) watch(delivered float64) {
	growth := t.level - t.base - t.jump
	newRoute := t.jump > queueAlarm/2+2*t.noise && growth < t.jump/2+t.noise
	switch {
	case growth > queueAlarm+4*t.noise, t.climbs >= floodAcks:
		t.speed = delivered
		t.gain = firstGain
		t.jump = 0
		t.noteMove()
	case newRoute && t.calm >= stepSpans:
		t.base += t.jump
		t.jump = 0
	}
}

// doubtQueue takes a delay for the route's own, if sending much less has not moved it.
func (t *throttle) doubtQueue(sent float64) {
	switch {
	case (t.level - t.movedLevel).Abs() > queueTarget/2+2*t.noise:
		t.noteMove()
	case sent > heldBack*t.movedSpeed:
		t.deaf = 0
	case t.deaf+1 < deafSpans:
		t.deaf++
	default:
		t.base = t.level
		t.speed = t.movedSpeed
	}
}

func (t *throttle) noteMove() {
	t.movedLevel = t.level
	t.movedSpeed = t.speed
	t.deaf = 0
}

// speedUp feels for more while there is no queue, and lifts the throttle once that goes unused.
func (t *throttle) speedUp(sent float64) {
	t.noteMove()
	t.speed *= 1 + t.gain
	t.gain = min(2*t.gain, lastGain)
	if t.speed > unusedFactor*max(sent, leastSpeed) {
		t.speed = 0
		t.rate = 0
	}
}

// steer sets the rate from the queue as it is now. An ack shows it as it was when its packet
// left, which on a full path is long ago, so the bytes sent since are added.
func (t *throttle) steer(at time.Duration, d delivery, sent int) {
	shown := min(d.rtt, t.last[0]) - t.base - t.noise
	added := float64(sent-d.through)/t.speed - (at - d.sentAt).Seconds()
	excess := (shown - queueTarget).Seconds() + added
	t.rate = t.speed * min(1, max(leastShare, 1-excess/drainTime.Seconds()))
}
