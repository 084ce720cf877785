// Package solo runs one world with no network: offline play, and replays.
package solo

import (
	"math"
	"slices"
	"time"

	"github.com/foretick/foretick"
	"github.com/foretick/foretick/internal/engine"
	"github.com/foretick/foretick/net/internal/link"
	"github.com/foretick/foretick/net/internal/match"
)

const (
	// maxCatchUp is the most lost time that is made up. The rest was a pause.
	maxCatchUp = 250 * time.Millisecond
	// localConn is the connection that offline players are on.
	localConn engine.ConnID = 1
)

// Offline is a match on one machine.
type Offline struct {
	plan     *match.Plan
	options  match.Options
	loop     *engine.Loop
	recorder *match.Recorder
	state    match.State
	meter    match.Meter

	players []*match.Local
	present []engine.PlayerID // in the world
	lastID  engine.PlayerID
	strikes map[engine.PlayerID]int

	// Speed is how many times faster than real time it runs.
	Speed float64

	last   time.Time
	clock  float64 // in ticks
	frame  engine.Frame
	output engine.Output
}

// NewOffline starts a match with nobody in it.
func NewOffline(g *engine.Game, plan *match.Plan, m engine.Map, o match.Options) (*Offline, error) {
	l, err := o.NewLoop(g, plan.Setup(m), false)
	if err != nil {
		return nil, err
	}
	s := &Offline{Speed: 1, plan: plan, options: o, loop: l, state: match.State{Stage: match.Playing, Progress: 1}, strikes: map[engine.PlayerID]int{}}
	s.recorder, err = match.Record(o.Record, plan, l, o.Log)
	return s, err
}

// Add seats a player, who joins on the next tick, or else sets their Err.
func (s *Offline) Add(who *match.Local) {
	if err := match.Refusal(1, len(s.players), s.plan.Seats, s.loop.Admitting()); err != nil {
		who.Err = err
		return
	}
	s.lastID++
	who.Player, who.Name, s.players = s.lastID, match.Name(match.CleanName(who.Name), s.lastID, who.Bot), append(s.players, who)
	match.Seat(s.loop, who)
}

// Remove has a player leave on the next tick, and reports whether they were seated.
func (s *Offline) Remove(p engine.PlayerID) bool { return s.meter.Unseat(s.loop, &s.players, p) }

// Receive seats the players of a match that has travelled here.
func (s *Offline) Receive(from *Offline) {
	s.lastID, s.meter, s.players, s.Speed = from.lastID, from.meter, from.players, from.Speed
	for _, who := range s.players {
		match.Seat(s.loop, who)
	}
}

// Loop implements match.Node.
func (s *Offline) Loop() *engine.Loop { return s.loop }

// State implements match.Node.
func (s *Offline) State() *match.State { return &s.state }

// Alpha implements match.Viewer.
func (s *Offline) Alpha() float64 { return max(0, min(1, s.clock-float64(s.loop.Tick))) }

// Next implements match.Node.
func (s *Offline) Next(now time.Time) time.Time {
	return now.Add(s.plan.Duration(min(1, (float64(s.loop.Tick+1)-s.clock)/max(s.Speed, 1e-3))))
}

// Update implements match.Node.
func (s *Offline) Update(now time.Time) {
	if s.last.IsZero() {
		s.clock = float64(s.loop.Tick + 1)
	} else {
		s.clock += s.plan.Ticks(max(0, min(now.Sub(s.last), maxCatchUp))) * s.Speed
	}
	// The sum of many frames must not fall a hair short of a tick.
	for s.last = now; s.running() && float64(s.loop.Tick+1) <= s.clock+1e-6; {
		s.step()
	}
}

func (s *Offline) running() bool { return s.state.Stage != match.Ended && s.state.Travel == nil }

// Step runs one tick now.
func (s *Offline) Step() {
	if s.running() {
		s.step()
		s.clock = max(s.clock, float64(s.loop.Tick)+0.999) // drawn as it is after the tick
	}
}

func (s *Offline) step() {
	l, f := s.loop, &s.frame
	f.Reset(l.Tick + 1)
	for _, cmd := range l.Sample(f.Tick, 0) {
		cmd.Conn = localConn
		f.Commands = append(f.Commands, cmd)
	}
	f.Commands = s.options.Outside.Take(f.Commands, f.Tick, math.MaxInt)
	match.SortCommands(f.Commands)
	s.present = slices.DeleteFunc(s.present, func(p engine.PlayerID) bool {
		gone := !slices.ContainsFunc(s.players, func(who *match.Local) bool { return who.Player == p })
		if gone {
			f.Leaves = append(f.Leaves, p)
		}
		return gone
	})
	for _, who := range s.players {
		if !slices.Contains(s.present, who.Player) {
			f.Joins, s.present = append(f.Joins, who.Join), append(s.present, who.Player)
		}
	}
	for _, st := range l.Seats {
		value, _ := st.Log.Held(f.Tick)
		// A game may remove the rounding system, but no other model would carry more.
		l.Def.Input.Round(value)
		f.Inputs = append(f.Inputs, engine.PlayerInput{Player: st.Player, Value: value})
	}
	l.Step(f, &s.output)
	s.meter.Ticked(l)
	s.recorder.Stepped(l, f, s.options.Probe)
	s.options.Witness.Confirmed(&s.output)
	l.ConfirmAll(&s.output, localConn)
	l.CancelThrough(f.Tick)
	for _, e := range s.output.Effects {
		switch e.Kind {
		case engine.EndEffect:
			s.state.Finish(e.Reason)
		case engine.TravelEffect:
			s.state.Travel = &e.To
		case engine.StrikeEffect:
			if s.strikes[e.Player]++; s.strikes[e.Player] == match.MaxStrikes {
				s.kick(e)
			}
		case engine.KickEffect:
			s.kick(e)
		}
	}
}

// kick removes a player, and ends the match if that leaves only bots.
func (s *Offline) kick(e engine.Effect) {
	users := 0
	for _, p := range s.players {
		if !p.Guest {
			users++
		}
	}
	if users == 1 && s.loop.Seat(e.Player) != nil {
		s.state.Fail(&link.Error{Cause: link.Kicked, Detail: e.Reason})
	} else {
		s.Remove(e.Player)
	}
}

// Close implements match.Node.
func (s *Offline) Close(time.Time) {
	s.state.Finish("")
	s.options.Witness.Farewell(s.loop, &s.state, s.loop.Tick, nil, s.present)
	s.present = nil
	s.recorder.Close(&s.state)
}

// Report implements match.Node.
func (s *Offline) Report(r *foretick.Report) {
	s.meter.Report(r, s.loop, s.players, &s.state, nil)
	r.StateHash, r.Systems = match.Hash(s.loop.World.Hash()), match.Systems(s.loop)
}

// RecordFatal implements match.Simulator.
func (s *Offline) RecordFatal(time.Time) { s.recorder.Frame(s.loop.Frame, match.NoHash) }
