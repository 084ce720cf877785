// Package play runs a game: offline, as a host or server, as a guest of one, or
// from a recording. It is the one way in, and package launch is built on it.
//
// To use it from your own ebiten.Game, open a [Session], call [Session.Update]
// from your Update, and draw from [Session.Context]. Nothing blocks but Close,
// for as long as it takes to say goodbye.
package play

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/account"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/probe"
	"github.com/foretick/foretick/net/internal/record"
	"github.com/foretick/foretick/net/internal/session"
	"github.com/foretick/foretick/net/transport"
)

const (
	// runEvery is how often Run looks at a session that has no world to draw.
	runEvery = 20 * time.Millisecond
	// updatePatience is how long a handler waits for the next Update.
	updatePatience = 5 * time.Second
	// readPatience is how long a server's system waits for an Update to end, which may be waiting for it.
	readPatience = 20 * time.Millisecond
)

var errMailbox = errors.New("too many calls are waiting for the end of this update")

// A Session is one stay in one match. Update it, and use its world, on one goroutine at a time.
// Its server, bots and keep-alives run on others, in worlds of their own.
//
// Every method may be called from any system, control or handler, and from any goroutine. From
// the game's own code, one that changes the session takes effect at the end of the update, and
// one that reads it may, if the process has other sessions that are busy, give its last answer again.
type Session struct {
	config  Config
	newGame func() *foretick.Game
	// schema is a game that runs no world, for use on any goroutine.
	schema func() *engine.Definition
	// cores is what each core is given, but for its Options.
	cores    session.Config
	linkSeed uint64 // the seed as it was given, so that a simulated link is the same on each run
	address  string
	// name is that of one of a Server's matches.
	name string

	log       *slog.Logger
	logQueue  *background.Queue
	archive   *record.Archive
	courier   *courier // nil without handlers
	handlers  handlerCount
	submitted match.Submitted
	// watch is nil unless the session has an inspector.
	watch probe.Watch
	// openingTuning is what the first world started with, if the session began as a host.
	openingTuning []byte
	accounts      *account.Keeper // nil unless the session began as a host with a store

	// front has core, which is nil for Serve, and is also one of the next three.
	front    *flow
	core     session.Front
	player   *session.Player
	offline  *session.Offline
	playback *Playback
	seated   []foretick.PlayerID
	trail    *trailKeeper // nil without Config.Identity
	hosting
	links
	paths
	ending

	board    board
	readings readings
	added    atomic.Int32 // players, for their bots' seeds
}

// A board is how the cores stood when they last stopped, for those who must not wait for them.
type board struct {
	sync.Mutex
	// now is the caller's clock, as of the last Update.
	now     time.Time
	view    session.View
	shown   *engine.Loop
	tick    foretick.Tick
	speed   float64
	players []foretick.PlayerID
	link    transport.Link
	relayed bool
	host    hostView
}

type readings struct {
	report         reading[foretick.Report]
	vitals         reading[Vitals]
	listing        reading[Listing]
	mispredictions reading[[]foretick.Misprediction]
}

// now is the session's clock. A manual one stands still between updates.
func (s *Session) now() time.Time {
	if !s.config.Manual {
		return time.Now()
	}
	s.board.Lock()
	defer s.board.Unlock()
	return s.board.now
}

func (s *Session) setClock(now time.Time) {
	s.board.Lock()
	defer s.board.Unlock()
	s.board.now = now
}

// Update receives, runs the ticks that are due, sends, and then runs the Present phase. Call it
// once for each picture that is drawn, at any rate, with the present time. From this session's own code it does nothing.
func (s *Session) Update(now time.Time) {
	if s.calledByOwnCode() || s.closed.Load() && !s.tested() {
		return
	}
	s.setClock(now)
	if s.config.Manual {
		s.catchUpHost(now)
	}
	if s.core != nil {
		s.front.run(func() { s.stepFront(now, true) })
	}
	s.betweenUpdates()
}

func (s *Session) stepFront(now time.Time, present bool) {
	s.core.Step(now)
	if s.player != nil {
		s.tendPlayer(now)
		s.tendPlayerPaths(now)
	}
	if present {
		s.publish()
		s.core.Present(now)
	}
	s.front.deliver()
}

// betweenUpdates does what the game's code has asked for and could not have at once.
func (s *Session) betweenUpdates() {
	r := &s.readings
	r.report.refresh(s.askReport)
	r.vitals.refresh(s.askVitals)
	r.listing.refresh(s.askListing)
	r.mispredictions.refresh(s.askMispredictions)
	s.endIfAsked()
}

// publish puts the front on the board. Its caller has the front's turn.
func (s *Session) publish() {
	if s.core == nil {
		return
	}
	view, b := s.core.View(), &s.board
	s.seated = s.core.Players(s.seated[:0])
	b.Lock()
	defer b.Unlock()
	b.view, b.shown = view, s.core.Shown()
	if !slices.Equal(s.seated, b.players) {
		b.players = slices.Clone(s.seated)
	}
	switch {
	case s.offline != nil:
		b.speed = s.offline.World().Speed
	case s.playback != nil:
		b.speed, b.tick = s.playback.core.Playback.Speed, s.playback.core.Playback.Loop().Tick
	}
}

// onFront calls f with the front's turn, and reports whether it could.
func (s *Session) onFront(f func()) bool {
	switch from, own := s.caller(); {
	case from == outside:
		s.front.run(f)
		return true
	case from == inHandler:
		return s.front.await(f, s.stopped, updatePatience)
	case from == inBack && own:
		return false
	}
	return s.front.try(f)
}

// readFront is onFront for an f that only reads, and so may run in the middle of an update.
func (s *Session) readFront(f func()) bool {
	switch from, _ := s.caller(); {
	case s.front.surelyHas(from):
		f()
		return true
	case from == inBack:
		return s.front.try(f) || !s.manual() && s.front.tryFor(readPatience, f)
	}
	return s.onFront(f)
}

// change calls f with the front's turn: now if it can, and otherwise at the end of the update.
func (s *Session) change(f func()) error {
	if from, _ := s.caller(); from != inHandler && s.onFront(f) {
		return nil
	}
	if s.closed.Load() {
		return errors.New("the session has ended")
	}
	if !s.front.post(f) {
		return errMailbox
	}
	return nil
}

// changeOrLog is change for a method that returns no error.
func (s *Session) changeOrLog(what string, f func()) {
	if err := s.change(f); err != nil {
		s.log.Warn("cannot "+what, "error", err)
	}
}

// Run calls Update until the session ends or ctx is done, for a program with no
// window. It returns Status().Err. Close must still follow.
func (s *Session) Run(ctx context.Context) error {
	if _, own := s.caller(); own {
		return errors.New("cannot run a session from its own systems, controls or handlers")
	}
	var wake alarm
	next := time.Now()
	for s.Status().State != Ended && ctx.Err() == nil {
		if s.playback != nil {
			s.playback.rush()
			continue
		}
		select {
		case <-ctx.Done():
			continue
		case <-wake.at(next):
		}
		now := time.Now()
		s.Update(now)
		next = now.Add(runEvery)
		if s.core != nil {
			s.front.run(func() { next = s.core.Next(now) })
		}
	}
	s.logQueue.Wait(logPatience) // the caller may be about to exit
	return s.Status().Err
}

// Context is for reading the world and sending commands between updates. It is
// nil until the world has had its first tick, and always for Serve. A reconnect, a
// travel or a server's migration brings a new one, so ask again in each update.
func (s *Session) Context() *foretick.Context {
	s.board.Lock()
	defer s.board.Unlock()
	if s.board.shown == nil {
		return nil
	}
	return (*foretick.Context)(s.board.shown.Context())
}

// World is Context's world, or nil.
func (s *Session) World() *ecs.World {
	if c := s.Context(); c != nil {
		return c.World()
	}
	return nil
}

// Players lists the ids of this machine's players, once they have been given.
func (s *Session) Players() []foretick.PlayerID {
	s.board.Lock()
	defer s.board.Unlock()
	return append([]foretick.PlayerID(nil), s.board.players...)
}

// Mispredictions lists the latest fields, up to 256, in which a client of a
// server guessed wrong, oldest first.
func (s *Session) Mispredictions() []foretick.Misprediction {
	return s.readings.mispredictions.get(s.askMispredictions)
}

func (s *Session) askMispredictions() (wrong []foretick.Misprediction, fresh bool) {
	fresh = s.player == nil || s.readFront(func() {
		if c := s.player.Client(); c != nil {
			wrong = c.Mispredictions()
		}
	})
	return wrong, fresh
}

// Playback is nil unless the session is a replay.
func (s *Session) Playback() *Playback { return s.playback }

// Report is what the session has counted so far. It outlives Close.
func (s *Session) Report() foretick.Report { return s.readings.report.get(s.askReport) }

func (s *Session) askReport() (r foretick.Report, fresh bool) {
	status := s.Status()
	r = foretick.Report{Model: status.Model, Players: []foretick.PlayerReport{}}
	r.Desync, _ = errors.AsType[*foretick.Desync](status.Err)
	fresh = s.core == nil || s.readFront(func() { s.core.Report(&r) })
	s.reportPath(&r)
	return r, fresh && s.readBack(func() { s.reportHost(&r) })
}

// Inspect calls f on the whole world as of its last confirmed tick, which is the one to
// export. The match waits, so do no I/O in f, and write nothing. It fails on a server's client,
// which has only part of the world, on a hub, and from a system of the world itself, which has
// its Context. From a handler it may wait for the next Update.
func (s *Session) Inspect(f func(*foretick.Context)) error {
	visit := func(l *engine.Loop) { f((*foretick.Context)(l.Context())) }
	var whole, free bool
	if plan := s.plan(); s.core != nil && (s.player == nil || plan != nil && plan.Model.Peers()) {
		free = s.onFront(func() { whole = s.core.Inspect(visit) })
	} else {
		free = s.onBack(func() { whole = s.inspectHost(visit) })
	}
	switch {
	case !free:
		return errors.New("cannot inspect the world now: it is in the middle of an update, or is not being updated")
	case !whole:
		return errors.New("this session does not have the whole world")
	}
	return nil
}
