package session

import (
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/migrate"
	"github.com/foretick/foretick/net/internal/stats"
	"github.com/foretick/foretick/net/transport"
)

// A Front is a core that has a world to draw: a Player, an Offline or a Replay.
type Front interface {
	// Step receives, ticks and sends. Present must follow.
	Step(now time.Time)
	// Present runs the Present phase of the world that is shown.
	Present(now time.Time)
	// Next is when Step should next be called.
	Next(now time.Time) time.Time
	// Shown is the world to draw. It is nil until one has had its first tick.
	Shown() *engine.Loop
	View() View
	// Players appends the ids of this machine's players, once they have been given.
	Players(to []engine.PlayerID) []engine.PlayerID
	// Add brings in a player, who is answered. Remove reports whether they were this machine's.
	Add(*match.Local)
	Remove(engine.PlayerID) bool
	// Inspect calls f on the whole world as of its last confirmed tick, and is false if it has only part of that.
	Inspect(f func(*engine.Loop)) bool
	// Leave ends this machine's part, unless it has ended. handingOver says that its host does not end the match.
	Leave(now time.Time, handingOver bool)
	// Idle reports whether all goodbyes have been said.
	Idle() bool
	Report(*foretick.Report)
}

// A Driver is how a test steps the host of a session, and reaches its cores. Those that it lacks are nil.
type Driver interface {
	StepHost(now time.Time) (next time.Time)
	Host() *Host
	Player() *Player
	Offline() *Offline
}

// A View is how a front stands.
type View struct {
	State match.State
	// Plan is nil until it is known.
	Plan         *match.Plan
	Reconnecting bool
	// Host is zero unless that is another machine, and has admitted this one.
	Host       transport.Addr
	Successors []migrate.Successor
	Warning    string
}

// A visible is a world that can be drawn.
type visible interface {
	fallible
	// Alpha is how far the present lies between the last two ticks.
	Alpha() float64
	// Report fills in what only this world knows.
	Report(*foretick.Report)
}

// A screen shows one world after another, and each until the next has had a tick.
type screen struct {
	config          Config
	current, former visible
	presented       time.Time
	// crashed is set once a panic has left a world unfit to run.
	crashed error
	meter   stats.Meter
}

// latest is the world to report on, or nil.
func (s *screen) latest() visible {
	if s.former != nil && (s.current == nil || s.current.Loop().Tick == 0) {
		return s.former
	}
	return s.current
}

// Shown implements Front.
func (s *screen) Shown() *engine.Loop {
	if w := s.latest(); w != nil && w.Loop().Tick > 0 {
		return w.Loop()
	}
	return nil
}

// show makes a world the present one. The one before must have been retired.
func (s *screen) show(w visible) {
	if s.current != nil {
		w.Loop().InheritCounts(s.current.Loop())
	}
	s.former, s.current = s.latest(), w
}

// retire has a world that will run no more ticks say all that it has left to say.
func (s *screen) retire() {
	if s.crashed == nil {
		s.current.Loop().Retire()
	}
}

// closeQueries is for those that the game may have left open as it drew.
func (s *screen) closeQueries() {
	if w := s.latest(); w != nil {
		w.Loop().World.Flush()
	}
}

func (s *screen) present(now time.Time) {
	if s.Shown() == nil || s.crashed != nil {
		return
	}
	w := s.latest()
	if w == s.current {
		s.former = nil
	}
	elapsed := 0.0
	if !s.presented.IsZero() {
		elapsed = max(0, now.Sub(s.presented).Seconds())
	}
	s.presented = now
	w.Loop().Present(w.Alpha(), elapsed)
}

// rescue is deferred by whatever runs the game's systems. After a panic in one it calls failed.
func (s *screen) rescue(now time.Time, failed func(now time.Time)) {
	w := s.current
	if w == nil || !s.config.rescues(w) {
		w = s.former
	}
	if w == nil || !s.config.rescues(w) {
		return
	}
	if cause := recover(); cause != nil {
		s.crashed = s.config.panicked(now, w, cause)
		failed(now)
	}
}

// report adds a line for each player. describe fills in the figures of their link, if they have one.
func (s *screen) report(r *foretick.Report, players []*match.Local, state match.State, describe func(*foretick.PlayerReport)) {
	var l *engine.Loop
	if w := s.latest(); w != nil {
		w.Report(r)
		l = s.current.Loop()
	}
	shared := s.meter.Shared
	switch {
	case state.Err != nil:
		shared.EndReason = state.Reason
	case state.Stage == match.Ended:
		shared.EndReason = "finished"
	}
	if describe != nil {
		describe(&shared)
	}
	var joins []engine.Join
	for _, who := range players {
		if !who.Guest {
			joins = append(joins, who.Join)
		}
	}
	s.meter.Report(r, shared, l, joins)
}

// unseat takes a player who has left out of the worlds.
func (s *screen) unseat(who *match.Local) {
	var l *engine.Loop
	if s.current != nil {
		l = s.current.Loop()
		l.Unseat(who.Player)
	}
	if !who.Guest {
		s.meter.Left(l, who.Join)
	}
}

func appendIDs(to []engine.PlayerID, players []*match.Local) []engine.PlayerID {
	for _, who := range players {
		if who.Player != 0 && !who.Guest {
			to = append(to, who.Player)
		}
	}
	return to
}
