package link

import (
	"math"
	"slices"
	"time"
)

// The congestion window, in bytes.
const (
	minWindow     = maxSegmentData
	initialWindow = 8 * maxSegmentData
	maxWindow     = wideWindow * maxSegmentData
)

const (
	// The window grows while the queueing delay is under lowDelay, and is cut to aim
	// for that when it is over highDelay.
	lowDelay  = 20 * time.Millisecond
	highDelay = 35 * time.Millisecond
	// recentSamples is how many round trips the least is taken of. More would see
	// through more jitter, but notice a queue later: 8 take 200 ms at 30 Hz.
	recentSamples = 8
	// rebaseSamples is how many round trips must be timed under a light load before a
	// high delay is put down to the route.
	rebaseSamples = 2 * recentSamples
	// jitterMemory is about how many samples the jitter is the mean of.
	jitterMemory = 32
	// gentleCuts is how many cuts in a row are in proportion to the delay. Later
	// ones halve the window, to reach a light load soon if the route has changed.
	gentleCuts = 2

	// A gain is the share by which the window grows in a round.
	slowStartGain = 1.0
	minGain       = 1.0 / 32
	maxGain       = 1.0 / 4

	// lossSample is the fewest transmissions from which to judge the loss.
	lossSample = 32
	// maxTally is how many are gathered while the loss is high but could be chance.
	maxTally = 512
	// lossMargin is how far the share lost may exceed the background, beyond chance.
	lossMargin = 0.03
	// maxBackground is the most loss that is put down to the path.
	maxBackground = 0.3
	// lossCut is applied on top of the share delivered, so that the next sample is
	// taken below a policer's rate.
	lossCut = 0.8
)

// A congestion controller sets how many bytes may be under way. It follows the
// queueing delay, to keep a slow link usable for the game's payloads. Loss counts
// only above the path's background, since a radio loses packets at any rate.
//
// It decides once a round, which ends when something sent during it is acked or lost.
type congestion struct {
	window int
	gain   float64

	recent  [recentSamples]time.Duration
	samples int
	base    time.Duration // the round trip with empty queues
	light   int           // samples since two segments were last under way
	cuts    int           // for delay, in a row
	uncut   int           // the window before those cuts

	last   [2]time.Duration // the two newest samples of segments
	jitter time.Duration
	spikes int // how many samples the jitter is the mean of

	roundStart     time.Duration
	underWay       int // bytes
	peak, lastPeak int // the most of those in this round and the last

	background  float64       // the share that the path loses at any rate
	evidence    int           // how many transmissions that rests on
	tally, lost int           // transmissions since the last judgement of loss
	tallyFrom   time.Duration // those sent earlier predate a cut
	suspect     float64       // the share lost in the last tally, if that led to a cut
	halved      bool          // that cut was not the first, and so by half
}

func newCongestion() congestion {
	return congestion{window: initialWindow, gain: slowStartGain}
}

// restart goes back to slow start, and keeps what is known of the path.
func (c *congestion) restart() {
	c.window = initialWindow
	c.gain = slowStartGain
	c.uncut = 0
}

// delay returns the queueing delay. Even with no queue, the least of a few samples
// is above the least of all by about twice the jitter.
func (c *congestion) delay() time.Duration {
	if c.samples == 0 {
		return 0
	}
	least := slices.Min(c.recent[:min(c.samples, recentSamples)])
	return max(0, least-c.base-2*c.jitter)
}

// sampleSegment is sample for the ack of a segment. These alone measure the jitter,
// since on a slow link a small packet is quicker than a large one. Only a sample
// above or below both its neighbours counts, so a queue that fills or drains does not.
func (c *congestion) sampleSegment(rtt time.Duration) {
	before, middle := c.last[0], c.last[1]
	if before > 0 {
		spike := max(0, middle-max(before, rtt), min(before, rtt)-middle)
		c.spikes = min(c.spikes+1, jitterMemory)
		c.jitter += (spike - c.jitter) / time.Duration(c.spikes)
	}
	c.last = [2]time.Duration{middle, rtt}
	c.sample(rtt)
}

// sample takes a round trip that has no polling in it.
func (c *congestion) sample(rtt time.Duration) {
	if c.samples == 0 || rtt < c.base {
		c.base = rtt
	}
	c.recent[c.samples%recentSamples] = rtt
	c.samples++
	if c.underWay >= 2*maxSegmentData {
		c.light = 0
		return
	}
	c.light++
	if c.light >= rebaseSamples && c.delay() > lowDelay {
		c.base += c.delay()
		c.window = max(c.window, c.uncut/2)
		c.gain = max(c.gain, maxGain)
	}
}

// load notes how many bytes are under way.
func (c *congestion) load(bytes int) {
	c.underWay = bytes
	c.peak = max(c.peak, bytes)
}

// pace returns how many bytes may leave in a round trip.
func (c *congestion) pace() int { return int(float64(c.window) * (1 + c.gain)) }

// used returns the most bytes that were lately under way.
func (c *congestion) used() int { return max(c.peak, c.lastPeak) }

// loaded reports whether enough is being sent for a cut to be of any help.
func (c *congestion) loaded() bool { return c.used()+maxSegmentData > min(c.window, initialWindow) }

// acked grows the window, if it is in use or below where it started.
func (c *congestion) acked(bytes int) {
	wanted := 2*c.used() > c.window || c.window < initialWindow
	if wanted && c.delay() < lowDelay {
		c.window = min(c.window+int(float64(bytes)*c.gain), maxWindow)
	}
}

// settle takes the fate of each transmission, in the order of sending.
func (c *congestion) settle(now, sentAt time.Duration, lost bool) {
	if sentAt >= c.tallyFrom {
		c.tally++
		if lost {
			c.lost++
		}
	}
	if sentAt < c.roundStart {
		return
	}
	c.judgeDelay()
	if c.tally >= lossSample {
		c.judgeLoss(now)
	}
	c.roundStart = now
	c.lastPeak = c.peak
	c.peak = 0
}

func (c *congestion) judgeDelay() {
	delay := c.delay()
	if delay <= highDelay {
		c.cuts = 0
		c.uncut = 0
	}
	switch {
	case !c.loaded():
	case delay < lowDelay && c.suspect == 0:
		c.gain = max(c.gain, min(c.gain*1.5, maxGain))
	case delay <= highDelay:
		c.gain = max(c.gain/2, minGain)
	case c.cuts < gentleCuts:
		c.cuts++
		c.uncut = max(c.uncut, c.window)
		c.cut(float64(c.base+lowDelay) / float64(c.base+delay))
	default:
		c.cut(0.5)
	}
}

// judgeLoss cuts the window if the loss is well above the background. Under a
// policer the loss follows the rate, and would pass for background if that were
// learnt at any rate. So it rises only on a load that cannot be the cause: a light
// one, one that is still doubling, or one just halved to no effect.
func (c *congestion) judgeLoss(now time.Duration) {
	share := float64(c.lost) / float64(c.tally)
	chance := c.chance()
	excessive := share > c.background+chance+lossMargin
	suspect, halved := c.suspect, c.halved
	c.suspect = 0
	c.halved = false
	switch {
	case c.evidence == 0, !c.loaded():
		c.learn(share)
	case halved && share > suspect*2/3 && share < maxBackground+chance:
		c.evidence = 0
		c.learn((share + suspect) / 2)
	case excessive && suspect > 0:
		c.suspect = share
		c.halved = true
		c.tallyFrom = now
		c.cut(0.5)
	case excessive:
		c.suspect = share
		c.tallyFrom = now
		c.cut(lossCut * (1 - share) / (1 - c.background))
	case c.gain == slowStartGain, share < c.background-chance/2, c.lost == 0:
		c.learn(share)
	case share > c.background && c.tally < maxTally:
		return // more transmissions will tell
	}
	c.tally, c.lost = 0, 0
}

// chance returns three standard deviations of the share that the background would
// take from this tally.
func (c *congestion) chance() float64 {
	p := max(c.background, lossMargin)
	samples := 1/float64(c.tally) + 1/float64(max(c.evidence, lossSample))
	return 3 * math.Sqrt(p*(1-p)*samples)
}

// learn mixes the tally into the background.
func (c *congestion) learn(share float64) {
	weight := float64(c.tally) / float64(c.tally+c.evidence)
	c.background = min(c.background+float64(weight*(share-c.background)), maxBackground)
	c.evidence = min(c.evidence+c.tally, maxTally)
}

// cut shrinks the window by a factor, but by no more than half.
func (c *congestion) cut(factor float64) {
	c.window = max(int(float64(min(c.window, c.used()))*max(factor, 0.5)), minWindow)
	c.gain = minGain
}
