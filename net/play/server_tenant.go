package play

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"runtime/debug"
	"slices"
	"sync/atomic"
	"time"

	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/logs"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/record"
	"github.com/foretick/foretick/net/internal/scheduler"
	"github.com/foretick/foretick/net/internal/wire"
)

// stalledAfter is how long a match may go without a step and still be sent newcomers.
const stalledAfter = 2 * time.Second

// A tenant is one of a server's matches, from when it is wanted until it has been closed.
type tenant struct {
	server *Server
	serial int
	opener string // the machine that it was opened for
	log    *slog.Logger
	port   *link.Port
	job    atomic.Pointer[scheduler.Job]
	// opened is closed once session is set, or never will be, and retired once it has left the floor.
	opened, retired chan struct{}
	// sent counts the callers that its endpoint has been given. changed asks for the venue to be read again.
	sent    atomic.Int64
	changed atomic.Bool
	// sampleWanted asks for the vitals of a match that was busy when they were to be read.
	sampleWanted atomic.Bool

	// The server's lock guards these.
	session  *Session
	endpoint *link.Endpoint
	venue    admit.Venue
	unsent   []*admit.Caller
	unheard  []*wire.Hello // of those that were sent, and that the venue may not show yet
	listing  Listing
	vitals   Vitals
	failure  error
	// proven is set once it no longer counts against its opener, and wanted once someone has passed its checks.
	proven, wanted bool

	// These are the job's alone.
	heard int64
	stamp admit.Stamp
}

// addTenant starts to open a match. With no name it gets a number. The server's lock is held.
func (s *Server) addTenant(name, opener string) *tenant {
	s.serial++
	s.unproven[opener]++
	t := &tenant{server: s, serial: s.serial, opener: opener, opened: make(chan struct{}), retired: make(chan struct{})}
	t.venue = admit.Venue{Name: name, Reserved: name != "", Occupancy: admit.Occupancy{Taken: s.config.Bots, Seats: s.vacant.Seats, Open: true}}
	if name == "" {
		t.venue.Name = s.freeName()
	}
	t.log = s.log.With("match", t.venue.Name)
	var arrived func()
	if s.vacant.Model.Peers() {
		arrived = t.wake
	}
	t.port = s.ports.Port(arrived)
	s.open, s.floor.Venues = append(s.open, t), append(s.floor.Venues, &t.venue)
	s.tenants.Add(1)
	s.offTick(func() { t.open(t.venue.Name) })
	return t
}

func (t *tenant) wake() {
	if j := t.job.Load(); j != nil {
		t.server.jobs.Wake(j)
	}
}

func (t *tenant) isRetired() bool {
	select {
	case <-t.retired:
		return true
	default:
		return false
	}
}

// rescue is deferred by whatever runs the game's code for one match. It makes an error of a panic.
func (t *tenant) rescue(err *error) {
	if cause := recover(); cause != nil {
		*err = match.PublicError{Text: "the match panicked", Cause: fmt.Errorf("%v", cause)}
		t.log.Error((*err).Error(), "stack", string(debug.Stack()))
	}
}

func (t *tenant) guarded(f func()) (err error) {
	defer t.rescue(&err)
	f()
	return nil
}

func (t *tenant) open(name string) {
	s := t.server
	session, err := t.serve(name)
	if err == nil && s.matches.OnOpen != nil {
		err = t.guarded(func() { s.matches.OnOpen(session) })
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.jobs.Wake(s.receiving)
	defer close(t.opened)
	if session != nil {
		t.session, t.endpoint = session, session.hostView().endpoint
	}
	if err != nil {
		s.retire(t, fmt.Errorf("it cannot be opened: %w", err))
		return
	}
	t.job.Store(s.jobs.Add(t.step))
}

func (t *tenant) serve(name string) (_ *Session, err error) {
	defer t.rescue(&err)
	s := t.server
	c := s.config
	c.Handlers, c.Maps, c.Crossplay = slices.Clone(c.Handlers), maps.Clone(c.Maps), maps.Clone(c.Crossplay)
	if s.matches.Adjust != nil {
		if err := s.matches.Adjust(name, &c); err != nil {
			return nil, err
		}
	}
	if c.Seed != 0 {
		c.Seed = engine.Derive(c.Seed, fmt.Sprint("match ", t.serial))
	}
	c.Record, c.Log = record.MatchPath(c.Record, t.serial), logs.OrDefault(c.Log).With("match", name)
	c.RecordState = record.MatchPath(c.RecordState, t.serial)
	return s.serveOn(t.port, c, &tenancy{s.shared, name, siblings{t}, s.config.Transport})
}

func (s *Server) serveOn(port *link.Port, c Config, t *tenancy) (*Session, error) {
	c.Transport, c.Key, c.Manual, c.tenancy = port, s.config.Key, s.config.Manual, t
	session, err := Serve(s.newGame, c)
	if err == nil {
		port.Attach(session.hostView().endpoint)
	}
	return session, err
}

// rehearse opens a match that nobody can reach, and builds its world.
func (s *Server) rehearse() error {
	if err := errors.Join(record.CheckPath(s.config.Record), record.CheckPath(s.config.RecordState)); err != nil {
		return err
	}
	c := s.config
	c.Record, c.RecordState, c.Log = "", "", logs.Warnings(logs.OrDefault(c.Log))
	session, err := s.serveOn(s.ports.Port(nil), c, &tenancy{sharedData: s.shared})
	if err != nil {
		return err
	}
	s.vacant = session.Listing()
	s.vacant.Players = c.Bots
	session.back.run(func() { err = session.host.Rehearse() })
	if c.Bots >= s.vacant.Seats {
		err = fmt.Errorf("%d bots leave no seat of %d for a player, and only a player opens a match", c.Bots, s.vacant.Seats)
	}
	return cmp.Or(err, session.Close())
}

// step is the match's job. It goes on until the session is closed, which may need a last tick.
func (t *tenant) step(now time.Time) (next time.Time, period time.Duration) {
	var err error
	defer func() {
		if err != nil {
			t.retire(err)
		}
	}()
	defer t.rescue(&err)
	s, sent := t.session, t.sent.Load()
	s.setClock(now)
	var due time.Time
	var changed bool
	s.back.run(func() {
		if s.closed.Load() || !s.host.Hosting() {
			return
		}
		due, period = s.stepBack(now), s.host.Period()
		if s.host.Woke().Equal(now) {
			changed = t.noteOccupancy(sent)
		}
		if wanted := t.sampleWanted.Swap(false); wanted || changed {
			t.sample()
		}
	})
	if due.IsZero() {
		t.retire(nil)
		return due, period
	}
	s.betweenUpdates()
	if changed {
		t.noteListing()
	}
	return due, period
}

// noteOccupancy brings the venue up to date, after a step that has heard so many callers in all. It
// retires a match that is empty, and reports whether anything may have changed.
func (t *tenant) noteOccupancy(heard int64) bool {
	a := t.session.host.Acceptor()
	stamp, asked := a.Stamp(), t.changed.Swap(false)
	if stamp == t.stamp && heard == t.heard && !asked {
		return false
	}
	o := a.Occupancy()
	s := t.server
	s.mu.Lock()
	defer s.mu.Unlock()
	t.unheard = slices.Delete(t.unheard, 0, int(heard-t.heard))
	t.stamp, t.heard = stamp, heard
	for _, h := range t.unheard {
		o.Expect(h)
	}
	for _, c := range t.unsent {
		o.Expect(c.Hello)
	}
	t.venue.Occupancy = o
	if !t.session.host.Unwanted() {
		t.wanted = true
		s.prove(t)
	}
	if len(o.Machines) == 0 {
		s.retire(t, nil)
	}
	return true
}

func (t *tenant) noteListing() {
	listing := t.session.Listing()
	listing.Reserved = t.venue.Reserved
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	t.listing = listing
}

// sample adds the match's vitals to the server's. Its caller has the back's turn.
func (t *tenant) sample() {
	vitals := vitalsOf(t.session.host)
	s := t.server
	s.mu.Lock()
	defer s.mu.Unlock()
	s.totals.count(t.vitals, vitals)
	t.vitals = vitals
}

// started lists the matches that have a session, and have yet to be closed.
func (s *Server) started() []*tenant {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Concat(s.open, s.closing), func(t *tenant) bool { return t.session == nil })
}

// tend is the job that is the pump of every match, and finds those that hang.
func (s *Server) tend(now time.Time) (next time.Time, period time.Duration) {
	s.woke.Store(&now)
	for _, t := range s.started() {
		host := t.session.hostView()
		if now.Sub(host.stepped) < pumpEvery {
			continue
		}
		t.session.pumpLinks(now)
		if host.hung(now) {
			t.retire(errHung)
		} else if !host.stepped.IsZero() && now.Sub(host.stepped) > stalledAfter {
			t.shun()
		}
	}
	return now.Add(pumpEvery), pumpEvery
}

// shun keeps newcomers from a match until its next step.
func (t *tenant) shun() {
	t.server.mu.Lock()
	defer t.server.mu.Unlock()
	t.venue.Open, t.listing = false, Listing{}
	t.changed.Store(true)
}
