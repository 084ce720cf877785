// Package server is the authority of the server model. It makes frames of what its clients
// send, on its own clock, and sends them the state.
package server

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/byteio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/sim"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/account"
	"github.com/foretick/foretick/net/internal/admit"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/probe"
	"github.com/foretick/foretick/net/internal/record"
	"github.com/foretick/foretick/net/internal/replica"
	"github.com/foretick/foretick/net/internal/stats"
)

// maxCatchUp is the most lost time that a server makes up. The rest it skips.
const maxCatchUp = time.Second

// A Server steps the world on its own clock, whatever its clients do.
type Server struct {
	// Supply, if set, is given each wake's frames for the successors, before any client hears of them.
	Supply func(frames []byte)

	plan     *match.Plan
	options  match.Options
	acceptor *admit.Acceptor
	counts   *stats.Host
	sim      *sim.Sim
	loop     *engine.Loop
	source   *replica.Source
	recorder *record.Recorder
	accounts *account.World
	probe    probe.Probe // nil with no inspector
	state    match.State

	start   time.Time     // when tick zero was
	wasLate time.Duration // at the last wake
	every   engine.Tick
	// sent is the tick of the last send, and sending that of the one under way. last is set for the world's last.
	sent, sending engine.Tick
	last          bool

	roster
	batch
	frame    engine.Frame
	outputs  []*engine.Output // the first `unsent` are of the ticks since the last send
	unsent   int
	writer   bitio.Writer
	note     bitio.Writer
	frames   byteio.Writer // for the successors
	event    engine.Event  // as the client being sent to may know it
	horizons []horizon     // in the order that the clients then had
	viewer   viewer
	redacted []byte // the values of events since the last send, as each client may know them

	overSeconds, backoffs int // of the clients that have gone
	commands, events      map[string]int
}

// New serves a world that has just been built, for the plan that a is offering.
func New(world *sim.Sim, a *admit.Acceptor, o match.Options) (*Server, error) {
	plan, l := a.Plan(), world.Loop
	s := &Server{
		plan: plan, options: o, acceptor: a, counts: a.Counts, sim: world, loop: l, source: replica.NewSource(l, plan.Profile, o.Profiling()),
		state: match.State{Stage: match.Playing}, every: engine.Tick(plan.Profile.TickRate / plan.Profile.SendRate),
	}
	s.byParty, s.changed = map[*admit.Party]*client{}, true
	s.workers, s.work = []*replica.Worker{s.source.NewWorker()}, s.code
	l.Seer = func(p engine.PlayerID, view float64, yield func(engine.Sight)) {
		if st := s.seat(p); st != nil {
			st.client.feed.Drawn(view, yield)
		}
	}
	s.probe = probe.Of(world)
	if s.probe != nil {
		s.probe.Replicates(s)
	}
	s.accounts = o.Keep(world, plan)
	var err error
	s.recorder, err = o.Record(world, plan.Model)
	return s, err
}

// Loop is the server's world.
func (s *Server) Loop() *engine.Loop { return s.loop }

// State ends if the world cannot go on.
func (s *Server) State() match.State { return s.state }

// Admitting implements admit.World.
func (s *Server) Admitting() bool { return s.loop.Admitting() }

// Reached is true, since a server waits for nobody.
func (s *Server) Reached(engine.Tick) bool { return true }

// Owes reports whether a submitted command has yet to run.
func (s *Server) Owes() bool { return s.options.Submitted.Len() > 0 }

// Sightings yields each connection with each entity that it was to have at the last send.
func (s *Server) Sightings(yield func(engine.ConnID, store.Entity) bool) {
	for _, c := range s.clients {
		for e := range c.feed.Held {
			if !yield(c.id, e) {
				return
			}
		}
	}
}

// clock is the time in ticks.
func (s *Server) clock(t time.Time) float64 { return s.plan.Ticks(t.Sub(s.start)) }

// Next is when the next wake is due. It is in the past while the server is catching up.
func (s *Server) Next(now time.Time) time.Time {
	if s.start.IsZero() {
		s.start = now.Add(-s.plan.Duration(float64(s.loop.Tick + s.every)))
	}
	return s.start.Add(s.plan.Duration(float64(s.loop.Tick + s.every)))
}

// keepPace gives up the time that cannot be made up: that of a long stall, and all of it when a
// wake that should have caught up has not. A server whose ticks cost too much then runs slow.
func (s *Server) keepPace(late time.Duration) {
	losing := s.wasLate >= s.plan.Duration(float64(s.every)) && late >= s.wasLate
	if late > maxCatchUp || losing {
		s.start, late = s.start.Add(late), 0
	}
	s.wasLate = late
}

// Step runs one wake, if that is due: the ticks up to the next send, and the send.
func (s *Server) Step(now time.Time) (outcome sim.Outcome) {
	late := now.Sub(s.Next(now))
	if late < 0 {
		return nil
	}
	s.keepPace(late)
	s.loop.Run(engine.Receive)
	for due := true; due; due = !s.last && s.loop.Tick%s.every != 0 {
		s.compose(now)
		outcome = append(outcome, s.step()...)
		s.logFrame()
	}
	s.supply()
	s.loop.Run(engine.Send)
	s.send(now)
	return outcome
}

// compose makes the next tick's frame.
func (s *Server) compose(now time.Time) {
	f := &s.frame
	f.Reset(s.loop.Tick + 1)
	s.takeSeatChanges(f)
	for _, c := range s.clients {
		s.prepare(c, now)
	}
	f.Commands = s.options.Submitted.Take(f.Commands, f.Tick, maxWaiting)
	f.Commands = s.accounts.Take(f.Commands, f.Tick)
	match.SortCommands(f.Commands)
	for _, st := range s.seats {
		if c := st.client; !c.absent {
			value, lag := st.log.Held(f.Tick)
			f.Inputs = append(f.Inputs, engine.PlayerInput{Player: st.player, Lag: c.bound(lag, 0), Value: value})
		}
	}
}

// step simulates the frame, which a server confirms at once.
func (s *Server) step() sim.Outcome {
	if s.unsent == len(s.outputs) {
		s.outputs = append(s.outputs, &engine.Output{})
	}
	out := s.outputs[s.unsent]
	s.unsent++
	s.loop.Step(&s.frame, out)
	outcome := s.sim.Confirm(sim.Step{Frame: &s.frame, Output: out})
	s.refuseOversized(out)
	s.address(out)
	_, s.last = outcome.Final()
	if s.loop.World.Len() >= replica.MaxEntities {
		s.state.Fail(match.PublicError{Text: fmt.Sprintf("the world has reached the limit of %d entities", replica.MaxEntities)})
	}
	return outcome
}

// RecordFatal follows a panic in a tick.
func (s *Server) RecordFatal(time.Time) { s.recorder.Frame(s.loop.Frame, record.NoHash) }

// Close ends the world. After a panic in it, it may be called again with the error.
func (s *Server) Close(now time.Time, end match.State) {
	if end.Over() {
		if !s.last && s.loop.Tick > 0 {
			s.last = true
			s.send(now)
		}
		s.sim.Farewell()
	}
	s.sim.EndKeeping(end.Reason == match.HandedOver)
	for _, c := range slices.Concat(s.clients, s.away) {
		if c.conn == nil && end.Reason != match.HandedOver {
			s.lose(c, len(c.unheard.Events))
		}
		s.forget(c)
	}
	s.roster = roster{}
	s.recorder.Close(end.Reason)
}

// Vitals is Report without the work of hashing the world.
func (s *Server) Vitals() stats.Vitals {
	return stats.Vitals{Ticks: int(s.loop.Tick), Entities: s.loop.World.Len(), Rewinds: s.loop.Rewinds, TierBytes: s.source.TierBytes()}
}

// Report fills in what only a server counts. r.Server must be set.
func (s *Server) Report(r *foretick.Report) {
	own := r.Server
	own.Entities, own.CriticalOverBudget, own.Backoffs = s.loop.World.Len(), s.overSeconds, s.backoffs
	own.CodingMicros = int(s.options.Crew.Spent().Microseconds())
	for _, c := range s.clients {
		own.CriticalOverBudget += c.feed.Budget.OverSeconds
		own.Backoffs += c.feed.Budget.Backoffs
	}
	r.Ticks, r.StateHash, r.Systems = int(s.loop.Tick), stats.Hash(s.loop.World.Hash()), stats.Systems(s.loop)
	r.Traffic = s.source.Traffic()
	if r.Traffic != nil {
		r.Traffic.Commands, r.Traffic.Events = maps.Clone(s.commands), maps.Clone(s.events)
		stats.AddForwarded(r.Traffic, s.forwarder.bits)
	}
}
