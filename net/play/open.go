package play

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/logs"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/background"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/matchname"
	"github.com/foretick/foretick/net/internal/record"
	"github.com/foretick/foretick/net/internal/seam"
	"github.com/foretick/foretick/net/internal/session"
	"github.com/foretick/foretick/net/internal/wire"
	"github.com/foretick/foretick/net/transport"
)

// Offline plays on this machine alone, whatever c.Model says. It opens no socket, and
// has a goroutine only while there is something to log, record or handle.
func Offline(newGame func() *foretick.Game, c Config) (*Session, error) {
	c.Model = foretick.Offline
	return Host(newGame, c)
}

// Host plays and lets others join: a listen server, or the first of the peers.
// Under the offline model it is Offline.
func Host(newGame func() *foretick.Game, c Config) (*Session, error) { return open(newGame, c, true) }

// Serve runs a dedicated server, or under a peer model a hub. It needs no
// calls to Update.
func Serve(newGame func() *foretick.Game, c Config) (*Session, error) {
	c.Players = nil
	return open(newGame, c, false)
}

// Join starts to join the match at an address such as "127.0.0.1:7777". Apart
// from looking up a host name it returns at once, and Status tells how it goes.
func Join(newGame func() *foretick.Game, address string, c Config) (*Session, error) {
	s := newSession(newGame, c)
	if len(c.Credential) > wire.MaxCredential {
		return s.start(fmt.Errorf("the credential has %d bytes, over the limit of %d", len(c.Credential), wire.MaxCredential))
	}
	if err := matchname.Check(c.Match); err != nil {
		return s.start(err)
	}
	t, to, err := c.Transport, transport.NamedAddr(address), error(nil)
	if t == nil {
		t, to, err = transport.DialUDP(address)
	}
	if err == nil {
		s.address = address
		err = s.join(t, to)
	}
	return s.start(err)
}

// Replay plays a file of Config.Record, and checks every hash in it, or shows one of Config.RecordState.
// It fails with save.ErrLoss if those states hold what this build has no place for. Driven by Run it goes
// at full speed and ends. Driven by Update it stays at its last tick until closed.
func Replay(newGame func() *foretick.Game, path string, c Config) (*Session, error) {
	c.Record, c.RecordState = "", ""
	s := newSession(newGame, c)
	s.showRecording(path)
	return s.startPlayback(session.NewReplay(s.coreConfig(s.options()), path))
}

func (s *Session) startPlayback(core *session.Replay, err error) (*Session, error) {
	if err == nil {
		s.core, s.playback = core, &Playback{core, s}
	}
	return s.start(err)
}

func open(newGame func() *foretick.Game, c Config, plays bool) (*Session, error) {
	s, g := newSession(newGame, c), newGame()
	plan, m, err := s.config.plan(g)
	if err == nil {
		s.openingTuning = plan.Tuning
		err = s.openAccounts(plan)
	}
	switch {
	case err != nil:
	case plan.Model != foretick.Offline:
		plan.Name, plan.Migrates, plan.Build = s.name, plays && !c.NoMigration, buildName()
		err = s.serve(g, plan, m, plays)
	case plays:
		err = s.alone(g, plan, m)
	default:
		err = errors.New("the offline model has nothing to serve")
	}
	return s.start(err)
}

func newSession(newGame func() *foretick.Game, c Config) *Session {
	s := &Session{config: c, newGame: newGame, linkSeed: c.Seed}
	s.config.Seed = cmp.Or(c.Seed, engine.NewSecret())
	s.board.link = c.Link
	s.front, s.back = newFlow(inFront, s.publish), newFlow(inBack, s.publishHost)
	s.stop, s.stopPump, s.stopped = make(chan struct{}), make(chan struct{}), make(chan struct{})
	s.rouse, s.closing = make(chan struct{}, 1), make(chan struct{}, 1)
	s.log, s.logQueue = background.Log(s.runner(), logs.OrDefault(c.Log))
	s.archive = record.NewArchive(record.Paths{Replay: c.Record, States: c.RecordState}, s.runner(), s.log)
	s.schema = schemaOf(newGame)
	s.cores = session.Config{
		NewGame: func() *engine.Game { return (*engine.Game)(newGame()) },
		Replan:  s.config.replan, Files: c.files(), Run: s.runner(),
	}
	s.findPathsWith(c.Transport)
	c.tenancy.fitSession(s)
	s.admitInspector()
	if len(c.Handlers) > 0 {
		s.courier = newCourier(s.schema(), c.Handlers, s.log, &s.handlers)
	}
	return s
}

// schemaOf gives a game that runs no world, and makes it when it is first asked for.
func schemaOf(newGame func() *foretick.Game) func() *engine.Definition {
	return sync.OnceValue(func() *engine.Definition {
		def := (*engine.Game)(newGame()).Def()
		def.Freeze()
		return def
	})
}

func (c *Config) files() *admit.Files {
	paths := map[string]string{"": c.Map}
	maps.Copy(paths, c.Maps)
	return &admit.Files{Paths: paths}
}

// tested reports whether package nettest drives the session. It is then manual, but its host is
// stepped apart, and it goes on being stepped after Close.
func (s *Session) tested() bool { return seam.Of(s.config.testSlot) != nil }

func (s *Session) manual() bool { return s.config.Manual || s.tested() }

// drivesItself reports whether the host and the pump have goroutines of their own.
func (s *Session) drivesItself() bool { return !s.manual() && s.config.tenancy == nil }

// runner runs what is done off the tick.
func (s *Session) runner() background.Runner {
	if s.manual() {
		return background.Inline
	}
	return background.Go
}

// options are those of a world that is neither recorded nor listened to.
func (s *Session) options() match.Options {
	o := match.Options{Log: s.log, Seam: seam.Of(s.config.testSlot)}
	if s.config.Profiling {
		o.Stopwatch = newStopwatch()
	}
	return o
}

// authorityOptions are those of the world whose ticks are the match's own on this machine.
func (s *Session) authorityOptions() match.Options {
	o := s.options()
	o.Archive, o.Listener, o.Submitted = s.archive, s.courier.listener(), &s.submitted
	o.Crew = newCrew(s.config.Workers)
	return o
}

func (s *Session) coreConfig(o match.Options) session.Config {
	o.Run = s.runner()
	c := s.cores
	c.Options = o
	return c
}

// start sets a built session going, or takes it down after an error.
func (s *Session) start(err error) (*Session, error) {
	if err != nil {
		if s.core != nil {
			s.core.Leave(s.now(), true)
		}
		if s.host != nil {
			s.host.End(s.now(), match.Failed(err))
		}
		_ = s.release() // the first error says more
		return nil, err
	}
	s.publish()
	s.publishHost()
	s.config.Tuner.follow(s)
	seam.Opened(s.config.testSlot, session.Driver(driver{s}))
	if s.host != nil {
		s.startHost()
	}
	if len(s.endpoints) > 0 && s.drivesItself() {
		s.pumping.Go(s.pump)
	}
	return s, nil
}

func bots(n int) []Player { return slices.Repeat([]Player{{Bot: true}}, n) }

func (s *Session) alone(g *foretick.Game, plan *match.Plan, m engine.Map) error {
	c, account := &s.config, ""
	locals, err := c.locals(g, slices.Concat(c.Players, bots(c.Bots)), 0)
	if err != nil {
		return err
	}
	if c.Identity != nil {
		account = c.Identity.Account()
	}
	o := s.probed(s.authorityOptions(), s.front)
	o.Accounts = s.accounts
	core, err := session.NewOffline(s.coreConfig(o), (*engine.Game)(g), plan, m, account)
	if err != nil {
		return err
	}
	s.core, s.offline = core, core
	for i, who := range locals {
		who.Guest = i >= len(c.Players)
		who.Answered = func(_ foretick.PlayerID, refusal error) { err = cmp.Or(err, refusal) }
		core.Add(who)
	}
	awaitDocuments(core)
	return err
}
