package peer

import (
	"bytes"
	"encoding/binary"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

// keptTicks is how many confirmed ticks a peer remembers, so that the first one
// to differ is still there when a desync has been noticed and discussed.
const keptTicks = 128

// keptPolls is how many earlier ticks that were voted on it remembers too, for a peer that was cut off.
const keptPolls = 32

// The timeline is a peer's recent ticks, certain and guessed.
type timeline struct {
	past      []moment          // a ring by tick
	polled    [keptPolls]moment // a ring by poll
	origin    engine.Tick       // the tick that this world started at
	confirmed engine.Tick
	admitting bool
	newest    engine.Tick // the latest that has been simulated
	// final is set once the rules have ended the world, on the confirmed tick.
	final     *engine.Effect
	runningAt time.Time // the last step before that
	// reported is the latest outcomes, which a new host may have to be told again.
	reported []outcome
	// handled is the last tick whose events some host's handlers have heard already.
	handled engine.Tick
	journal

	trial     engine.Frame
	signature []byte
}

// A moment is one tick: what went in, what came out, and the world after it.
type moment struct {
	tick        engine.Tick
	frame       engine.Frame
	signature   []byte // equal for frames that are
	output      engine.Output
	snapshot    store.Snapshot
	hash, chain uint64
	admitting   bool
	// refused is who has a seat, and came to a tick on which the rules admitted nobody.
	refused []engine.PlayerID
	// present is who is in the world, once the tick is confirmed.
	present []engine.PlayerID
}

func (m *moment) digest() digest { return digest{stateHash(m.hash, m.present, m.refused), m.chain} }

// stateHash covers all that a latecomer is given to go on from.
func stateHash(world uint64, present, refused []engine.PlayerID) uint64 {
	b := binary.LittleEndian.AppendUint64(nil, world)
	for _, p := range slices.Concat(present, []engine.PlayerID{0}, refused) {
		b = binary.LittleEndian.AppendUint16(b, uint16(p))
	}
	return xxh3.Hash(b)
}

func (m *moment) step() sim.Step {
	return sim.Step{Frame: &m.frame, Output: &m.output, After: &m.snapshot, Hash: m.hash}
}

func (p *Peer) checkpoint(m *moment) sim.Checkpoint { return sim.At(p.loop, m.tick, &m.snapshot) }

func (t *timeline) at(tick engine.Tick) *moment { return &t.past[int(tick)%len(t.past)] }

// recall is nil unless a tick is confirmed, and still remembered.
func (t *timeline) recall(tick engine.Tick) *moment {
	if tick >= t.oldest() && tick <= t.confirmed {
		return t.at(tick)
	}
	for _, m := range [...]*moment{t.at(tick), &t.polled[tick/pollTicks%keptPolls]} {
		if m.tick == tick && tick != 0 && tick <= t.confirmed {
			return m
		}
	}
	return nil
}

// reuse returns the moment for a tick, having put aside the one in its place if that was voted on.
func (t *timeline) reuse(tick engine.Tick) *moment {
	m := t.at(tick)
	if m.tick != tick && m.tick != 0 && m.tick%pollTicks == 0 {
		older := &t.polled[m.tick/pollTicks%keptPolls]
		*m, *older = *older, *m
	}
	m.tick = tick
	return m
}

// oldest is the earliest confirmed tick that is still remembered.
func (t *timeline) oldest() engine.Tick {
	overwritten := t.newest - min(t.newest, engine.Tick(len(t.past)-1))
	return max(t.origin, overwritten, t.confirmed-min(t.confirmed, keptTicks-1))
}

// begin takes the world as it is for the confirmed state of a tick.
func (p *Peer) begin(tick engine.Tick, chain uint64) {
	m := p.reuse(tick)
	p.origin, p.confirmed = tick, tick
	p.keep(m)
	m.chain, m.present = chain, slices.Clone(p.sim.Present)
	p.admitting = m.admitting
}

func (p *Peer) keep(m *moment) {
	w := p.loop.World
	w.Save(&m.snapshot)
	m.hash, m.admitting = w.Hash(), p.loop.Admitting()
	if budget := p.plan.Profile.SnapshotBudget; budget > 0 && m.snapshot.Size() > budget {
		p.uplink.State.Fail(match.OverBudget(m.snapshot.Size(), budget, state.Sizes(&m.snapshot)))
	}
}

// simulate steps a tick, whether for the first time or again.
func (p *Peer) simulate(tick engine.Tick) {
	m := p.reuse(tick)
	m.refused = p.refusedBy(tick)
	m.signature = p.compose(tick, m.refused, &m.frame, m.signature)
	p.newest = max(p.newest, tick)
	p.loop.Step(&m.frame, &m.output)
	p.keep(m)
	if tick > p.log.closed() {
		p.loop.Guess(&m.output)
	}
}

// reconcile rewinds to just before the earliest tick that was guessed wrong, and
// resimulates to the present.
func (p *Peer) reconcile() {
	l := p.loop
	if !p.news {
		return
	}
	p.news = false
	wrong := p.confirmed + 1
	for ; wrong <= l.Tick; wrong++ {
		p.signature = p.compose(wrong, p.refusedBy(wrong), &p.trial, p.signature)
		if !bytes.Equal(p.signature, p.at(wrong).signature) {
			break
		}
	}
	if wrong > l.Tick {
		return
	}
	depth := int(l.Tick - wrong + 1)
	moved := sim.Correct(l, wrong-1, &p.at(wrong-1).snapshot, nil, p.simulate)
	r := &p.meter.Shared
	r.Rollbacks, r.LastRollbackTicks, r.MaxRollbackTicks = r.Rollbacks+1, depth, max(r.MaxRollbackTicks, depth)
	p.meter.Corrected(l, depth, moved)
	p.tellRollback(depth)
}

// confirm lets the ticks that have become certain have their lasting effects.
func (p *Peer) confirm() {
	for limit := min(p.log.closed(), p.loop.Tick); p.confirmed < limit && p.final == nil && !p.frozen(); {
		p.confirmNext()
	}
	p.log.forget(p.confirmed - min(p.confirmed, loggedTicks))
	if p.own != nil {
		p.records.trim(p.own.have)
	}
}

func (p *Peer) confirmNext() {
	before, m := p.at(p.confirmed), p.at(p.confirmed+1)
	var pair [16]byte
	binary.LittleEndian.PutUint64(pair[:], before.chain)
	binary.LittleEndian.PutUint64(pair[8:], m.hash)
	m.chain, p.admitting = xxh3.Hash(pair[:]), m.admitting
	p.confirmed++
	p.sim.Listener = nil
	if p.confirmed > p.handled {
		p.sim.Listener = p.options.Listener
	}
	p.report(p.sim.Confirm(m.step()))
	p.tellLosses()
	m.present = append(m.present[:0], p.sim.Present...)
	p.settleCommands(p.confirmed)
	if p.confirmed%pollTicks == 0 || p.final != nil {
		p.sendVote(pollOf(p.confirmed), m.digest())
	}
	p.remember(p.loop.Def, m.output.Events)
	for _, player := range m.refused {
		if !slices.Contains(before.refused, player) && p.loop.Seat(player) != nil {
			p.uplink.Refused = append(p.uplink.Refused, player)
		}
	}
}

// report tells the hub what the confirmed tick asks for. The hub acts once most peers have.
func (p *Peer) report(effects sim.Outcome) {
	if len(effects) == 0 {
		return
	}
	if p.own != nil {
		p.uplink.Tell(wire.JSON(wire.KindOutcome, outcome{p.confirmed, effects}))
		// It is better to forgive a strike than to have it counted by two hosts.
		lasting := slices.DeleteFunc(slices.Clone(effects), func(e engine.Effect) bool { return e.Kind == engine.StrikeEffect })
		p.reported = slices.DeleteFunc(p.reported, func(o outcome) bool { return o.Tick+keptTicks < p.confirmed })
		p.reported = append(p.reported, outcome{p.confirmed, lasting})
	}
	if final, ok := effects.Final(); ok {
		p.final = &final
	}
}

// awaitEnd ends a match that the rules have ended here, if the hub neither does so nor objects in time.
// After a travel, the peer waits to be offered the next world.
func (p *Peer) awaitEnd(now time.Time) {
	if p.final == nil {
		p.runningAt = now
	} else if now.Sub(p.runningAt) > finalPatience {
		p.takeOwnWord()
	}
}

func (p *Peer) takeOwnWord() {
	if p.final != nil && p.final.Kind == engine.EndEffect && p.finding == nil {
		p.uplink.State.Finish(p.final.Reason)
	}
}
