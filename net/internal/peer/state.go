package peer

import (
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// maxPacked and maxPackedEvents leave a message room for base64, and for what goes with the world.
	maxPacked       = 3_000_000
	maxPackedEvents = 120_000
	// journalBytes is how much of the latest reliable events a peer keeps, for one who returns.
	journalBytes = 1 << 20
)

// A journal is the confirmed reliable events from some tick on, whoever they were for.
type journal struct {
	events     sim.Journal
	eventsFrom engine.Tick
}

func (j *journal) remember(def *engine.Definition, events []engine.Event) {
	for i := range events {
		if def.Events[events[i].Kind].Reliable {
			j.events.Add(&events[i])
		}
	}
	for j.events.Size > journalBytes {
		j.eventsFrom = j.events.Events[0].Tick + 1
		j.events.Drop(1)
	}
}

// Memory is what the next copy of this world needs.
func (p *Peer) Memory() match.Memory {
	if p.id == 0 || p.late {
		return p.uplink.Before
	}
	return match.Memory{Loop: p.loop, Heard: sim.After(p.confirmed), Holds: p.confirmed, State: p.stateMessage}
}

// packed is the world after a tick as a message carries it, or nil if it is too large for one.
func (p *Peer) packed(tick engine.Tick) []byte {
	if packed := p.checkpoint(tick).Image().Pack(); len(packed) <= maxPacked {
		return packed
	}
	return nil
}

// stateMessage brings a latecomer to the confirmed tick, with the events from a tick on.
func (p *Peer) stateMessage(since engine.Tick) []byte {
	m := p.at(p.confirmed)
	s := stateMessage{Tick: p.confirmed, Chain: m.chain, State: p.packed(p.confirmed), Present: p.sim.Present, Refused: m.refused, Final: p.final}
	s.EventsFrom = min(max(since, p.eventsFrom), p.confirmed+1)
	if missed := p.events.Events[p.events.Before(sim.Cursor{Tick: s.EventsFrom}):]; len(missed) > 0 {
		s.Events = sim.Compress(wire.Encode(missed))
	}
	if len(s.Events) > maxPackedEvents {
		s.Events, s.EventsFrom = nil, p.confirmed+1
	}
	return wire.JSON(wire.KindState, s)
}

func (p *Peer) load(s stateMessage) {
	image, err := sim.Unpack(s.State)
	if err == nil {
		image.Tick = s.Tick
		err = image.Load(p.loop)
	}
	if err != nil {
		p.uplink.State.Fail(match.PublicError{Text: "the state of the running match cannot be loaded", Cause: err})
		return
	}
	p.late, p.sim.Present = false, s.Present
	p.begin(s.Tick, s.Chain)
	p.at(s.Tick).refused = s.Refused
	p.recorder.Keyframe(p.checkpoint(s.Tick))
	if before := p.uplink.Before; before.Loop != nil {
		p.loop.RememberEvents(before.Loop, max(s.Tick, before.Holds))
		p.handled = before.Holds
	}
	p.uplink.Before = match.Memory{}
	p.catchUpOnEvents(s)
}

// catchUpOnEvents plays the reliable events of the ticks that a returning peer has skipped.
func (p *Peer) catchUpOnEvents(s stateMessage) {
	p.eventsFrom = s.EventsFrom
	plain, _ := sim.Expand(s.Events)
	events, _ := wire.Parse[[]engine.Event](plain)
	for i, ev := range events {
		if ev.Kind < 0 || ev.Kind >= len(p.loop.Def.Events) {
			continue
		}
		p.remember(p.loop.Def, events[i:i+1])
		if s.Since != 0 && ev.Tick >= s.Since {
			p.loop.ConfirmHeard(events[i : i+1])
			p.options.Listener.HearAll(events[i : i+1])
		}
	}
	if s.Since != 0 && s.Since < s.EventsFrom {
		p.uplink.MayHaveMissedEvents(p.loop.Def, p.options.Log)
	}
}
