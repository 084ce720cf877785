package match

import (
	"cmp"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/net/internal/account"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/probe"
	"github.com/foretick/foretick/net/internal/record"
	"github.com/foretick/foretick/net/internal/seam"
	"github.com/foretick/foretick/save"
)

// Options are what a world is built with, besides its plan.
type Options struct {
	Log  *slog.Logger
	Seam *seam.Seam
	// Stopwatch, if set, times each system, and has the bytes counted.
	Stopwatch func() time.Duration
	// Probe, if set, gives each world an inspector's.
	Probe func(*engine.Loop) probe.Probe
	// Crew codes a server's snapshots.
	Crew *Crew
	// Build names this program, unless the host is the same one.
	Build string
	// Archive is nil unless the world is recorded.
	Archive *record.Archive
	// Listener takes the world's confirmed events to the host's handlers.
	Listener *sim.Listener
	// Run packs, off the tick, a world that a peer is to send.
	Run background.Runner
	// Submitted is set for the host's server, hub or offline world.
	Submitted *Submitted
	// Accounts is set, in a match that has a store, for those and for the hub's spectator.
	Accounts *account.Keeper
}

// Profiling reports whether to count where the time and the bytes go.
func (o *Options) Profiling() bool { return o.Stopwatch != nil }

// NewSim builds a world. It records nothing until Record is called.
func (o *Options) NewSim(g *engine.Game, setup engine.Setup, predicting bool) (*sim.Sim, error) {
	if data := setup.Map.Save; len(data) > 0 {
		setup.Resume = func(c *engine.Context) error { return o.resume((*foretick.Context)(c), data) }
	}
	l, err := engine.NewLoop(g, setup, predicting)
	if err != nil {
		return nil, err
	}
	l.Clock, l.OnProblem = o.Stopwatch, problemLog(o.Log)
	l.ReportStartProblems()
	s := &sim.Sim{Loop: l, Listener: o.Listener}
	if o.Probe != nil {
		s.Observer = o.Probe(l)
	}
	if watcher := o.Seam.Built(l); watcher != nil {
		s.Recorders = append(s.Recorders, watcher)
	}
	return s, nil
}

// Record starts the next file of the archive, if there is one.
func (o *Options) Record(s *sim.Sim, model foretick.Model) (*record.Recorder, error) {
	r, err := o.Archive.Start(model, s.Loop)
	if r != nil {
		s.Recorders = append(s.Recorders, r)
	}
	return r, err
}

// Keep has the store take what a world's confirmed ticks ask of it. It is nil with no store.
func (o *Options) Keep(s *sim.Sim, plan *Plan) *account.World {
	w := o.Accounts.World(plan.World)
	if w != nil {
		w.Begin()
		s.Keeper = w
	}
	return w
}

func (o *Options) resume(c *foretick.Context, data []byte) error {
	f, err := save.Decode(data)
	if err != nil {
		return err
	}
	report, err := save.Import(c, f)
	if err != nil {
		return err
	}
	o.Log.Info("resumed from a save", "entities", len(report.Entities))
	if len(report.Dropped) > 0 {
		o.Log.Warn("not all of the save was kept", "dropped", report.Dropped)
	}
	return nil
}

// SortCommands orders a frame's commands by player, so that how players are
// spread over machines makes no difference.
func SortCommands(commands []engine.Command) {
	slices.SortStableFunc(commands, func(a, b engine.Command) int { return cmp.Compare(a.Player, b.Player) })
}

// Name is what a player is called who asks for name.
func Name(name string, p engine.PlayerID, bot bool) string {
	switch {
	case name != "":
		return name
	case bot:
		return fmt.Sprint("Bot ", p)
	}
	return fmt.Sprint("Player ", p)
}
