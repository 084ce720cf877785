package peer

import (
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/clock"
	"github.com/foretick/foretick/net/internal/match"
)

const (
	// watchBuffer is how many closed ticks a spectator keeps in hand.
	watchBuffer = 3
	// leap is by how many ticks a reading must beat the estimate of a clock to replace it.
	leap = 6
	// slowestFrame, in ticks, is the most that one frame adds to the input delay.
	slowestFrame = 4
)

// pacing is a peer's clock. A player's follows the hub's, and a spectator's the log. All times are in ticks.
type pacing struct {
	local   float64 // its own time
	updated time.Time
	frame   float64 // the usual time between two steps
	// hub estimates the hub's clock as its packets tell it, and arrivals the closed tick.
	hub, arrivals estimate
	pacer         clock.Pacer

	// stamp is the latest reading of the hub's clock, which came at stampedAt. That is zero once it has been used.
	stamp     float64
	stampedAt time.Time
	arrived   engine.Tick // the closed tick, when arrivals was last given it

	chosen  inputDelay
	delay   engine.Tick
	hubTime float64

	// due is where it would be had it lost no time in this stall.
	due, stalled float64
	// stoodOn is the tick that it has been on since stoodSince.
	stoodOn    engine.Tick
	stoodSince float64
}

// An estimate is how far another clock is ahead of the local one.
type estimate struct{ clock.Offset }

func (e *estimate) add(ahead float64) {
	if ahead > e.Mean+leap {
		*e = estimate{} // nothing comes early, so that clock has moved
	}
	e.Add(ahead)
}

func (c *pacing) forgetHub() { c.hub, c.stampedAt = estimate{}, time.Time{} }

// noteStamp keeps the newest of the readings that come between two steps.
func (c *pacing) noteStamp(stamp float64, at time.Time) {
	if c.stampedAt.IsZero() || stamp >= c.stamp {
		c.stamp, c.stampedAt = stamp, at
	}
}

// readClocks returns the time since the last step.
func (p *Peer) readClocks(now time.Time) (elapsed float64) {
	if !p.updated.IsZero() {
		elapsed = ticksBetween(p.plan, p.updated, now)
	}
	p.updated = now
	p.local += elapsed
	p.frame += (min(elapsed, slowestFrame) - p.frame) / 32
	if !p.stampedAt.IsZero() {
		p.hub.add(p.stamp + ticksBetween(p.plan, p.stampedAt, now) - p.local)
		p.stampedAt = time.Time{}
	}
	if closed := p.log.closed(); closed > p.arrived {
		p.arrived = closed
		p.arrivals.add(float64(closed) - p.local)
	}
	return elapsed
}

// pace moves the clock.
func (p *Peer) pace(now time.Time) {
	var target float64
	switch {
	case p.own == nil:
		target = max(p.local+p.arrivals.Mean-watchBuffer, float64(p.arrived)-3*watchBuffer)
	case p.hub.Known():
		target = p.takeStance(now)
	default:
		return
	}
	// The time that it has spent waiting need not be waited for again.
	if p.pacer.Now > target+leap {
		p.pacer.Now = min(p.pacer.Now, max(target, float64(p.loop.Tick+1)))
	}
	p.pacer.Advance(p.local, target)
}

// takeStance chooses a player's input delay, and returns what its clock should read.
func (p *Peer) takeStance(now time.Time) float64 {
	link := p.uplink.Conn.Stats()
	r := route{way: p.plan.Ticks(link.RTT / 2), jitter: p.plan.Ticks(link.Jitter), loss: link.Loss, frame: p.frame}
	p.hubTime = p.local + p.hub.Mean + r.way
	if p.window == 0 {
		p.delay = p.terms.delay
		return p.hubTime
	}
	s := stance{p.window, p.terms.deadlines, r}
	p.chosen.follow(now, s.delay())
	p.delay = p.chosen.ticks
	if p.plan.InputDelay != 0 {
		p.delay = fixedDelay(p.plan)
	}
	return p.hubTime - s.lag(p.delay)
}

// noteStanding tells the session how the peer stands after an update's ticks.
func (p *Peer) noteStanding(blocked bool, elapsed float64) {
	l, state := p.loop, &p.uplink.State
	playing := p.own != nil && l.Tick >= p.own.first
	most := float64(l.Tick + 1 + grace)
	p.due += elapsed
	if !blocked {
		p.due = p.pacer.Now
	}
	state.Stalled = blocked && p.due > most
	if state.Stalled && playing {
		p.stalled += min(p.due-most, elapsed)
	}
	p.due = min(p.due, most)

	p.noteCatchingUp(playing)
	if playing {
		l.Ahead = min(p.pacer.Now, most) - p.hubTime
	}
	if l.Tick > 0 && (playing || len(l.Seats) == 0) {
		state.Stage, state.Progress = match.Playing, 1
	}
	if l.Tick > p.warnedUntil {
		p.uplink.Warning = ""
	}
}

// noteCatchingUp goes on saying so through the short waits of a catch-up.
func (p *Peer) noteCatchingUp(playing bool) {
	state, behind := &p.uplink.State, p.pacer.Now-float64(p.loop.Tick)
	moved := p.loop.Tick > p.stoodOn
	if moved {
		p.stoodOn, p.stoodSince = p.loop.Tick, p.local
	}
	switch {
	case !playing || p.window == 0 || behind < 1 || p.local-p.stoodSince > farBehind:
		state.CatchingUp = false
	case moved && behind > farBehind:
		state.CatchingUp = true
	}
	state.Stalled = state.Stalled && !state.CatchingUp
}
