package peer

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"maps"
	"slices"
	"unsafe"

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
	p.origin, p.confirmed, p.sealed, p.clock = tick, tick, tick, float64(tick)
	p.keep(p.at(tick))
	p.at(tick).chain, p.admitting = chain, p.loop.Admitting()
}

func (p *Peer) keep(m *moment) {
	w := p.loop.World
	w.Save(&m.snapshot)
	m.hash, m.admitting = w.Hash(), p.loop.Admitting()
	if budget := p.plan.Profile.SnapshotBudget; budget > 0 && m.snapshot.Size() > budget {
		p.uplink.State.Fail(match.OverBudget(m.snapshot.Size(), budget, state.Sizes(&m.snapshot)))
	}
}

// known is the newest tick for which nothing is left to guess.
func (p *Peer) known() engine.Tick {
	tick := p.sealed
	for _, s := range p.streams {
		if s.have < s.last {
			tick = min(tick, s.have)
		}
	}
	return tick
}

// certain is the newest tick that can be confirmed. A record of the peer's own counts once the
// hub has it, since the hub ends the stream of a peer that it loses at the last one that came.
func (p *Peer) certain() engine.Tick {
	if p.own != nil && p.own.last == open {
		return min(p.known(), p.acked)
	}
	return p.known()
}

// refusedBy lists who is refused as of a tick, which follows from the tick before.
func (p *Peer) refusedBy(tick engine.Tick) []engine.PlayerID {
	before := p.at(tick - 1)
	var refused []engine.PlayerID
	for i := range p.seats {
		s := &p.seats[i]
		turnedAway := s.newcomer && s.first == tick && !before.admitting
		if turnedAway || tick <= s.last+1 && slices.Contains(before.refused, s.Player) {
			refused = append(refused, s.Player)
		}
	}
	return refused
}

// compose builds a tick's frame from what is known. A missing input is guessed
// to be the one before.
func (p *Peer) compose(tick engine.Tick, f *engine.Frame, signature []byte) []byte {
	f.Reset(tick)
	refused := p.refusedBy(tick)
	for i := range p.seats {
		s := &p.seats[i]
		if s.last < s.first || slices.Contains(refused, s.Player) {
			continue // they never joined
		}
		if tick == s.first {
			f.Joins = append(f.Joins, s.Join)
		}
		if tick == s.last+1 {
			f.Leaves = append(f.Leaves, s.Player)
		}
		if !s.active(tick) {
			continue
		}
		f.Inputs = append(f.Inputs, engine.PlayerInput{Player: s.Player, Value: p.input(s.Player, tick)})
		if a := p.absence(s.Player, tick); a != nil {
			f.Away = append(f.Away, engine.Absence{Player: s.Player, Since: max(a.first, s.first)})
		}
	}
	for _, cmd := range p.orders {
		if cmd.Tick == tick {
			f.Commands = append(f.Commands, cmd.Command)
		}
	}
	for _, s := range p.streams {
		if !s.active(tick) || tick > s.have {
			continue
		}
		for _, cmd := range s.commands[tick%engine.LogTicks] {
			if sender := p.seat(cmd.Player); sender != nil && sender.active(tick) && !slices.Contains(refused, cmd.Player) {
				f.Commands = append(f.Commands, cmd)
			}
		}
	}
	match.SortCommands(f.Commands)

	// Commands, joins and leaves are never guessed, so their counts tell frames apart.
	signature = binary.AppendUvarint(signature[:0], uint64(len(f.Commands))<<16|uint64(len(f.Joins))<<8|uint64(len(f.Leaves)))
	signature = append(signature, byte(len(f.Away)), byte(len(refused)))
	for _, a := range f.Away {
		signature = binary.LittleEndian.AppendUint64(signature, uint64(a.Player)<<32|uint64(a.Since))
	}
	for _, in := range f.Inputs {
		signature = append(binary.LittleEndian.AppendUint16(signature, uint16(in.Player)), p.loop.Def.Input.Bytes(in.Value)...)
	}
	return signature
}

// input is zeros for a player whose seat is held.
func (p *Peer) input(player engine.PlayerID, tick engine.Tick) (value unsafe.Pointer) {
	switch from := p.inputs[player]; {
	case from == nil:
	case from.stream.active(tick) && tick > from.stream.have:
		value, _ = from.log.Held(tick)
	case tick <= from.stream.last:
		value, _ = from.log.At(tick)
	}
	return cmp.Or(value, p.idle)
}

// simulate steps a tick, whether for the first time or again.
func (p *Peer) simulate(tick engine.Tick) {
	m := p.at(tick)
	m.signature = p.compose(tick, &m.frame, m.signature)
	m.refused, p.newest = p.refusedBy(tick), max(p.newest, tick)
	p.loop.Step(&m.frame, &m.output)
	p.keep(m)
	if tick > p.certain() {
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
		if p.signature = p.compose(wrong, &p.trial, p.signature); !bytes.Equal(p.signature, p.at(wrong).signature) {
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
	for limit := min(p.certain(), p.loop.Tick); p.confirmed < limit && p.final == nil && !p.frozen(); {
		p.confirmNext()
		p.compare()
	}
	logged := p.confirmed - min(p.confirmed, loggedTicks)
	for _, s := range p.streams {
		if s == p.own {
			s.trim(min(logged, p.acked))
		} else {
			s.trim(logged)
		}
	}
	seats := len(p.seats)
	if p.forget(logged); len(p.seats) < seats {
		maps.DeleteFunc(p.inputs, func(player engine.PlayerID, from *source) bool {
			return p.seat(player) == nil && from.log.Newest() <= p.confirmed
		})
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
	p.final, p.last = &final, p.confirmed
	if final.Kind == engine.EndEffect {
		p.uplink.State.Finish(final.Reason)
	}
}
