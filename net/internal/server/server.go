// Package server is the authority of the server model.
package server

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/geom"
	"github.com/foretick/foretick/internal/bitio"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/internal/store"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
	"github.com/foretick/foretick/net/internal/replica"
)

// maxCatchUp is the most lost time that a server makes up. The rest it skips.
const maxCatchUp = time.Second

// A Server steps the world on its own clock, whatever its clients do.
type Server struct {
	plan     *match.Plan
	options  match.Options
	door     *match.Door
	loop     *engine.Loop
	source   *replica.Source
	recorder *match.Recorder
	state    match.State

	start time.Time // when tick zero was
	every engine.Tick

	clients []*client
	byParty map[*match.Party]*client
	present []engine.PlayerID // in the world
	seats   []*seat           // in order of player
	joins   []engine.Join
	leaves  []engine.PlayerID

	frame    engine.Frame
	outputs  []*engine.Output // the first `unsent` are of the ticks since the last send
	unsent   int
	writer   bitio.Writer
	notes    bitio.Writer
	note     bitio.Writer
	frames   bitio.Writer // for the heirs
	event    engine.Event // as the client being sent to may know it
	redacted bitio.Writer // its value
	packet   []byte

	report   foretick.ServerReport
	timings  match.Timings
	commands map[string]int
	events   map[string]int
}

// New starts a server for the match that the door is planned for.
func New(g *engine.Game, door *match.Door, o match.Options) (*Server, error) {
	plan := door.Plan
	l, err := o.NewLoop(g, plan.Setup(door.Map), false)
	if err != nil {
		return nil, err
	}
	s := &Server{
		plan: plan, options: o, door: door, loop: l, source: replica.NewSource(l, plan.Profile, o.Profile), state: match.State{Stage: match.Playing},
		every: engine.Tick(plan.Profile.TickRate / plan.Profile.SendRate), byParty: map[*match.Party]*client{},
	}
	door.Open = l.Admitting
	l.Seer = func(p engine.PlayerID, view float64, yield func(store.Entity, geom.Vec3)) {
		if st := s.seat(p); st != nil {
			st.client.feed.Drawn(view, yield)
		}
	}
	s.recorder, err = match.Record(o.Record, plan, l, o.Log)
	return s, err
}

// Loop implements match.Node.
func (s *Server) Loop() *engine.Loop { return s.loop }

// State implements match.Node.
func (s *Server) State() *match.State { return &s.state }

// Sees reports whether the client on a connection should have e.
func (s *Server) Sees(conn engine.ConnID, e store.Entity) bool {
	return slices.ContainsFunc(s.clients, func(c *client) bool { return c.id == conn && c.feed.Sees(e, s.loop.OwnerOf(e)) })
}

// clock is the time in ticks.
func (s *Server) clock(t time.Time) float64 { return s.plan.Ticks(t.Sub(s.start)) }

// Next implements match.Node.
func (s *Server) Next(now time.Time) time.Time {
	if s.state.Stage == match.Ended {
		return now.Add(10 * time.Millisecond)
	}
	return s.start.Add(s.plan.Duration(float64(s.loop.Tick + s.every)))
}

// Update implements match.Node. It does nothing between sends.
func (s *Server) Update(now time.Time) {
	if s.state.Stage == match.Ended {
		s.door.Linger(now)
		return
	}
	if s.start.IsZero() {
		s.start = now.Add(-s.plan.Duration(float64(s.loop.Tick + s.every)))
	}
	late := now.Sub(s.Next(now))
	if late < 0 {
		return
	}
	if late > maxCatchUp {
		s.start = s.start.Add(late)
	}
	began := time.Now()
	s.receive(now)
	s.loop.Run(engine.Receive)
	for s.state.Stage != match.Ended && s.state.Travel == nil && (s.loop.Tick%s.every != 0 || !now.Before(s.Next(now))) {
		s.step(now)
	}
	s.loop.Run(engine.Send)
	s.send(now)
	if s.door.Deposed != nil {
		s.state.Fail(s.door.Deposed)
	}
	if s.state.Stage == match.Ended {
		s.Close(now)
	}
	s.door.Flush(now)
	s.timings.Add(time.Since(began))
}

func (s *Server) step(now time.Time) {
	f := &s.frame
	f.Reset(s.loop.Tick + 1)
	f.Joins, s.joins = append(f.Joins, s.joins...), s.joins[:0]
	f.Leaves, s.leaves = append(f.Leaves, s.leaves...), s.leaves[:0]
	for _, c := range s.clients {
		s.prepare(c, now)
	}
	f.Commands = s.options.Outside.Take(f.Commands, f.Tick, maxWaiting)
	match.SortCommands(f.Commands)
	for _, st := range s.seats {
		if c := st.client; !c.absent {
			value, lag := st.log.Held(f.Tick)
			f.Inputs = append(f.Inputs, engine.PlayerInput{Player: st.player, Lag: c.bound(lag, 0), Value: value})
		}
	}
	if s.unsent == len(s.outputs) {
		s.outputs = append(s.outputs, &engine.Output{})
	}
	out := s.outputs[s.unsent]
	s.unsent++
	s.loop.Step(f, out)
	s.recorder.Stepped(s.loop, f, s.options.Probe)
	s.options.Witness.Confirmed(out)
	s.loop.ReportProblems(out.Problems...)
	s.refuseOversized(out)
	if s.loop.World.Len() >= replica.MaxEntities {
		s.state.Fail(match.PublicError{Text: fmt.Sprintf("the world has reached the limit of %d entities", replica.MaxEntities)})
	}
	s.notePresent()
	s.logFrame()
	for _, e := range out.Effects {
		switch st := s.seat(e.Player); {
		case e.Kind == engine.EndEffect:
			s.state.Finish(e.Reason)
		case e.Kind == engine.TravelEffect:
			s.state.Travel = &e.To
		case st == nil && e.Kind == engine.KickEffect:
			s.door.Evict(e.Player)
		case st == nil:
		case e.Kind == engine.StrikeEffect:
			s.strike(st.client, e.Reason)
		default:
			s.kick(st.client, e.Reason)
		}
	}
}

func (s *Server) count(r *foretick.ServerReport, c *client) {
	r.LateInputs += c.late
	r.CriticalOverBudget += c.feed.Budget.OverSeconds
	r.Backoffs += c.feed.Budget.Backoffs
}

// Close implements match.Node.
func (s *Server) Close(now time.Time) {
	s.state.Finish("")
	cause, detail := s.state.Cause(link.Finished)
	for _, c := range s.clients {
		s.forget(c)
	}
	s.options.Witness.Farewell(s.loop, &s.state, s.loop.Tick, nil, s.present)
	s.clients, s.present = nil, nil
	s.door.Shut(now, cause, detail)
	s.recorder.Close(&s.state)
}

// Report implements match.Node.
func (s *Server) Report(r *foretick.Report) {
	own := s.report
	own.PlayersJoined = s.door.Arrivals
	for _, c := range s.clients {
		s.count(&own, c)
	}
	own.Entities, own.TickP50Micros, own.TickP99Micros = s.loop.World.Len(), s.timings.Micros(0.5), s.timings.Micros(0.99)
	own.DroppedPackets = s.door.Drops()
	for reason, n := range s.report.DroppedPackets {
		own.DroppedPackets[reason] += n
	}
	r.Server, r.Ticks, r.StateHash, r.Systems = &own, int(s.loop.Tick), match.Hash(s.loop.World.Hash()), match.Systems(s.loop)
	if r.Traffic = s.source.Traffic(); r.Traffic != nil {
		r.Traffic.Commands, r.Traffic.Events = maps.Clone(s.commands), maps.Clone(s.events)
	}
}
