package solo

import (
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/internal/text"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/record"
	"github.com/foretick/foretick/net/internal/stats"
)

// A Playback simulates a recording again, and checks every hash in it.
type Playback struct {
	Replay *replay.Replay
	Speed  float64
	// Stay keeps it open at the last tick, for someone to seek back.
	Stay bool

	sim      *sim.Sim
	loop     *engine.Loop
	state    match.State
	first    replay.Keyframe
	last     time.Time
	clock    float64 // in ticks
	ticks    int
	frame    engine.Frame
	output   engine.Output
	snapshot store.Snapshot
}

// NewPlayback opens a recording of g.
func NewPlayback(g *engine.Game, path string, o match.Options) (*Playback, error) {
	r, err := replay.Open(path)
	if err != nil {
		return nil, err
	}
	if err := r.Fit(g.Def()); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	m, err := g.Def().DecodeMap(r.Map)
	if err != nil {
		return nil, fmt.Errorf("%s: its map cannot be played: %w", path, err)
	}
	m.Save = r.Save
	setup := engine.Setup{Seed: g.Def().PublicSeed(r.Seed), Secret: r.Seed, Mode: r.Mode, TickRate: r.TickRate, MaxLag: r.MaxLag, Settings: r.Settings, Tuning: r.Tuning, Map: m}
	if settings := g.Def().Settings; settings.Unrecorded {
		setup.Settings = settings.Encode(g.Def().Defaults)
	}
	world, err := o.NewSim(g, setup, false)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	world.Shown = true
	p := &Playback{Replay: r, Speed: 1, sim: world, loop: world.Loop, state: match.State{Stage: match.Playing}}
	p.first = sim.Take(p.loop).Image()
	if r.First > 1 {
		if p.Seek(r.First - 1); p.state.Err != nil {
			return nil, fmt.Errorf("%s: %w", path, p.state.Err)
		}
		p.compareWitnesses()
	}
	return p, nil
}

func (p *Playback) image() *state.Image {
	p.loop.World.Save(&p.snapshot)
	return state.Capture(&p.snapshot)
}

// Loop is the replay's world.
func (p *Playback) Loop() *engine.Loop { return p.loop }

// State ends with the recording, unless Stay is set.
func (p *Playback) State() *match.State { return &p.state }

// Alpha is how far the present lies between the last two ticks.
func (p *Playback) Alpha() float64 { return max(0, min(1, p.clock-float64(p.loop.Tick))) }

// Next is when Update should next be called.
func (p *Playback) Next(now time.Time) time.Time {
	return now.Add(time.Second / time.Duration(p.Replay.TickRate))
}

// RecordFatal does nothing, since a replay is not recorded.
func (p *Playback) RecordFatal(time.Time) {}

// Update plays the ticks that are due.
func (p *Playback) Update(now time.Time) {
	if !p.last.IsZero() {
		p.clock += max(0, min(now.Sub(p.last), maxCatchUp)).Seconds() * p.Speed * float64(p.Replay.TickRate)
	}
	p.last, p.clock = now, min(p.clock, float64(p.Replay.Last)+1)
	p.Advance(engine.Tick(p.clock))
}

// Advance plays on to tick.
func (p *Playback) Advance(tick engine.Tick) {
	r := p.Replay
	for p.state.Stage != match.Ended && p.loop.Tick < min(tick, r.Last) {
		before := p.loop.Tick
		p.step()
		if p.loop.Tick > before {
			p.ticks++
			p.sim.Confirm(sim.Step{Frame: &p.frame, Output: &p.output})
		}
	}
	if p.state.Stage == match.Ended {
		return
	}
	p.state.Progress = float64(p.loop.Tick+1-r.First) / float64(max(r.Last+1-r.First, 1))
	switch {
	case p.loop.Tick < r.Last || p.Stay:
	case r.Cut:
		p.state.Finish(fmt.Sprintf("the recording was cut short after tick %d", r.Last))
	default:
		p.state.Finish(text.Line(r.Reason))
	}
}

func (p *Playback) step() {
	l, tick := p.loop, p.loop.Tick+1
	want, err := p.Replay.Frame(tick, l.Def, &p.frame)
	if err != nil {
		p.state.Fail(err)
		return
	}
	l.Step(&p.frame, &p.output)
	p.compareWitnesses()
	// A tick that panicked when it was recorded has no hash, and the game may have been mended since.
	if l.World.Hash() == want || want == record.NoHash && tick == p.Replay.Last {
		return
	}
	for _, k := range p.Replay.Keyframes {
		if k.Tick == tick {
			p.compare(k.State, "the recording")
		}
	}
	cause := "the world's hash is not the recorded one, so the game's rules have changed or are not deterministic"
	if mismatch := p.Replay.StaticMismatch; mismatch != "" {
		cause += "; " + text.Line(mismatch)
	}
	p.state.Fail(&foretick.Desync{Tick: tick, Other: "the recording", Cause: cause})
}

func (p *Playback) compareWitnesses() {
	for _, w := range p.Replay.Witnesses {
		if w.Tick == p.loop.Tick {
			p.compare(w.State, text.Line(w.Who))
		}
	}
}

func (p *Playback) compare(stored []byte, who string) {
	there, err := state.Decode(stored)
	if err != nil {
		p.state.Fail(fmt.Errorf("%w: %w", replay.ErrDamaged, err))
	} else if d := match.Explain(p.loop.Tick, p.image(), there, who); d.Here != "" {
		p.state.Fail(d)
	}
}

// Seek jumps to a tick, or the nearest that was recorded. No event plays on the way.
func (p *Playback) Seek(tick engine.Tick) {
	l, r := p.loop, p.Replay
	tick = max(r.First-1, min(tick, r.Last))
	from := p.first
	for _, k := range r.Keyframes {
		if k.Tick <= tick {
			from = k
		}
	}
	if p.state.Err != nil {
		return
	}
	if tick < l.Tick || from.Tick > l.Tick {
		if err := from.Load(l); err != nil {
			p.state.Fail(fmt.Errorf("%w: the keyframe of tick %d: %w", replay.ErrDamaged, from.Tick, err))
		}
	}
	for p.state.Err == nil && l.Tick < tick {
		p.step()
	}
	l.Forget()
	if p.clock = float64(tick); p.state.Err == nil {
		p.state = match.State{Stage: match.Playing}
	}
}

// Report fills in the ticks that were played.
func (p *Playback) Report(r *foretick.Report) {
	r.Ticks, r.StateHash, r.Systems = p.ticks, stats.Hash(p.loop.World.Hash()), stats.Systems(p.loop)
}
