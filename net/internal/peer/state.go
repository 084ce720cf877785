package peer

import (
	"errors"
	"slices"
	"time"

	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/wire"
)

const (
	// journalBytes is how much of the latest reliable events a peer keeps, for one who returns.
	journalBytes = 1 << 20
	// maxBadStates is how many states a latecomer is sent that it cannot use, before it gives up.
	maxBadStates = 3
	// warningTime is for how long a player is told that their world has been replaced.
	warningTime = 30 * time.Second
)

var errWrongState = errors.New("its hash is not the one that the players agree on")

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
	if p.NeedsState() {
		return p.uplink.Before
	}
	m := match.Memory{Loop: p.loop, Heard: sim.After(p.confirmed), Confirmed: p.confirmed}
	if p.finding == nil {
		m.Holds, m.State = p.confirmed, p.stateParcel
		return m
	}
	// It has heard the events of a wrong world since then, and is owed those of the right one.
	m.Heard = sim.After(min(p.confirmed, p.lastRight))
	m.Warning = "This machine's copy of the match went wrong, and has been replaced."
	return m
}

func (p *Peer) giveState(want wantState) bool {
	if give := p.Memory().State; give != nil {
		p.post(give(want.Tick, want.Since))
	}
	return true
}

// stateParcel notes the world after a confirmed tick, or with zero after the last, and the events
// from a tick on. What it returns packs those, on any goroutine.
func (p *Peer) stateParcel(tick, since engine.Tick) func() match.Parcel {
	if tick == 0 {
		tick = p.confirmed
	}
	m := p.recall(tick)
	if m == nil {
		return func() match.Parcel { return match.Parcel{Head: wire.JSON(wire.KindState, stateHead{})} }
	}
	s := stateHead{Tick: tick, Digest: m.digest(), Present: slices.Clone(m.present), Refused: m.refused}
	if tick == p.confirmed {
		s.Final = p.final
	}
	s.EventsFrom = min(max(since, p.eventsFrom), tick+1)
	missed := slices.Clone(p.events.Events[p.events.Before(sim.Cursor{Tick: s.EventsFrom}):p.events.Before(sim.After(tick))])
	image := p.checkpoint(m).Image()
	return func() match.Parcel {
		var body byteio.Writer
		if packed := image.Pack(); packed != nil {
			body.Bytes(packed)
			body.Bytes(sim.Compress(wire.Encode(missed)))
		}
		s.Size = len(body)
		return match.Parcel{Head: wire.JSON(wire.KindState, s), Body: body}
	}
}

// load takes a latecomer's state, or asks for another.
func (p *Peer) load(s stateHead, parcel []byte) {
	if !p.late {
		return
	}
	r := byteio.Reader{Rest: parcel}
	packed, events := r.Bytes(maxParcel), r.Bytes(maxParcel)
	err := p.loadWorld(s, packed)
	if err == nil {
		p.resume(s, events)
		return
	}
	p.badStates++
	if p.badStates == maxBadStates {
		p.uplink.State.Fail(match.PublicError{Text: "the state of the running match cannot be loaded", Cause: err})
		return
	}
	p.loop.Seek(0)
	p.options.Log.Warn("asking for another state of the running match", "error", err)
	p.uplink.Tell([]byte{byte(wire.KindWantState)})
}

func (p *Peer) loadWorld(s stateHead, packed []byte) error {
	image, err := sim.Unpack(packed)
	if err != nil {
		return err
	}
	image.Tick = min(s.Tick, engine.LastTick)
	if err := image.Load(p.loop); err != nil {
		return err
	}
	if stateHash(p.loop.World.Hash(), s.Present, s.Refused) != s.Digest.Hash {
		return errWrongState
	}
	return nil
}

// resume goes on from a world that has just been loaded.
func (p *Peer) resume(s stateHead, events []byte) {
	tick := p.loop.Tick
	p.late, p.sim.Present = false, s.Present
	p.begin(tick, s.Digest.Chain)
	p.at(tick).refused = s.Refused
	p.recorder.Keyframe(p.checkpoint(p.at(tick)))
	if before := p.uplink.Before; before.Loop != nil {
		p.loop.RememberEvents(before.Loop, max(tick, before.Holds))
		p.handled = before.Confirmed
		p.uplink.Warning, p.warnedUntil = before.Warning, tick+p.loop.Ticks(warningTime)
	}
	p.uplink.Before = match.Memory{}
	p.catchUpOnEvents(s, events)
}

// catchUpOnEvents plays the reliable events of the ticks that a returning peer has skipped.
func (p *Peer) catchUpOnEvents(s stateHead, packed []byte) {
	p.eventsFrom = s.EventsFrom
	plain, _ := sim.Expand(packed)
	events, _ := wire.Parse[[]engine.Event](plain)
	for i, ev := range events {
		if ev.Kind < 0 || ev.Kind >= len(p.loop.Def.Events) {
			continue
		}
		p.remember(p.loop.Def, events[i:i+1])
		if s.Since == 0 || ev.Tick < s.Since {
			continue
		}
		p.loop.ConfirmHeard(events[i : i+1])
		if ev.Tick > p.handled {
			p.options.Listener.HearAll(events[i : i+1])
		}
	}
	if s.Since != 0 && s.Since < s.EventsFrom {
		p.uplink.MayHaveMissedEvents(p.loop.Def, p.options.Log)
	}
}
