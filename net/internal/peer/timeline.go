package peer

import (
	"bytes"
	"encoding/binary"
	"slices"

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

// The timeline is a peer's recent ticks, certain and guessed.
type timeline struct {
	past      []moment    // a ring by tick
	origin    engine.Tick // the tick that this world started at
	confirmed engine.Tick
	admitting bool
	newest    engine.Tick // the latest that has been simulated
	// final is set once the rules have ended the world, on the confirmed tick.
	final *engine.Effect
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

func (m *moment) step() sim.Step {
	return sim.Step{Frame: &m.frame, Output: &m.output, After: &m.snapshot, Hash: m.hash}
}

func (p *Peer) checkpoint(tick engine.Tick) sim.Checkpoint {
	return sim.At(p.loop, tick, &p.at(tick).snapshot)
}

func (t *timeline) at(tick engine.Tick) *moment { return &t.past[int(tick)%len(t.past)] }

// oldest is the earliest confirmed tick that is still remembered.
func (t *timeline) oldest() engine.Tick {
	overwritten := t.newest - min(t.newest, engine.Tick(len(t.past)-1))
	return max(t.origin, overwritten, t.confirmed-min(t.confirmed, keptTicks-1))
}

// begin takes the world as it is for the confirmed state of a tick.
func (p *Peer) begin(tick engine.Tick, chain uint64) {
	m := p.at(tick)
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
	m := p.at(tick)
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
	m.present = append(m.present[:0], p.sim.Present...)
	p.settleCommands(p.confirmed)
	if p.confirmed%pollTicks == 0 {
		p.sendVote(p.confirmed, digest{m.hash, m.chain})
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
		p.stopAt(final)
	}
}

// stopAt ends the world on the confirmed tick. For a travel, the peer then waits to be offered the next.
func (p *Peer) stopAt(final engine.Effect) {
	p.final = &final
	if final.Kind == engine.EndEffect {
		p.uplink.State.Finish(final.Reason)
	}
}
