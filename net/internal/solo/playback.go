package solo

import (
	"fmt"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/text"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/stats"
)

// A Recording is what either kind of file says of itself.
type Recording struct {
	Model, Mode string
	TickRate    int
	First, Last engine.Tick
	// Cut is set if it has no end, and so no Reason.
	Cut    bool
	Reason string
	// Player is zero unless it is what one of a server's players saw.
	Player engine.PlayerID
}

// A blueprint is what a recording's world is built from. Its setup has no map yet.
type blueprint struct {
	engine.Setup
	level, save []byte
}

func (b blueprint) build(g *engine.Game, o match.Options) (*sim.Sim, error) {
	var err error
	if b.Map, err = g.Def().DecodeMap(b.level); err != nil {
		return nil, fmt.Errorf("its map cannot be played: %w", err)
	}
	b.Map.Save = b.save
	return o.NewSim(g, b.Setup, false)
}

// A reel puts a recording's ticks in a world.
type reel interface {
	// step goes on to the next tick that there is, and fills in what went in and came out.
	step(*engine.Frame, *engine.Output) error
	// seek goes to a tick from First-1 to Last, or to the nearest that there is.
	seek(engine.Tick) error
	// due reports whether a clock, in ticks, calls for another step, and alpha is how far it lies between the last two.
	due(clock float64) bool
	alpha(clock float64) float64
	report(*foretick.Report)
}

// A Playback plays a replay or a recording of states, on a clock of its own.
type Playback struct {
	Recording
	Speed float64
	// Stay keeps it open at the last tick, for someone to seek back.
	Stay bool

	reel   reel
	sim    *sim.Sim
	loop   *engine.Loop
	state  match.State
	last   time.Time
	clock  float64 // in ticks
	ticks  int
	frame  engine.Frame
	output engine.Output
}

// NewPlayback opens a recording of g, of either kind.
func NewPlayback(g *engine.Game, path string, o match.Options) (*Playback, error) {
	if replay.HoldsStates(path) {
		return playStates(g, path, o)
	}
	r, err := openReplay(g, path, o)
	if err != nil {
		return nil, err
	}
	return newPlayback(r.recording(), r.sim, r), nil
}

func newPlayback(of Recording, world *sim.Sim, r reel) *Playback {
	world.Shown = true
	return &Playback{Recording: of, Speed: 1, reel: r, sim: world, loop: world.Loop, state: match.State{Stage: match.Playing}, clock: float64(of.First - 1)}
}

// Loop is the replay's world.
func (p *Playback) Loop() *engine.Loop { return p.loop }

// State ends with the recording, unless Stay is set.
func (p *Playback) State() *match.State { return &p.state }

// Alpha is how far the present lies between the last two ticks.
func (p *Playback) Alpha() float64 { return p.reel.alpha(p.clock) }

// Next is when Update should next be called.
func (p *Playback) Next(now time.Time) time.Time {
	return now.Add(time.Second / time.Duration(p.TickRate))
}

// RecordFatal does nothing, since a replay is not recorded.
func (p *Playback) RecordFatal(time.Time) {}

// Update plays the ticks that are due.
func (p *Playback) Update(now time.Time) {
	if !p.last.IsZero() {
		p.clock += max(0, min(now.Sub(p.last), maxCatchUp)).Seconds() * p.Speed * float64(p.TickRate)
	}
	p.last, p.clock = now, min(p.clock, float64(p.Last)+1)
	p.playWhile(func() bool { return p.reel.due(p.clock) })
}

// Advance plays on to tick.
func (p *Playback) Advance(tick engine.Tick) {
	p.playWhile(func() bool { return p.loop.Tick < tick })
}

func (p *Playback) playWhile(more func() bool) {
	for p.state.Stage != match.Ended && p.loop.Tick < p.Last && more() {
		before := p.loop.Tick
		if err := p.reel.step(&p.frame, &p.output); err != nil {
			p.state.Fail(err)
		}
		if p.loop.Tick > before {
			p.ticks += int(p.loop.Tick - max(before, p.First-1))
			p.sim.Confirm(sim.Step{Frame: &p.frame, Output: &p.output})
		}
	}
	if p.state.Stage == match.Ended {
		return
	}
	p.state.Progress = float64(max(p.loop.Tick+1, p.First)-p.First) / float64(max(p.Last+1-p.First, 1))
	switch {
	case p.loop.Tick < p.Last || p.Stay:
	case p.Cut:
		p.state.Finish(fmt.Sprintf("the recording was cut short after tick %d", p.Last))
	default:
		p.state.Finish(text.Line(p.Reason))
	}
}

// Seek jumps to a tick, or the nearest that was recorded. No event plays on the way.
func (p *Playback) Seek(tick engine.Tick) {
	if p.state.Err != nil {
		return
	}
	p.state = match.State{Stage: match.Playing}
	if err := p.reel.seek(max(p.First-1, min(tick, p.Last))); err != nil {
		p.state.Fail(err)
	}
	p.clock = float64(p.loop.Tick)
}

// Report fills in the ticks that were played.
func (p *Playback) Report(r *foretick.Report) {
	r.Ticks, r.Systems = p.ticks, stats.Systems(p.loop)
	p.reel.report(r)
}
