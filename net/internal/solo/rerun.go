package solo

import (
	"cmp"
	"fmt"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/state"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/internal/text"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/probe"
	"github.com/foretick/foretick/net/internal/record"
	"github.com/foretick/foretick/net/internal/stats"
)

// simulated is the part of a reel whose world is stepped.
type simulated struct {
	sim  *sim.Sim
	loop *engine.Loop
}

func (s simulated) due(clock float64) bool      { return s.loop.Tick < engine.Tick(clock) }
func (s simulated) alpha(clock float64) float64 { return max(0, min(1, clock-float64(s.loop.Tick))) }
func (s simulated) report(r *foretick.Report)   { r.StateHash = stats.Hash(s.loop.World.Hash()) }

// A rerun simulates a replay again, and checks every hash in it.
type rerun struct {
	simulated
	file     *replay.Replay
	first    replay.Keyframe
	frame    engine.Frame
	output   engine.Output
	snapshot store.Snapshot
}

func openReplay(g *engine.Game, path string, o match.Options) (*rerun, error) {
	file, err := replay.Open(path)
	if err != nil {
		return nil, err
	}
	r, err := newRerun(g, file, o)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func newRerun(g *engine.Game, file *replay.Replay, o match.Options) (*rerun, error) {
	if err := file.Fit(g.Def()); err != nil {
		return nil, err
	}
	world, err := blueprintOfReplay(g, file).build(g, o)
	if err != nil {
		return nil, err
	}
	r := &rerun{simulated: simulated{world, world.Loop}, file: file, first: sim.Take(world.Loop).Image()}
	if file.First > 1 {
		err = r.seek(file.First - 1)
		if err == nil {
			err = r.compareWitnesses()
		}
	}
	return r, err
}

func blueprintOfReplay(g *engine.Game, file *replay.Replay) blueprint {
	setup := engine.Setup{Seed: g.Def().PublicSeed(file.Seed), Secret: file.Seed, Mode: file.Mode, TickRate: file.TickRate, MaxLag: file.MaxLag, Settings: file.Settings, Tuning: file.Tuning}
	if settings := g.Def().Settings; settings.Unrecorded {
		setup.Settings = settings.Encode(g.Def().Defaults)
	}
	return blueprint{setup, file.Map, file.Save}
}

func (r *rerun) recording() Recording {
	f := r.file
	return Recording{f.Model, f.Mode, f.TickRate, f.First, f.Last, f.Cut, f.Reason, 0}
}

func (r *rerun) step(f *engine.Frame, out *engine.Output) error {
	l, tick := r.loop, r.loop.Tick+1
	want, err := r.file.Frame(tick, l.Def, f)
	if err != nil {
		return err
	}
	l.Step(f, out)
	if err := r.compareWitnesses(); err != nil {
		return err
	}
	// A tick that panicked when it was recorded has no hash, and the game may have been mended since.
	if l.World.Hash() == want || want == record.NoHash && tick == r.file.Last {
		return nil
	}
	cause := "the world's hash is not the recorded one, so the game's rules have changed or are not deterministic; replay -what-if says which fields differ"
	if mismatch := r.file.StaticMismatch; mismatch != "" {
		cause += "; " + text.Line(mismatch)
	}
	return cmp.Or[error](r.compareKeyframe(), &foretick.Desync{Tick: tick, Other: "the recording", Cause: cause})
}

func (r *rerun) compareKeyframe() (err error) {
	for _, k := range r.file.Keyframes {
		if k.Tick == r.loop.Tick && err == nil {
			err = r.compare(k.State, "the recording")
		}
	}
	return err
}

func (r *rerun) compareWitnesses() (err error) {
	for _, w := range r.file.Witnesses {
		if w.Tick == r.loop.Tick && err == nil {
			err = r.compare(w.State, text.Line(w.Who))
		}
	}
	return err
}

func (r *rerun) compare(stored []byte, who string) error {
	there, err := state.Decode(stored)
	if err != nil {
		return fmt.Errorf("%w: %w", replay.ErrDamaged, err)
	}
	r.loop.World.Save(&r.snapshot)
	here := state.Capture(&r.snapshot)
	d := match.Explain(r.loop.Tick, here, there, who)
	if d.Here == "" {
		return nil
	}
	if p := probe.Of(r.sim); p != nil {
		p.Desynced(&probe.Desync{Tick: d.Tick, Other: who, Here: here, There: there, Earliest: d.Tick >= r.file.First})
	}
	return d
}

func (r *rerun) seek(tick engine.Tick) (err error) {
	l, from := r.loop, r.first
	defer l.Forget()
	for _, k := range r.file.Keyframes {
		if k.Tick <= tick {
			from = k
		}
	}
	if tick < l.Tick || from.Tick > l.Tick {
		err = r.load(from)
	}
	for err == nil && l.Tick < tick {
		err = r.step(&r.frame, &r.output)
	}
	return err
}

func (r *rerun) load(k replay.Keyframe) error {
	if err := k.Load(r.loop); err != nil {
		return fmt.Errorf("%w: the keyframe of tick %d: %w", replay.ErrDamaged, k.Tick, err)
	}
	return nil
}
