package peer

import (
	"math"
	"time"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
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
	// watchBuffer is how many confirmed ticks a spectator keeps in hand.
	watchBuffer = 4
)

// A Peer simulates the whole world from everyone's inputs.
type Peer struct {
	guest    *match.Guest
	plan     *match.Plan
	options  match.Options
	loop     *engine.Loop
	recorder *match.Recorder
	meter    *match.Meter

	id      engine.ConnID
	late    bool // it joined a running match, and has no state yet
	started bool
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
	parted  bool
	logged  bool // nothing has come from the hub since the last Log

	clock   float64 // in ticks
	lead    float64
	hurried float64 // ticks gained on purpose, of which the hub has not heard yet
	stalled float64 // in ticks
	updated time.Time
	sentAt  time.Time

	roster
	timeline
	quarrel
	strikes map[engine.PlayerID]int
	writer  bitio.Writer
	buffer  []byte
}

// A source is one player's inputs, and the stream that they last came by.
type source struct {
	log    *engine.Log
	stream *stream
}

// New builds the world of the match that g was offered, and says that it is ready.
func New(game *engine.Game, g *match.Guest, o match.Options) (*Peer, error) {
	l, err := o.NewLoop(game, g.Plan.Setup(g.Map), false)
	if err != nil {
		return nil, err
	}
	p := &Peer{guest: g, meter: &g.Meter, stalled: float64(g.Meter.Shared.StalledTicks), plan: g.Plan, options: o, loop: l, inputs: map[engine.PlayerID]*source{}, idle: l.Def.Input.New(), strikes: map[engine.PlayerID]int{}}
	if p.plan.Model == foretick.Rollback {
		p.window = engine.Tick(p.plan.Profile.RollbackWindow)
	}
	if p.recorder, err = match.Record(o.Record, p.plan, l, o.Log); err != nil {
		return nil, err
	}
	l.Predictor = p.reconcile
	p.past = make([]moment, keptTicks+p.window)
	p.begin(0, 0)
	g.Ready()
	return p, nil
}

// Loop implements match.Node.
func (p *Peer) Loop() *engine.Loop { return p.loop }

// State implements match.Node.
func (p *Peer) State() *match.State { return &p.guest.State }

// Alpha implements match.Viewer.
func (p *Peer) Alpha() float64 { return max(0, min(1, p.clock-float64(p.loop.Tick))) }

// Confirmed is the newest tick that is certain.
func (p *Peer) Confirmed() engine.Tick { return p.confirmed }

// Next implements match.Node.
func (p *Peer) Next(now time.Time) time.Time {
	wait := float64(p.loop.Tick+1) - p.clock
	if wait <= 0 {
		wait = 0.1 // it is waiting for a packet
	}
	return now.Add(p.plan.Duration(min(wait, 1)))
}

// Update implements match.Node.
func (p *Peer) Update(now time.Time) {
	elapsed := 0.0
	if !p.updated.IsZero() {
		elapsed = max(0, p.plan.Ticks(now.Sub(p.updated)))
	}
	p.updated = now
	wasStarted := p.started
	p.revisit(now)
	p.receive(now)
	if p.frozen() {
		p.await(now)
	} else if p.started {
		// Even after the host's goodbye, what came before it counts.
		p.loop.Run(engine.Receive)
		p.reconcile()
		p.confirm()
		if wasStarted {
			p.pace(elapsed)
		}
		p.advance(now, elapsed)
	}
	// A latecomer has no tick to report, and the hub could mistake the low bits of zero.
	if p.guest.Welcomed() && !p.late && p.guest.State.Stage != match.Ended && now.Sub(p.sentAt) > p.plan.Duration(1) {
		p.send(now)
	}
	p.guest.Flush(now)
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
	p.hurried = p.hurried*math.Exp(-elapsed/max(p.plan.Ticks(p.guest.Conn.Stats().RTT), 1)) + step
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
	l, state := p.loop, &p.guest.State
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
			limit += p.window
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
func (p *Peer) Inspect(f func()) { p.loop.Visit(p.confirmed, &p.at(p.confirmed).snapshot, f) }

// Witness has the peer's confirmed events go to the host's process from now on.
func (p *Peer) Witness(o *match.Outside) { p.options.Witness = o }

// WindDown takes no more input, and returns the tick on which the match will
// therefore stop for everyone.
func (p *Peer) WindDown() engine.Tick {
	if p.own != nil && p.last == 0 {
		p.last = p.own.have
	}
	return p.last
}

// Close implements match.Node.
func (p *Peer) Close(now time.Time) {
	// The others may still need its last inputs, to see the end as it did.
	if p.own != nil && p.acked < p.own.have {
		p.writePacket(true)
		_ = p.guest.Conn.SendReliable(p.writer.Bytes()) // there may be no link left
	}
	p.giveUp()
	p.meter.Shared.StalledTicks = int(p.stalled)
	p.guest.State.Finish("")
	if !p.parted {
		var present []engine.PlayerID
		for _, s := range p.seats {
			if s.active(p.confirmed) {
				present = append(present, s.Player)
			}
		}
		p.options.Witness.Farewell(p.loop, &p.guest.State, p.confirmed, &p.at(p.confirmed).snapshot, present)
	}
	p.parted = true
	p.guest.Close(now)
	p.recorder.Close(&p.guest.State)
}

// Report implements match.Node.
func (p *Peer) Report(r *foretick.Report) {
	s := &p.meter.Shared
	s.LeadTicks, s.InputDelayTicks, s.StalledTicks = math.Round(p.lead*100)/100, int(p.delay), int(p.stalled)
	p.meter.Report(r, p.loop, p.guest.Players, &p.guest.State, p.guest)
	r.StateHash, r.Systems = match.Hash(p.at(p.confirmed).hash), match.Systems(p.loop)
}
