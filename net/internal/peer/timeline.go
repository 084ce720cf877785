package peer

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"unsafe"

	"github.com/zeebo/xxh3"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/link"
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
	over      bool // the rules ended the match, or moved it, on the confirmed tick
	journey   *journey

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
}

func (t *timeline) at(tick engine.Tick) *moment { return &t.past[int(tick)%len(t.past)] }

// oldest is the earliest confirmed tick that is still remembered.
func (t *timeline) oldest() engine.Tick {
	return max(t.origin, t.confirmed-min(t.confirmed, keptTicks-1))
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
		p.guest.State.Fail(match.OverBudget(m.snapshot.Size(), budget, state.Sizes(&m.snapshot)))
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

// compose builds a tick's frame from what is known. A missing input is guessed
// to be the one before.
func (p *Peer) compose(tick engine.Tick, f *engine.Frame, signature []byte) []byte {
	f.Reset(tick)
	for i := range p.seats {
		s := &p.seats[i]
		if s.last < s.first {
			continue // they left before they joined
		}
		if tick == s.first {
			f.Joins = append(f.Joins, s.Join)
		}
		if tick == s.last+1 {
			f.Leaves = append(f.Leaves, s.Player)
		}
		if s.active(tick) {
			f.Inputs = append(f.Inputs, engine.PlayerInput{Player: s.Player, Value: p.input(s.Player, tick)})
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
			if sender := p.seat(cmd.Player); sender != nil && sender.active(tick) {
				f.Commands = append(f.Commands, cmd)
			}
		}
	}
	match.SortCommands(f.Commands)

	// Commands, joins and leaves are never guessed, so their counts tell frames apart.
	signature = binary.AppendUvarint(signature[:0], uint64(len(f.Commands))<<16|uint64(len(f.Joins))<<8|uint64(len(f.Leaves)))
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
	p.loop.Step(&m.frame, &m.output)
	if p.keep(m); tick > p.known() {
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
	present, depth := l.Tick, int(l.Tick-wrong+1)
	moved := l.Correct(func() {
		l.World.Rewind(&p.at(wrong-1).snapshot, func() {
			for l.Seek(wrong - 1); l.Tick < present; {
				p.simulate(l.Tick + 1)
			}
		})
	})
	r := &p.meter.Shared
	r.Rollbacks, r.LastRollbackTicks, r.MaxRollbackTicks = r.Rollbacks+1, depth, max(r.MaxRollbackTicks, depth)
	p.meter.Corrected(l, depth, moved)
}

// confirm lets the ticks that have become certain have their lasting effects.
func (p *Peer) confirm() {
	l := p.loop
	for limit := min(p.known(), l.Tick); p.confirmed < limit && !p.over && !p.frozen(); {
		var pair [16]byte
		m := p.at(p.confirmed + 1)
		binary.LittleEndian.PutUint64(pair[:], p.at(p.confirmed).chain)
		binary.LittleEndian.PutUint64(pair[8:], m.hash)
		m.chain, p.admitting = xxh3.Hash(pair[:]), m.admitting
		p.confirmed++
		p.recorder.Tick(&m.frame, m.hash, &m.snapshot)
		if p.options.Probe.Confirmed != nil {
			p.options.Probe.Confirmed(p.confirmed, m.hash)
		}
		p.options.Witness.Confirmed(&m.output)
		l.ConfirmAll(&m.output, p.id)
		l.CancelThrough(p.confirmed)
		for _, e := range m.output.Effects {
			p.effect(e)
		}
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

func (p *Peer) effect(e engine.Effect) {
	switch e.Kind {
	case engine.EndEffect:
		p.guest.State.Finish(e.Reason)
		p.over = true
		return
	case engine.TravelEffect:
		p.journey, p.over, p.last = &journey{p.confirmed, e.To}, true, p.confirmed
		p.guest.Tell(wire.JSON(wire.KindTravel, p.journey))
		return
	case engine.StrikeEffect:
		if p.strikes[e.Player]++; p.strikes[e.Player] != match.MaxStrikes {
			return
		}
		e.Reason = fmt.Sprintf("%d breaches of the protocol, the last: %s", match.MaxStrikes, e.Reason)
	}
	if p.loop.Seat(e.Player) != nil {
		p.guest.State.Fail(&link.Error{Cause: link.Kicked, Detail: e.Reason})
	} else if p.own != nil {
		p.guest.Tell(wire.JSON(wire.KindKick, verdict{e.Player, e.Reason}))
	}
}
