// Package play runs a game: offline, as a host or server, as a guest of one, or
// from a recording. It is the one way in, and package launch is built on it.
//
// To use it from your own ebiten.Game, open a [Session], call [Session.Update]
// from your Update, and draw from [Session.Context]. Nothing blocks but Close,
// for as long as it takes to say goodbye.
package play

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/ecs"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/client"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/peer"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

// A Session is one stay in one match. Use it from one goroutine at a time. Its
// server, bots and keep-alives run on another, in worlds of their own. While
// its systems and controls run it is locked, so they may call only Status and Submit.
type Session struct {
	config   Config
	options  match.Options
	home     wire.Secret // by which a host knows its own players and bots
	linkSeed uint64      // the seed as it was given, so that a simulated link is the same on each run
	address  string
	playback *Playback
	back     backstage

	mu      sync.Mutex // guards the front's link and state
	front   *visitor   // nil for Serve
	updated time.Time

	seenMu sync.Mutex
	seen   glance

	stop, stopped chan struct{}
	closed        bool
	added         int // players, for their bots' seeds
}

func newSession(newGame func() *foretick.Game, c Config) *Session {
	s := &Session{config: c, options: c.options(), linkSeed: c.Seed}
	s.config.Seed = cmp.Or(c.Seed, engine.NewSecret())
	s.back = backstage{newGame: newGame, config: &s.config, options: s.options, wake: make(chan struct{}, 1), outside: &match.Outside{}}
	b := &s.back
	b.options.Outside, b.options.Witness = b.outside, b.outside
	b.schema = sync.OnceValue(func() *engine.Definition {
		def := (*engine.Game)(newGame()).Def()
		def.Freeze()
		return def
	})
	if len(c.Handlers) > 0 {
		b.courier = newCourier(b.schema(), c.Handlers, b.outside, s.options.Log)
	}
	return s
}

func (s *Session) manual() bool { return s.config.Manual || s.options.Probe.Manual }

// start sets a built session going, or takes it down after an error.
func (s *Session) start(err error) (*Session, error) {
	if err != nil {
		s.release(time.Now())
		s.back.courier.finish()
		return nil, err
	}
	probe := s.options.Probe
	if probe.Pump = s.back.pump; s.front != nil {
		probe.Front = s.front.node
	}
	if !s.manual() && (s.back.node != nil || s.front.guest != nil) {
		s.stop, s.stopped = make(chan struct{}), make(chan struct{})
		go s.drive()
	}
	return s, nil
}

// Update receives, runs the ticks that are due, sends, and then runs the Present
// phase. Call it once for each drawn frame, at any rate, with the present time.
func (s *Session) Update(now time.Time) {
	if s.config.Manual && !s.closed {
		s.back.guarded(now)
	}
	if s.front == nil || s.closed && !s.options.Probe.Manual {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.look()
	s.front.update(now)
	s.look()
	if s.updated = time.Now(); s.front.conditioner != nil && s.front.conditioner.Link() != (transport.Link{}) {
		s.back.rouse()
	}
}

// Run calls Update until the session ends or ctx is done, for a program with no
// window. It returns Status().Err. Close must still follow.
func (s *Session) Run(ctx context.Context) error {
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
		next = now.Add(quietAfter / 5)
		if s.Update(now); s.front != nil {
			s.mu.Lock()
			next = s.front.next(now)
			s.mu.Unlock()
		}
	}
	return s.Status().Err
}

// Context is for reading the world and sending commands between updates. It is
// nil until the world has had its first tick, and always for Serve. A reconnect, a
// travel or a server's migration brings a new one, so ask again for each frame.
func (s *Session) Context() *foretick.Context {
	if l := s.loop(); l != nil && l.Tick > 0 {
		return (*foretick.Context)(l.Context())
	}
	return nil
}

func (s *Session) loop() *engine.Loop {
	if s.front == nil || s.front.shown() == nil {
		return nil
	}
	return s.front.shown().Loop()
}

// World is Context's world, or nil.
func (s *Session) World() *ecs.World {
	if c := s.Context(); c != nil {
		return c.World()
	}
	return nil
}

// Players lists the ids of this machine's players, once they have been given.
func (s *Session) Players() (ids []foretick.PlayerID) {
	if l := s.loop(); l != nil {
		for _, seat := range l.Seats {
			if !seat.Guest {
				ids = append(ids, seat.Player)
			}
		}
	}
	return ids
}

// Mispredictions lists the latest fields, up to 256, in which a client of a
// server guessed wrong, oldest first.
func (s *Session) Mispredictions() []foretick.Misprediction {
	if s.front != nil {
		if c, ok := s.front.node.(*client.Client); ok {
			return c.Mispredictions()
		}
	}
	return nil
}

// SetLink changes Config.Link. Offline and in a replay it does nothing.
func (s *Session) SetLink(l transport.Link) {
	if s.config.Link = l; s.back.conditioner != nil {
		s.back.conditioner.SetLink(l)
	}
	if s.front != nil && s.front.conditioner != nil {
		s.front.conditioner.SetLink(l)
	}
}

// Link is the simulated link in force.
func (s *Session) Link() transport.Link { return s.config.Link }

// Playback is nil unless the session is a replay.
func (s *Session) Playback() *Playback { return s.playback }

// Report is what the session has counted so far. It outlives Close.
func (s *Session) Report() foretick.Report {
	r := foretick.Report{Players: []foretick.PlayerReport{}}
	status := s.Status()
	r.Model = status.Model
	r.Desync, _ = errors.AsType[*foretick.Desync](status.Err)
	if s.front != nil {
		s.mu.Lock()
		s.front.report(&r)
		s.mu.Unlock()
	}
	s.back.Lock()
	defer s.back.Unlock()
	if s.back.node != nil {
		s.back.node.Report(&r)
	}
	for _, v := range s.back.visitors {
		if v.options.Record != "" {
			var recorded foretick.Report
			v.report(&recorded)
			r.Ticks, r.StateHash = recorded.Ticks, recorded.StateHash
		}
	}
	return r
}

// Close leaves the match, or ends it if this is the host, and finishes the replay.
// It waits up to 4 s for the others to hear, and usually one round trip, and for
// the handlers to finish. Its error is one that arose only now, such as a full disk.
// It may be called again.
func (s *Session) Close() error {
	if s.closed {
		return nil
	}
	before := s.Status().Err
	if s.closed = true; s.stop != nil {
		close(s.stop)
		<-s.stopped
	}
	s.mu.Lock()
	s.back.Lock()
	s.shutDown()
	s.look()
	s.back.Unlock()
	s.mu.Unlock()
	if s.back.courier.finish(); before != nil {
		return nil
	}
	err := s.Status().Err
	for _, v := range s.back.visitors {
		if v.options.Record != "" {
			err = cmp.Or(err, v.state().Err)
		}
	}
	return err
}

func (s *Session) shutDown() {
	if v := s.front; v != nil {
		s.windDown()
		// What the host's own peer has still to say must get out before the hub goes.
		if v.close(time.Now()); s.back.node != nil && s.back.plan.Model.Peers() && v.state().Err != nil {
			s.linger(v.idle)
			s.back.node.State().Fail(v.state().Err)
		}
	}
	if s.back.node != nil {
		s.back.conclude(time.Now())
	}
	for _, v := range s.back.visitors {
		v.close(time.Now())
	}
	s.linger(func() bool { return (s.front == nil || s.front.idle()) && (s.back.node == nil || s.back.door.Idle()) })
	if !s.options.Probe.Manual {
		s.release(time.Now())
	}
}

// windDown lets peers confirm the host's last inputs, so that all end on one tick.
func (s *Session) windDown() {
	hub, hosting := s.back.node.(*peer.Hub)
	own, playing := s.front.node.(*peer.Peer)
	if !hosting || !playing || s.manual() || !s.back.hosting() || s.front.crash != nil {
		return
	}
	defer s.front.rescue(time.Now())
	last := own.WindDown()
	for end := time.Now().Add(goodbyePatience / 2); own.State().Stage != match.Ended && !hub.Reached(last) && time.Now().Before(end); time.Sleep(pollEvery) {
		own.Update(time.Now())
		s.back.pump(time.Now())
	}
}

func (s *Session) linger(done func() bool) {
	for end := time.Now().Add(goodbyePatience); !s.manual() && time.Now().Before(end); time.Sleep(pollEvery) {
		if s.front != nil {
			s.front.keepAlive(time.Now())
		}
		if s.back.pump(time.Now()); done() {
			return
		}
	}
}

// release frees the sockets and files.
func (s *Session) release(now time.Time) {
	transports := []transport.Transport{s.back.transport, s.config.Transport}
	for _, v := range append(s.back.visitors, s.front) {
		if v != nil {
			v.close(now)
			transports = append(transports, v.transport)
		}
	}
	if s.back.node != nil {
		s.back.node.Close(now)
	}
	for _, t := range transports {
		if t != nil {
			_ = t.Close() // nothing more is to be sent
		}
	}
}
