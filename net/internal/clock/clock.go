// Package clock keeps a client's ticks ahead of the server's, and its view behind.
// All times are in ticks: local ones on the client's own clock, from any origin.
package clock

import "math"

// An Offset estimates the difference between two clocks from noisy samples.
type Offset struct {
	Mean, Deviation float64

	samples int
	strays  int // samples in a row that were far out on the same side, signed
}

const (
	// memory is how many samples the estimate spans once it has that many.
	memory = 48
	// A change of route or a server's stall shows as strayRun samples in a row
	// that are strayTicks beyond the usual scatter.
	strayRun   = 4
	strayTicks = 2.5
)

// Add takes a sample.
func (o *Offset) Add(v float64) {
	d := v - o.Mean
	if o.samples > 0 && math.Abs(d) > strayTicks+4*o.Deviation {
		side := int(math.Copysign(1, d))
		if o.strays*side < 0 {
			o.strays = 0
		}
		if o.strays += side; o.strays*side >= strayRun {
			o.Mean, o.samples, o.strays = v, memory/2, 0
		} else {
			o.Deviation += strayTicks / memory
		}
		return
	}
	o.samples, o.strays = min(o.samples+1, memory), 0
	if o.Mean += d / float64(o.samples); o.samples > 1 {
		o.Deviation += (math.Abs(d) - o.Deviation) / float64(o.samples-1)
	}
}

// Doubt falls from 1 to 0 as the first samples come.
func (o *Offset) Doubt() float64 { return 1 - float64(o.samples)/memory }

// Known reports whether there has been a sample.
func (o *Offset) Known() bool { return o.samples > 0 }

// A Pacer is a clock that follows a target by running a little fast or slow.
type Pacer struct {
	Now float64

	local   float64
	started bool
}

const (
	// MaxPace is how far a pacer's speed strays from true while it is near its target.
	MaxPace = 0.04
	// gain is the share of its error that it makes up in one tick.
	gain = 0.03
	// farTicks is the error beyond which it leaps forward, or runs at half speed.
	farTicks = 4
	// lostTicks is how far ahead it must be to stop altogether.
	lostTicks = 30
)

// Advance moves the clock to the local time, at which it should read target.
// It never goes back.
func (p *Pacer) Advance(local, target float64) {
	elapsed := max(local-p.local, 0)
	p.local = max(local, p.local)
	switch behind := target - (p.Now + elapsed); {
	case !p.started || behind > farTicks:
		p.Now, p.started = max(target, p.Now), true
	case behind < -lostTicks:
	case behind < -farTicks:
		p.Now += elapsed / 2
	default:
		step := elapsed * max(-MaxPace, min(MaxPace, behind*gain))
		p.Now += elapsed + math.Copysign(min(math.Abs(step), math.Abs(behind)), step)
	}
}

// A Peak follows the highest of some recent values.
type Peak float64

// Add takes a value. Each lets the peak fall by a 256th of the way to it.
func (p *Peak) Add(v float64) { *p = Peak(max(v, float64(*p)+(v-float64(*p))/256)) }

// Margin is how many ticks early an input should arrive, given the mean deviation
// of its trip and the share of packets that are lost. Under loss it leaves time
// for the copies in the next few packets.
func Margin(deviation, loss float64) float64 {
	const (
		least = 1.0
		risk  = 2e-4 // of all the copies in time being lost
		most  = 7
	)
	copies := 0.0
	if loss > 0.002 {
		copies = math.Log(risk)/math.Log(min(loss, 0.5)) - 1
	}
	return min(most, max(least+deviation, 0.3+1.6*deviation+0.65*copies))
}

// Delay is how far behind the snapshots' arrival to draw, when they are sent
// every few ticks. Under loss it covers one that is missing, if room allows.
func Delay(every, deviation float64, lossy bool, room float64) float64 {
	least := every + 0.25 + 2*deviation
	if lossy {
		return max(least, min(least+every, room))
	}
	return least
}
