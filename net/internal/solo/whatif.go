package solo

import (
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"
	"unsafe"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/replay"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/match"
)

const (
	// maxDifferences is how many fields a what-if names.
	maxDifferences = 32
	// markEvery is how often a what-if saves its world, for a seek back.
	markEvery = 10 * time.Second
)

// An original is a recording whose frames are run again, and which knows what came of them the first time.
type original interface {
	frame(engine.Tick, *engine.Frame) error
	// advance goes on by one tick, and says how much is known of the world after it.
	advance() (knowledge, error)
	// world holds what is known.
	world() *engine.Loop
	fieldLister
}

// A knowledge is how much an original has of one tick.
type knowledge uint8

const (
	knowsWorld knowledge = iota
	// knowsOtherHash has only a hash, and it is not what today's rules gave on some tick so far.
	knowsOtherHash
)

// A trial runs a recording's frames under today's rules, and compares each tick with the original's.
type trial struct {
	simulated
	original original
	log      *slog.Logger
	first    engine.Tick
	last     engine.Tick
	// tuning, if set, takes the place of all the recorded values.
	tuning unsafe.Pointer

	marks    []sim.Image // by tick, from first-1
	comparer comparer
	result   foretick.WhatIf
	frame    engine.Frame
	output   engine.Output
}

// NewWhatIf opens a recording of either kind, to run its frames in a game of newGame's. tuning
// is nil for the recorded values, and otherwise points at the game's type.
func NewWhatIf(newGame func() *engine.Game, path string, tuning unsafe.Pointer, o match.Options) (*Playback, error) {
	open := trialOfReplay
	if replay.HoldsStates(path) {
		open = trialOfStates
	}
	t := &trial{log: o.Log, tuning: tuning, result: foretick.WhatIf{Differences: []foretick.Difference{}}}
	recording, err := open(t, newGame, path, o)
	if err != nil {
		return nil, err
	}
	t.first, t.last = recording.First, recording.Last
	t.tellTuning()
	t.marks = []sim.Image{sim.Take(t.loop).Image()}
	return newPlayback(recording, t.sim, t), nil
}

// tellTuning says whose values the run has, where that makes a difference.
func (t *trial) tellTuning() {
	tuning := t.loop.Def.Tuning
	if tuning == nil {
		return
	}
	recorded := t.original.world().TuningInForce()
	if t.tuning != nil {
		t.log.Info("the run has the given tuning throughout, in place of the recorded values and of any changes to them", "changes", tuning.Changes(recorded, t.tuning))
	} else if changes := tuning.Changes(recorded, tuning.Defaults); len(changes) > 0 {
		t.log.Warn("the run has the recorded tuning; to try this build's defaults, give -tuning a file that holds {}", "defaults", changes)
	}
}

// begin builds the trial's world. start is nil if the recording begins with its match.
func (t *trial) begin(g *engine.Game, from blueprint, start *sim.Image, o match.Options) error {
	if t.tuning != nil {
		from.Tuning = g.Def().Tuning.Encode(t.tuning)
	}
	world, err := from.build(g, o)
	if err != nil {
		return err
	}
	t.simulated = simulated{world, world.Loop}
	if start == nil {
		return nil
	}
	if err := start.Load(t.loop); err != nil {
		return fmt.Errorf("it begins in the middle of a match, so its frames run only in a build with the same types: %w", err)
	}
	return nil
}

func (t *trial) step(f *engine.Frame, out *engine.Output) error {
	l := t.loop
	if err := t.original.frame(l.Tick+1, f); err != nil {
		return err
	}
	if t.tuning != nil {
		t.retune(f)
	}
	l.Step(f, out)
	if int(l.Tick-t.first) < t.result.TicksCompared {
		return nil // it has been here before
	}
	if l.Tick >= t.marks[len(t.marks)-1].Tick+l.Ticks(markEvery) {
		t.marks = append(t.marks, sim.Take(l).Image())
	}
	t.result.TicksCompared++
	err := t.compare()
	if err == nil && l.Tick == t.last && t.result.Tick == 0 {
		t.log.Info("the run and the recording agree on every tick", "ticks", t.result.TicksCompared)
	}
	return err
}

// retune drops the recorded changes. A saved world has the old values in it, so it gets the new ones as a running match would.
func (t *trial) retune(f *engine.Frame) {
	tuning := t.loop.Def.Tuning
	kind := tuning.Command.Kind
	f.Commands = slices.DeleteFunc(f.Commands, func(c engine.Command) bool { return c.Kind == kind && c.Player == 0 })
	if f.Tick != t.first || t.first == 1 {
		return
	}
	for _, data := range tuning.Commands(tuning.Edits(t.tuning)) {
		f.Commands = append(f.Commands, engine.Command{Kind: kind, Tick: f.Tick, Data: data})
	}
}

func (t *trial) compare() error {
	r, tick := &t.result, t.loop.Tick
	if len(r.Differences) == maxDifferences {
		return nil
	}
	known, err := t.original.advance()
	switch {
	case err != nil:
		return err
	case known == knowsWorld:
		for _, d := range t.comparer.news(t.loop, t.original.world(), t.original, maxDifferences-len(r.Differences)) {
			t.note(d)
		}
	case r.Tick == 0:
		r.Tick = tick
		r.Note = "a replay has only a hash of this tick, so the differences are those of its next keyframe, if it has one; -record-state keeps every value"
		t.log.Info(fmt.Sprintf("the run parts from the recording on tick %d; %s", tick, r.Note))
	}
	return nil
}

func (t *trial) note(d foretick.Difference) {
	r := &t.result
	r.Differences = append(r.Differences, d)
	if r.Tick != 0 {
		t.log.Info("it also differs on " + t.describe(d))
		return
	}
	r.Tick = d.Tick
	t.log.Info("the run parts from the recording on " + t.describe(d))
}

// describe says what an entity is, if only one of the worlds has it.
func (t *trial) describe(d foretick.Difference) string {
	if d.Component != "" {
		return d.String()
	}
	var names []string
	for _, l := range []*engine.Loop{t.loop, t.original.world()} {
		for _, c := range l.Def.Components {
			if l.World.Peek(store.Entity(d.Entity), c.Store) != nil {
				names = append(names, c.Name)
			}
		}
	}
	return fmt.Sprintf("%v; it has %s", d, strings.Join(names, ", "))
}

func (t *trial) seek(tick engine.Tick) (err error) {
	l, from := t.loop, t.marks[0]
	defer l.Forget()
	for _, mark := range t.marks {
		if mark.Tick <= tick {
			from = mark
		}
	}
	if tick < l.Tick || from.Tick > l.Tick {
		err = from.Load(l)
	}
	for err == nil && l.Tick < tick {
		err = t.step(&t.frame, &t.output)
	}
	return err
}

func (t *trial) report(r *foretick.Report) {
	t.simulated.report(r)
	r.WhatIf = new(t.result)
	r.WhatIf.Differences = slices.Clone(t.result.Differences)
}
