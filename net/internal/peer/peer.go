package peer

import (
	"math"
	"time"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/probe"
	recording "github.com/foretick/foretick/net/internal/record"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// maxBurst is the most ticks that one update advances.
	maxBurst = 16
	// grace is how many ticks of waiting are made up for unnoticed. Inputs are still sampled for that long.
	grace = 2
	// maxUnacked is how many ticks a peer that waits may run past its last record in the log.
	maxUnacked = 32
	// maxMove is how many ticks late a command may be, and its events still be known for those that were guessed.
	maxMove = 32
	// farBehind is how many ticks behind its clock a peer is said to be catching up.
	farBehind = 12
)

// A Peer simulates the whole world from the hub's log.
type Peer struct {
	uplink   *match.Uplink
	plan     *match.Plan
	options  match.Options
	sim      *sim.Sim
	loop     *engine.Loop
	recorder *recording.Recorder
	meter    *stats.Meter
	probe    probe.Probe // nil with no inspector
	losses   probe.LossCount
	window   engine.Tick    // how many ticks it may guess
	idle     unsafe.Pointer // an input of zeros

	id      engine.ConnID
	late    bool // it joined a running match, and has no state yet
	started bool // it has had a preface
	log     *inputLog
	own     *stream // in the log; nil while it only watches
	news    bool    // the log has grown since the last reconcile
	logged  bool    // and not since the last Log
	outrun  bool    // the hub has said that the rules ended the world on a tick that it never confirmed

	// badStates counts the states that it was sent and could not use, and warnedUntil is the
	// last tick on which its player is told that their world was replaced.
	badStates   int
	warnedUntil engine.Tick

	exchange
	sampled
	pacing
	timeline
	transfer
	desyncSearch
	writer bitio.Writer
}

// New makes a peer of a world that has just been built.
func New(world *sim.Sim, u *match.Uplink, o match.Options) (*Peer, error) {
	l := world.Loop
	p := &Peer{
		uplink: u, meter: u.Meter, plan: u.Plan, options: o, sim: world, loop: l, probe: probe.Of(world),
		window: windowOf(u.Plan), idle: l.Def.Input.New(), log: &inputLog{coder: newRecordCoder(l.Def)},
	}
	p.stalled = float64(u.Meter.Shared.StalledTicks)
	p.pacer.Now = math.Inf(-1)
	if p.window > 0 {
		l.MaxRollback = p.window + maxMove
	}
	world.Shown = true
	l.Peer = true
	l.Predictor = p.reconcile
	p.past = make([]moment, keptTicks+p.window)
	p.begin(0, 0)
	o.Keep(world, p.plan)
	var err error
	p.recorder, err = o.Record(world, p.plan.Model)
	return p, err
}

// Loop is the peer's world.
func (p *Peer) Loop() *engine.Loop { return p.loop }

// Welcome starts the peer, or has it tell a new host all that the old one may not have passed on.
func (p *Peer) Welcome(w *wire.Welcome) {
	if p.id == 0 {
		p.id, p.sim.Conn, p.late = w.Conn, w.Conn, w.Tick != 0
		return
	}
	p.sendAgain()
	for _, o := range p.reported {
		p.uplink.Tell(wire.JSON(wire.KindOutcome, o))
	}
}

// Alpha is how far the present lies between the last two ticks.
func (p *Peer) Alpha() float64 { return max(0, min(1, p.pacer.Now-float64(p.loop.Tick))) }

// Next is when Step should next be called.
func (p *Peer) Next(now time.Time) time.Time {
	wait := float64(p.loop.Tick+1) - p.pacer.Now
	if wait <= 0 {
		wait = 0.1 // it is waiting for a packet
	}
	return now.Add(max(p.plan.Duration(min(wait, 1)), time.Millisecond))
}

// Step runs the ticks that are due, once the messages have been given to Receive.
func (p *Peer) Step(now time.Time) {
	p.readPages()
	elapsed := p.readClocks(now)
	if p.started && !p.late && !p.frozen() {
		p.loop.Run(engine.Receive)
		p.reconcile()
		p.confirm()
		p.pace(now)
		p.advance(now, elapsed)
	}
	p.upload(now)
	p.search(now)
	p.awaitEnd(now)
	if !p.ended() && (p.out.grown > 0 || now.Sub(p.sentAt) > p.plan.Duration(1)) {
		p.send(now)
	}
}

func (p *Peer) ended() bool { return p.uplink.State.Stage == match.Ended }

func (p *Peer) stopped() bool { return p.ended() || p.frozen() || p.final != nil }

// limit is the last tick that the log lets it simulate.
func (p *Peer) limit() engine.Tick {
	switch closed := p.log.closed(); {
	case p.own == nil:
		return closed
	case p.window == 0:
		// A hub that waits replaces no record, so its own are no guesses.
		return min(p.log.closedWithout(p.own), closed+maxUnacked)
	case p.pacer.Now > float64(closed+p.window+farBehind):
		return closed // a guess about the past would only be undone
	default:
		return closed + p.window
	}
}

// advance runs the ticks that are due and that the log allows.
func (p *Peer) advance(now time.Time, elapsed float64) {
	l := p.loop
	blocked := false
	for n := 0; n < maxBurst && float64(l.Tick+1) <= p.pacer.Now && !p.stopped(); n++ {
		tick := l.Tick + 1
		p.sample(now, tick+p.delay)
		blocked = tick > p.limit()
		if blocked {
			break
		}
		p.simulate(tick)
		p.meter.Ticked(l)
		p.confirm()
	}
	if p.stopped() {
		return
	}
	// Its inputs are due at the hub even while it waits for a packet, or for its first tick.
	next := min(p.pacer.Now, float64(l.Tick+1+grace)) + float64(p.delay)
	if next >= 1 && (blocked || l.Tick == 0) {
		p.sample(now, engine.Tick(next))
	}
	p.noteStanding(blocked, elapsed)
}

// Inspect calls f on the world as of the confirmed tick.
func (p *Peer) Inspect(f func()) { sim.Visit(p.loop, p.confirmed, &p.at(p.confirmed).snapshot, f) }

// NeedsState reports whether the peer has yet to enter the match, or to be given the state of one that is running.
func (p *Peer) NeedsState() bool { return p.id == 0 || p.late }

// Complete reports whether the peer has confirmed the world's last tick.
func (p *Peer) Complete() bool { return p.final != nil && p.finding == nil }

// Outrun reports whether the world's last tick may be one that the peer has missed. If its host
// has simply closed the match, there is no such tick.
func (p *Peer) Outrun() bool { return p.outrun }

// runOut simulates all that is closed, up to the world's last tick, however far behind it is.
func (p *Peer) runOut() {
	p.outrun = true
	if !p.started || p.late {
		return
	}
	for !p.stopped() {
		p.readPages()
		p.reconcile()
		p.confirm()
		if p.stopped() || p.loop.Tick >= p.log.closed() {
			return
		}
		p.simulate(p.loop.Tick + 1)
		p.meter.Ticked(p.loop)
	}
}

// RecordFatal follows a panic in a tick. The ticks that led to it are recorded
// as they were guessed, since it may be a guess that the system failed on.
func (p *Peer) RecordFatal(time.Time) {
	for tick := p.confirmed + 1; tick < p.loop.Now; tick++ {
		p.recorder.Frame(&p.at(tick).frame, p.at(tick).hash)
	}
	p.recorder.Frame(p.loop.Frame, recording.NoHash)
}

// Close ends the world. If that is an orderly end, it is left at its last confirmed tick.
// After a panic in it, it may be called again with the error.
func (p *Peer) Close(end match.State) {
	p.sendRest()
	p.giveUp()
	p.takeOwnWord()
	p.meter.Shared.StalledTicks = int(p.stalled)
	if failed := p.uplink.State; failed.Err != nil {
		end = failed
	} else if p.found != nil {
		end = match.Failed(p.found)
	}
	if end.Over() {
		p.loop.CancelThrough(open)
		sim.Rewind(p.loop, p.confirmed, &p.at(p.confirmed).snapshot, func() {})
		p.sim.Farewell()
	}
	if end.Reason != match.Rebuilt {
		p.sim.EndKeeping(end.Reason == match.HandedOver)
	}
	p.recorder.Close(end.Reason)
}

// Report fills in what only a peer counts.
func (p *Peer) Report(r *foretick.Report) {
	s := &p.meter.Shared
	s.LeadTicks, s.InputDelayTicks, s.StalledTicks = math.Round(p.loop.Ahead*100)/100, int(p.delay), int(p.stalled)
	r.StateHash, r.Systems = stats.Hash(p.at(p.confirmed).hash), stats.Systems(p.loop)
}
