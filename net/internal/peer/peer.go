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
	"github.com/foretick/foretick/net/internal/record"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// maxPace is how far a peer's speed strays from true to even out its lead.
	maxPace = 0.03
	// paceGain is that share for each tick of lead.
	paceGain = 0.015
	// farBehind is the lead, negated, past which a peer hurries at up to hurry times the speed.
	farBehind = 6
	hurry     = 4
	// maxBurst is the most ticks that one update advances.
	maxBurst = 16
	// maxUnacked is how many ticks, beyond its window, a peer runs past the last of its own that the hub has.
	maxUnacked = 32
	// watchBuffer is how many confirmed ticks a spectator keeps in hand.
	watchBuffer = 4
)

// A Peer simulates the whole world from everyone's inputs.
type Peer struct {
	uplink   *match.Uplink
	plan     *match.Plan
	options  match.Options
	sim      *sim.Sim
	loop     *engine.Loop
	recorder *record.Recorder
	meter    *stats.Meter

	id      engine.ConnID
	late    bool // it joined a running match, and has no state yet
	started bool
	pacing  bool // it had started by the step before
	inputs  map[engine.PlayerID]*source
	idle    unsafe.Pointer // an input of zeros
	own     *stream        // nil while it only watches
	acked   engine.Tick
	bulk    engine.Tick
	version uint32 // of the roster
	sealed  engine.Tick
	delay   engine.Tick
	window  engine.Tick // how many ticks it may guess
	last    engine.Tick // if not zero, it takes no more input and stops there
	news    bool
	outrun  bool // the hub has said that the rules ended the world on a tick that it had yet to confirm
	logged  bool // nothing has come from the hub since the last Log

	clock   float64 // in ticks
	lead    float64
	hurried float64 // ticks gained on purpose, of which the hub has not heard yet
	stalled float64 // in ticks
	updated time.Time
	sentAt  time.Time

	roster
	timeline
	desyncSearch
	writer bitio.Writer
	buffer []byte
}

// A source is one player's inputs, and the stream that they last came by.
type source struct {
	log    *engine.Log
	stream *stream
}

// New makes a peer of a world that has just been built.
func New(world *sim.Sim, u *match.Uplink, o match.Options) (*Peer, error) {
	l := world.Loop
	p := &Peer{
		uplink: u, meter: u.Meter, stalled: float64(u.Meter.Shared.StalledTicks), plan: u.Plan, options: o, sim: world, loop: l,
		inputs: map[engine.PlayerID]*source{}, idle: l.Def.Input.New(),
	}
	if p.plan.Model == foretick.Rollback {
		p.window = engine.Tick(p.plan.Profile.RollbackWindow)
	}
	world.Shown, l.Peer, l.Predictor = true, true, p.reconcile
	p.past = make([]moment, keptTicks+p.window)
	p.begin(0, 0)
	var err error
	p.recorder, err = o.Record(world, p.plan.Model)
	return p, err
}

// Loop is the peer's world.
func (p *Peer) Loop() *engine.Loop { return p.loop }

// Welcome starts the peer, unless it is going on under a new host.
func (p *Peer) Welcome(w *wire.Welcome) {
	if p.id == 0 {
		p.id, p.sim.Conn, p.late = w.Conn, w.Conn, w.Tick != 0
		return
	}
	for _, o := range p.reported {
		p.uplink.Tell(wire.JSON(wire.KindOutcome, o))
	}
}

// Alpha is how far the present lies between the last two ticks.
func (p *Peer) Alpha() float64 { return max(0, min(1, p.clock-float64(p.loop.Tick))) }

// Next is when Step should next be called.
func (p *Peer) Next(now time.Time) time.Time {
	wait := float64(p.loop.Tick+1) - p.clock
	if wait <= 0 {
		wait = 0.1 // it is waiting for a packet
	}
	return now.Add(p.plan.Duration(min(wait, 1)))
}

// Step runs the ticks that are due, once the messages have been given to Receive.
func (p *Peer) Step(now time.Time) {
	elapsed := 0.0
	if !p.updated.IsZero() {
		elapsed = max(0, p.plan.Ticks(now.Sub(p.updated)))
	}
	p.updated = now
	p.revisit(now)
	if p.frozen() {
		p.await(now)
	} else if p.started {
		p.loop.Run(engine.Receive)
		p.reconcile()
		p.confirm()
		if p.pacing {
			p.pace(elapsed)
		}
		p.pacing = true
		p.advance(now, elapsed)
	}
	// A latecomer has no tick to report, and the hub could mistake the low bits of zero.
	if !p.late && p.uplink.State.Stage != match.Ended && now.Sub(p.sentAt) > p.plan.Duration(1) {
		p.send(now)
	}
}

// pace moves the clock. A player keeps level with the others, and a spectator a
// few ticks behind what is confirmed.
func (p *Peer) pace(elapsed float64) {
	lead := p.lead
	if p.own == nil || p.loop.Tick+1 < p.own.first && lead > -farBehind && p.known() > p.loop.Tick+watchBuffer {
		lead = p.clock + watchBuffer - float64(p.known())
	}
	if p.loop.Tick == 0 && p.own != nil {
		lead = 0
	}
	step := -max(-maxPace, min(maxPace, lead*paceGain)) * elapsed
	if lead < -farBehind {
		step = min((hurry-1)*elapsed, -lead-farBehind/2)
	}
	p.clock += elapsed + step
	// The hub's figure is a round trip old, so count what has been made up since.
	p.lead += step
	p.hurried = p.hurried*math.Exp(-elapsed/max(p.plan.Ticks(p.uplink.Conn.Stats().RTT), 1)) + step
	p.loop.Ahead = p.overMean()
}

// overMean is a player's lead over the mean of all the players' clocks, its own included.
func (p *Peer) overMean() float64 {
	playing := 0.0
	for _, s := range p.streams {
		if s.first <= p.loop.Tick && p.loop.Tick <= s.last {
			playing++
		}
	}
	if p.own == nil || p.loop.Tick < p.own.first || playing == 0 {
		return 0
	}
	return p.lead * (playing - 1) / playing
}

// advance runs the ticks that are due and that its inputs allow.
func (p *Peer) advance(now time.Time, elapsed float64) {
	l, state := p.loop, &p.uplink.State
	blocked := false
	for n := 0; n < maxBurst && float64(l.Tick+1) <= p.clock && state.Stage != match.Ended && !p.frozen(); n++ {
		tick := l.Tick + 1
		if p.last != 0 && tick > p.last {
			break
		}
		if p.last == 0 && p.sample(tick+p.delay) {
			l.Run(engine.Send)
			p.send(now)
		}
		limit := p.known()
		if p.own != nil {
			limit = min(limit, p.confirmed+maxUnacked) + p.window
		}
		if blocked = tick > limit; blocked {
			break
		}
		p.simulate(tick)
		p.meter.Ticked(l)
		p.confirm()
	}
	// A short wait is made up for. The rest of a long one is lost.
	const grace = 2
	most := float64(l.Tick+1) + grace
	if !blocked {
		most += maxBurst
	} else if p.own != nil && l.Tick > 0 {
		p.stalled += min(max(p.clock-most, 0), elapsed)
	}
	if state.Stage != match.Ended {
		state.Stalled = blocked && p.clock > most
	}
	p.clock = min(p.clock, most)
}

// sample takes this machine's inputs up to tick, and reports whether any were new.
func (p *Peer) sample(tick engine.Tick) (some bool) {
	for s := p.own; s != nil && s.have < tick; some = true {
		next := s.have + 1
		writeRecord(&p.writer, p.loop, next, p.loop.Sample(next, 0))
		// Its own record is read like any other, so that all simulate the same.
		if p.take(s, next, p.writer.Bytes()); s.have < next {
			break
		}
	}
	return some
}

// Inspect calls f on the world as of the confirmed tick.
func (p *Peer) Inspect(f func()) { sim.Visit(p.loop, p.confirmed, &p.at(p.confirmed).snapshot, f) }

// WindDown takes no more input, and returns the tick on which the match will
// therefore stop for everyone.
func (p *Peer) WindDown() engine.Tick {
	if p.own != nil && p.last == 0 && !p.late {
		p.last = p.own.have
	}
	return p.last
}

// Complete reports whether the peer has confirmed the world's last tick.
func (p *Peer) Complete() bool { return p.final != nil }

// Outrun reports whether the world's last tick may be one that the peer has missed. If its host
// has simply closed the match, there is no such tick.
func (p *Peer) Outrun() bool { return p.outrun }

// RecordFatal follows a panic in a tick. The ticks that led to it are recorded
// as they were guessed, since it may be a guess that the system failed on.
func (p *Peer) RecordFatal(time.Time) {
	for tick := p.confirmed + 1; tick < p.loop.Now; tick++ {
		p.recorder.Frame(&p.at(tick).frame, p.at(tick).hash)
	}
	p.recorder.Frame(p.loop.Frame, record.NoHash)
}

// Close ends the world. If that is an orderly end, it is left at its last confirmed tick.
// After a panic in it, it may be called again with the error.
func (p *Peer) Close(end match.State) {
	// The others may still need its last inputs, to see the end as it did.
	if p.own != nil && p.acked < p.own.have && !p.late {
		p.writePacket(true)
		_ = p.uplink.Conn.SendReliable(p.writer.Bytes()) // there may be no link left
	}
	p.giveUp()
	p.meter.Shared.StalledTicks = int(p.stalled)
	if failed := p.uplink.State; failed.Err != nil {
		end = failed
	}
	if end.Over() {
		p.loop.CancelThrough(p.loop.Tick)
		sim.Rewind(p.loop, p.confirmed, &p.at(p.confirmed).snapshot, func() {})
		p.sim.Farewell()
	}
	p.recorder.Close(end.Reason)
}

// Report fills in what only a peer counts.
func (p *Peer) Report(r *foretick.Report) {
	s := &p.meter.Shared
	s.LeadTicks, s.InputDelayTicks, s.StalledTicks = math.Round(p.lead*100)/100, int(p.delay), int(p.stalled)
	r.StateHash, r.Systems = stats.Hash(p.at(p.confirmed).hash), stats.Systems(p.loop)
}
